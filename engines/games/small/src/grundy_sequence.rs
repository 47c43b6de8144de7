//! Solving a game from the Grundy values of an octal game's heaps.

use std::sync::Arc;

use parlour_rules::{Error, Evaluation, Game, Knowledge, Limits, Oracle, Result, Solver};
use parlour_solve::{GrundySequence, OctalCode};

/// A game whose nimbers follow from such values.
pub(crate) trait HeapValues: Game {
    /// The octal game, or `None` in misere play, where values do not add.
    fn code(&self) -> Option<OctalCode>;

    /// The nimber of `state`, given the `value` of a heap of any size.
    fn nimber(&self, state: &Self::State, value: &mut dyn FnMut(u64) -> Result<u64>)
    -> Result<u64>;
}

pub(crate) struct BySequence;

impl<G: HeapValues> Solver<G> for BySequence {
    fn name(&self) -> &'static str {
        "sequence"
    }

    fn knows(&self, game: &G, knowledge: Knowledge) -> bool {
        matches!(knowledge, Knowledge::Value | Knowledge::Nimber) && game.code().is_some()
    }

    fn solve(&self, game: &Arc<G>, root: &G::State, limits: &Limits) -> Result<Arc<dyn Oracle<G>>> {
        let code = game.code().ok_or_else(|| Error::input("Grundy values need normal play"))?;
        let mut sequence = GrundySequence::new(code);
        game.nimber(root, &mut |heap| sequence.cover(heap, limits))?;
        Ok(Arc::new(Values { game: game.clone(), sequence }))
    }
}

struct Values<G> {
    game: Arc<G>,
    sequence: GrundySequence,
}

impl<G: HeapValues> Oracle<G> for Values<G> {
    fn evaluate(&self, state: &G::State) -> Result<Evaluation> {
        let mut value = |heap| {
            self.sequence
                .value(heap)
                .ok_or_else(|| Error::undecided("the heap is larger than those solved"))
        };
        Ok(Evaluation::of_nimber(&*self.game, state, self.game.nimber(state, &mut value)?))
    }

    fn covers(&self, state: &G::State) -> bool {
        self.evaluate(state).is_ok()
    }
}
