use std::sync::Arc;

use crate::{Evaluation, Game, Limits, Rank, Result, Score, Transition, Value};

/// The least number that is not among `nimbers`.
pub fn mex(mut nimbers: Vec<u64>) -> u64 {
    nimbers.sort_unstable();
    nimbers.into_iter().fold(0, |least, nimber| least + u64::from(nimber == least))
}

/// Hears of a solved class: its key, one of its positions as text, and its value.
pub type SolvedVisitor<'a> = dyn FnMut(&[u8], &str, Evaluation) + 'a;

/// Positions, as text, and their nimbers.
pub type NimberProof = Vec<(String, u64)>;

/// A kind of reasoning that the checker can follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProofMethod {
    /// Virtual connections in Hex.
    Connections,
    /// A bit for each set of coins in Tac Tix.
    LostSets,
    /// Bounds on margins in Boxes, where a move gives away a whole chain.
    Chains,
}

/// A proof that does not go move by move.
pub struct Derivation<'a> {
    /// How the blocks are to be read.
    pub method: ProofMethod,
    /// The blocks of its file.
    pub blocks: Box<dyn Iterator<Item = Vec<u8>> + 'a>,
}

/// Knows the true value of positions. Perfect play, grading and exports use nothing else.
pub trait Oracle<G: Game>: Send + Sync {
    /// The truth about `state`.
    ///
    /// # Errors
    /// `Undecided` if the state is outside what was solved, or a search for it reaches its limits.
    fn evaluate(&self, state: &G::State) -> Result<Evaluation>;

    /// The value of each of the `states`. A table can overlap the cache misses of their lookups.
    #[doc(hidden)]
    fn values(&self, states: &[G::State]) -> Result<Vec<Value>> {
        each_value(states.len(), &|place| self.evaluate(&states[place]))
    }

    /// Fills `scores` with the [packed](crate::packed) ones of the game's ranks from `first` on, which begins
    /// a block of a table. False if the oracle has no faster way than one position at a time.
    #[doc(hidden)]
    fn scores_from(&self, _first: Rank, _scores: &mut [i16]) -> bool {
        false
    }

    /// Whether `state` and all that can follow it are already solved, so that this oracle can be
    /// used again in place of a new solve.
    fn covers(&self, _state: &G::State) -> bool {
        false
    }

    /// The truth about `state` if this oracle [`covers`](Self::covers) it: a look into a partial table.
    ///
    /// # Errors
    /// If the table is damaged.
    fn probe(&self, state: &G::State) -> Result<Option<Evaluation>> {
        self.covers(state).then(|| self.evaluate(state)).transpose()
    }

    /// The value of `state`, unless a search finds it too hard for a question that need not be answered.
    ///
    /// # Errors
    /// As [`evaluate`](Self::evaluate).
    #[doc(hidden)]
    fn value_if_easy(&self, state: &G::State) -> Result<Option<Value>> {
        self.evaluate(state).map(|truth| Some(truth.value))
    }

    /// A move of an unfinished `state` that is worth `at_least` this much, from an oracle that can
    /// find one for less than it takes to value them all.
    ///
    /// # Errors
    /// As [`evaluate`](Self::evaluate).
    #[doc(hidden)]
    fn move_achieving(&self, _state: &G::State, _at_least: Score) -> Result<Option<G::Move>> {
        Ok(None)
    }

    /// From a search for nimbers: the few parts, as text, whose nimbers prove what is asked of each
    /// state. In misere play they are whole positions, with their misere Grundy values.
    ///
    /// # Errors
    /// As [`evaluate`](Self::evaluate).
    #[doc(hidden)]
    fn nimber_proof(&self, _asked: &[(&G::State, Knowledge)]) -> Result<Option<NimberProof>> {
        Ok(None)
    }

    /// Shows `visit` every class of a table that keeps its positions, so that it can be cached.
    #[doc(hidden)]
    fn for_each_solved(&self, _visit: &mut SolvedVisitor<'_>) {}

    /// A few moves of an unfinished `state`, among them a best one, for when there are too many to
    /// list. Empty if the oracle has no such short cut.
    #[doc(hidden)]
    fn shortlist(&self, _state: &G::State) -> Vec<G::Move> {
        Vec::new()
    }

    /// Whether a search can value every reply to every move of `state` in a moment, though many
    /// positions can follow it.
    #[doc(hidden)]
    fn is_quick(&self, _state: &G::State) -> bool {
        false
    }

    /// From a solver whose reasoning the checker can follow: blocks of steps that prove the values of
    /// `states`, in place of a proof move by move.
    ///
    /// # Errors
    /// As [`evaluate`](Self::evaluate), or if the proof does not fit `limits`.
    #[doc(hidden)]
    fn derivation(
        &self,
        _states: &[&G::State],
        _limits: &Limits,
    ) -> Result<Option<Derivation<'_>>> {
        Ok(None)
    }
}

/// What can be asked about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Knowledge {
    /// Win, draw or loss.
    Value,
    /// The value, and the plies to the end.
    Distance,
    /// The value, and the Grundy value.
    Nimber,
    /// The value, and the final lead on points.
    Margin,
    /// In misere play, the value and, in place of a nimber, the misere Grundy value.
    #[doc(hidden)]
    MisereGrundy,
    /// The value, from the misere quotient.
    #[doc(hidden)]
    MisereQuotient,
}

/// A method of finding true values.
pub trait Solver<G: Game>: Send + Sync {
    /// What `--solver` calls it.
    fn name(&self) -> &'static str;

    /// Whether its oracles for `game` can tell this. The default is values, with margins in a game
    /// that is won on points and with distances in any other.
    fn knows(&self, game: &G, knowledge: Knowledge) -> bool {
        let has_points = game.lead(&game.start()).is_some();
        match knowledge {
            Knowledge::Value => true,
            Knowledge::Distance => !has_points,
            Knowledge::Nimber | Knowledge::MisereGrundy | Knowledge::MisereQuotient => false,
            Knowledge::Margin => has_points,
        }
    }

    /// An oracle that covers at least `root` and all that can follow it.
    ///
    /// # Errors
    /// `Undecided` if that cannot be had within `limits`; `Interrupted` after a stop.
    fn solve(&self, game: &Arc<G>, root: &G::State, limits: &Limits) -> Result<Arc<dyn Oracle<G>>>;

    /// An oracle that tells `knowledge`, for a search to which a nimber is more work than a value.
    ///
    /// # Errors
    /// As [`solve`](Self::solve).
    fn solve_for(
        &self,
        game: &Arc<G>,
        root: &G::State,
        _knowledge: Knowledge,
        limits: &Limits,
    ) -> Result<Arc<dyn Oracle<G>>> {
        self.solve(game, root, limits)
    }
}

/// What a legal move is worth to the side that makes it. The plies include the move itself.
///
/// # Errors
/// As [`Oracle::evaluate`].
#[inline(never)]
pub fn evaluate_move<G: Game>(
    game: &G,
    oracle: &dyn Oracle<G>,
    state: &G::State,
    chosen: &G::Move,
) -> Result<Evaluation> {
    let child = game.child(state, chosen);
    Ok(oracle.evaluate(&child)?.before(Transition::between(game, state, &child)))
}

/// This is compiled once, not for each oracle.
fn each_value(count: usize, evaluate: &dyn Fn(usize) -> Result<Evaluation>) -> Result<Vec<Value>> {
    (0..count).map(|place| Ok(evaluate(place)?.value)).collect()
}
