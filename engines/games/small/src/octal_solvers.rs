//! Solving a game from the heaps of an octal game: by their Grundy values, or in misere play by its quotient.

use std::sync::Arc;

use parlour_rules::{
    Error, Evaluation, Game, Knowledge, Limits, Oracle, Result, Solver, Value, mex,
};
use parlour_solve::{GrundySequence, MisereQuotient, OctalCode, Period};
use smallvec::SmallVec;

pub(crate) enum Shape {
    Heaps(SmallVec<[u64; 24]>),
    /// Each move leaves one heap, of one or two counters fewer than this.
    Ring(u64),
}

/// A game whose positions are made of such heaps.
pub(crate) trait OctalHeaps: Game {
    fn code(&self) -> OctalCode;

    fn is_misere(&self) -> bool;

    fn shape(&self, state: &Self::State) -> Shape;

    /// The moves that split off no more than `part` counters; or none, if all moves can be listed.
    fn small_splits(&self, _state: &Self::State, _part: u64) -> Vec<Self::Move> {
        Vec::new()
    }
}

pub(crate) enum OctalSolver {
    Sequence,
    Quotient,
}

impl<G: OctalHeaps> Solver<G> for OctalSolver {
    fn name(&self) -> &'static str {
        match self {
            Self::Sequence => "sequence",
            Self::Quotient => "quotient",
        }
    }

    fn knows(&self, game: &G, knowledge: Knowledge) -> bool {
        let (is_for_misere, own) = match self {
            Self::Sequence => (false, Knowledge::Nimber),
            Self::Quotient => (true, Knowledge::MisereQuotient),
        };
        is_for_misere == game.is_misere() && [Knowledge::Value, own].contains(&knowledge)
    }

    fn solve(&self, game: &Arc<G>, root: &G::State, limits: &Limits) -> Result<Arc<dyn Oracle<G>>> {
        let largest = match game.shape(root) {
            Shape::Heaps(heaps) => heaps.into_iter().max().unwrap_or(0),
            Shape::Ring(size) => size - 1,
        };
        let theory = match self {
            Self::Sequence => {
                let mut sequence = GrundySequence::new(game.code());
                sequence.cover(largest, limits)?;
                Theory::Sequence(sequence)
            }
            Self::Quotient => {
                Theory::Quotient(MisereQuotient::covering(game.code(), largest, limits)?)
            }
        };
        Ok(Arc::new(Values { game: game.clone(), theory }))
    }
}

enum Theory {
    Sequence(GrundySequence),
    Quotient(MisereQuotient),
}

impl Theory {
    /// The nimber; in misere play, 0 for a loss and 1 for a win.
    fn value(&self, heaps: &[u64]) -> Option<u64> {
        match self {
            Self::Sequence(sequence) => {
                heaps.iter().try_fold(0, |sum, &heap| Some(sum ^ sequence.value(heap)?))
            }
            Self::Quotient(quotient) => Some((!quotient.is_lost(heaps.iter().copied())?).into()),
        }
    }

    fn period(&self) -> Option<Period> {
        match self {
            Self::Sequence(sequence) => sequence.period(),
            Self::Quotient(quotient) => quotient.period(),
        }
    }
}

struct Values<G> {
    game: Arc<G>,
    theory: Theory,
}

impl<G: OctalHeaps> Oracle<G> for Values<G> {
    fn evaluate(&self, state: &G::State) -> Result<Evaluation> {
        let value = match self.game.shape(state) {
            Shape::Heaps(heaps) => self.theory.value(&heaps),
            Shape::Ring(size) => {
                let rows = [1, 2].map(|taken| self.theory.value(&[size - taken]));
                rows.into_iter().collect::<Option<_>>().map(mex)
            }
        };
        let value =
            value.ok_or_else(|| Error::undecided("the heap is larger than those solved"))?;
        Ok(match self.theory {
            Theory::Sequence(_) => Evaluation::of_nimber(&*self.game, state, value),
            Theory::Quotient(_) => {
                Evaluation::new(Value::of_nimber(value), self.game.outcome(state).map(|_| 0))
            }
        })
    }

    fn covers(&self, state: &G::State) -> bool {
        self.evaluate(state).is_ok()
    }

    /// A larger part can give a period to the other, and both keep their values.
    fn shortlist(&self, state: &G::State) -> Vec<G::Move> {
        let within = |Period { start, length }| self.game.small_splits(state, start + length);
        self.theory.period().map(within).unwrap_or_default()
    }
}
