//! Controlling an engine over the protocol of Piskvork and the Gomocup.

use std::fmt::Write;
use std::time::Duration;

use parlour_rules::text::quoted;
use parlour_rules::{AnyGame, Error, Result, Spec};

use super::controller::Controller;
use super::process::Exchange;
use super::search_info::SearchInfo;
use crate::board::Board;
use crate::entrant::{Attempt, Failure, Request, too_slow};
use crate::journal::{Program, Reason, TimeControl};

/// What `time_left` says where a game has no clock.
const NO_CLOCK: u128 = i32::MAX as u128;
/// How long Rapfi has to answer `ABOUT`, before it is asked again.
const PATIENCE: Duration = Duration::from_millis(20);

/// A game as the protocol describes it.
#[derive(Clone, Copy, Default)]
pub(super) struct Rules {
    board: Board,
    /// Whether six in a row do not win.
    is_exact: bool,
    /// Whether five in a row win, which the engine takes for granted.
    is_gomoku: bool,
}

impl Rules {
    pub(super) fn of(game: &AnyGame) -> Result<Self> {
        let spec: Spec = game.spec().parse()?;
        let is = |key, value| spec.get(key) == Some(value);
        let is_gomoku = match spec.name() {
            "peggity" => Some(true),
            "mnk" if !is("gravity", "true") => Some(is("k", "5") && !is("misere", "true")),
            _ => None,
        };
        let (board, is_gomoku) = Board::of(game).ok().zip(is_gomoku).ok_or_else(|| {
            Error::input(format_args!(
                "Gomocup's protocol cannot describe {spec}; it is for peggity, and mnk without gravity"
            ))
        })?;
        Ok(Self { board, is_exact: spec.name() == "peggity" && !is("overline", "true"), is_gomoku })
    }
}

#[derive(Default)]
pub(super) struct Gomocup {
    /// The program's options and `init`. `START` may reset an engine, so they follow each.
    settings: String,
    rules: Rules,
    /// How many of the game's moves the engine knows.
    told: usize,
    info: SearchInfo,
    identity: Identity,
}

/// How far `ABOUT` has got. It is not waited for, as not every engine answers it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Identity {
    #[default]
    Unasked,
    Asked,
    Rapfi,
    Other,
}

impl Controller for Gomocup {
    fn handshake(&mut self, _: &mut Exchange<'_>, program: &Program) -> Attempt<()> {
        let options = program.options.iter().map(|(key, value)| format!("INFO {key} {value}"));
        self.settings =
            options.chain(program.init.iter().cloned()).map(|line| line + "\n").collect();
        Ok(())
    }

    fn begin(
        &mut self,
        engine: &mut Exchange<'_>,
        game: &AnyGame,
        time: TimeControl,
        _: u32,
    ) -> Attempt<()> {
        (self.rules, self.told) = (Rules::of(game)?, 0);
        let start = match self.rules.board {
            Board { columns, rows } if columns == rows => format!("START {columns}\n"),
            Board { columns, rows } => format!("RECTSTART {columns},{rows}\n"),
        };
        self.await_attention(engine)?;
        engine.send(&start)?;
        loop {
            let line = engine.line("`OK`")?;
            match &*self.keyword(line) {
                "OK" => break,
                "ERROR" | "UNKNOWN" => return Err(refusal(&quoted(start.trim()), line)),
                _ => {}
            }
        }
        let limits = match time {
            TimeControl::None => String::new(),
            TimeControl::MoveTime(time) => {
                format!("INFO timeout_match 0\nINFO timeout_turn {}\n", time.as_millis().max(1))
            }
            TimeControl::Clock { base, .. } => {
                format!("INFO timeout_match {}\n", base.as_millis().max(1))
            }
            TimeControl::Nodes(count) => format!("INFO timeout_match 0\nINFO max_node {count}\n"),
            TimeControl::Depth(plies) => format!("INFO timeout_match 0\nINFO max_depth {plies}\n"),
        };
        let rule = u8::from(self.rules.is_exact);
        let mut about = "";
        if self.identity == Identity::Unasked {
            (about, self.identity) = ("ABOUT\n", Identity::Asked);
        }
        engine
            .send(&format!("{about}INFO game_type 1\nINFO rule {rule}\n{limits}{}", self.settings))
    }

    fn doubts(
        &mut self,
        _: &mut Exchange<'_>,
        program: &Program,
        game: &AnyGame,
        time: TimeControl,
    ) -> Attempt<Vec<String>> {
        let of_time = match time {
            TimeControl::None if program.options.is_empty() && program.init.is_empty() => Some(
                "has no time control, and may think for half a minute; give move_time or clock"
                    .into(),
            ),
            TimeControl::Nodes(_) | TimeControl::Depth(_) => Some(format!(
                "is told of {time} by an extension of Gomocup's protocol, which Rapfi knows and others may ignore"
            )),
            _ => None,
        };
        let of_rules = (!self.rules.is_gomoku).then(|| {
            format!("plays for five in a row, and cannot be told the rules of {}", game.spec())
        });
        Ok(of_time.into_iter().chain(of_rules).collect())
    }

