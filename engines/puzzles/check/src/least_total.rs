//! The least total of any decision tree, by a branch and bound of the checker's own.
//!
//! A set of secrets costs one query for each of them, and then what each reply leaves. A query is passed over
//! only where a lower bound on its cost is no better than a cost already in hand.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use parlour_puzzle_rules::{Query, QueryList, SecretPuzzle, Situation, capacities, is_named};
use parlour_rules::{Limits, Result, sort_by_key};

/// The checker gives up after about this many replies.
const BUDGET: u64 = 20_000_000_000;
/// A reply that is not in the table counts as so many, and a query that is not as so many replies.
const FRESH_REPLY_COST: u64 = 10;
const FRESH_QUERY_COST: u64 = 100;
const MOST_SECRETS: usize = 2_500;
const MOST_TABLED_QUERIES: usize = 1 << 13;
/// With fewer secrets, it costs more to find the symmetry than it saves.
const FEWEST_FOR_SYMMETRY: usize = 16;
const DEEPEST: usize = 200;
/// The cost of what cannot be done. Sums of a few of these do not overflow.
const NEVER: u64 = 1 << 40;
const BYTES_AN_ENTRY: usize = 150;

/// Places in the situation's list of secrets.
type Set = Vec<u16>;

/// Whether every strategy takes `total` queries or more over all secrets; `None` if that takes too long
/// to tell.
pub(crate) fn is_least(
    rules: &dyn SecretPuzzle,
    situation: &Situation,
    total: u64,
    limits: &Limits,
) -> Result<Option<bool>> {
    if situation.secrets.len() > MOST_SECRETS {
        return Ok(None);
    }
    let mut search = Search::new(rules, situation, limits)?;
    let depth = rules.aim().limit.map(|limit| limit.saturating_sub(situation.asked.len() as u32));
    let all = Vec::from_iter(0..situation.secrets.len() as u16);
    let cost = match &situation.pending {
        Some(query) => {
            let parts = search.parts(&all, &search.fresh_replies(&all, query));
            search.cost_of(query.clone(), all.len(), parts, depth, total)
        }
        None => search.least(&all, depth, total),
    };
    limits.check()?;
    search.check_memory().map(|()| cost.map(|cost| cost >= total))
}

/// A lower bound on the cost of a set.
#[derive(Clone, Copy)]
struct Bound {
    cost: u64,
    is_exact: bool,
}

/// A query with a lower bound on its cost.
struct Candidate {
    bound: u64,
    /// Its place in the table, if it has one.
    place: usize,
    query: Option<Query>,
}

/// Each method gives `None` once the budget or the limits have run out. A depth is the number of queries
/// that may still be asked, if that is limited.
struct Search<'a> {
    rules: &'a dyn SecretPuzzle,
    secrets: &'a [u32],
    limits: &'a Limits,
    /// If they are few: all queries, and for each in turn the reply of every secret.
    table: Option<(Arc<QueryList>, Vec<u8>)>,
    /// By the size of a set.
    floors: Vec<u64>,
    /// By depth: the largest set that can be finished, while that is less than all.
    largest: Vec<usize>,
    winning: Option<usize>,
    asked: Vec<Query>,
    known: HashMap<(Set, Option<u32>), Bound>,
    work: u64,
}

impl<'a> Search<'a> {
    fn new(
        rules: &'a dyn SecretPuzzle,
        situation: &'a Situation,
        limits: &'a Limits,
    ) -> Result<Self> {
        let secrets = &situation.secrets[..];
        let mut table = rules
            .list(secrets, MOST_TABLED_QUERIES)
            .filter(|list| list.is_complete())
            .map(|list| (list, Vec::new()));
        if let Some((list, replies)) = &mut table {
            limits.check_memory((list.count() * secrets.len()) as f64, "the checker needs")?;
            for query in (0..list.count()).map(|place| list.query(place)) {
                limits.check()?;
                replies.extend(secrets.iter().map(|&secret| rules.reply(&query, secret)));
            }
        }
        let mut sharers = HashMap::<u32, usize>::default();
        secrets.iter().for_each(|&secret| *sharers.entry(rules.answer(secret)).or_default() += 1);
        let winning = rules.winning_reply().map(usize::from);
        // A winning guess ends play for one secret, but naming an answer for all that share it.
        let sharing = sharers.into_values().max().filter(|_| winning.is_none()).unwrap_or(1);
        let largest = capacities(rules).map(|answers| (answers as usize).saturating_mul(sharing));
        let largest = largest.take_while(|&most| most < secrets.len()).take(secrets.len());
        Ok(Self {
            floors: (0..=secrets.len())
                .map(|size| floor(rules, size.div_ceil(sharing) as u64))
                .collect(),
            largest: largest.collect(),
            asked: situation.asked.clone(),
            known: HashMap::default(),
            work: 0,
            rules,
            secrets,
            limits,
            table,
            winning,
        })
    }

