//! Proof search for games too large to enumerate.

mod dfpn;
mod table;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use dfpn::{Goal, Search};
use parlour_rules::{
    Error, ErrorKind, Evaluation, Game, Knowledge, Limits, Oracle, Result, Score, Solver, Value,
};
use table::TranspositionTable;

/// The time for a search that is given no limit, since it may never end.
const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// A game with more classes than this can be proved only near its end, which takes no time.
const HOPELESS_CLASSES: f64 = 1e15;
const HOPELESS_TIME: Duration = Duration::from_secs(2);
/// Where play can loop, a win is sought up to this many plies ahead.
const FURTHEST_HORIZON: u64 = 200;

/// Depth-first proof-number search in bounded memory. Its oracle searches when it is asked.
///
/// In a finite game it finds values, but no distances. Where play can loop it looks one ply further
/// at a time, and so finds wins and losses with their distances, but never a draw.
#[derive(Clone, Copy, Debug, Default)]
pub struct ProofSearch;

impl<G: Game> Solver<G> for ProofSearch {
    fn name(&self) -> &'static str {
        "dfpn"
    }

    fn knows(&self, game: &G, knowledge: Knowledge) -> bool {
        let counts_plies = || game.can_repeat() && game.lead(&game.start()).is_none();
        knowledge == Knowledge::Value || knowledge == Knowledge::Distance && counts_plies()
    }

    fn solve(&self, game: &Arc<G>, root: &G::State, limits: &Limits) -> Result<Arc<dyn Oracle<G>>> {
        game.settle_can_repeat(limits)?;
        let resources = Resources::new(game.class_count_estimate(root), limits);
        Ok(Arc::new(Searcher { game: game.clone(), resources }))
    }
}

/// What the searches of one oracle share. It is not generic, so it is compiled once for all games.
struct Resources {
    table: Mutex<TranspositionTable>,
    limits: Limits,
    default_time: Option<Duration>,
}

impl Resources {
    fn new(classes: Option<f64>, limits: &Limits) -> Self {
        let is_hopeless = classes.is_some_and(|classes| classes > HOPELESS_CLASSES);
        let time = if is_hopeless { HOPELESS_TIME } else { DEFAULT_TIME };
        let default_time = limits.time_left().is_none().then_some(time);
        let limits = default_time.into_iter().fold(limits.clone(), Limits::with_time);
        Self { table: Mutex::new(TranspositionTable::new(limits.memory())), limits, default_time }
    }

    fn explain(&self, error: Error) -> Error {
        match self.default_time.map(|time| time.as_secs()) {
            Some(secs) if error.kind() == ErrorKind::Undecided && self.limits.check().is_err() => {
                Error::undecided(format_args!(
                    "no proof within {secs} s; a time limit allows longer"
                ))
            }
            _ => error,
        }
    }
}

struct Searcher<G> {
    game: Arc<G>,
    resources: Resources,
}

impl<G: Game> Searcher<G> {
    fn with_search<T>(&self, work: impl FnOnce(&mut Search<'_, G>) -> Result<T>) -> Result<T> {
        let Resources { table, limits, .. } = &self.resources;
        let table = &mut *table.lock().unwrap_or_else(PoisonError::into_inner);
        work(&mut Search { game: &*self.game, table, limits, nodes: 0, key: Vec::new() })
            .map_err(|error| self.resources.explain(error))
    }
}

/// The value of an unfinished position, from the goals that its mover `achieves`.
fn evaluate_by(
    can_repeat: bool,
    achieves: &mut dyn FnMut(Goal) -> Result<bool>,
) -> Result<Evaluation> {
    // A win or a loss within this many plies, or within any number.
    let mut decisive = |plies: Option<u64>| -> Result<_> {
        if achieves(Goal { score: Score::new(Value::Win, plies), strictly: false })? {
            return Ok(Some(Evaluation::new(Value::Win, plies)));
        }
        let survives = achieves(Goal { score: Score::new(Value::Loss, plies), strictly: true })?;
        Ok((!survives).then_some(Evaluation::new(Value::Loss, plies)))
    };
    if !can_repeat {
        return Ok(decisive(None)?.unwrap_or(Evaluation::new(Value::Draw, None)));
    }
    let found = (1..=FURTHEST_HORIZON).find_map(|plies| decisive(Some(plies)).transpose());
    found.unwrap_or_else(|| {
        Err(Error::undecided(format_args!("neither side wins within {FURTHEST_HORIZON} plies")))
    })
}

impl<G: Game> Oracle<G> for Searcher<G> {
    fn evaluate(&self, state: &G::State) -> Result<Evaluation> {
        if let Some(finished) = Evaluation::of_finished(&*self.game, state) {
            return Ok(finished);
        }
        self.with_search(|search| {
            evaluate_by(self.game.can_repeat(), &mut |goal| search.achieves(state, goal))
        })
    }

    fn move_achieving(&self, state: &G::State, at_least: Score) -> Result<Option<G::Move>> {
        if self.game.can_repeat() && at_least.plies().is_none() {
            return Ok(None);
        }
        // To be at least a draw is to be above every loss, which is how `evaluate` asked.
        let goal = match at_least {
            Score::DRAW => Goal { score: Score::LOSS, strictly: true },
            score => Goal { score, strictly: false },
        };
        self.with_search(|search| search.run(state, goal))
    }
}
