//! All that is compiled for each game: its engines, its solvers, and what erases their types.

use std::sync::{Arc, OnceLock};

use parlour_conformance as conformance;
use parlour_rules::{
    AnyGame, AnyOracle, Budget, Encoded, Encoding, Engine, EngineFactory, Evaluation, Game, Key,
    Knowledge, Limits, Oracle, Params, Position, Ranked, Result, Solver, StrategyTree, Symmetric,
    erase_engine,
};
use parlour_search::{AlphaBeta, Heuristic, Mcts, MctsSettings, Perfect, Random, Uct};
use parlour_solve::{Grundy, ProofSearch, RankedRetrograde, Retrograde};

use crate::bound_game::{BoundGame, Operations, Searcher};
use crate::cache::Caching;
use crate::solver_choice::{Pace, Solvers};
use crate::solvers::{AnySolver, Lookup, Slot};

type MakeMcts<G> = Box<dyn Fn(&Arc<G>, Budget, &Params) -> Result<EngineFactory> + Send + Sync>;
type MakePerfect<G> = fn(&Arc<G>, f64) -> EngineFactory;
type MakeTree<G> = fn(&G, &<G as Game>::State, &Limits) -> Result<StrategyTree>;
type LazyEncoding<G> = (fn(Arc<G>) -> Result<Encoding>, OnceLock<Result<Arc<Encoding>>>);
type Check<G> = fn(&G) -> Result<()>;

/// A game and what it offers beyond its rules. With nothing added it gets every generic engine and
/// solver.
pub struct Binding<G: Game> {
    game: Arc<G>,
    solvers: Solvers,
    own_mcts: Option<MakeMcts<G>>,
    mcts_keys: &'static [Key],
    own_perfect: Option<MakePerfect<G>>,
    own_tree: Option<MakeTree<G>>,
    /// Listing the actions is put off until they are wanted.
    encoding: Option<LazyEncoding<G>>,
    heuristic: Option<Heuristic<G>>,
    checks: Vec<Check<G>>,
}

impl<G: Game> Binding<G> {
    /// Starts from the rules alone.
    pub fn new(game: G) -> Self {
        let game = Arc::new(game);
        let (any, make_oracle) = (AnyGame::new(game.clone()), make_oracle::<G>);

        let solvers = Solvers {
            retrograde: retrograde(&game, &any),
            game: any,
            make_oracle,
            own: Vec::new(),
            ranked: None,
            grundy: slot(&game, Grundy),
            own_search: None,
            max_table_bytes: None,
            search: slot(&game, ProofSearch),
        };
        let checks: Vec<Check<G>> = vec![conformance::check_rules];
        let (own_mcts, mcts_keys) = (None, &MctsSettings::KEYS);
        let (own_perfect, own_tree, encoding, heuristic) = (None, None, None, None);
        Self {
            game,
            solvers,
            own_mcts,
            mcts_keys,
            own_perfect,
            own_tree,
            encoding,
            heuristic,
            checks,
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
        self.solvers.ranked = Some(slot(&self.game, RankedRetrograde));
        self.solvers.game = AnyGame::ranked(self.game.clone());
        self.solvers.retrograde = retrograde(&self.game, &self.solvers.game);
        self.checks.push(conformance::check_ranking);
        self
    }

    /// Adds a search of the game's own: a solver whose oracle works when it is asked, and may fail.
    /// It comes after the tables that are quick to make, and takes the place of the generic search.
    #[must_use]
    pub fn search(mut self, solver: impl Solver<G> + 'static, pace: Pace) -> Self {
        self.solvers.own_search = Some((slot(&self.game, solver), pace));
        self
    }

    /// Puts the game's [search](Self::search) before any table of more than this many bytes, unless
    /// a distance or a whole table is asked for.
    #[must_use]
    #[doc(hidden)]
    pub fn max_table_bytes(mut self, bytes: u64) -> Self {
        self.solvers.max_table_bytes = Some(bytes);
        self
    }

    /// Adds an exhaustive solver of the game's own, to be tried before the generic ones.
    #[must_use]
    pub fn solver(mut self, solver: impl Solver<G> + 'static) -> Self {
        self.solvers.own.push(slot(&self.game, solver));
        self
    }

    /// Makes `mcts` the game's own engine.
    #[must_use]
    pub fn mcts<E: Engine<G> + 'static>(self, create: fn(Budget) -> E) -> Self {
        self.mcts_with_keys(&[], |_| Ok(()), move |budget, ()| create(budget))
    }

    /// The same for an engine whose constants are `keys`, which its entry must
    /// [declare](crate::GameEntry::with_mcts_keys) too.
    #[must_use]
    #[doc(hidden)]
    pub fn mcts_with_keys<E: Engine<G> + 'static, S: Copy + Send + Sync + 'static>(
        mut self,
        keys: &'static [Key],
        read: fn(&Params) -> Result<S>,
        create: impl Fn(Budget, S) -> E + Copy + Send + Sync + 'static,
    ) -> Self {
        self.mcts_keys = keys;
        self.own_mcts = Some(Box::new(move |game, budget, params| {
            let settings = read(params)?;
            Ok(erase_engine(game, move || create(budget, settings)))
        }));
        self
    }

    /// Has `perfect` play by a theorem, as no solver can. `create` is given its share of mistakes.
    #[must_use]
    #[doc(hidden)]
    pub fn perfect_by_theorem(mut self, create: MakePerfect<G>) -> Self {
        self.own_perfect = Some(create);
        self
    }