    fn check_memory(&self) -> Result<()> {
        self.limits
            .check_memory((self.known.len() * BYTES_AN_ENTRY) as f64, "the checker needs more than")
    }

    fn secrets_of(&self, set: &[u16]) -> Vec<u32> {
        set.iter().map(|&place| self.secrets[usize::from(place)]).collect()
    }

    fn fresh_replies(&self, set: &[u16], query: &[u32]) -> Vec<u8> {
        set.iter().map(|&place| self.rules.reply(query, self.secrets[usize::from(place)])).collect()
    }

    /// What each reply but the winning one leaves, the largest first.
    fn parts(&self, set: &[u16], replies: &[u8]) -> Vec<Set> {
        let mut parts = vec![Set::new(); self.rules.replies().len()];
        for (&place, &reply) in set.iter().zip(replies) {
            parts[usize::from(reply)].extend((Some(reply.into()) != self.winning).then_some(place));
        }
        parts.retain(|part| !part.is_empty());
        sort_by_key(&mut parts, |part| Reverse(part.len()));
        parts
    }

    fn floor(&self, size: usize, depth: Option<u32>) -> u64 {
        let most = depth.and_then(|depth| self.largest.get(depth as usize));
        if most.is_some_and(|&most| size > most) { NEVER } else { self.floors[size] }
    }

    /// By the size of a class, what it costs at least after a query to `size` secrets. A query that tells
    /// nothing is never needed.
    fn floors_after(&self, size: usize, depth: Option<u32>) -> Vec<u64> {
        (0..size).map(|class| self.floor(class, one_less(depth))).chain([NEVER]).collect()
    }

    /// A lower bound on the cost of a query that gets these `replies`. `sizes` is all zero, before and after.
    #[inline]
    fn bound_by(
        &self,
        replies: impl Iterator<Item = u8>,
        floors: &[u64],
        sizes: &mut [u16; 256],
    ) -> u64 {
        replies.for_each(|reply| sizes[usize::from(reply)] += 1);
        self.winning.inspect(|&reply| sizes[reply] = 0);
        let classes = sizes[..self.rules.replies().len()].iter_mut();
        let later = classes.map(|size| floors[usize::from(std::mem::take(size))]);
        floors.len() as u64 - 1 + later.sum::<u64>()
    }

    /// The queries whose bound is below `ceiling`, the lowest first; and the least bound of any.
    fn candidates(
        &mut self,
        set: &[u16],
        depth: Option<u32>,
        ceiling: u64,
    ) -> Option<(Vec<Candidate>, u64)> {
        let is_open = self.work < BUDGET && self.asked.len() < DEEPEST;
        self.limits.check().and_then(|()| self.check_memory()).ok().filter(|()| is_open)?;
        let (floors, mut sizes) = (self.floors_after(set.len(), depth), [0; 256]);
        let (mut candidates, mut least, mut work) = (Vec::new(), NEVER, self.work);
        let mut add = |bound: u64, place, query| {
            least = least.min(bound);
            candidates.extend((bound < ceiling).then_some(Candidate { bound, place, query }));
        };
        if let Some((list, table)) = &self.table {
            work += (list.count() * (set.len() + self.rules.replies().len())) as u64;
            for (place, row) in table.chunks(self.secrets.len()).enumerate() {
                let replies = set.iter().map(|&secret| row[usize::from(secret)]);
                add(self.bound_by(replies, &floors, &mut sizes), place, None);
            }
        } else {
            let saw_all = self.rules.each_query(&self.secrets_of(set), &self.asked, &mut |query| {
                work += FRESH_REPLY_COST * (set.len() as u64 + FRESH_QUERY_COST);
                let replies = self.fresh_replies(set, &query).into_iter();
                add(self.bound_by(replies, &floors, &mut sizes), 0, Some(query));
                work < BUDGET && self.limits.check().is_ok()
            });
            saw_all.then_some(())?;
        }
        self.work = work;
        sort_by_key(&mut candidates, |candidate| candidate.bound);
        Some((candidates, least))
    }

    /// What is known of the cost of `set` without a look at every query.
    fn quick_bound(&self, set: &[u16], depth: Option<u32>) -> Bound {
        let cost = self.floor(set.len(), depth);
        if self.winning.is_none() && is_named(self.rules, &self.secrets_of(set)) {
            return Bound { cost: 0, is_exact: true };
        }
        if cost >= NEVER || depth == Some(0) {
            return Bound { cost: NEVER, is_exact: true };
        }
        if self.winning.is_some() && set.len() <= 2 {
            return Bound { cost, is_exact: true };
        }
        let known = self.known.get(&(set.into(), depth)).copied();
        known.unwrap_or(Bound { cost, is_exact: false })
    }

