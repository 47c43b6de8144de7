//! Trying a program against its protocol, and saying what it gets wrong.

mod gtp;
mod ugi;

use std::time::Duration;

use parlour_rules::{AnyGame, Reply, Result, Rng, Stop};
use serde::Serialize;

use super::process::{Process, Wait};
use super::{Launch, START_TIME, connect};
use crate::RunOptions;
use crate::board::Board;
use crate::entrant::{Attempt, Entrant, Failure, Request};
use crate::journal::{Program, Protocol, Reason, TimeControl};
use crate::openings::extend;

/// The engine is tried on this many plies of a game at most.
const TRIAL_PLIES: u32 = 60;
const MOVE_TIME: Duration = Duration::from_millis(50);

/// The result of one check.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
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

/// Tries `program` at `game`, with `timeout` for each reply, and shows `observer` each finding. Every
/// check has a fresh process, so that one fault does not hide another.
///
/// # Errors
/// If the protocol cannot describe the game, or after a stop.
pub fn examine(
    program: &Program,
    game: &AnyGame,
    timeout: Duration,
    options: &RunOptions,
    observer: &mut dyn FnMut(Finding) -> Result<()>,
) -> Result<()> {
    let guard = options.guard.clone();
    let launch = Launch { program: program.clone(), folder: ".".into(), guard, log: None, timeout };
    let mut exam = Exam { launch, game, stop: &options.stop, observer };
    if program.protocol == Protocol::Gtp {
        Board::of(game)?;
    }
    if !exam.trial("starts and gets ready for a game", Grade::Failed, |_, _| Ok(()))? {
        return Ok(());
    }
    exam.trial(
        "plays legal moves from both seats, game after game",
        Grade::Failed,
        |exam, engine| {
            (0..4).try_for_each(|number| {
                exam.play(engine, number, TimeControl::MoveTime(MOVE_TIME), None)
            })
        },
    )?;
    match program.protocol {
        Protocol::Ugi => ugi::examine(&mut exam)?,
        Protocol::Gtp => gtp::examine(&mut exam)?,
    }
    exam.talk("leaves after `quit`", Grade::Warning, |exam, process| {
        process.send("quit\n", &mut exam.wait())?;
        let left = process.exit_status(Duration::from_secs(2));
        expect(left.is_some(), || "was still running after 2s".into())
    })
}

struct Exam<'a> {
    launch: Launch,
    game: &'a AnyGame,
    stop: &'a Stop,
    observer: &'a mut dyn FnMut(Finding) -> Result<()>,
}

impl<'a> Exam<'a> {
    fn wait(&self) -> Wait<'a> {
        Wait::new(self.launch.timeout, self.stop)
    }

    /// A check that uses the engine as a tournament would. Says whether it passed.
    fn trial(
        &mut self,
        check: &'static str,
        grade: Grade,
        body: impl FnOnce(&Self, &mut dyn Entrant) -> Attempt<()>,
    ) -> Result<bool> {
        let mut engine = connect(self.launch.clone());
        let begun = engine.begin(self.game, TimeControl::None, 1, self.stop);
        let attempt = begun.and_then(|()| body(self, &mut *engine));
        self.report(check, grade, attempt, engine.last_lines())
    }

    /// A check that speaks to the engine itself, once it is ready for a game.
    fn talk(
        &mut self,
        check: &'static str,
        grade: Grade,
        body: impl FnOnce(&Self, &mut Process) -> Attempt<()>,
    ) -> Result<()> {
        fn ready<C: super::Controller>(exam: &Exam<'_>, process: &mut Process) -> Attempt<()> {
            let (mut controller, mut wait) =
                (C::default(), Wait::new(START_TIME.max(exam.launch.timeout), exam.stop));
            controller.handshake(process, &exam.launch.program, &mut wait)?;
            controller.begin(process, exam.game, TimeControl::None, 1, &mut wait)
        }
        let mut process = Process::start(&self.launch)?;
        let begun = match self.launch.program.protocol {
            Protocol::Ugi => ready::<super::ugi::Ugi>(self, &mut process),
            Protocol::Gtp => ready::<super::gtp::Gtp>(self, &mut process),
        };
        let attempt = begun.and_then(|()| body(self, &mut process));
        self.report(check, grade, attempt, process.last_lines()).map(drop)
    }

    fn report(
        &mut self,
        check: &'static str,
        grade: Grade,
        attempt: Attempt<()>,
        last_lines: Vec<String>,
    ) -> Result<bool> {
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

    /// Game `number` against random moves. The engine's seat alternates, and later games have an opening.
    fn play(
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

fn expect(holds: bool, otherwise: impl FnOnce() -> String) -> Attempt<()> {
    if holds { Ok(()) } else { Err(Failure::Forfeit(Reason::Illegal, otherwise())) }
}
