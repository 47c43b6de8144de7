//! Controlling an engine over UGI.

use std::fmt::Write;
use std::time::Duration;

use parlour_rules::AnyGame;

use super::controller::Controller;
use super::process::Exchange;
use super::ugi_options::{self, Declaration};
use crate::entrant::{Attempt, Failure, Request};
use crate::journal::{Program, Reason, TimeControl};

/// Of more moves than can be listed, an engine is offered this many at random.
const SAMPLE_SIZE: usize = 1000;
/// Further declarations are not kept, so that a flood of them fills no memory.
const MOST_OPTIONS: usize = 5000;

/// An engine gets each of our extensions by declaring the option of that name.
#[derive(Default)]
pub(super) struct Ugi {
    wants_game: bool,
    wants_seed: bool,
    wants_position: bool,
    wants_moves: bool,
    declared: Vec<Declaration>,
    /// Whether it is one of ours, which all have budgets of their own.
    is_parlour: bool,
    /// The spec that it was last told.
    game: String,
    lines: String,
}

impl Controller for Ugi {
    fn handshake(&mut self, engine: &mut Exchange<'_>, program: &Program) -> Attempt<()> {
        engine.send("ugi\n")?;

        loop {
            let mut words = engine.line("`ugiok`")?.split_whitespace();
            match words.next() {
                Some("ugiok") => break,
                Some("id") => self.is_parlour |= words.take(2).eq(["name", "Parlour"]),
                Some("option") => self.declare(Declaration::read(words)),
                _ => {}
            }
        }
        program.options.iter().for_each(|(name, value)| self.set(name, value));
        self.lines.extend(program.init.iter().flat_map(|line| [line, "\n"]));
        Ok(())
    }

    fn doubts(
        &mut self,
        _: &mut Exchange<'_>,
        program: &Program,
        _: &AnyGame,
        time: TimeControl,
    ) -> Attempt<Vec<String>> {
        let mut doubts = ugi_options::doubts(&self.declared, &program.options);
        doubts.extend((time == TimeControl::None && !self.is_parlour).then(|| {
            "has no time control, so it gets a bare `go`, on which some engines think for ever; \
             give move_time, clock, nodes or depth"
                .into()
        }));
        Ok(doubts)
    }

    fn has_own_budget(&self) -> bool {
        self.is_parlour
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
        // What comes before `readyok` belongs to an earlier request. Sent along, it costs no wait.
        let fen = request.is_set_up.then(|| format!("fen {}", position.text()));
        self.lines.extend([
            "isready\nposition ",
            fen.as_deref().unwrap_or("startpos"),
            moves,
            history,
            "\ngo",
        ]);
        write_limits(request.time, request.clocks, &mut self.lines);
        self.lines.push('\n');

        engine.restart(request.limit);
        self.flush(engine)?;
        while engine.line("`readyok`")? != "readyok" {}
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
    fn declare(&mut self, option: Declaration) {
        match option.name().to_ascii_lowercase().split(' ').next().unwrap_or_default() {
            "ugi_game" => self.wants_game = true,
            "ugi_seed" => self.wants_seed = true,
            "ugi_position" => self.wants_position = true,
            "ugi_moves" => self.wants_moves = true,
            _ => {}
        }
        self.declared.extend((self.declared.len() < MOST_OPTIONS).then_some(option));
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
