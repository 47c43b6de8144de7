//! Trying a program against its protocol, and saying what it gets wrong.

mod gtp;
mod tester;
mod ugi;

use std::time::Duration;

use parlour_rules::{AnyGame, Result};
pub use tester::{Finding, Grade};
use tester::{MOVE_TIME, Tester, expect};

use super::engine::check_describes;
use super::process::Launch;
use crate::RunOptions;
use crate::journal::{Program, Protocol, TimeControl};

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
    let mut tester = Tester { launch, game, stop: &options.stop, observer };
    check_describes(program.protocol, game)?;
    if !tester.trial("starts and gets ready for a game", Grade::Failed, &|_, _| Ok(()))? {
        return Ok(());
    }
    let check = "plays legal moves from both seats, game after game";
    tester.trial(check, Grade::Failed, &|tester, engine| {
        let time = TimeControl::MoveTime(MOVE_TIME);
        (0..4).try_for_each(|number| tester.play(engine, number, time, None))
    })?;
    match program.protocol {
        Protocol::Ugi | Protocol::Uci => ugi::examine(&mut tester)?,
        Protocol::Gomocup => tester.keeps_time(["keeps to `timeout_turn`", "keeps to a clock"])?,
        Protocol::Gtp => gtp::examine(&mut tester)?,
    }
    let is_gomocup = program.protocol == Protocol::Gomocup;
    tester.talk(if is_gomocup { "leaves after `END`" } else { "leaves after `quit`" }, &|engine| {
        engine.send(engine.process.farewell)?;
        let left = engine.process.exit_status(Duration::from_secs(2));
        expect(left.is_some(), || "was still running after 2s".into())
    })
}
