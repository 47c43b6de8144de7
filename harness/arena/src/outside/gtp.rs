//! Controlling an engine over GTP. Only `boardsize`, `clear_board`, `play` and `genmove` must succeed.

use std::time::Duration;

use parlour_files::LINE_LIMIT;
use parlour_rules::text::quoted;
use parlour_rules::{AnyGame, Player, Position, Reply};

use super::Controller;
use super::process::{Process, Wait};
use super::ugi::{reply_of, write_limits};
use crate::board::{Board, SWAP_WORDS, colour, is_swap};
use crate::entrant::{Attempt, Failure, Request};
use crate::journal::{Program, Reason, SwapMeaning, TimeControl};

#[derive(Default)]
pub(super) struct Gtp {
    commands: Vec<String>,
    meaning: SwapMeaning,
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

/// The text of a success or of a failure.
pub(super) type Response = Result<String, String>;

/// Sends one command and reads its response. Whatever comes before the response is passed over.
pub(super) fn ask(process: &mut Process, command: &str, wait: &mut Wait<'_>) -> Attempt<Response> {
    process.send(&[command, "\n"].concat(), wait)?;
    let (succeeded, mut text) = loop {
        let line = process.line("a response", wait)?;
        if let Some(rest) = line.strip_prefix(['=', '?']) {
            break (line.starts_with('='), rest.to_owned());
        }
    };
    loop {
        let line = process.line("the empty line that ends a response", wait)?;
        if line.is_empty() {
            text.retain(|c| !c.is_control() || c == '\n' || c == '\t');
            let text = text.trim().into();
            return Ok(if succeeded { Ok(text) } else { Err(text) });
        }
        text.extend(["\n", line]);
        if text.len() > LINE_LIMIT {
            let message = format!("sent a response of over {} MiB", LINE_LIMIT >> 20);
            return Err(Failure::Forfeit(Reason::Illegal, message));
        }
    }
}

/// Like [`ask`], for a command that has to succeed.
pub(super) fn insist(process: &mut Process, command: &str, wait: &mut Wait<'_>) -> Attempt<String> {
    ask(process, command, wait)?.map_err(|cause| {
        Failure::Forfeit(Reason::Crash, format!("refused {}: {}", quoted(command), quoted(&cause)))
    })
}

/// Sends the second command if the first is refused.
fn either(process: &mut Process, [one, other]: [&str; 2], wait: &mut Wait<'_>) -> Attempt<()> {
    if ask(process, one, wait)?.is_err() {
        insist(process, other, wait)?;
    }
    Ok(())
}

pub(super) fn set_size(process: &mut Process, board: Board, wait: &mut Wait<'_>) -> Attempt<()> {
    let Board { columns, rows } = board;
    let both = format!("boardsize {columns} {rows}");
    match board.is_square() {
        true => either(process, [&format!("boardsize {columns}"), &both], wait),
        false => insist(process, &both, wait).map(drop),
    }
}

impl Controller for Gtp {
    fn handshake(
        &mut self,
        process: &mut Process,
        program: &Program,
        wait: &mut Wait<'_>,
    ) -> Attempt<()> {
        self.meaning = program.swap;
        let listed = ask(process, "list_commands", wait)?.unwrap_or_default();
        self.commands = listed.split_whitespace().map(String::from).collect();
        // An engine does not answer a comment.
        let mut lines = program.init.iter().filter(|line| !line.starts_with('#'));
        lines.try_for_each(|line| insist(process, line, wait).map(drop))
    }

    fn begin(
        &mut self,
        process: &mut Process,
        game: &AnyGame,
        time: TimeControl,
        seed: u32,
        wait: &mut Wait<'_>,
    ) -> Attempt<()> {
        let spec = game.spec();
        if spec != self.game {
            (self.game, self.board) = (spec, Board::of(game)?);
        }
        (self.told, self.flipped, self.stale) = (0, false, false);
        set_size(process, self.board, wait)?;
        insist(process, "clear_board", wait)?;
        if self.knows("set_random_seed") {
            let _ = ask(process, &format!("set_random_seed {seed}"), wait)?;
        }
        // GTP counts whole seconds, and to it no time at all means no limit.
        let settings = match time {
            TimeControl::MoveTime(time) if time.as_secs() > 0 => format!("0 {} 1", time.as_secs()),
            TimeControl::Clock { base, .. } => format!("{} 0 0", base.as_secs().max(1)),
            _ => return Ok(()),
        };
        if self.knows("time_settings") {
            let _ = ask(process, &format!("time_settings {settings}"), wait)?;
        }
        Ok(())
    }

