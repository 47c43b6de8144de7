//! Showing that no decision tree is shallow enough, by counting answers and trying every query.

use std::cmp::Reverse;

use parlour_puzzle_rules::{Query, SecretPuzzle, Situation, capacities, is_named, split};
use parlour_rules::{Limits, Result};

/// The checker gives up after about this many replies.
const BUDGET: u64 = 30_000_000;
/// What a query costs beside its replies, in the same unit.
const QUERY_COST: u64 = 50;
const DEEPEST: usize = 200;

/// Whether no strategy finishes within `depth` queries, or at all; `None` if that takes too long
/// to tell.
pub(crate) fn is_impossible(
    rules: &dyn SecretPuzzle,
    situation: &Situation,
    depth: Option<u32>,
    limits: &Limits,
) -> Result<Option<bool>> {
    let mut refuter = Refuter { rules, limits, asked: situation.asked.clone(), work: 0 };
    let verdict = match &situation.pending {
        None if situation.is_over(rules) => Some(false),
        None => refuter.is_impossible(&situation.secrets, depth),
        Some(_) if depth == Some(0) => Some(true),
        Some(query) => refuter.fails(query.clone(), split(rules, &situation.secrets, query), depth),
    };
    limits.check().map(|()| verdict)
}

struct Refuter<'a> {
    rules: &'a dyn SecretPuzzle,
    limits: &'a Limits,
    asked: Vec<Query>,
    work: u64,
}

impl Refuter<'_> {
    fn has_too_many_answers(&self, secrets: &[u32], depth: Option<u32>) -> bool {
        let most = depth.and_then(|depth| capacities(self.rules).nth(depth as usize));
        most.filter(|&most| most < secrets.len() as u64).is_some_and(|most| {
            let mut answers: Vec<_> =
                secrets.iter().map(|&secret| self.rules.answer(secret)).collect();
            answers.sort_unstable();
            answers.dedup();
            answers.len() as u64 > most
        })
    }

    fn is_impossible(&mut self, secrets: &[u32], depth: Option<u32>) -> Option<bool> {
        if is_named(self.rules, secrets) {
            return Some(false);
        }
        if self.has_too_many_answers(secrets, depth) {
            return Some(true);
        }
        if self.asked.len() > DEEPEST || self.limits.check().is_err() {
            return None;
        }
        let (rules, asked, mut verdict) = (self.rules, self.asked.clone(), Some(true));
        let saw_all = rules.each_query(secrets, &asked, &mut |query| {
            self.work += secrets.len() as u64 + QUERY_COST;
            let parts = split(rules, secrets, &query);
            if self.work > BUDGET {
                verdict = None;
            } else if parts.iter().all(|(_, part)| part.len() < secrets.len()) {
                verdict = self.fails(query, parts, depth);
            }
            verdict == Some(true)
        });
        verdict.filter(|&is_impossible| saw_all || !is_impossible)
    }

    /// Whether some reply to `query` leaves too much.
    fn fails(
        &mut self,
        query: Query,
        mut parts: Vec<(u8, Vec<u32>)>,
        depth: Option<u32>,
    ) -> Option<bool> {
        let depth = depth.map(|depth| depth - 1);
        if parts.iter().any(|(_, part)| self.has_too_many_answers(part, depth)) {
            return Some(true);
        }
        parts.sort_by_key(|(_, part)| Reverse(part.len()));
        self.asked.push(query);
        let mut verdicts = parts.iter().map(|(_, part)| self.is_impossible(part, depth));
        let verdict = verdicts.find(|verdict| *verdict != Some(false)).unwrap_or(Some(false));
        self.asked.pop();
        verdict
    }
}
