//! Controlling an engine over GTP. Only `boardsize`, `clear_board`, `play` and `genmove` must succeed.

use parlour_rules::text::quoted;
use parlour_rules::{AnyGame, Player, Position};

use super::controller::Controller;
use super::process::{Exchange, LINE_LIMIT};
use super::ugi::write_limits;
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
pub(super) fn ask(engine: &mut Exchange<'_>, command: &str) -> Attempt<Response> {
    engine.send(&[command, "\n"].concat())?;
    let (succeeded, mut text) = loop {
        let line = engine.line("a response")?;
        if let Some(rest) = line.strip_prefix(['=', '?']) {
            break (line.starts_with('='), rest.to_owned());
        }
    };
    loop {
        let line = engine.line("the empty line that ends a response")?;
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
pub(super) fn insist(engine: &mut Exchange<'_>, command: &str) -> Attempt<String> {
    ask(engine, command)?.map_err(|cause| {
        Failure::Forfeit(Reason::Crash, format!("refused {}: {}", quoted(command), quoted(&cause)))
    })
}

/// Sends the second command if the first is refused.
fn either(engine: &mut Exchange<'_>, [one, other]: [&str; 2]) -> Attempt<()> {
    if ask(engine, one)?.is_err() {
        insist(engine, other)?;
    }
    Ok(())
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
        self.meaning = program.swap;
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

    fn supports(&self, time: TimeControl) -> bool {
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
            None => text.push_str(&self.view(&answer)),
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
                insist(engine, &["play ", mover, " ", &self.view(text)].concat())?;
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
                insist(engine, &format!("play {} {}", colour(player), self.board.name(cell)))?;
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
            write_limits(request.time, clocks, &mut command);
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
