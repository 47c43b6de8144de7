//! Controlling an engine over GTP. Only `boardsize`, `clear_board`, `play` and `genmove` must succeed.

use parlour_rules::text::quoted;
use parlour_rules::{AnyGame, Player, Position};

use super::benzene;
use super::controller::Controller;
use super::gtp_commands::{ask, either, insist};
use super::process::Exchange;
use super::ugi::{UGI_SIDES, write_limits};
use crate::board::{Board, SWAP_WORDS, colour, is_swap};
use crate::entrant::{Attempt, Failure, Request};
use crate::journal::{Columns, Program, Reason, SwapMeaning, TimeControl};

const GO_ADVICE: &str = "if its columns skip `i`, as Go's do, set columns = \"go\"";

#[derive(Default)]
pub(super) struct Gtp {
    commands: Vec<String>,
    meaning: SwapMeaning,
    columns: Columns,
    /// The spec that `board` belongs to.
    game: String,
    board: Board,
    /// How many of the game's moves the engine knows.
    told: usize,
    /// Whether the engine has swapped sides: it sees the colours exchanged, and a square board mirrored.
    flipped: bool,
    /// Whether its board is in doubt after a swap.
    stale: bool,
    /// Whether it refused the standard third argument of `time_left`.
    short_time_left: bool,
}

fn set_size(engine: &mut Exchange<'_>, board: Board) -> Attempt<()> {
    let Board { columns, rows } = board;
    let both = format!("boardsize {columns} {rows}");
    match board.is_square() {
        true => either(engine, [&format!("boardsize {columns}"), &both]),
        false => insist(engine, &both).map(drop),
    }
}

impl Controller for Gtp {
    fn handshake(&mut self, engine: &mut Exchange<'_>, program: &Program) -> Attempt<()> {
        (self.meaning, self.columns) = (program.swap, program.columns);
        let listed = ask(engine, "list_commands")?.unwrap_or_default();
        self.commands = listed.split_whitespace().map(String::from).collect();
        // An engine does not answer a comment.
        let mut lines = program.init.iter().filter(|line| !line.starts_with('#'));
        lines.try_for_each(|line| insist(engine, line).map(drop))
    }

    fn begin(
        &mut self,
        engine: &mut Exchange<'_>,
        game: &AnyGame,
        time: TimeControl,
        seed: u32,
    ) -> Attempt<()> {
        let spec = game.spec();
        if spec != self.game {
            (self.game, self.board) = (spec, Board::of(game)?);
        }
        (self.told, self.flipped, self.stale) = (0, false, false);
        set_size(engine, self.board)?;
        insist(engine, "clear_board")?;
        if self.knows("set_random_seed") {
            let _ = ask(engine, &format!("set_random_seed {seed}"))?;
        }
        // GTP counts whole seconds, and to it no time at all means no limit.
        let settings = match time {
            TimeControl::MoveTime(time) if time.as_secs() > 0 => format!("0 {} 1", time.as_secs()),
            TimeControl::Clock { base, .. } => format!("{} 0 0", base.as_secs().max(1)),
            _ => return Ok(()),
        };
        if self.knows("time_settings") {
            let _ = ask(engine, &format!("time_settings {settings}"))?;
        }
        Ok(())
    }

    fn doubts(
        &mut self,
        engine: &mut Exchange<'_>,
        program: &Program,
        game: &AnyGame,
        time: TimeControl,
    ) -> Attempt<Vec<String>> {
        // Otherwise the two boards would differ unnoticed, until a move fell on a taken cell.
        if self.columns == Columns::Hex && self.board.cell("i1").is_some() {
            let refused =
                |cause: String| format!("refused `play b i1`: {}; {GO_ADVICE}", quoted(&cause));
            ask(engine, "play b i1")?
                .map_err(|cause| Failure::Forfeit(Reason::Crash, refused(cause)))?;
            insist(engine, "clear_board")?;
        }
        let mut doubts = benzene::doubts(engine, &self.commands, program, game, time)?;
        let is_benzene = benzene::own_command(&self.commands).is_some();
        let is_told = self.knows("parlour-limits")
            || match time {
                TimeControl::None => true,
                TimeControl::MoveTime(time) => {
                    is_benzene || time.as_secs() > 0 && self.knows("time_settings")
                }
                TimeControl::Clock { .. } => self.knows("time_settings") || self.knows("time_left"),
                TimeControl::Nodes(_) | TimeControl::Depth(_) => false,
            };
        doubts.extend((!is_told).then(|| {
            format!("has no GTP command by which to be told of {time}; see that its `init` or command sets its budget")
        }));
        Ok(doubts)
    }

    fn choose(
        &mut self,
        engine: &mut Exchange<'_>,
        request: Request<'_>,
        text: &mut String,
    ) -> Attempt<()> {
        self.catch_up(engine, &request)?;
        let own = self.colour(request.position.turn());
        self.tell_time(engine, &request, own)?;

        engine.restart(request.limit);
        let answer = insist(engine, &["genmove ", own].concat())?;
        self.told += 1;
        let legal = |word: &&str| request.position.after(word).is_ok();
        match is_swap(&answer).then(|| SWAP_WORDS.into_iter().find(legal)).flatten() {
            Some(swap) => {
                self.note_swap();
                text.push_str(swap);
            }
            None => text.push_str(&self.view(&self.read_column(&answer)?)),
        }
        Ok(())
    }
}

