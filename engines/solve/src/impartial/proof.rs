//! Prunes what a search has found to the few nimbers that prove its answer.
//!
//! A part has nimber n if it has a move to each smaller nimber, and each other move leaves either
//! another nimber or a reply to n. Where there is a choice, the proof takes what adds least to it.
//! Whatever the table has forgotten is searched again.

use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};
use parlour_rules::{Error, Limits, Result, sort_by_key};

use super::record::{Fingerprint, Record, fingerprint};
use super::{Impartial, NimberSearch, unpaired_parts};

/// A table that forgets a result this many times in a row is too small.
const MOST_ATTEMPTS: usize = 20;
/// Besides its own bytes, a part takes this many here, and as text on its way to a file.
const BYTES_PER_PART: usize = 400;

/// A growing set of parts whose nimbers follow from each other.
pub struct Proof<'a, R> {
    search: &'a mut NimberSearch<R>,
    limits: &'a Limits,
    listed: HashMap<Vec<u8>, u8>,
    /// Listed parts whose options are still to be seen to. The hardest go first, so that the others
    /// find most of what they need already there.
    waiting: BinaryHeap<(u32, Vec<u8>)>,
    /// Parts with a move to a nimber that the proof has.
    answered: HashSet<(Fingerprint, u8)>,
}

/// An option whose nimber is known, and what it would add to the proof.
struct Candidate {
    sum: Vec<u8>,
    cost: f32,
}

impl<R: Impartial> NimberSearch<R> {
    /// An empty proof.
    pub fn proof<'a>(&'a mut self, limits: &'a Limits) -> Proof<'a, R> {
        let (listed, waiting, answered) = Default::default();
        Proof { search: self, limits, listed, waiting, answered }
    }
}

impl<R: Impartial> Proof<'_, R> {
    /// Adds the nimber of `sum`, and returns it.
    ///
    /// # Errors
    /// As [`NimberSearch::nimber`].
    pub fn add_nimber(&mut self, sum: &[u8]) -> Result<u8> {
        unpaired_parts::<R>(sum).into_iter().try_fold(0, |all, part| Ok(all ^ self.list(part)?))
    }

    /// Adds whether `sum` is won or lost.
    ///
    /// # Errors
    /// As [`NimberSearch::nimber`].
    pub fn add_outcome(&mut self, sum: &[u8]) -> Result<()> {
        if self.search.has_nimber(sum, 0, self.limits)? {
            self.add_nimber(sum).map(drop)
        } else {
            self.rule_out(sum, 0)
        }
    }

    /// The parts and their nimbers, with all that they rest on.
    ///
    /// # Errors
    /// As [`NimberSearch::nimber`], or `Undecided` if the proof outgrows the memory.
    pub fn finish(mut self) -> Result<Vec<(Vec<u8>, u8)>> {
        while let Some((_, part)) = self.waiting.pop() {
            let count = self.listed.len();
            let bytes = count * (BYTES_PER_PART + part.len()) + self.answered.len() * 48;
            self.limits
                .check_memory(bytes as f64, format_args!("a proof of {count} parts needs"))?;
            self.support(&part, self.listed[&part])?;
        }
        Ok(self.listed.into_iter().collect())
    }

    fn list(&mut self, part: &[u8]) -> Result<u8> {
        if let Some(&nimber) = self.listed.get(part) {
            return Ok(nimber);
        }
        let nimber = self.search.nimber(part, self.limits)?;
        self.listed.insert(part.to_vec(), nimber);
        self.waiting.push((R::effort(part).hardness(), part.to_vec()));
        Ok(nimber)
    }

    fn support(&mut self, part: &[u8], nimber: u8) -> Result<()> {
        for smaller in 0..nimber {
            self.add_move(part, smaller, false)?;
        }
        let mut options = Vec::new();
        let _ = self.search.rules().for_each_option(part, |sum| {
            options.push(sum.to_vec());
            ControlFlow::Continue(())
        });
        options.iter().try_for_each(|sum| self.rule_out(sum, nimber))
    }

    /// Makes the proof show that `sum` has not this nimber.
    fn rule_out(&mut self, sum: &[u8], nimber: u8) -> Result<()> {
        let mut parts = unpaired_parts::<R>(sum);
        sort_by_key(&mut parts, |&part| {
            (!self.listed.contains_key(part), self.search.known(part).is_none())
        });
        let Some(last) = parts.pop().filter(|&last| !self.listed.contains_key(last)) else {
            return Ok(());
        };
        let wanted =
            parts.iter().try_fold(nimber, |all, part| self.list(part).map(|own| all ^ own))?;
        self.add_move(last, wanted, true)
    }

    /// Adds a move from `part` to this nimber; or the part's own nimber, if that will do too.
    fn add_move(&mut self, part: &[u8], nimber: u8, own_will_do: bool) -> Result<()> {
        let question = (fingerprint(part), nimber);
        if self.answered.contains(&question) {
            return Ok(());
        }
        for _ in 0..MOST_ATTEMPTS {
            self.limits.check()?;
            let own = self.nimber_and_cost(part).filter(|_| own_will_do);
            match (self.best_move(part, nimber), own) {
                (Some(candidate), own) if own.is_none_or(|(_, cost)| candidate.cost <= cost) => {
                    self.answered.insert(question);
                    return self.add_nimber(&candidate.sum).map(drop);
                }
                (_, Some(_)) => return self.list(part).map(drop),
                _ => self.search_again(part, nimber)?,
            }
        }
        Err(Error::undecided("the memory is too small to put the proof together"))
    }

    fn best_move(&mut self, part: &[u8], nimber: u8) -> Option<Candidate> {
        let (mut rules, mut best) = (std::mem::take(self.search.rules()), None);
        let _ = rules.for_each_option(part, |sum| {
            let Some((_, cost)) = self.nimber_and_cost(sum).filter(|&(own, _)| own == nimber)
            else {
                return ControlFlow::Continue(());
            };
            if best.as_ref().is_none_or(|best: &Candidate| cost < best.cost) {
                best = Some(Candidate { sum: sum.to_vec(), cost });
            }
            if cost == 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        *self.search.rules() = rules;
        best
    }

    /// The nimber of `sum` and the cost of listing its parts, if no search is needed.
    fn nimber_and_cost(&self, sum: &[u8]) -> Option<(u8, f32)> {
        let (mut nimber, mut cost) = (0, 0.0);
        let copies = |part| R::parts(sum).filter(|&other| other == part).count();
        for part in R::parts(sum).filter(|&part| copies(part) % 2 == 1) {
            nimber ^= match self.listed.get(part) {
                Some(&listed) => listed,
                None => self.search.known(part).inspect(|_| cost += R::effort(part).loss)?,
            };
        }
        Some((nimber, cost))
    }

    /// Settles a couple anew, so that what settles it is in the table.
    fn search_again(&mut self, part: &[u8], heap: u8) -> Result<()> {
        let (search, fingerprint) = (&mut *self.search, fingerprint(part));
        search.shared.table.change(fingerprint, |record| *record = Record::default());
        search.workers.iter_mut().for_each(|worker| drop(worker.expansions.take(fingerprint)));
        search.has_nimber(part, heap, self.limits).map(drop)
    }
}
