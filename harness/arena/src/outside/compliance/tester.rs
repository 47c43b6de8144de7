//! Running one check on a fresh process, and reporting how it went.

use std::time::Duration;

use parlour_rules::{AnyGame, Reply, Result, Rng, Stop};
use serde::Serialize;

use crate::entrant::{Attempt, Entrant, Failure, Request};
use crate::journal::{Reason, TimeControl};
use crate::openings::extend;
use crate::outside::engine::OutsideEngine;
use crate::outside::process::{Exchange, Launch};

/// The engine is tried on this many plies of a game at most.
const TRIAL_PLIES: u32 = 60;
pub(super) const MOVE_TIME: Duration = Duration::from_millis(50);

/// The result of one check.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// What the engine should do.
    pub check: &'static str,
    /// Whether it does.
    pub grade: Grade,
    /// What it did instead, followed by the last lines said.
    pub details: Vec<String>,
}

/// How a check went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Grade {
    /// The engine did right.
    Passed,
    /// It departs from the protocol, in a way that our tournaments put up with.
    Warning,
    /// It would forfeit games, or be refused.
    Failed,
}

pub(super) struct Tester<'a> {
    pub(super) launch: Launch,
    pub(super) game: &'a AnyGame,
    pub(super) stop: &'a Stop,
    pub(super) observer: &'a mut dyn FnMut(Finding) -> Result<()>,
}

impl Tester<'_> {
    /// A check that uses the engine as a tournament would. Says whether it passed.
    pub(super) fn trial(
        &mut self,
        check: &'static str,
        grade: Grade,
        body: &dyn Fn(&Self, &mut OutsideEngine) -> Attempt<()>,
    ) -> Result<bool> {
        let mut engine = OutsideEngine::new(self.launch.clone());
        let begun = engine.begin(self.game, TimeControl::None, 1, self.stop);
        let attempt = begun.and_then(|()| body(self, &mut engine));
        let last_lines = engine.last_lines();
        let (grade, details) = match attempt {
            Ok(()) => (Grade::Passed, Vec::new()),
            Err(Failure::Forfeit(_, message)) => {
                (grade, [vec![format!("it {message}")], last_lines].concat())
            }
            Err(Failure::Abort(error)) => return Err(error),
        };
        (self.observer)(Finding { check, grade, details })?;
        Ok(grade == Grade::Passed)
    }

    /// A check that speaks to the engine itself, once it is ready for a game. A fault is a warning.
    pub(super) fn talk(
        &mut self,
        check: &'static str,
        body: &dyn Fn(&mut Exchange<'_>) -> Attempt<()>,
    ) -> Result<()> {
        let passed = self.trial(check, Grade::Warning, &|tester, engine| {
            let process = engine.process.as_mut().expect("a game has begun");
            body(&mut Exchange::new(process, tester.launch.timeout, tester.stop))
        });
        passed.map(drop)
    }

    /// The checks, by these names, of a move time and of a clock.
    pub(super) fn keeps_time(&mut self, [of_move, of_clock]: [&'static str; 2]) -> Result<()> {
        let grace = Duration::from_millis(200);
        self.follows(of_move, TimeControl::MoveTime(MOVE_TIME), Some(MOVE_TIME + grace))?;
        let clock = TimeControl::Clock { base: 10 * MOVE_TIME, increment: MOVE_TIME };
        self.follows(of_clock, clock, Some(12 * MOVE_TIME))
    }

    /// A tournament can do without any one time control, so a fault is a warning.
    pub(super) fn follows(
        &mut self,
        check: &'static str,
        time: TimeControl,
        limit: Option<Duration>,
    ) -> Result<()> {
        let play = |tester: &Self, engine: &mut OutsideEngine| tester.play(engine, 0, time, limit);
        self.trial(check, Grade::Warning, &play).map(drop)
    }

    /// Game `number` against random moves. The engine's seat alternates, and later games have an opening.
    pub(super) fn play(
        &self,
        engine: &mut dyn Entrant,
        number: u32,
        time: TimeControl,
        limit: Option<Duration>,
    ) -> Attempt<()> {
        let mut rng = Rng::seeded(number.into());
        let (mut position, mut history) = (self.game.start(), String::new());
        let clock = match time {
            TimeControl::Clock { base, increment } => (base, increment),
            _ => Default::default(),
        };
        engine.begin(self.game, time, number + 1, self.stop)?;
        for ply in 0..TRIAL_PLIES {
            let Some(mut text) = position.random_move(&mut rng) else { break };
            if position.turn().index() as u32 == number % 2 && ply >= number / 2 * 2 {
                text.clear();
                let request = Request {
                    is_set_up: false,
                    repetitions: 0,
                    retries: 0,
                    position: &position,
                    history: &history,
                    time,
                    clocks: [clock; 2],
                    limit: limit.unwrap_or(self.launch.timeout),
                    rng: &mut rng,
                    stop: self.stop,
                };
                if engine.choose(request, &mut text)?.0 == Reply::Resigned {
                    break;
                }
            }
            extend(&mut position, &mut history, &text).map_err(Failure::illegal_move)?;
        }
        Ok(())
    }
}

pub(super) fn expect(holds: bool, otherwise: impl FnOnce() -> String) -> Attempt<()> {
    if holds { Ok(()) } else { Err(Failure::Forfeit(Reason::Illegal, otherwise())) }
}
