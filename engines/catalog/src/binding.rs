use std::sync::Arc;

use parlour_rules::{
    AnyGame, Budget, Engine, EngineFactory, Game, Ranked, Result, Solver, Symmetric, conformance,
    erase_engine,
};
use parlour_search::Heuristic;
use parlour_solve::RankedRetrograde;
use parlour_tables::{Enumerate, enumerate_ranked};

use crate::BoundGame;
use crate::solvers::{Pace, Solvers};

type MakeMcts<G> = Box<dyn Fn(&Arc<G>, Budget) -> EngineFactory + Send + Sync>;
type Check<G> = fn(&G) -> Result<()>;

/// A game and what it offers beyond its rules. With nothing added it gets every generic engine and
/// solver.
pub struct Binding<G: Game> {
    pub(crate) game: Arc<G>,
    pub(crate) any: AnyGame,
    pub(crate) solvers: Solvers<G>,
    pub(crate) own_mcts: Option<MakeMcts<G>>,
    pub(crate) heuristic: Option<Heuristic<G>>,
    pub(crate) enumerate: Option<Enumerate<G>>,
    pub(crate) checks: Vec<Check<G>>,
}

impl<G: Game> Binding<G> {
    /// Starts from the rules alone.
    pub fn new(game: G) -> Self {
        let game = Arc::new(game);
        Self {
            any: AnyGame::new(game.clone()),
            game,
            solvers: Solvers::default(),
            own_mcts: None,
            heuristic: None,
            enumerate: None,
            checks: vec![conformance::check_rules],
        }
    }

    /// Declares the game's symmetries, so that the conformance kit tests them.
    #[must_use]
    pub fn symmetric(mut self) -> Self
    where
        G: Symmetric,
    {
        self.checks.push(conformance::check_symmetries);
        self
    }

    /// Lets the retrograde solver and whole tables use the game's ranking.
    #[must_use]
    pub fn ranked(mut self) -> Self
    where
        G: Ranked,
    {
        self.solvers.set_ranked(RankedRetrograde);
        self.any = AnyGame::ranked(self.game.clone());
        self.enumerate = Some(enumerate_ranked);
        self.checks.push(conformance::check_ranking);
        self
    }

    /// Adds a search of the game's own: a solver whose oracle works when it is asked, and may fail.
    /// It comes after the tables that are quick to make, and takes the place of the generic search.
    #[must_use]
    pub fn search(mut self, solver: impl Solver<G> + 'static, pace: Pace) -> Self {
        self.solvers.set_search(solver, pace);
        self
    }

    /// Puts the game's [search](Self::search) before any table of more than this many bytes, unless
    /// a distance or a whole table is asked for.
    #[must_use]
    #[doc(hidden)]
    pub fn tables_up_to(mut self, bytes: u64) -> Self {
        self.solvers.worthwhile_table = Some(bytes);
        self
    }

    /// Adds an exhaustive solver of the game's own, to be tried before the generic ones.
    #[must_use]
    pub fn solver(mut self, solver: impl Solver<G> + 'static) -> Self {
        self.solvers.add_own(solver);
        self
    }

    /// Makes `mcts` the game's own engine.
    #[must_use]
    pub fn mcts<E: Engine<G> + 'static>(mut self, create: fn(Budget) -> E) -> Self {
        self.own_mcts =
            Some(Box::new(move |game, budget| erase_engine(game, move || create(budget))));
        self
    }

    /// Gives `alphabeta` the game's evaluation of a position at its horizon.
    #[must_use]
    pub fn heuristic(mut self, heuristic: Heuristic<G>) -> Self {
        self.heuristic = Some(heuristic);
        self
    }

    /// Erases the game's type.
    pub fn finish(self) -> BoundGame {
        let any = self.any.clone();
        BoundGame(Arc::new(self), any)
    }
}
