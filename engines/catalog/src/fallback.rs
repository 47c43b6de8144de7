use std::sync::Arc;

use parlour_rules::{Evaluation, Game, Oracle, Result};

/// The table of a small start, and the game's own search for the positions that are not in it.
pub(crate) struct TableOrSearch<G: Game> {
    pub(crate) table: Arc<dyn Oracle<G>>,
    pub(crate) search: Arc<dyn Oracle<G>>,
}

impl<G: Game> Oracle<G> for TableOrSearch<G> {
    fn evaluate(&self, state: &G::State) -> Result<Evaluation> {
        match self.table.evaluate(state) {
            Err(error) if error.lacks_memory() => self.search.evaluate(state),
            found => found,
        }
    }

    fn covers(&self, state: &G::State) -> bool {
        self.table.covers(state)
    }
}
