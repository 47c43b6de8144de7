//! One search, with what it learnt about each move.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::time::Instant;

use parlour_rules::{
    AnyEngine, Limits, Position, Reply, Result, Rng, RootMove, Turn, bail_if, sort_by_key,
};
use serde::Serialize;

use crate::{BoundGame, Parlour};

/// What an engine's search of one position found.
///
/// ```
/// # use parlour_api as parlour;
/// let parlour = parlour::Parlour::default();
/// let game = parlour::builtin().game("tictactoe")?;
/// let search = parlour.search(&game, &game.any().start(), "uct:iterations=500")?;
/// assert_eq!(search.moves.iter().map(|one| one.visits).sum::<u64>(), 500);
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Search {
    /// The engine's move, or `None` if it resigns.
    #[serde(rename = "move")]
    pub chosen: Option<String>,
    /// How many iterations it ran, if it searches.
    pub iterations: Option<u64>,
    /// Every legal move, with the chosen one first and then the most visited.
    pub moves: Vec<SearchedMove>,
}

/// One move of a [`Search`], for the side that makes it.
///
/// ```
/// # use parlour_api as parlour;
/// let game = parlour::builtin().game("nim:heaps=3")?;
/// let best = &parlour::Parlour::default().search(&game, &game.any().start(), "mcts")?.moves[0];
/// assert_eq!((best.text.as_str(), best.value, best.proved), ("1:3", Some(1.0), true));
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SearchedMove {
    /// In the game's notation.
    #[serde(rename = "move")]
    pub text: String,
    /// How many iterations went through it. Where a search merges equivalent moves, one has them all.
    pub visits: u64,
    /// From -1 for a loss to 1 for a win, if the search has any idea.
    pub value: Option<f64>,
    /// Whether that is its true value.
    pub proved: bool,
}

impl Parlour {
    /// Asks the `engine` with this spec for its move in a `position` of `game`. Its chance comes from the seed
    /// and the position.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// let game = parlour::builtin().game("nim:heaps=1-2")?;
    /// let search = parlour::Parlour::default().search(&game, &game.any().start(), "perfect")?;
    /// assert_eq!(search.chosen.as_deref(), Some("2:1"));
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the game is over, the spec is wrong, the engine fails, or the job is stopped.
    pub fn search(&self, game: &BoundGame, position: &Position, engine: &str) -> Result<Search> {
        bail_if!(position.outcome().is_some(), "the game is already over");
        self.on_own_threads(|| {
            let limits = &self.timed_limits();
            let mut rng = Rng::from_identity(self.seed.unwrap_or(1), &[&position.text()]);
            Search::run(
                &mut *self.catalog.engine(game, engine, limits)?(),
                position,
                "",
                &mut rng,
                limits,
            )
        })
    }
}

impl Search {
    pub(crate) fn run(
        engine: &mut dyn AnyEngine,
        position: &Position,
        history: &str,
        rng: &mut Rng,
        limits: &Limits,
    ) -> Result<Self> {
        let (mut turn, mut text, mut spelling) =
            (Turn::new(rng, limits.stop()), String::new(), String::new());
        turn.history = if engine.needs_history() { history } else { "" };
        turn.deadline = limits.time_left().map(|left| Instant::now() + left);
        engine.new_game();
        let reply = engine.choose(position, &mut turn, &mut text);
        limits.stop().check()?;
        let has_moved = reply? == Reply::Moved;
        if has_moved {
            position
                .clone()
                .play_and_record(&text, &mut spelling)
                .map_err(|error| error.at("the engine's move"))?;
        }
        let tried = engine.root_moves(position);
        let mut moves = with_untried(position, tried)?;
        sort_by_key(&mut moves, |one| (one.text != spelling, Reverse(one.visits)));
        Ok(Self { chosen: has_moved.then_some(spelling), iterations: engine.iterations(), moves })
    }
}

/// Adds the other moves, if they are few enough to read. One that is equivalent to a tried move has its value.
fn with_untried(position: &Position, tried: Vec<RootMove<String>>) -> Result<Vec<SearchedMove>> {
    const MOST_LISTED: usize = 10_000;
    let effect = |text: &str| position.after(text).map(|child| (child.class(), child.turn()));
    let mut moves = Vec::from_iter(tried.into_iter().map(|one| SearchedMove {
        value: one.value(),
        proved: one.proved.is_some(),
        visits: one.visits,
        text: one.chosen,
    }));
    let mut untried =
        position.moves().ok().filter(|all| all.len() <= MOST_LISTED).unwrap_or_default();
    let texts = HashSet::<_>::from_iter(moves.iter().map(|one| &one.text));
    untried.retain(|text| !texts.contains(text));
    let mut by_effect = HashMap::new();
    for one in moves.iter().filter(|one| !untried.is_empty() && one.value.is_some()) {
        by_effect.insert(effect(&one.text)?, (one.value, one.proved));
    }
    for text in untried {
        let (value, proved) = by_effect.get(&effect(&text)?).copied().unwrap_or_default();
        moves.push(SearchedMove { text, visits: 0, value, proved });
    }
    Ok(moves)
}
