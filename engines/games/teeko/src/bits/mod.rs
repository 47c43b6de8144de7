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
use parlour_rules::{Evaluation, Limits, Oracle, Result, Solver};
use scores::Layer;

use super::sets::reduce;
use crate::game::{State, Teeko};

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
}

impl Oracle<Teeko> for ScoreTable {
    #[inline]
    fn evaluate(&self, state: &State) -> Result<Evaluation> {
        let ([movers, waiters], placed) = (state.sides(), usize::from(state.placed));
        let score = match self.drops.get(placed) {
            Some(layer) => layer.get(reduce(movers, waiters)),
            None => self.slides.get(reduce(waiters, movers)),
        };
        let mut evaluation = scores::evaluation(score);
        if self.teeko.opponent_chooses(placed) {
            evaluation.value = !evaluation.value;
        }
        Ok(evaluation)
    }

    fn covers(&self, _: &State) -> bool {
        true
    }
}
