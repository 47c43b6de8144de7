//! The search over couples, as a solver for labelled positions.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use parlour_catalog::Pace;
use parlour_rules::{
    Error, ErrorKind, Evaluation, Game, Knowledge, Limits, NimberProof, Oracle, Result, Score,
    Solver, Value, list_moves,
};
use parlour_solve::NimberSearch;

use super::convention::Convention;
use super::game::{Sprouts, State};
use super::link::Link;
use super::misere::FINISHED;
use super::{key, position_writer};

/// A land with more lives than 53 spots is out of one machine's reach, unless it is a lucky one.
const HOPELESS_LIVES: usize = 160;
const HOPELESS_TIME: Duration = Duration::from_secs(10);
/// The most work between two looks at the limits, in the search for a winning move.
const LONGEST_TRY: u64 = 100_000;
/// With more lives than 11 spots have, a position now and then takes many minutes. So it gets only this much
/// work, where its value is not needed.
const EASY_LIVES: usize = 33;
const EASY_WORK: u64 = 5_000;

pub(super) fn pace(spots: u16, misere: bool) -> Pace {
    match spots {
        ..=7 => Pace::Instant,
        8..=11 => Pace::Seconds,
        12..=17 if !misere => Pace::Seconds,
        _ => Pace::Unknown,
    }
}

/// All its oracles share one table, which the limits of the first one size.
#[derive(Default)]
pub(super) struct Couples<R>(Arc<Mutex<Pool<R>>>);

/// A search for each thread that may ask at once.
#[derive(Default)]
struct Pool<R> {
    first: Option<NimberSearch<R>>,
    idle: Vec<NimberSearch<R>>,
}

fn lock<R>(pool: &Mutex<Pool<R>>) -> MutexGuard<'_, Pool<R>> {
    pool.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<R: Convention> Solver<Sprouts> for Couples<R> {
    fn name(&self) -> &'static str {
        "couples"
    }

    fn knows(&self, _game: &Sprouts, knowledge: Knowledge) -> bool {
        let grundy = if R::HAS_NIMBERS { Knowledge::Nimber } else { Knowledge::MisereGrundy };
        knowledge == Knowledge::Value || knowledge == grundy
    }

    fn solve(
        &self,
        game: &Arc<Sprouts>,
        root: &State,
        limits: &Limits,
    ) -> Result<Arc<dyn Oracle<Sprouts>>> {
        self.solve_for(game, root, Knowledge::Value, limits)
    }

    fn solve_for(
        &self,
        game: &Arc<Sprouts>,
        root: &State,
        knowledge: Knowledge,
        limits: &Limits,
    ) -> Result<Arc<dyn Oracle<Sprouts>>> {
        let is_hopeless = R::parts(&game.class(root)).any(|part| key::lives(part) > HOPELESS_LIVES);
        let gives_up = is_hopeless && limits.time_left().is_none();
        let limits =
            if gives_up { limits.clone().with_time(HOPELESS_TIME) } else { limits.clone() };
        let (game, pool) = (game.clone(), self.0.clone());
        Ok(Arc::new(Searcher { game, pool, knowledge, limits, gives_up }))
    }
}

struct Searcher<R> {
    game: Arc<Sprouts>,
    pool: Arc<Mutex<Pool<R>>>,
    knowledge: Knowledge,
    limits: Limits,
    /// Whether the time limit is ours, not the user's.
    gives_up: bool,
}

impl<R: Convention> Searcher<R> {
    fn with_search<T>(&self, work: impl FnOnce(&mut NimberSearch<R>) -> Result<T>) -> Result<T> {
        let mut search = {
            let Pool { first, idle } = &mut *lock(&self.pool);
            let create = || NimberSearch::with_store(&self.limits);
            idle.pop().unwrap_or_else(|| first.get_or_insert_with(create).share())
        };
        let result = work(&mut search);
        lock(&self.pool).idle.push(search);
        let is_late = self.gives_up && self.limits.time_left() == Some(Duration::ZERO);
        result.map_err(|error| match error.kind() {
            ErrorKind::Undecided if is_late => Error::undecided(format_args!(
                "no proof within {} s; a time limit allows longer",
                HOPELESS_TIME.as_secs()
            )),
            _ => error,
        })
    }

    fn sum(&self, search: &mut NimberSearch<R>, state: &State) -> Vec<u8> {
        search.rules().sum(&self.game.class(state))
    }

    /// The search has mostly seen the move win already, but perhaps under another key.
    fn winning_move(&self, search: &mut NimberSearch<R>, state: &State) -> Result<Option<Link>> {
        let mut moves = Vec::new();
        list_moves(&*self.game, state, &mut moves)?;
        let mut work = 0;
        while !moves.is_empty() {
            for link in std::mem::take(&mut moves) {
                self.limits.check()?;
                let sum = self.sum(search, &self.game.child(state, &link));
                match search.has_nimber_within(&sum, 0, work) {
                    Some(true) => return Ok(Some(link)),
                    Some(false) => {}
                    None => moves.push(link),
                }
            }
            work = (2 * work + 100).min(LONGEST_TRY);
        }
        Ok(None)
    }
}

impl<R: Convention> Oracle<Sprouts> for Searcher<R> {
    fn evaluate(&self, state: &State) -> Result<Evaluation> {
        self.with_search(|search| {
            let sum = self.sum(search, state);
            if self.knowledge != Knowledge::Value {
                let nimber = search.nimber(&sum, &self.limits)?;
                return Ok(Evaluation::of_nimber(&*self.game, state, nimber.into()));
            }
            let is_lost = search.has_nimber(&sum, 0, &self.limits)?;
            let value = if is_lost { Value::Loss } else { Value::Win };
            Ok(Evaluation::new(value, self.game.outcome(state).map(|_| 0)))
        })
    }

    fn value_if_easy(&self, state: &State) -> Result<Option<Value>> {
        if R::parts(&self.game.class(state)).all(|part| key::lives(part) <= EASY_LIVES) {
            return self.evaluate(state).map(|truth| Some(truth.value));
        }
        self.limits.check()?;
        self.with_search(|search| {
            let sum = self.sum(search, state);
            let is_lost = search.has_nimber_within(&sum, 0, EASY_WORK);
            Ok(is_lost.map(|is_lost| if is_lost { Value::Loss } else { Value::Win }))
        })
    }

    fn move_achieving(&self, state: &State, at_least: Score) -> Result<Option<Link>> {
        if at_least != Score::WIN || self.evaluate(state)?.value != Value::Win {
            return Ok(None);
        }
        self.with_search(|search| self.winning_move(search, state))
    }

    fn nimber_proof(&self, asked: &[(&State, Knowledge)]) -> Result<Option<NimberProof>> {
        let parts = self.with_search(|search| {
            let sums: Vec<_> = asked.iter().map(|(state, _)| self.sum(search, state)).collect();
            let mut proof = search.proof(&self.limits);
            for (sum, (_, knowledge)) in sums.iter().zip(asked) {
                match knowledge {
                    Knowledge::Nimber => proof.add_nimber(sum).map(drop)?,
                    _ => proof.add_outcome(sum)?,
                }
            }
            proof.finish()
        })?;
        let parts = parts.into_iter().filter(|(part, _)| part != FINISHED);
        let text = |part: &[u8]| position_writer::text(&key::layout(part));
        Ok(Some(parts.map(|(part, nimber)| (text(&part), nimber.into())).collect()))
    }
}
