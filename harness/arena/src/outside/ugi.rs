//! Controlling an engine over UGI.

use std::fmt::Write;
use std::time::Duration;

use parlour_rules::AnyGame;

use super::controller::Controller;
use super::process::Exchange;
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
    fn handshake(&mut self, engine: &mut Exchange<'_>, program: &Program) -> Attempt<()> {
        engine.send("ugi\n")?;
        self.undeclared = program.options.keys().cloned().collect();
        loop {
            let mut words = engine.line("`ugiok`")?.split_whitespace();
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
        engine: &mut Exchange<'_>,
        game: &AnyGame,
        _: TimeControl,
        seed: u32,
    ) -> Attempt<()> {
        let spec = game.spec();
        if spec != self.game {
            if self.wants_game {
                self.set("UGI_Game", &spec);
            }
            self.game = spec;
            self.synchronise(engine)?;
        }
        if self.wants_seed {
            self.set("UGI_Seed", &seed.to_string());
        }
        self.lines.push_str("uginewgame\n");
        self.synchronise(engine)
    }

    fn choose(
        &mut self,
        engine: &mut Exchange<'_>,
        request: Request<'_>,
        text: &mut String,
    ) -> Attempt<()> {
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

        engine.restart(request.limit);
        self.flush(engine)?;
        loop {
            let mut words = engine.line("`bestmove`")?.split_whitespace();
            if words.next() == Some("bestmove") {
                text.push_str(words.next().unwrap_or_default());
                return Ok(());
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

    fn flush(&mut self, engine: &mut Exchange<'_>) -> Attempt<()> {
        let sent = engine.send(&self.lines);
        self.lines.clear();
        sent
    }

    /// Sends what is pending, and waits until the engine has dealt with it.
    fn synchronise(&mut self, engine: &mut Exchange<'_>) -> Attempt<()> {
        self.lines.push_str("isready\n");
        self.flush(engine)?;
        loop {
            match engine.line("`readyok`")? {
                "readyok" => return Ok(()),
                line if self.wants_game && line.starts_with("info string error") => {
                    let message = format!("cannot play {}", self.game);
                    return Err(Failure::Forfeit(Reason::Crash, message));
                }
                _ => {}
            }
        }
    }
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