impl Gtp {
    fn knows(&self, command: &str) -> bool {
        self.commands.iter().any(|known| known == command)
    }

    fn colour(&self, player: Player) -> &'static str {
        colour(if self.flipped { !player } else { player })
    }

    /// Turns the referee's name for a cell into the engine's, or back.
    fn view(&self, text: &str) -> String {
        let image =
            self.board.cell(text).filter(|_| self.flipped).and_then(|cell| self.board.mirror(cell));
        image.map_or_else(|| text.into(), |cell| self.board.name(cell))
    }

    /// A cell with its column as the engine names it.
    fn write_column(&self, text: &str) -> String {
        let is_shifted =
            self.columns == Columns::Go && self.board.cell(text).is_some() && text >= "i";
        shift_column(text, is_shifted.into())
    }

    /// The reverse. It fails on a letter that shows the engine to use the other columns.
    fn read_column(&self, answer: &str) -> Attempt<String> {
        let lower = answer.to_ascii_lowercase();
        let shifted = shift_column(&lower, -1);
        let is_past_i = lower.as_str() >= "j" && self.board.cell(&shifted).is_some();
        let misfit = |advice| {
            Err(Failure::Forfeit(Reason::Illegal, format!("played {}, {advice}", quoted(answer))))
        };
        match (self.columns, self.board.cell(&lower)) {
            (Columns::Hex, None) if is_past_i => {
                misfit(format!("which is off the board; {GO_ADVICE}"))
            }
            (Columns::Go, Some(_)) if lower.starts_with('i') => {
                misfit("but with columns = \"go\" there is no `i`".into())
            }
            (Columns::Go, _) if is_past_i => Ok(shifted),
            _ => Ok(answer.into()),
        }
    }

    fn note_swap(&mut self) {
        match self.meaning {
            _ if !self.board.is_square() => self.flipped = true,
            SwapMeaning::Replay => self.stale = true,
            SwapMeaning::Pieces => {}
            SwapMeaning::Sides => self.flipped = true,
        }
    }

    /// Tells the engine the moves that it has not seen.
    fn catch_up(&mut self, engine: &mut Exchange<'_>, request: &Request<'_>) -> Attempt<()> {
        for (ply, text) in request.history.split_ascii_whitespace().enumerate().skip(self.told) {
            self.told += 1;
            let mover = self.colour(Player::BOTH[ply % 2]);
            if is_swap(text) {
                let [pieces, bare, sides] = SWAP_WORDS.map(|word| format!("play {mover} {word}"));
                match self.meaning {
                    // The board stays as it is, so an engine may well refuse this.
                    SwapMeaning::Replay if !self.board.is_square() => drop(ask(engine, &sides)?),
                    SwapMeaning::Replay => {}
                    SwapMeaning::Pieces => either(engine, [&pieces, &bare])?,
                    // Some engines say swap-pieces and mean this.
                    SwapMeaning::Sides => either(engine, [&sides, &pieces])?,
                }
                self.note_swap();
            } else if !self.stale {
                insist(
                    engine,
                    &["play ", mover, " ", &self.write_column(&self.view(text))].concat(),
                )?;
            }
        }
        if std::mem::take(&mut self.stale) {
            self.set_up(engine, request.position)?;
        }
        Ok(())
    }

    /// Lays out the stones of a game that has had a swap, so that white has begun.
    fn set_up(&self, engine: &mut Exchange<'_>, position: &Position) -> Attempt<()> {
        insist(engine, "clear_board")?;
        let stones = Player::BOTH.map(|player| self.board.stones(position, player));
        for number in 0..stones[0].len().max(stones[1].len()) {
            for player in [Player::Second, Player::First] {
                let Some(&cell) = stones[player.index()].get(number) else { continue };
                insist(
                    engine,
                    &format!(
                        "play {} {}",
                        colour(player),
                        self.write_column(&self.board.name(cell))
                    ),
                )?;
            }
        }
        Ok(())
    }

    fn tell_time(
        &mut self,
        engine: &mut Exchange<'_>,
        request: &Request<'_>,
        own: &str,
    ) -> Attempt<()> {
        if request.time != TimeControl::None && self.knows("parlour-limits") {
            let mut command = String::from("parlour-limits");
            let [first, second] = request.clocks;
            let clocks = if self.flipped { [second, first] } else { request.clocks };
            write_limits(request.time, clocks, UGI_SIDES, &mut command);
            let _ = ask(engine, &command)?;
        } else if matches!(request.time, TimeControl::Clock { .. }) && self.knows("time_left") {
            let (left, _) = request.clocks[request.position.turn().index()];
            let command = format!("time_left {own} {}", left.as_secs());
            self.short_time_left =
                self.short_time_left || ask(engine, &format!("{command} 0"))?.is_err();
            if self.short_time_left {
                let _ = ask(engine, &command)?;
            }
        }
        Ok(())
    }
}

/// `text` with its first letter so many further on in the alphabet.
fn shift_column(text: &str, by: i8) -> String {
    match text.as_bytes().first() {
        Some(letter @ b'a'..=b'z') => {
            format!("{}{}", char::from(letter.wrapping_add_signed(by)), &text[1..])
        }
        _ => text.into(),
    }
}
