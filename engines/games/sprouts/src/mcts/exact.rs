//! What the player knows for certain: all of it found in this game, and charged to its budget.

use parlour_rules::sort_by;
use parlour_solve::NimberSearch;
use smallvec::SmallVec;

use super::work_budget::WorkBudget;
use crate::convention::Convention;
use crate::key;
use crate::move_generator::MoveGenerator;

const MEMORY: u64 = 256 << 20;
/// A land of up to so many lives is solved as soon as it is met.
pub(super) const SMALL: usize = 6;
const MOST_WORK_ON_SMALL: u64 = 256;
/// Larger lands are left to the playouts.
const MOST_LIVES: usize = 60;

/// A position as the tree sees it: the parts whose nimbers are not known, and a nim-heap that
/// stands for all the others.
#[derive(Clone, Copy)]
pub(super) struct Couple<'a> {
    pub(super) parts: &'a [u8],
    pub(super) heap: u8,
}

impl<'a> Couple<'a> {
    /// Reads what [`ExactSearch::reduce`] wrote.
    pub(super) fn of(bytes: &'a [u8]) -> Self {
        let (&heap, parts) = bytes.split_last().unwrap_or((&0, &[]));
        Self { parts, heap }
    }
}

pub(super) struct ExactSearch<R> {
    search: NimberSearch<R>,
    generator: MoveGenerator,
    work_charged: u64,
}

impl<R: Convention> Default for ExactSearch<R> {
    fn default() -> Self {
        let mut search = NimberSearch::<R>::new(MEMORY);
        search.rules().keep_own_work_to(SMALL);
        Self { search, generator: MoveGenerator::default(), work_charged: 0 }
    }
}

impl<R: Convention> ExactSearch<R> {
    /// Writes the couple of the position with this `key` beside `heap`.
    pub(super) fn reduce(
        &mut self,
        key: &[u8],
        mut heap: u8,
        budget: &mut WorkBudget,
        couple: &mut Vec<u8>,
    ) {
        let sum = self.search.rules().sum(key);
        let mut parts: SmallVec<[_; 16]> = R::parts(&sum).collect();
        sort_by(&mut parts, Ord::cmp);
        couple.clear();
        // Equal lands cancel.
        for copies in parts.chunk_by(|a, b| a == b).filter(|copies| copies.len() % 2 == 1) {
            let part = copies[0];
            let nimber = self.search.known(part).or_else(|| {
                let is_small = part.len() <= 2 * SMALL && key::lives(part) <= SMALL;
                is_small.then(|| self.search.nimber_within(part, MOST_WORK_ON_SMALL)).flatten()
            });
            match nimber {
                Some(nimber) => heap ^= nimber,
                None => couple.extend_from_slice(part),
            }
        }
        couple.push(heap);
        self.charge_new_work(budget);
    }

    /// What is left to do to prove `couple` lost: zero if it is, and infinity if it is won.
    pub(super) fn proof_number(&self, couple: Couple) -> f32 {
        self.search.effort_to_prove(couple.parts, couple.heap)
    }

    /// Whether `couple` is lost for the side to move, if that is known.
    pub(super) fn is_lost(&self, couple: Couple) -> Option<bool> {
        self.search.is_known_to_have(couple.parts, couple.heap)
    }

    /// Whether the search could bear on all of `couple`.
    pub(super) fn is_in_reach(couple: Couple) -> bool {
        R::parts(couple.parts).all(|part| key::lives(part) <= MOST_LIVES)
    }

    /// Spends about `work` on the smallest open part of `couple`: on its nimber or, if it is the
    /// only one, on who wins. Returns false if that part is too large.
    pub(super) fn advance(&mut self, couple: Couple, work: u64, budget: &mut WorkBudget) -> bool {
        let open = R::parts(couple.parts).filter(|part| self.search.known(part).is_none());
        let open: SmallVec<[_; 16]> = open.collect();
        let Some(&part) = open.iter().min_by_key(|part| key::lives(part)) else { return false };
        // A list of moves that is broken off is lost work.
        if key::lives(part) > MOST_LIVES
            || self.generator.bound(&key::layout(part)) > (4 * work).into()
        {
            return false;
        }
        if open.len() == 1 {
            self.search.has_nimber_within(couple.parts, couple.heap, work);
        } else {
            self.search.nimber_within(part, work);
        }
        budget.charge(1);
        self.charge_new_work(budget);
        true
    }

    fn charge_new_work(&mut self, budget: &mut WorkBudget) {
        let work = self.search.work() + self.search.rules().own_work();
        budget.charge(work - std::mem::replace(&mut self.work_charged, work));
    }
}