    fn hears(&self, time: TimeControl) -> bool {
        self.knows("parlour-limits")
            || match time {
                TimeControl::None => true,
                TimeControl::MoveTime(time) => time.as_secs() > 0 && self.knows("time_settings"),
                TimeControl::Clock { .. } => self.knows("time_settings") || self.knows("time_left"),
                TimeControl::Nodes(_) | TimeControl::Depth(_) => false,
            }
    }

    fn choose(
        &mut self,
        process: &mut Process,
        request: Request<'_>,
        text: &mut String,
        wait: &mut Wait<'_>,
    ) -> Attempt<(Reply, Duration)> {
        self.catch_up(process, &request, wait)?;
        let own = self.colour(request.position.turn());
        self.tell_time(process, &request, own, wait)?;

        let mut wait = Wait::new(request.limit, request.stop);
        let answer = insist(process, &["genmove ", own].concat(), &mut wait)?;
        self.told += 1;
        let legal = |word: &&str| request.position.clone().play(word).is_ok();
        match is_swap(&answer).then(|| SWAP_WORDS.into_iter().find(legal)).flatten() {
            Some(swap) => {
                self.note_swap();
                text.push_str(swap);
            }
            None => text.push_str(&self.view(&answer)),
        }
        Ok((reply_of(text), wait.spent))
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

    fn note_swap(&mut self) {
        match self.meaning {
            _ if !self.board.is_square() => self.flipped = true,
            SwapMeaning::Replay => self.stale = true,
            SwapMeaning::Pieces => {}
            SwapMeaning::Sides => self.flipped = true,
        }
    }

    /// Tells the engine the moves that it has not seen.
    fn catch_up(
        &mut self,
        process: &mut Process,
        request: &Request<'_>,
        wait: &mut Wait<'_>,
    ) -> Attempt<()> {
        for (ply, text) in request.history.split_ascii_whitespace().enumerate().skip(self.told) {
            self.told += 1;
            let mover = self.colour(Player::BOTH[ply % 2]);
            if is_swap(text) {
                let [pieces, bare, sides] = SWAP_WORDS.map(|word| format!("play {mover} {word}"));
                match self.meaning {
                    // The board stays as it is, so an engine may well refuse this.
                    SwapMeaning::Replay if !self.board.is_square() => {
                        drop(ask(process, &sides, wait)?)
                    }
                    SwapMeaning::Replay => {}
                    SwapMeaning::Pieces => either(process, [&pieces, &bare], wait)?,
                    // Some engines say swap-pieces and mean this.
                    SwapMeaning::Sides => either(process, [&sides, &pieces], wait)?,
                }
                self.note_swap();
            } else if !self.stale {
                insist(process, &["play ", mover, " ", &self.view(text)].concat(), wait)?;
            }
        }
        if std::mem::take(&mut self.stale) {
            self.set_up(process, request.position, wait)?;
        }
        Ok(())
    }

    /// Lays out the stones of a game that has had a swap, so that white has begun.
    fn set_up(
        &self,
        process: &mut Process,
        position: &Position,
        wait: &mut Wait<'_>,
    ) -> Attempt<()> {
        insist(process, "clear_board", wait)?;
        let numbered = |player| {
            self.board
                .stones(position, player)
                .into_iter()
                .enumerate()
                .map(move |(number, cell)| (number, !player, cell))
        };
        let mut stones: Vec<_> = Player::BOTH.into_iter().flat_map(numbered).collect();
        stones.sort_unstable();
        stones.into_iter().try_for_each(|(_, other, cell)| {
            insist(process, &format!("play {} {}", colour(!other), self.board.name(cell)), wait)
                .map(drop)
        })
    }

    fn tell_time(
        &mut self,
        process: &mut Process,
        request: &Request<'_>,
        own: &str,
        wait: &mut Wait<'_>,
    ) -> Attempt<()> {
        if request.time != TimeControl::None && self.knows("parlour-limits") {
            let mut command = String::from("parlour-limits");
            let [first, second] = request.clocks;
            let clocks = if self.flipped { [second, first] } else { request.clocks };
            write_limits(request.time, clocks, &mut command);
            let _ = ask(process, &command, wait)?;
        } else if matches!(request.time, TimeControl::Clock { .. }) && self.knows("time_left") {
            let (left, _) = request.clocks[request.position.turn().index()];
            let command = format!("time_left {own} {}", left.as_secs());
            self.short_time_left =
                self.short_time_left || ask(process, &format!("{command} 0"), wait)?.is_err();
            if self.short_time_left {
                let _ = ask(process, &command, wait)?;
            }
        }
        Ok(())
    }
}
