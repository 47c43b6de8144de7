//! Nim by Bouton's theorem (1901), for heaps of any size.
//!
//! The mover loses exactly when the heaps' XOR is zero. Misere play differs only once no heap is
//! above one: then the mover loses when the XOR is one.
//!
//! Distances follow too. The loser can take one counter from a heap whose lowest set bit is lowest
//! of all, and every winning reply then takes just one. So a lost position lasts as many plies as it
//! has counters, less one in misere play while a heap is above one, since the reply that ends that
//! phase takes two.

use std::sync::Arc;

use parlour_rules::{Evaluation, Knowledge, Limits, Oracle, Result, Score, Solver, Value};

use crate::heap_game::{Nim, State, Take};

pub(super) struct Bouton;

impl Solver<Nim> for Bouton {
    fn name(&self) -> &'static str {
        "bouton"
    }

    fn knows(&self, game: &Nim, knowledge: Knowledge) -> bool {
        matches!(knowledge, Knowledge::Value | Knowledge::Distance)
            || knowledge == Knowledge::Nimber && !game.misere
    }

    fn solve(&self, game: &Arc<Nim>, _: &State, _: &Limits) -> Result<Arc<dyn Oracle<Nim>>> {
        Ok(Arc::new(Theorem { misere: game.misere }))
    }
}

struct Theorem {
    misere: bool,
}

/// All that the theorem needs to know of a position.
#[derive(Clone, Copy, Default)]
struct Summary {
    xor: u64,
    counters: u128,
    heaps_above_one: usize,
}

impl Summary {
    fn of(state: &State) -> Self {
        state.heaps.iter().fold(Self::default(), |summary, &size| summary.resized(0, size))
    }

    fn resized(self, from: u64, to: u64) -> Self {
        Self {
            xor: self.xor ^ from ^ to,
            counters: self.counters + u128::from(to) - u128::from(from),
            heaps_above_one: self.heaps_above_one + usize::from(to > 1) - usize::from(from > 1),
        }
    }
}

impl Theorem {
    /// How long the position lasts, if the mover loses it.
    fn plies_if_lost(&self, summary: Summary) -> Option<u128> {
        let is_endgame = summary.heaps_above_one == 0;
        let is_lost = summary.xor == u64::from(self.misere && is_endgame);
        is_lost.then(|| summary.counters - u128::from(self.misere && !is_endgame))
    }
}

impl Oracle<Nim> for Theorem {
    fn evaluate(&self, state: &State) -> Result<Evaluation> {
        let summary = Summary::of(state);
        let (value, plies) = match self.plies_if_lost(summary) {
            Some(plies) => (Value::Loss, plies),
            None => {
                let wins = self.shortlist(state).into_iter().filter_map(|take| {
                    let size = state.heaps[take.heap];
                    self.plies_if_lost(summary.resized(size, size - take.count))
                });
                // No move is left in a misere game that is already won.
                (Value::Win, wins.min().map_or(0, |plies| plies + 1))
            }
        };
        let evaluation = Evaluation::new(value, u64::try_from(plies).ok());
        Ok(if self.misere { evaluation } else { evaluation.with_nimber(summary.xor) })
    }

    fn covers(&self, _: &State) -> bool {
        true
    }

    fn move_achieving(&self, state: &State, at_least: Score) -> Result<Option<Take>> {
        for take in self.shortlist(state) {
            let mut child = state.clone();
            child.heaps[take.heap] -= take.count;
            if Score::from(self.evaluate(&child)?.before_move(false)) >= at_least {
                return Ok(Some(take));
            }
        }
        Ok(None)
    }

    /// Every winning move, and the slowest losing one.
    fn shortlist(&self, state: &State) -> Vec<Take> {
        let xor = Summary::of(state).xor;
        let mut takes = Vec::new();
        for (heap, &size) in state.heaps.iter().enumerate() {
            let mut leaves = [size ^ xor, size.saturating_sub(1), 1, 0];
            leaves.sort_unstable();
            let take = |left| Take { heap, count: size - left, part: 0 };
            takes.extend(leaves.into_iter().filter(|&left| left < size).map(take));
        }
        takes.dedup();
        takes
    }
}

#[cfg(test)]
mod tests {
    use parlour_rules::{Game, evaluate_move};
    use parlour_solve::Retrograde;

    use super::*;
    use crate::heap_game::AnyCount;

    #[test]
    fn the_theorem_equals_the_exhaustive_table_and_shortlists_a_best_move() {
        for misere in [false, true] {
            let nim = Arc::new(Nim { rule: AnyCount, heaps: [2, 9, 9, 12, 17][..].into(), misere });
            let table = Retrograde.solve(&nim, &nim.start(), &Limits::default()).unwrap();
            let theorem = Theorem { misere };
            let count: u64 = nim.heaps.iter().map(|size| size + 1).product();
            for mut code in 0..count {
                let mut state = nim.start();
                for size in &mut state.heaps {
                    (*size, code) = (code % (*size + 1), code / (*size + 1));
                }
                let (known, derived) =
                    (table.evaluate(&state).unwrap(), theorem.evaluate(&state).unwrap());
                assert_eq!((derived.value, derived.plies), (known.value, known.plies), "{state:?}");
                let is_best = |take| evaluate_move(&*nim, &*table, &state, take) == Ok(known);
                let lists_a_best = theorem.shortlist(&state).iter().any(is_best);
                assert_eq!(lists_a_best, state.counters() > 0, "{state:?}");
            }
        }
    }
}
