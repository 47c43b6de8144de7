use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::{Game, Limits, MoveDistribution, Position, Result, Rng, Stop, Value, bail_if};

/// The time that the referee allows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Clock {
    /// No time control: the engine keeps to its own budget.
    #[default]
    Unlimited,
    /// This long for each move.
    PerMove(Duration),
    /// A clock a side, for the whole game.
    Running {
        /// Time left, by [`Player::index`](crate::Player::index).
        left: [Duration; 2],
        /// Time added after each move.
        increment: Duration,
    },
}

/// What an engine is told, beside the position, when it has to move.
#[non_exhaustive]
pub struct Turn<'a> {
    /// The only source of chance that an engine may use; a game can then be replayed.
    pub rng: &'a mut Rng,
    /// Once this is requested, an engine answers at once with the best move it has.
    pub stop: &'a Stop,
    /// The time control.
    pub clock: Clock,
    /// When the referee's watchdog fires. A search that is still running then gives up.
    pub deadline: Option<Instant>,
    /// A count that replaces the engine's own budget for this move.
    pub iterations: Option<u64>,
    /// The moves since the start of the game, separated by spaces.
    pub history: &'a str,
    /// The referee stops a game once a position has arisen this often; 0 for never.
    pub repetitions: u32,
}

impl<'a> Turn<'a> {
    /// A turn with no time control and no history, under the usual rule of three repetitions.
    pub fn new(rng: &'a mut Rng, stop: &'a Stop) -> Self {
        let (clock, history) = (Clock::Unlimited, "");
        Self { rng, stop, clock, deadline: None, iterations: None, history, repetitions: 3 }
    }
}

/// What a search learnt about one move of its root, for the side that makes it.
#[derive(Clone, Debug, PartialEq)]
pub struct RootMove<M> {
    /// The move.
    pub chosen: M,
    /// How many iterations went through it.
    pub visits: u64,
    /// Their mean result, from -1 for a loss to 1 for a win, if there is one.
    pub mean: Option<f64>,
    /// Its true value, if the search has proved it.
    pub proved: Option<Value>,
}

impl<M> RootMove<M> {
    /// From -1 to 1: the proved value, or else the mean.
    pub fn value(&self) -> Option<f64> {
        self.proved.map(|value| value.sign().into()).or(self.mean)
    }
}

/// A player of one game.
pub trait Engine<G: Game>: Send {
    /// Forgets the game before, so that it cannot change the next one.
    fn new_game(&mut self) {}

    /// A legal move in an unfinished `state`, which need not follow from the last one.
    ///
    /// # Errors
    /// If the engine cannot answer, as when an oracle reaches its limits.
    fn choose(&mut self, game: &G, state: &G::State, turn: &mut Turn<'_>) -> Result<G::Move>;

    /// How many iterations the last [`choose`](Self::choose) ran, if the engine searches.
    fn iterations(&self) -> Option<u64> {
        None
    }

    /// What the last [`choose`](Self::choose) learnt about the moves that it tried.
    #[doc(hidden)]
    fn root_moves(&self) -> Vec<RootMove<G::Move>> {
        Vec::new()
    }

    /// Its own score for the last move, if that is not among the [`root_moves`](Self::root_moves).
    #[doc(hidden)]
    fn score(&self) -> Option<String> {
        None
    }

    /// How likely each move of an unfinished `state` is, if the engine can tell in every state.
    #[doc(hidden)]
    fn distribution(&self, _game: &G, _state: &G::State) -> Option<Result<MoveDistribution>> {
        None
    }
}

/// What an [`AnyEngine`] did with its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// It wrote a move.
    Moved,
    /// It gave up the game.
    Resigned,
}

/// A player whose game's type is erased. Its moves are text, which the referee judges.
pub trait AnyEngine: Send {
    /// Forgets the game before, so that it cannot change the next one.
    fn new_game(&mut self) {}

