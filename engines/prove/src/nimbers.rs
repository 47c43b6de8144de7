//! Proofs of nimbers, which hold only the summands that are needed.

use foldhash::HashSet;
use parlour_check::Rules;
use parlour_files::binary::Fact;
use parlour_rules::{AnyGame, AnyOracle, Error, Knowledge, Result};

use crate::prover::{Prover, check_size};

struct Builder<'a, R: Rules> {
    prover: &'a Prover<'a, R>,
    listed: HashSet<R::Key>,
    waiting: Vec<R::State>,
}

/// The facts that give this knowledge of each claim's position, if the oracle has pruned a proof of
/// its own. The checker's rules are too slow to grow one as large.
pub(crate) fn from_search(
    game: &AnyGame,
    oracle: &AnyOracle,
    claims: &[Fact],
    knowledge: Knowledge,
) -> Result<Option<Vec<Fact>>> {
    let ask = |claim: &Fact| Ok((game.parse_position(&claim.position)?, knowledge));
    let proof = oracle.nimber_proof(&claims.iter().map(ask).collect::<Result<Vec<_>>>()?)?;
    let fact = |(position, nimber)| Fact { nimber: Some(nimber), ..Fact::about(position) };
    Ok(proof.map(|proof| proof.into_iter().map(fact).collect()))
}

/// The facts from which the nimber of `position` follows.
pub(crate) fn prove<R: Rules>(prover: &Prover<'_, R>, position: &str) -> Result<Vec<Fact>> {
    let mut builder = Builder { prover, listed: HashSet::default(), waiting: Vec::new() };
    builder.need(&prover.rules.parse(position)?);
    let mut facts = Vec::new();
    while let Some(summand) = builder.waiting.pop() {
        check_size(builder.listed.len(), prover.limits)?;
        let nimber = Some(builder.support(&summand)?);
        facts.push(Fact { nimber, ..Fact::about(prover.rules.text(&summand)) });
    }
    Ok(facts)
}

impl<R: Rules> Builder<'_, R> {
    fn nimber(&self, state: &R::State) -> Result<u64> {
        self.prover
            .evaluate(state)?
            .nimber
            .ok_or_else(|| Error::input("this solver gives no nimbers"))
    }

    /// The unfinished summands that the proof does not have yet.
    fn missing(&self, state: &R::State) -> Vec<R::State> {
        let rules = self.prover.rules;
        let mut summands = rules.nimber_parts(state).unwrap_or_default();
        summands.retain(|summand| {
            rules.ending(summand).is_none() && !self.listed.contains(&rules.key(summand))
        });
        summands
    }

    fn need(&mut self, state: &R::State) {
        for summand in self.missing(state) {
            if self.listed.insert(self.prover.rules.key(&summand)) {
                self.waiting.push(summand);
            }
        }
    }

    /// A child with a smaller nimber is listed. One with a larger needs only its move to this one.
    fn support(&mut self, summand: &R::State) -> Result<u64> {
        let (rules, nimber) = (self.prover.rules, self.nimber(summand)?);
        for (child, _) in rules.children_of(summand)? {
            if self.nimber(&child)? < nimber || self.missing(&child).is_empty() {
                self.need(&child);
                continue;
            }
            let mut replies = Vec::new();
            for (reply, _) in rules.children_of(&child)? {
                if self.nimber(&reply)? == nimber {
                    replies.push(reply);
                }
            }
            // Shorter text stands for a smaller game.
            let cost = |reply: &R::State| {
                self.missing(reply).iter().map(|part| rules.text(part).len().pow(2)).sum::<usize>()
            };
            let reply = replies
                .into_iter()
                .min_by_key(cost)
                .ok_or_else(|| self.prover.contradiction(&child))?;
            self.need(&reply);
        }
        Ok(nimber)
    }
}
