//! Nim and the octal games as arrays.

use parlour_rules::{Encoded, Game, MOST_ACTIONS, Result, bail_if};

use crate::heap_game::{HeapGame, Rule, State, Take};

impl<R: Rule> HeapGame<R> {
    fn largest_heap(&self) -> u64 {
        self.heaps.iter().copied().max().unwrap_or(0)
    }

    /// Each split makes one more heap, and an empty heap keeps its place.
    fn most_heaps(&self) -> usize {
        let splits = |code: &parlour_solve::OctalCode| {
            (0..=code.longest_take()).any(|count| code.allows(count, 2))
        };
        let pieces = |&size: &u64| {
            if self.rule.code().is_some_and(splits) {
                size.clamp(1, MOST_ACTIONS as u64 + 1) as usize
            } else {
                1
            }
        };
        self.heaps.iter().map(pieces).sum()
    }

    /// The moves that the heap at this place may ever have.
    fn takes(&self, heap: usize) -> impl Iterator<Item = Take> {
        let (code, largest) = (self.rule.code(), self.largest_heap());
        let longest =
            code.map_or_else(|| self.heaps[heap], |code| code.longest_take().min(largest));
        (0..=longest).flat_map(move |count| {
            let whole =
                code.map_or(count > 0, |code| code.allows(count, 0) || code.allows(count, 1));
            let splits =
                code.filter(|code| code.allows(count, 2)).map_or(0, |_| (largest - count) / 2);
            (u64::from(!whole)..=splits).map(move |part| Take { heap, count, part })
        })
    }
}

/// The size of each heap.
impl<R: Rule> Encoded for HeapGame<R> {
    fn actions(&self) -> Box<dyn Iterator<Item = String> + '_> {
        let takes = (0..self.most_heaps()).flat_map(|heap| self.takes(heap));
        let start = self.start();
        Box::new(takes.map(move |take| self.move_text(&start, &take)))
    }

    fn observation_shape(&self) -> Vec<usize> {
        vec![self.most_heaps()]
    }

    fn observe(&self, state: &State, out: &mut [f32]) -> Result<()> {
        bail_if!(state.heaps.len() > out.len(), "the arrays have room for {} heaps", out.len());
        out.iter_mut().zip(&state.heaps).for_each(|(out, &size)| *out = size as f32);
        Ok(())
    }
}
