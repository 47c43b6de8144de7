//! A seated player, built in or outside, as the referee sees it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use parlour_rules::text::{printable, quoted};
use parlour_rules::{
    AnyEngine, AnyGame, Clock, Error, ErrorKind, Position, Reply, Rng, Spec, Stop, Turn,
};

use crate::journal::{Reason, TimeControl};
use crate::thread_clock::ThreadClock;

/// Why there is no answer.
#[derive(Debug)]
pub(crate) enum Failure {
    /// The engine is to blame, and loses the game. The text follows its name.
    Forfeit(Reason, String),
    /// The run cannot go on.
    Abort(Error),
}

impl Failure {
    /// The forfeit for a move that the rules refused with `error`.
    pub(crate) fn illegal_move(error: Error) -> Self {
        Self::Forfeit(Reason::Illegal, format!("played {error}"))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Abort(error)
    }
}

pub(crate) type Attempt<T> = Result<T, Failure>;

/// A request for a move.
pub(crate) struct Request<'a> {
    pub(crate) position: &'a Position,
    /// The moves from the start.
    pub(crate) history: &'a str,
    /// Whether no moves are known that lead to the position, so that only its text can tell it.
    pub(crate) is_set_up: bool,
    pub(crate) time: TimeControl,
    /// For each side, the time on its clock and its increment.
    pub(crate) clocks: [(Duration, Duration); 2],
    /// An answer that takes longer forfeits.
    pub(crate) limit: Duration,
    /// As [`Turn::repetitions`].
    pub(crate) repetitions: u32,
    /// How often a built-in engine is asked again if it was late for want of a core.
    pub(crate) retries: u32,
    pub(crate) rng: &'a mut Rng,
    pub(crate) stop: &'a Stop,
}

pub(crate) trait Entrant: Send {
    /// Gets ready for a new game. `seed` is for an engine that cannot be lent the game's stream.
    fn begin(&mut self, game: &AnyGame, time: TimeControl, seed: u32, stop: &Stop) -> Attempt<()>;

    /// Writes a move to `text`, and says how long that took.
    fn choose(&mut self, request: Request<'_>, text: &mut String) -> Attempt<(Reply, Duration)>;

    /// The nodes or iterations that it reported for its last move.
    fn nodes(&self) -> Option<u64>;

    /// Its own score for its last move, which was `text` in `position`.
    fn score(&self, position: &Position, text: &str) -> Option<String>;

    /// How its settings may miss their aim at this game, each in words that follow its name. It is asked once
    /// a game has begun, and before any is played.
    fn doubts(
        &mut self,
        _game: &AnyGame,
        _time: TimeControl,
        _stop: &Stop,
    ) -> Attempt<Vec<String>> {
        Ok(Vec::new())
    }

    /// What was last said, for the record of a fault.
    fn last_lines(&mut self) -> Vec<String> {
        Vec::new()
    }

    /// Tells it to leave, without waiting.
    fn quit(&mut self) {}

    /// After [`quit`](Self::quit): whether it has left by the `deadline`.
    fn leaves_by(&mut self, _deadline: Instant, _stop: &Stop) -> bool {
        true
    }
}

/// Whether a built-in engine's `spec` says how long to search. A count of nodes leaves that alone.
pub(crate) fn has_budget(spec: &str) -> bool {
    spec.parse::<Spec>().is_ok_and(|spec| spec.get("iterations").or(spec.get("time")).is_some())
}

/// An engine in this process.
pub(crate) struct BuiltIn {
    engine: Box<dyn AnyEngine>,
    has_budget: bool,
    clock: ThreadClock,
    /// What its last crash said after the first line, such as a traceback.
    last_lines: Vec<String>,
}

impl BuiltIn {
    pub(crate) fn new(engine: Box<dyn AnyEngine>, spec: &str) -> Self {
        Self {
            engine,
            has_budget: has_budget(spec),
            clock: ThreadClock::new(),
            last_lines: Vec::new(),
        }
    }
}

impl Entrant for BuiltIn {
    fn begin(&mut self, _: &AnyGame, _: TimeControl, _: u32, _: &Stop) -> Attempt<()> {
        catching_panics(|| self.engine.new_game())
    }

    fn choose(&mut self, request: Request<'_>, text: &mut String) -> Attempt<(Reply, Duration)> {
        let started = self.clock.read();
        let worked_before = self.clock.worked();
        let rng_before = (request.retries > 0).then(|| request.rng.clone());
        let mut turn = Turn::new(request.rng, request.stop);
        (turn.history, turn.repetitions) = (request.history, request.repetitions);
        turn.deadline = started.checked_add(request.limit);
        match request.time {
            TimeControl::MoveTime(time) => turn.clock = Clock::PerMove(time),
            TimeControl::Clock { increment, .. } => {
                turn.clock =
                    Clock::Running { left: request.clocks.map(|(left, _)| left), increment };
            }
            TimeControl::Nodes(count) if !self.has_budget => turn.iterations = Some(count),
            _ => {}
        }
        let reply = catching_panics(|| self.engine.choose(request.position, &mut turn, text))?;
        let spent = self.clock.read() - started;
        // The move of a search that was cut short must not be played.
        request.stop.check()?;
        if spent >= request.limit {
            let worked = self.clock.worked().saturating_sub(worked_before);
            let starved = worked < request.limit.min(spent - spent / 10);
            let Some(rng) = rng_before.filter(|_| starved) else {
                return Err(too_slow("a move", request.limit));
            };
            *request.rng = rng;
            text.clear();
            return self.choose(Request { retries: request.retries - 1, ..request }, text);
        }
        match reply {
            Err(error) if error.kind() == ErrorKind::Crashed => {
                let text = error.to_string();
                let mut lines = text.lines().map(|line| printable(line).into_owned());
                let headline = lines.next().unwrap_or_default();
                self.last_lines = lines.collect();
                Err(Failure::Forfeit(Reason::Crash, headline))
            }
            reply => Ok((reply?, spent)),
        }
    }

    fn nodes(&self) -> Option<u64> {
        self.engine.iterations()
    }

    fn score(&self, position: &Position, text: &str) -> Option<String> {
        self.engine.score().or_else(|| {
            let played =
                self.engine.root_moves(position).into_iter().find(|one| one.chosen == text);
            Some(((played?.value()? * 1e3).round() / 1e3 + 0.0).to_string())
        })
    }

    fn last_lines(&mut self) -> Vec<String> {
        std::mem::take(&mut self.last_lines)
    }
}

/// A plug-in's panic is its own crash, not the run's. But faulty rules are no engine's fault.
fn catching_panics<T>(work: impl FnOnce() -> T) -> Attempt<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        if let Some(error) = panic.downcast_ref::<Error>() {
            return Failure::Abort(error.clone());
        }
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        Failure::Forfeit(Reason::Crash, format!("panicked: {}", quoted(text)))
    })
}

pub(crate) fn too_slow(awaited: &str, limit: Duration) -> Failure {
    let limit = humantime::format_duration(Duration::from_millis(limit.as_millis() as u64));
    Failure::Forfeit(Reason::Time, format!("did not give {awaited} within {limit}"))
}