    /// Appends a move for an unfinished `position` to `text`.
    ///
    /// # Errors
    /// If the engine cannot answer.
    fn choose(
        &mut self,
        position: &Position,
        turn: &mut Turn<'_>,
        text: &mut String,
    ) -> Result<Reply>;

    /// How many iterations the last [`choose`](Self::choose) ran, if the engine searches.
    fn iterations(&self) -> Option<u64> {
        None
    }

    /// What the last [`choose`](Self::choose), in `position`, learnt about the moves that it tried.
    #[doc(hidden)]
    fn root_moves(&self, _position: &Position) -> Vec<RootMove<String>> {
        Vec::new()
    }

    /// As [`Engine::score`].
    #[doc(hidden)]
    fn score(&self) -> Option<String> {
        None
    }

    /// How likely each move is in each of the unfinished `positions`, if the engine can tell.
    #[doc(hidden)]
    fn distributions(
        &mut self,
        _positions: &[&Position],
        _limits: &Limits,
    ) -> Option<Result<Vec<MoveDistribution>>> {
        None
    }

    /// Whether it has [`distributions`](Self::distributions) that treat equivalent positions alike.
    #[doc(hidden)]
    fn is_symmetric(&self) -> bool {
        false
    }

    /// Whether it may know a position only by the [`history`](Turn::history).
    #[doc(hidden)]
    fn needs_history(&self) -> bool {
        false
    }
}

/// Makes instances of one configured engine for one game; each thread of a tournament has its own.
pub type EngineFactory = Arc<dyn Fn() -> Box<dyn AnyEngine> + Send + Sync>;

/// A factory for the typed engines that `create` makes.
pub fn erase_engine<G: Game, E: Engine<G> + 'static>(
    game: &Arc<G>,
    create: impl Fn() -> E + Send + Sync + 'static,
) -> EngineFactory {
    let game = game.clone();
    Arc::new(move || Box::new(Erased { game: game.clone(), engine: create() }))
}

struct Erased<G, E> {
    game: Arc<G>,
    engine: E,
}

impl<G: Game, E: Engine<G>> AnyEngine for Erased<G, E> {
    fn new_game(&mut self) {
        self.engine.new_game();
    }

    fn choose(
        &mut self,
        position: &Position,
        turn: &mut Turn<'_>,
        text: &mut String,
    ) -> Result<Reply> {
        let state = position.state::<G>()?;
        bail_if!(self.game.outcome(state).is_some(), "the game is already over");
        let chosen = self.engine.choose(&self.game, state, turn)?;
        self.game.write_move(state, &chosen, text);
        Ok(Reply::Moved)
    }

    fn iterations(&self) -> Option<u64> {
        self.engine.iterations()
    }

    fn root_moves(&self, position: &Position) -> Vec<RootMove<String>> {
        let Ok(state) = position.state::<G>() else { return Vec::new() };
        let spelled = |RootMove { chosen, visits, mean, proved }| RootMove {
            chosen: self.game.move_text(state, &chosen),
            visits,
            mean,
            proved,
        };
        self.engine.root_moves().into_iter().map(spelled).collect()
    }

    fn score(&self) -> Option<String> {
        self.engine.score()
    }

    fn distributions(
        &mut self,
        positions: &[&Position],
        _: &Limits,
    ) -> Option<Result<Vec<MoveDistribution>>> {
        each_distribution(positions, &|position| {
            self.engine.distribution(&self.game, position.state::<G>().ok()?)
        })
    }

    fn is_symmetric(&self) -> bool {
        // The distributions of typed engines come from the rules and the true values alone. But which
        // moves a merged list has depends on the position itself.
        let start = self.game.start();
        !self.game.merges_moves()
            && self.game.outcome(&start).is_none()
            && self.engine.distribution(&self.game, &start).is_some()
    }
}

fn each_distribution(
    positions: &[&Position],
    of_one: &dyn Fn(&Position) -> Option<Result<MoveDistribution>>,
) -> Option<Result<Vec<MoveDistribution>>> {
    positions.iter().map(|position| of_one(position)).collect()
}
