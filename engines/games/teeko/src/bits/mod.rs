//! Teeko's own solver, which handles 256 positions with each instruction.
//!
//! A position is a pair of sets, the mover's and the waiter's. One of them is reduced by symmetry to
//! a class, so a set of positions is a bit matrix with a row for each set and a column for each
//! class. The columns are cut into blocks of 256, which fit a core's cache and are shared out among
//! the threads.

mod drops;
mod lanes;
mod matrix;
mod scores;
mod slides;

use std::sync::Arc;

pub(super) use lanes::Instructions;
use parlour_rules::{Evaluation, Limits, Oracle, Result, Solver, Value};
use scores::Layer;

use super::sets::{reduce, reducer};
use crate::game::{State, Teeko};
use crate::squares::PIECES;

/// The most that the bit planes and the scores take together.
const PEAK_BYTES: f64 = 72.0 * 1024.0 * 1024.0;

pub(super) struct BitParallel;

impl Solver<Teeko> for BitParallel {
    fn name(&self) -> &'static str {
        "bits"
    }

    fn solve(
        &self,
        teeko: &Arc<Teeko>,
        _: &State,
        limits: &Limits,
    ) -> Result<Arc<dyn Oracle<Teeko>>> {
        limits.check_memory(PEAK_BYTES, "Teeko's table needs")?;
        Ok(Arc::new(ScoreTable::solve(**teeko, Instructions::best(), limits)?))
    }
}

#[derive(PartialEq)]
pub(super) struct ScoreTable {
    /// A row for each set of the waiter, a column for each class of the mover.
    slides: Layer,
    /// By pieces placed: a row for each set of the mover, a column for each class of the waiter.
    drops: Vec<Layer>,
    teeko: Teeko,
}

impl ScoreTable {
    pub(super) fn solve(teeko: Teeko, instructions: Instructions, limits: &Limits) -> Result<Self> {
        let slides = slides::solve(teeko.patterns, instructions, limits)?;
        let drops = drops::solve(&teeko, &slides, instructions);
        Ok(Self { slides, drops, teeko })
    }

    #[inline]
    fn place(&self, state: &State) -> &u8 {
        let [movers, waiters] = state.sides();
        match self.drops.get(usize::from(state.placed)) {
            Some(layer) => layer.place(reduce(movers, waiters)),
            None => self.slides.place(reduce(waiters, movers)),
        }
    }

    /// A score is for the side whose piece goes next, and an evaluation for the side that chooses.
    #[inline]
    fn evaluation(&self, state: &State, score: u8) -> Evaluation {
        let mut evaluation = scores::evaluation(score);
        if self.teeko.opponent_chooses(state.placed.into()) {
            evaluation.value = !evaluation.value;
        }
        evaluation
    }
}

impl Oracle<Teeko> for ScoreTable {
    #[inline]
    fn evaluate(&self, state: &State) -> Result<Evaluation> {
        Ok(self.evaluation(state, *self.place(state)))
    }

    fn values(&self, states: &[State]) -> Result<Vec<Value>> {
        /// Four pieces with eight steps each.
        const MOST_SLIDES: usize = 32;
        let shares_movers = |first: &&State| {
            states.len() <= MOST_SLIDES
                && states.iter().all(|state| state.is_sliding() && state.movers == first.movers)
        };
        let Some(first) = states.first().filter(shares_movers) else {
            return Ok(states
                .iter()
                .map(|state| self.evaluation(state, *self.place(state)).value)
                .collect());
        };
        let (reduce, mut places) = (reducer(PIECES, (PIECES, first.movers)), [&0; MOST_SLIDES]);
        places
            .iter_mut()
            .zip(states)
            .for_each(|(place, state)| *place = self.slides.place(reduce(state.waiters)));
        Ok(places.map(|&score| score)[..states.len()]
            .iter()
            .map(|&score| scores::evaluation(score).value)
            .collect())
    }

    fn covers(&self, _: &State) -> bool {
        true
    }
}
