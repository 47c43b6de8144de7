//! Controlling an engine over UGI.

use std::fmt::Write;
use std::time::Duration;

use parlour_rules::{AnyGame, Reply};

use super::Controller;
use super::process::{Process, Wait};
use crate::entrant::{Attempt, Failure, Request};
use crate::journal::{Program, Reason, TimeControl};

/// Of more moves than can be listed, an engine is offered this many at random.
const SAMPLE_SIZE: usize = 1000;

/// An engine gets each of our extensions by declaring the option of that name.
#[derive(Default)]
pub(super) struct Ugi {
    wants_game: bool,
    wants_seed: bool,
    wants_position: bool,
    wants_moves: bool,
    /// The tournament's options that it does not list.
    undeclared: Vec<String>,
    /// The spec that it was last told.
    game: String,
    lines: String,
}

impl Controller for Ugi {
    fn handshake(
        &mut self,
        process: &mut Process,
        program: &Program,
        wait: &mut Wait<'_>,
    ) -> Attempt<()> {
        process.send("ugi\n", wait)?;
        self.undeclared = program.options.keys().cloned().collect();
        loop {
            let mut words = process.line("`ugiok`", wait)?.split_whitespace();
            match [words.next(), words.next()] {
                [Some("ugiok"), _] => break,
                [Some("option"), Some("name")] => {
                    self.declare(words.take_while(|&word| word != "type"))
                }
                _ => {}
            }
        }
        program.options.iter().for_each(|(name, value)| self.set(name, value));
        self.lines.extend(program.init.iter().flat_map(|line| [line, "\n"]));
        Ok(())
    }

    fn undeclared_options(&self) -> &[String] {
        &self.undeclared
    }

    fn begin(
        &mut self,
        process: &mut Process,
        game: &AnyGame,
        _: TimeControl,
        seed: u32,
        wait: &mut Wait<'_>,
    ) -> Attempt<()> {
        let spec = game.spec();
        if spec != self.game {
            if self.wants_game {
                self.set("UGI_Game", &spec);
            }
            self.game = spec;
            self.synchronise(process, wait)?;
        }
        if self.wants_seed {
            self.set("UGI_Seed", &seed.to_string());
        }
        self.lines.push_str("uginewgame\n");
        self.synchronise(process, wait)
    }

    fn choose(
        &mut self,
        process: &mut Process,
        request: Request<'_>,
        text: &mut String,
        _: &mut Wait<'_>,
    ) -> Attempt<(Reply, Duration)> {
        let Request { position, history, .. } = request;
        if self.wants_position {
            self.set("UGI_Position", &position.text());
        }
        if self.wants_moves {
            let sample =
                |_| (0..SAMPLE_SIZE).filter_map(|_| position.random_move(request.rng)).collect();
            self.set("UGI_Moves", &position.moves().unwrap_or_else(sample).join(" "));
        }
        let moves = if history.is_empty() { "" } else { " moves " };
        self.lines.extend(["position startpos", moves, history, "\ngo"]);
        write_limits(request.time, request.clocks, &mut self.lines);
        self.lines.push('\n');

        let mut wait = Wait::new(request.limit, request.stop);
        self.flush(process, &mut wait)?;
        loop {
            let mut words = process.line("`bestmove`", &mut wait)?.split_whitespace();
            if words.next() == Some("bestmove") {
                text.push_str(words.next().unwrap_or_default());
                return Ok((reply_of(text), wait.spent));
            }
        }
    }
}

impl Ugi {
    fn declare<'a>(&mut self, words: impl Iterator<Item = &'a str>) {
        let name = Vec::from_iter(words).join(" ").to_ascii_lowercase();
        self.undeclared.retain(|option| !option.eq_ignore_ascii_case(&name));
        match name.split(' ').next().unwrap_or_default() {
            "ugi_game" => self.wants_game = true,
            "ugi_seed" => self.wants_seed = true,
            "ugi_position" => self.wants_position = true,
            "ugi_moves" => self.wants_moves = true,
            _ => {}
        }
    }

    fn set(&mut self, name: &str, value: &str) {
        self.lines.extend(["setoption name ", name, " value ", value, "\n"]);
    }

    fn flush(&mut self, process: &mut Process, wait: &mut Wait<'_>) -> Attempt<()> {
        let sent = process.send(&self.lines, wait);
        self.lines.clear();
        sent
    }

    /// Sends what is pending, and waits until the engine has dealt with it.
    fn synchronise(&mut self, process: &mut Process, wait: &mut Wait<'_>) -> Attempt<()> {
        self.lines.push_str("isready\n");
        self.flush(process, wait)?;
        loop {
            match process.line("`readyok`", wait)? {
                "readyok" => return Ok(()),
                line if self.wants_game && line.starts_with("info string error") => {
                    return Err(Failure::Forfeit(
                        Reason::Crash,
                        format!("cannot play {}", self.game),
                    ));
                }
                _ => {}
            }
        }
    }
}

pub(super) fn reply_of(text: &str) -> Reply {
    if text.eq_ignore_ascii_case("resign") { Reply::Resigned } else { Reply::Moved }
}

/// Appends the arguments of `go`, each after a space.
pub(super) fn write_limits(
    time: TimeControl,
    clocks: [(Duration, Duration); 2],
    line: &mut String,
) {
    let [(left1, increment1), (left2, increment2)] =
        clocks.map(|(left, increment)| (left.as_millis(), increment.as_millis()));
    let _ = match time {
        TimeControl::None => Ok(()),
        TimeControl::MoveTime(time) => write!(line, " movetime {}", time.as_millis().max(1)),
        TimeControl::Clock { .. } => {
            write!(line, " p1time {left1} p2time {left2} p1inc {increment1} p2inc {increment2}")
        }
        TimeControl::Nodes(count) => write!(line, " nodes {count}"),
        TimeControl::Depth(plies) => write!(line, " depth {plies}"),
    };
}
