//! The boards with n seeds are slice n, in the combinatorial number system.

use parlour_games_common::bit_sets::BYTE_ONES;
use parlour_rules::{Game, Rank, Ranked};

use super::sowing::{Row, seeds_in};
use super::{Mancala, State};

/// Whether each pit of `row` has at least the seeds of `part`.
fn holds(row: Row, part: Row) -> bool {
    row.to_le_bytes().into_iter().zip(part.to_le_bytes()).all(|(has, needs)| has >= needs)
}

impl Ranked for Mancala {
    fn slice_lengths(&self) -> Vec<u64> {
        self.ways.last().map_or(Vec::new(), |ways| ways[1..].to_vec())
    }

    fn next_slices(&self, seeds: usize) -> Vec<usize> {
        let captures = seeds.saturating_sub(3 * self.pits).max(1)..seeds.saturating_sub(1);
        (seeds > 0).then_some(0).into_iter().chain(captures).collect()
    }

    #[inline]
    fn rank(&self, state: &State) -> Rank {
        let own = state.own.wrapping_mul(BYTE_ONES);
        let other = (state.other + (own >> 56)).wrapping_mul(BYTE_ONES);
        let running = |pit: usize| {
            if pit < self.pits { seeds_in(own, pit) } else { seeds_in(other, pit - self.pits) }
        };
        let index = self.ways.iter().enumerate().map(|(pit, ways)| ways[running(pit)]).sum();
        Rank { slice: (other >> 56) as usize, index }
    }

    #[inline]
    fn unrank(&self, Rank { slice, mut index }: Rank) -> Option<State> {
        let (mut rows, mut running) = ([0; 2], slice);
        for (pit, ways) in (1..2 * self.pits).zip(&self.ways).rev() {
            let before = (0..=running).rfind(|&seeds| ways[seeds] <= index)?;
            rows[pit / self.pits] |= ((running - before) as Row) << (pit % self.pits * 8);
            (running, index) = (before, index - ways[before]);
        }
        let state = State::level(rows[0] | running as Row, rows[1]);
        (slice == 0 || self.playable(&state) != 0).then_some(state)
    }

    fn expand(&self, state: &State, states: &mut Vec<State>) {
        states.push(*state);
    }

    /// Gathers the seeds back into each empty pit of the side that moved, and tries the move.
    fn unmoves(&self, state: &State, parents: &mut Vec<State>) {
        for pit in (0..self.pits).filter(|&pit| seeds_in(state.other, pit) == 0) {
            let sowings = (1..).map_while(|seeds| Some((seeds, self.sowings.of(pit, seeds)?)));
            for (seeds, sowing) in sowings.take_while(|(_, sowing)| {
                holds(state.other, sowing.own) && holds(state.own, sowing.other)
            }) {
                let own = (state.other - sowing.own) | (seeds as Row) << (8 * pit);
                let parent =
                    State { turn: !state.turn, ..State::level(own, state.own - sowing.other) };
                if seeds_in(self.playable(&parent), pit) == 1
                    && self.child(&parent, &(pit as u8)).stores == [0; 2]
                {
                    parents.push(parent);
                }
            }
        }
    }
}
