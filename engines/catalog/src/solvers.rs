//! A game's solvers with their types erased, each with what it solved last.

use std::sync::{Mutex, MutexGuard, PoisonError};

use parlour_rules::{AnyGame, AnyOracle, Evaluation, Knowledge, Limits, Position, Result};

/// A [`Solver`](parlour_rules::Solver) and its game. Without a `knowledge` it solves for all it can tell.
pub(crate) trait AnySolver: Send + Sync {
    fn name(&self) -> &'static str;
    fn knows(&self, knowledge: Knowledge) -> bool;
    fn solve(
        &self,
        root: &Position,
        knowledge: Option<Knowledge>,
        limits: &Limits,
    ) -> Result<AnyOracle>;
}

/// An oracle that is written once for all games. `probe` is `None` where it does not cover a position.
pub(crate) trait Lookup: Send + Sync {
    fn evaluate(&self, position: &Position) -> Result<Evaluation>;
    fn covers(&self, position: &Position) -> bool;

    fn probe(&self, position: &Position) -> Result<Option<Evaluation>> {
        self.covers(position).then(|| self.evaluate(position)).transpose()
    }
}

/// Turns a lookup into an oracle that the typed engines of a game can use.
pub(crate) type MakeOracle = fn(&AnyGame, Box<dyn Lookup>) -> AnyOracle;

pub(crate) struct Slot {
    pub(crate) solver: Box<dyn AnySolver>,
    last_oracle: Mutex<Option<AnyOracle>>,
}

impl Slot {
    pub(crate) fn new(solver: Box<dyn AnySolver>) -> Self {
        Self { solver, last_oracle: Mutex::new(None) }
    }

    fn last(&self) -> MutexGuard<'_, Option<AnyOracle>> {
        self.last_oracle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn covering(&self, root: &Position) -> Option<AnyOracle> {
        self.last().clone().filter(|oracle| oracle.covers(root))
    }

    /// Frees the old table before a new one grows.
    pub(crate) fn forget(&self) {
        *self.last() = None;
    }

    pub(crate) fn oracle(&self, root: &Position, limits: &Limits) -> Result<AnyOracle> {
        if let Some(oracle) = self.covering(root) {
            return Ok(oracle);
        }
        self.forget();
        let oracle = self.solver.solve(root, None, limits)?;
        *self.last() = Some(oracle.clone());
        Ok(oracle)
    }
}