    fn choose(
        &mut self,
        engine: &mut Exchange<'_>,
        request: Request<'_>,
        text: &mut String,
    ) -> Attempt<()> {
        let lines = self.request(&request);
        self.info = SearchInfo::default();
        self.await_attention(engine)?;
        engine.restart(request.limit).send(&lines)?;
        loop {
            let line = engine.line("a move")?;
            match &*self.keyword(line) {
                "MESSAGE" => self.info.read_message(line.split_whitespace()),
                "ERROR" => return Err(refusal("to move", line)),
                "SUGGEST" => {
                    let order = format!("PLAY{}\n", &line["SUGGEST".len()..]);
                    engine.send(&order)?;
                }
                _ if let Some((column, row)) = coordinates(line) => {
                    let Board { columns, rows } = self.rules.board;
                    if !(0..columns as i64).contains(&column) || !(0..rows as i64).contains(&row) {
                        let message = format!("played {}, which is off the board", quoted(line));
                        return Err(Failure::Forfeit(Reason::Illegal, message));
                    }
                    text.push_str(&self.rules.board.name(row as usize * columns + column as usize));
                    return Ok(());
                }
                _ => {}
            }
        }
    }

    fn info(&self) -> Option<&SearchInfo> {
        Some(&self.info)
    }
}

impl Gomocup {
    /// The first word of `line`, in capitals; or nothing, if the line answers `ABOUT`.
    fn keyword(&mut self, line: &str) -> String {
        let word = line.split_whitespace().next().unwrap_or_default().to_ascii_uppercase();
        if self.identity != Identity::Asked || ["", "MESSAGE", "DEBUG"].contains(&&*word) {
            return word;
        }
        self.identity = if line.contains("Rapfi") { Identity::Rapfi } else { Identity::Other };
        if ["OK", "SUGGEST"].contains(&&*word) { word } else { String::new() }
    }

    /// Rapfi gives its move a moment before it listens again, and drops what comes in between.
    fn await_attention(&self, engine: &mut Exchange<'_>) -> Attempt<()> {
        if self.identity != Identity::Rapfi {
            return Ok(());
        }
        let ask = |engine: &mut Exchange<'_>| {
            engine.restart(PATIENCE).send("ABOUT\n")?;
            while !engine.line("an answer to `ABOUT`")?.contains("Rapfi") {}
            Ok(())
        };
        let limit = engine.limit;
        for _ in 0..=limit.as_millis() / PATIENCE.as_millis() {
            match ask(engine) {
                Err(Failure::Forfeit(Reason::Time, _)) => {}
                answered => return answered.map(|()| _ = engine.restart(limit)),
            }
        }
        Err(too_slow("an answer to `ABOUT`", limit))
    }

    /// The time, and the moves that the engine has not seen.
    fn request(&mut self, request: &Request<'_>) -> String {
        let mut lines = match request.time {
            TimeControl::Clock { .. } => {
                let left =
                    request.clocks[request.position.turn().index()].0.as_millis().min(NO_CLOCK);
                format!("INFO timeout_turn {left}\nINFO time_left {left}\n")
            }
            // So an engine that ignores the count still answers before the watchdog.
            TimeControl::Nodes(_) | TimeControl::Depth(_) => {
                let turn = (request.limit / 2).as_millis().clamp(1, NO_CLOCK);
                format!("INFO timeout_turn {turn}\nINFO time_left {NO_CLOCK}\n")
            }
            _ => format!("INFO time_left {NO_CLOCK}\n"),
        };
        let board = self.rules.board;
        let cells = request.history.split_ascii_whitespace().filter_map(|text| board.cell(text));
        let stones = Vec::from_iter(cells.map(|cell| (cell % board.columns, cell / board.columns)));
        let _ = match stones[self.told.min(stones.len())..] {
            [] => writeln!(lines, "BEGIN"),
            [(x, y)] => writeln!(lines, "TURN {x},{y}"),
            _ => {
                lines.push_str("BOARD\n");
                // The last stone is the opponent's, which is 2.
                for (ply, (x, y)) in stones.iter().enumerate() {
                    let _ = writeln!(lines, "{x},{y},{}", 1 + (stones.len() - ply) % 2);
                }
                writeln!(lines, "DONE")
            }
        };
        self.told = stones.len() + 1;
        lines
    }
}

fn coordinates(line: &str) -> Option<(i64, i64)> {
    let (column, row) = line.split_once(',')?;
    column.trim().parse().ok().zip(row.trim().parse().ok())
}

fn refusal(what: &str, answer: &str) -> Failure {
    Failure::Forfeit(Reason::Crash, format!("refused {what}: {}", quoted(answer)))
}
