//! An outside engine for jobs that have no referee: `cmd:PROGRAM ARGS` in place of a built-in one.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use parlour_rules::{
    AnyEngine, AnyGame, EngineFactory, Error, Position, Reply, Result, Stop, Turn,
};

use super::{Launch, OutsideEngine, QUIT_TIME};
use crate::entrant::{Attempt, Entrant, Failure, Request};
use crate::journal::{Program, TimeControl};

/// The watchdog for one reply.
const TIMEOUT: Duration = Duration::from_secs(60);
/// On a bare `go` some engines think for ever. This is what the built-in searchers run by default.
const USUAL_NODES: u64 = 10_000;

/// The UGI engine that `command` starts in `folder`, for `game`. `guard` is as in [`RunOptions`](crate::RunOptions).
///
/// # Errors
/// If the command is malformed, or the program cannot get ready for the game.
pub fn outside_engine(
    game: &AnyGame,
    command: &str,
    (folder, guard): (&Path, Option<PathBuf>),
    stop: &Stop,
) -> Result<EngineFactory> {
    let launch = Launch {
        program: Program::of_command(command)?,
        folder: folder.into(),
        guard,
        log: None,
        timeout: TIMEOUT,
    };
    let game = game.clone();
    let make = move || Adapter {
        engine: OutsideEngine::new(launch.clone()),
        game: game.clone(),
        has_begun: false,
    };
    // One is started now, so that a wrong command shows before any long work.
    let mut first = make();
    first
        .engine
        .begin(&first.game, TimeControl::None, 1, stop)
        .map_err(|failure| first.error("it", failure))?;
    let first = Mutex::new(Some(first));
    Ok(Arc::new(move || {
        Box::new(first.lock().ok().and_then(|mut first| first.take()).unwrap_or_else(&make))
    }))
}

struct Adapter {
    engine: OutsideEngine,
    game: AnyGame,
    has_begun: bool,
}

impl Adapter {
    fn error(&mut self, subject: &str, failure: Failure) -> Error {
        match failure {
            Failure::Abort(error) => error,
            Failure::Forfeit(_, message) => Error::input(
                [vec![format!("{subject} {message}")], self.engine.last_lines()]
                    .concat()
                    .join("\n  "),
            ),
        }
    }

    fn ask(
        &mut self,
        position: &Position,
        turn: &mut Turn<'_>,
        text: &mut String,
    ) -> Attempt<Reply> {
        if !self.has_begun {
            let seed = 1 + turn.rng.below(i32::MAX as usize) as u32;
            self.engine.begin(&self.game, TimeControl::None, seed, turn.stop)?;
            self.has_begun = true;
        }
        let mut replayed = self.game.start();
        let leads_there =
            replayed.play_line(turn.history).is_ok() && replayed.text() == position.text();
        let left = turn.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let request = Request {
            position,
            history: if leads_there { turn.history } else { "" },
            is_set_up: !leads_there,
            time: if self.engine.has_own_budget() {
                TimeControl::None
            } else {
                TimeControl::Nodes(USUAL_NODES)
            },
            clocks: Default::default(),
            // A little past the job's deadline, so that the job finds its own time up.
            limit: left.map_or(TIMEOUT, |left| TIMEOUT.min(left + Duration::from_millis(10))),
            repetitions: turn.repetitions,
            retries: 0,
            rng: turn.rng,
            stop: turn.stop,
        };
        let (reply, _) = self.engine.choose(request, text)?;
        if reply == Reply::Moved {
            let mut spelling = String::new();
            position.clone().play_and_record(text, &mut spelling).map_err(Failure::illegal_move)?;
            *text = spelling;
        }
        Ok(reply)
    }
}

impl AnyEngine for Adapter {
    fn new_game(&mut self) {
        self.has_begun = false;
    }

    fn choose(
        &mut self,
        position: &Position,
        turn: &mut Turn<'_>,
        text: &mut String,
    ) -> Result<Reply> {
        let asked = self.ask(position, turn, text);
        asked.map_err(|failure| {
            self.error(&format!("in {}, the outside engine", position.text()), failure)
        })
    }

    fn needs_history(&self) -> bool {
        true
    }
}

impl Drop for Adapter {
    fn drop(&mut self) {
        self.engine.quit();
        self.engine.leaves_by(Instant::now() + QUIT_TIME / 10, &Stop::default());
    }
}
