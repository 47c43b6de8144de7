//! The engines that play every game.

use std::sync::Arc;

use parlour_rules::{
    AnyEngine, AnyOracle, Budget, EngineFactory, Error, Key, Params, Position, Reply, Result,
    RootMove, Turn, unknown_name,
};
use parlour_search::{DEEPEST_SEARCH, MctsSettings};

use crate::bound_game::Searcher;
use crate::{BoundGame, EngineEntry};

const TABLE: Key =
    Key::optional("table", "a binary table of endgames, which are then played perfectly");

pub(crate) fn generic() -> Vec<EngineEntry> {
    let mistakes = Key::new("mistakes", "0", "share of moves played at random, 0 to 1");
    let tempt = Key::new(
        "tempt",
        "false",
        "of moves of equal value, play the one with the most wrong replies",
    );
    let whole_table =
        Key::optional("table", "a binary table of the whole game, in place of the solver");
    let exploration = Key::new("c", "1.414", "exploration constant, for results from 0 to 1");
    let [_, time, threads] = Budget::KEYS;
    let positions =
        Key::optional("iterations", "positions a move (100000 with no depth, time or clock)");
    let depth = Key::optional("depth", "plies to search, 1 to 200");
    vec![
        EngineEntry::new("random", "Uniformly random moves", &[], |game, _, _| Ok(game.0.random())),
        EngineEntry::new(
            "perfect",
            "From the solver: fastest win, slowest loss, best margin; ties at random",
            &[mistakes, tempt, whole_table],
            |game, params, limits| {
                let mistakes = params.number("mistakes", 0.0..=1.0)?;
                let tempts = params.flag("tempt")?;
                let oracle = match params.path(TABLE.name) {
                    Some(path) if game.may_repeat_by(&path)? => {
                        let cause = "perfect needs distances to finish a won game; mcts and alphabeta can use this table";
                        Err(Error::input(cause).at(path.display()))
                    }
                    Some(path) => game.whole_table(&path),
                    None if !tempts && let Some(own) = game.0.perfect_by_theorem(mistakes) => {
                        return Ok(own);
                    }
                    None => game.dependable_oracle(limits),
                };
                let oracle = oracle.map_err(|error| error.as_refusal_of(&game.any().spec()))?;
                game.0.perfect(&oracle, mistakes, tempts)
            },
        ),
        EngineEntry::new(
            "uct",
            "Textbook UCT with one uniformly random playout an iteration",
            &[&Budget::KEYS[..], &[exploration, TABLE]].concat(),
            |game, params, _| {
                let exploration = params.number("c", 0.0..=100.0)?;
                searcher(game, params, Searcher::Uct { exploration })
            },
        ),
        EngineEntry::new(
            "mcts",
            "The game's own MCTS, else a generic one that merges positions and backs up proofs",
            &[&Budget::KEYS[..], &[TABLE], &MctsSettings::KEYS].concat(),
            |game, params, _| {
                let keys = [&Budget::KEYS[..], &[TABLE], game.0.mcts_keys()].concat();
                let names = || keys.iter().map(|key| key.name);
                match params.keys().find(|&given| !names().any(|name| name == given)) {
                    Some(stray) => Err(unknown_name("key", stray, names()).at(game.any().spec())),
                    None => searcher(game, params, Searcher::Mcts(params)),
                }
            },
        ),
        EngineEntry::new(
            "alphabeta",
            "Iterative deepening with a transposition table, on the game's evaluation",
            &[depth, positions, time, threads, TABLE],
            |game, params, _| {
                let depth =
                    params.is_set("depth").then(|| params.number("depth", 1..=DEEPEST_SEARCH));
                searcher(game, params, Searcher::AlphaBeta { depth: depth.transpose()? })
            },
        ),
    ]
}

/// Reads the keys that all searchers have.
fn searcher(game: &BoundGame, params: &Params, kind: Searcher<'_>) -> Result<EngineFactory> {
    let budget = Budget::from_params(params)?;
    let Some(path) = params.path(TABLE.name) else { return game.0.searcher(kind, budget, None) };
    let table = game.stored_oracle(&path)?;
    let mut factories =
        vec![game.0.searcher(kind, budget, Some(&table))?, game.0.perfect(&table, 0.0, false)?];
    if game.may_repeat_by(&path)? {
        factories.push(game.0.searcher(kind, budget, None)?);
    }
    Ok(Arc::new(move || {
        let engines = factories.iter().map(|create| create()).collect();
        Box::new(WithEndgames { table: table.clone(), engines, current: 0 })
    }))
}

/// A searcher that plays from a table once the game has reached it.
struct WithEndgames {
    table: AnyOracle,
    /// For positions outside the table, and within. Where the table shows no way to make progress, a third
    /// searches without it, and its move is played if it keeps the value.
    engines: Vec<Box<dyn AnyEngine>>,
    current: usize,
}

impl AnyEngine for WithEndgames {
    fn new_game(&mut self) {
        self.engines.iter_mut().for_each(|engine| engine.new_game());
    }

    fn choose(
        &mut self,
        position: &Position,
        turn: &mut Turn<'_>,
        text: &mut String,
    ) -> Result<Reply> {
        let known = self.table.probe(position)?;
        if let (Some(known), Some(searcher)) = (known, self.engines.get_mut(2)) {
            let start = text.len();
            if searcher.choose(position, turn, text)? == Reply::Moved
                && self.table.evaluate_move(position, &position.after(&text[start..])?)?.value
                    == known.value
            {
                self.current = 2;
                return Ok(Reply::Moved);
            }
            text.truncate(start);
        }
        self.current = known.is_some().into();
        self.engines[self.current].choose(position, turn, text)
    }

    fn iterations(&self) -> Option<u64> {
        self.engines[self.current].iterations()
    }

    fn root_moves(&self, position: &Position) -> Vec<RootMove<String>> {
        self.engines[self.current].root_moves(position)
    }

    fn score(&self) -> Option<String> {
        self.engines[self.current].score()
    }
}