    /// Gives the game its own way to the winner's strategy from an unfinished position, smaller than a table's.
    #[must_use]
    #[doc(hidden)]
    pub fn strategy_tree(mut self, create: MakeTree<G>) -> Self {
        self.own_tree = Some(create);
        self
    }

    /// Gives the game arrays.
    #[must_use]
    #[doc(hidden)]
    pub fn encoded(mut self) -> Self
    where
        G: Encoded,
    {
        self.encoding = Some((Encoding::new, OnceLock::new()));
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
        BoundGame(Arc::new(self))
    }
}

impl<G: Game> Operations for Binding<G> {
    fn solvers(&self) -> &Solvers {
        &self.solvers
    }

    fn perft(&self, root: &Position, depth: u32, limits: &Limits) -> Result<u64> {
        parlour_rules::perft(&*self.game, root.state::<G>()?, depth, limits)
    }

    fn check_conformance(&self) -> Result<()> {
        self.checks.iter().try_for_each(|check| check(&self.game))
    }

    fn encoding(&self) -> Option<Result<Arc<Encoding>>> {
        let (encode, made) = self.encoding.as_ref()?;
        // No thread waits for another here, as a game in Python may need the lock that it holds.
        let encoding =
            made.get().cloned().unwrap_or_else(|| encode(self.game.clone()).map(Arc::new));
        Some(made.get_or_init(|| encoding).clone())
    }

    fn mcts_keys(&self) -> &[Key] {
        self.mcts_keys
    }

    fn random(&self) -> EngineFactory {
        erase_engine(&self.game, Random::default)
    }

    fn perfect(&self, oracle: &AnyOracle, mistakes: f64, tempts: bool) -> Result<EngineFactory> {
        let oracle = oracle.typed::<G>()?.clone();
        Ok(erase_engine(&self.game, move || {
            Perfect::new(oracle.clone(), mistakes).tempting(tempts)
        }))
    }

    fn perfect_by_theorem(&self, mistakes: f64) -> Option<EngineFactory> {
        self.own_perfect.map(|create| create(&self.game, mistakes))
    }

    fn own_tree(&self, root: &Position, limits: &Limits) -> Result<Option<StrategyTree>> {
        self.own_tree.map(|create| create(&self.game, root.state::<G>()?, limits)).transpose()
    }

    fn searcher(
        &self,
        searcher: Searcher<'_>,
        budget: Budget,
        table: Option<&AnyOracle>,
    ) -> Result<EngineFactory> {
        let (game, heuristic) = (&self.game, self.heuristic);
        let table = table.map(AnyOracle::typed::<G>).transpose()?.cloned();
        Ok(match (searcher, &self.own_mcts) {
            (Searcher::Uct { exploration }, _) => {
                erase_engine(game, move || Uct::new(budget, exploration))
            }
            (Searcher::Mcts(params), Some(own)) => own(game, budget, params)?,
            (Searcher::Mcts(params), None) => {
                let settings = MctsSettings::from_params(params)?;
                erase_engine(game, move || Mcts::new(budget, settings, table.clone()))
            }
            (Searcher::AlphaBeta { depth }, _) => {
                erase_engine(game, move || AlphaBeta::new(budget, depth, heuristic, table.clone()))
            }
        })
    }
}

/// A solver or a lookup, with the game that lets it pass between states and positions.
struct Erased<G, T>(Arc<G>, T);

fn slot<G: Game>(game: &Arc<G>, solver: impl Solver<G> + 'static) -> Slot {
    Slot::new(Box::new(Erased(game.clone(), solver)))
}

fn retrograde<G: Game>(game: &Arc<G>, any: &AnyGame) -> Slot {
    let solver = Arc::new(Erased(game.clone(), Retrograde));
    Slot::new(Box::new(Caching { game: any.clone(), solver, make_oracle: make_oracle::<G> }))
}

impl<G: Game, S: Solver<G>> AnySolver for Erased<G, S> {
    fn name(&self) -> &'static str {
        self.1.name()
    }

    fn knows(&self, knowledge: Knowledge) -> bool {
        self.1.knows(&self.0, knowledge)
    }

    fn solve(
        &self,
        root: &Position,
        knowledge: Option<Knowledge>,
        limits: &Limits,
    ) -> Result<AnyOracle> {
        let (Self(game, solver), root) = (self, root.state::<G>()?);
        Ok(AnyOracle::new(match knowledge {
            Some(knowledge) => solver.solve_for(game, root, knowledge, limits),
            None => solver.solve(game, root, limits),
        }?))
    }
}

fn make_oracle<G: Game>(game: &AnyGame, lookup: Box<dyn Lookup>) -> AnyOracle {
    let game = game.typed::<G>().expect("a binding has one type of game");
    AnyOracle::new(Arc::new(Erased(game, lookup)))
}

impl<G: Game> Oracle<G> for Erased<G, Box<dyn Lookup>> {
    fn evaluate(&self, state: &G::State) -> Result<Evaluation> {
        self.1.evaluate(&Position::new(self.0.clone(), state.clone()))
    }

    fn covers(&self, state: &G::State) -> bool {
        self.1.covers(&Position::new(self.0.clone(), state.clone()))
    }

    fn probe(&self, state: &G::State) -> Result<Option<Evaluation>> {
        self.1.probe(&Position::new(self.0.clone(), state.clone()))
    }
}
