use std::any::Any;
use std::sync::Arc;

use crate::{Error, Evaluation, Game, Limits, Position, Result, Score, Transition};

/// The least number that is not among `nimbers`.
pub fn mex(mut nimbers: Vec<u64>) -> u64 {
    nimbers.sort_unstable();
    nimbers.into_iter().fold(0, |least, nimber| least + u64::from(nimber == least))
}

/// Hears of a solved class: its key, one of its positions as text, and its value.
pub type SolvedVisitor<'a> = dyn FnMut(&[u8], &str, Evaluation) + 'a;

/// Positions, as text, and their nimbers.
pub type NimberProof = Vec<(String, u64)>;

/// Knows the true value of positions. Perfect play, grading and exports use nothing else.
pub trait Oracle<G: Game>: Send + Sync {
    /// The truth about `state`.
    ///
    /// # Errors
    /// `Undecided` if the state is outside what was solved, or a search for it reaches its limits.
    fn evaluate(&self, state: &G::State) -> Result<Evaluation>;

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

    /// A move of an unfinished `state` that is worth `at_least` this much, from an oracle that can
    /// find one for less than it takes to value them all.
    ///
    /// # Errors
    /// As [`evaluate`](Self::evaluate).
    fn move_achieving(&self, _state: &G::State, _at_least: Score) -> Result<Option<G::Move>> {
        Ok(None)
    }

    /// From a search for nimbers: the few parts, as text, whose nimbers prove what is asked of each
    /// state. In misere play they are whole positions, with their misere Grundy values.
    ///
    /// # Errors
    /// As [`evaluate`](Self::evaluate).
    fn nimber_proof(&self, _asked: &[(&G::State, Knowledge)]) -> Result<Option<NimberProof>> {
        Ok(None)
    }