    /// The same, but from the best first query if `set` is new.
    fn bound(&mut self, set: &[u16], depth: Option<u32>) -> Option<Bound> {
        let mut bound = self.quick_bound(set, depth);
        if !bound.is_exact && !self.known.contains_key(&(set.into(), depth)) {
            bound.is_exact = self.has_guess_that_tells_all(set);
            if !bound.is_exact {
                bound.cost = bound.cost.max(self.candidates(set, depth, 0)?.1);
            }
            self.known.insert((set.into(), depth), bound);
        }
        Some(bound)
    }

    /// Such a set costs just its floor.
    fn has_guess_that_tells_all(&self, set: &[u16]) -> bool {
        let tells_all = |guess: Query| {
            let mut is_given = [false; 256];
            let mut replies =
                set.iter().map(|&place| self.rules.reply(&guess, self.secrets[usize::from(place)]));
            replies.all(|reply| !std::mem::replace(&mut is_given[usize::from(reply)], true))
        };
        self.winning.is_some()
            && set.len() <= self.rules.replies().len()
            && set
                .iter()
                .filter_map(|&place| self.rules.guess(self.secrets[usize::from(place)]))
                .any(tells_all)
    }

    /// The cost of `set` if that is below `ceiling`, and else a lower bound that is not.
    fn least(&mut self, set: &[u16], depth: Option<u32>, ceiling: u64) -> Option<u64> {
        let bound = self.bound(set, depth)?;
        if bound.is_exact || bound.cost >= ceiling {
            return Some(bound.cost);
        }
        let (candidates, _) = self.candidates(set, depth, ceiling)?;
        let (rules, secrets) = (self.rules, self.secrets_of(set));
        let has_symmetry = self.table.is_some() && set.len() >= FEWEST_FOR_SYMMETRY;
        let canonical = has_symmetry.then(|| rules.symmetry(&secrets, &self.asked)).flatten();
        let (mut best, mut seen) = (ceiling, HashSet::default());
        for Candidate { bound: own, place, query } in candidates {
            if own.max(bound.cost) >= best {
                break;
            }
            let (query, replies) = match &self.table {
                Some((list, table)) => {
                    let row = &table[place * self.secrets.len()..];
                    (
                        list.query(place),
                        set.iter().map(|&secret| row[usize::from(secret)]).collect(),
                    )
                }
                None => (query.clone()?, self.fresh_replies(set, &query?)),
            };
            self.limits.check().ok()?;
            let stands_for_its_kind =
                canonical.as_ref().is_none_or(|canonical| canonical(&query) == query);
            if stands_for_its_kind && seen.insert(replies.clone()) {
                let parts = self.parts(set, &replies);
                best = best.min(self.cost_of(query, set.len(), parts, depth, best)?);
            }
        }
        self.known.insert((set.into(), depth), Bound { cost: best, is_exact: best < ceiling });
        Some(best)
    }

    /// The same for asking `query` of `size` secrets, which leaves `parts`.
    fn cost_of(
        &mut self,
        query: Query,
        size: usize,
        parts: Vec<Set>,
        depth: Option<u32>,
        ceiling: u64,
    ) -> Option<u64> {
        let depth = one_less(depth);
        let mut costs = Vec::from_iter(parts.iter().map(|part| self.quick_bound(part, depth).cost));
        let mut sum = size as u64 + costs.iter().sum::<u64>();
        self.work += FRESH_REPLY_COST * (size as u64 + FRESH_QUERY_COST);
        self.asked.push(query);
        // The cheaper bounds of all parts come before any search.
        for is_searched in [false, true] {
            for (part, cost) in parts.iter().zip(&mut costs) {
                if sum < ceiling {
                    sum -= *cost;
                    *cost = match is_searched {
                        true => self.least(part, depth, ceiling - sum)?,
                        false => self.bound(part, depth)?.cost,
                    };
                    sum += *cost;
                }
            }
        }
        self.asked.pop();
        Some(sum)
    }
}

fn one_less(depth: Option<u32>) -> Option<u32> {
    depth.map(|depth| depth.saturating_sub(1))
}

/// The least total for so many different answers, if every query divided them as well as its replies allow.
fn floor(rules: &dyn SecretPuzzle, answers: u64) -> u64 {
    let branches = (rules.replies().len() as u64).max(2);
    if rules.winning_reply().is_some() {
        // Each answer that k queries cannot reach takes one more.
        let open = capacities(rules).take_while(|&most| most < answers).take(answers as usize);
        return open.map(|most| answers - most).sum();
    }
    // The fullest tree: a leaf that becomes a node goes one deeper, with the new leaves beside it.
    let Some(depth) = answers.checked_ilog(branches) else { return 0 };
    let extra = answers - branches.pow(depth);
    answers * u64::from(depth) + extra + extra.div_ceil(branches - 1)
}