    /// Shows `visit` every class of a table that keeps its positions, so that it can be cached.
    fn for_each_solved(&self, _visit: &mut SolvedVisitor<'_>) {}

    /// A few moves of an unfinished `state`, among them a best one, for when there are too many to
    /// list. Empty if the oracle has no such short cut.
    fn shortlist(&self, _state: &G::State) -> Vec<G::Move> {
        Vec::new()
    }

    /// Whether a search can value every reply to every move of `state` in a moment, though many
    /// positions can follow it.
    fn is_quick(&self, _state: &G::State) -> bool {
        false
    }

    /// From a solver whose reasoning the checker can follow: blocks of steps that prove the values of
    /// `states`, in place of a proof move by move.
    ///
    /// # Errors
    /// As [`evaluate`](Self::evaluate), or if the proof does not fit `limits`.
    fn derivation(&self, _states: &[&G::State], _limits: &Limits) -> Result<Option<Vec<Vec<u8>>>> {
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
            Knowledge::Nimber => false,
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
pub fn evaluate_move<G: Game>(
    game: &G,
    oracle: &dyn Oracle<G>,
    state: &G::State,
    chosen: &G::Move,
) -> Result<Evaluation> {
    let child = game.child(state, chosen);
    Ok(oracle.evaluate(&child)?.before(Transition::between(game, state, &child)))
}

/// An [`Oracle`] whose game's type is erased.
#[derive(Clone)]
pub struct AnyOracle(Arc<dyn ErasedOracle>);

impl AnyOracle {
    /// Erases the type of `oracle`.
    pub fn new<G: Game>(oracle: Arc<dyn Oracle<G>>) -> Self {
        Self(Arc::new(oracle))
    }

    /// The truth about `position`.
    ///
    /// # Errors
    /// As [`Oracle::evaluate`], or if the position belongs to another game.
    pub fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        self.0.evaluate_position(position)
    }

    /// What the move from `position` to `child` is worth to the side that makes it.
    ///
    /// # Errors
    /// As [`evaluate`](Self::evaluate).
    pub fn evaluate_move(&self, position: &Position, child: &Position) -> Result<Evaluation> {
        Ok(self.evaluate(child)?.before(position.transition_to(child)))
    }

    /// See [`Oracle::probe`].
    ///
    /// # Errors
    /// As that, or if the position belongs to another game.
    pub fn probe(&self, position: &Position) -> Result<Option<Evaluation>> {
        self.0.probe_position(position)
    }

    /// A move that keeps all that is known of `position`, if there is one that can be listed.
    ///
    /// # Errors
    /// As [`evaluate`](Self::evaluate).
    pub fn best_move(&self, position: &Position) -> Result<Option<String>> {
        let truth = self.evaluate(position)?;
        if Score::from(truth) != Score::LOSS
            && let Some((text, _)) = self.move_achieving(position, truth.into())?
        {
            return Ok(Some(text));
        }
        for text in position.moves().unwrap_or_default() {
            let mut child = position.clone();
            child.play(&text)?;
            // A search need not be asked again which moves lose: all do.
            let is_any = Score::from(truth) == Score::LOSS && truth.margin.is_none();
            if is_any || self.evaluate_move(position, &child)?.keeps(&truth) {
                return Ok(Some(text));
            }
        }
        Ok(None)
    }

    /// The text of a move and the position it leads to; see [`Oracle::move_achieving`].
    ///
    /// # Errors
    /// As [`evaluate`](Self::evaluate).
    pub fn move_achieving(
        &self,
        position: &Position,
        at_least: Score,
    ) -> Result<Option<(String, Position)>> {
        let Some(text) = self.0.move_text_achieving(position, at_least)? else { return Ok(None) };
        let mut child = position.clone();
        child.play(&text)?;
        Ok(Some((text, child)))
    }

    /// See [`Oracle::nimber_proof`].
    ///
    /// # Errors
    /// As [`evaluate`](Self::evaluate).
    pub fn nimber_proof(&self, asked: &[(Position, Knowledge)]) -> Result<Option<NimberProof>> {
        self.0.nimber_proof_of_positions(asked)
    }

    /// The typed oracle.
    ///
    /// # Errors
    /// If this is not an oracle for `G`.
    pub fn typed<G: Game>(&self) -> Result<&Arc<dyn Oracle<G>>> {
        let erased: &dyn Any = &*self.0;
        erased.downcast_ref().ok_or_else(|| Error::input("the oracle belongs to another game"))
    }

    /// See [`Oracle::derivation`].
    ///
    /// # Errors
    /// As that, or if a position belongs to another game.
    pub fn derivation(
        &self,
        positions: &[Position],
        limits: &Limits,
    ) -> Result<Option<Vec<Vec<u8>>>> {
        self.0.derive(positions, limits)
    }
}

trait ErasedOracle: Any + Send + Sync {
    fn derive(&self, positions: &[Position], limits: &Limits) -> Result<Option<Vec<Vec<u8>>>>;
    fn evaluate_position(&self, position: &Position) -> Result<Evaluation>;
    fn probe_position(&self, position: &Position) -> Result<Option<Evaluation>>;
    fn move_text_achieving(&self, position: &Position, at_least: Score) -> Result<Option<String>>;
    fn nimber_proof_of_positions(
        &self,
        asked: &[(Position, Knowledge)],
    ) -> Result<Option<NimberProof>>;
}

impl<G: Game> ErasedOracle for Arc<dyn Oracle<G>> {
    fn derive(&self, positions: &[Position], limits: &Limits) -> Result<Option<Vec<Vec<u8>>>> {
        let states = positions.iter().map(Position::state::<G>).collect::<Result<Vec<_>>>()?;
        self.derivation(&states, limits)
    }

    fn evaluate_position(&self, position: &Position) -> Result<Evaluation> {
        self.evaluate(position.state::<G>()?)
    }

    fn probe_position(&self, position: &Position) -> Result<Option<Evaluation>> {
        self.probe(position.state::<G>()?)
    }

    fn nimber_proof_of_positions(
        &self,
        asked: &[(Position, Knowledge)],
    ) -> Result<Option<NimberProof>> {
        let typed =
            asked.iter().map(|(position, knowledge)| Ok((position.state::<G>()?, *knowledge)));
        self.nimber_proof(&typed.collect::<Result<Vec<_>>>()?)
    }

    fn move_text_achieving(&self, position: &Position, at_least: Score) -> Result<Option<String>> {
        let (game, state) = position.typed::<G>()?;
        Ok(self.move_achieving(state, at_least)?.map(|chosen| game.move_text(state, &chosen)))
    }
}
