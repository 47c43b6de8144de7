//! Playing a record through under the rules.

use parlour_rules::drawing::Drawing;
use parlour_rules::{AnyGame, Error, Position, Result};

use super::Record;

/// A record whose moves are legal, with every position.
#[non_exhaustive]
pub struct Replay {
    /// The game, with the keys that the record and the user gave.
    pub game: AnyGame,
    /// The names, the result and the rest.
    pub record: Record,
    /// The moves, in order.
    pub plies: Vec<RecordedMove>,
    /// The last position.
    pub end: Position,
}

/// One move of a [`Replay`].
#[non_exhaustive]
pub struct RecordedMove {
    /// Where it is made: where the move before led, unless the record sets up a position between.
    pub before: Position,
    /// In its standard spelling.
    pub text: String,
    /// Where it leads.
    pub after: Position,
}

impl Replay {
    /// Plays `record`.
    ///
    /// # Errors
    /// At the first illegal move or position.
    pub fn new(game: AnyGame, record: Record) -> Result<Self> {
        let mut plies = Vec::new();
        let end = walk(&record, &game, |position, written| {
            let (before, mut text) = (position.clone(), String::new());
            position.play_and_record(written, &mut text)?;
            plies.push(RecordedMove { before, text, after: position.clone() });
            Ok(())
        })?;
        Ok(Self { game, record, plies, end })
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        self.plies.first().map_or(&self.end, |ply| &ply.before)
    }

    /// A frame for the start and for each move, on the board that the record's writer saw.
    ///
    /// # Errors
    /// If the game cannot draw a position that the record sets up.
    pub fn draw(&self) -> Result<Drawing> {
        let Record { setups, reflection, .. } = &self.record;
        // A stretch of plain play ends wherever the position changes without a move.
        let breaks = setups.iter().map(|setup| setup.0).chain(reflection.map(|it| it.plies));
        let last = self.plies.len();
        let starts: Vec<_> =
            (0..=last).filter(|&n| n == 0 || breaks.clone().any(|at| at == n)).collect();
        let mut frames = Vec::new();
        for (place, &from) in starts.iter().enumerate() {
            let mut position = self.plies.get(from).map_or(&self.end, |ply| &ply.before).clone();
            if let Some(reflection) = reflection.filter(|it| from >= it.plies) {
                position = self.game.parse_position(&(reflection.of_position)(&position.text()))?;
            }
            let count = starts.get(place + 1).unwrap_or(&(last + 1)) - from;
            let moves =
                (from..from + count - 1).map(|n| self.record.spelling(n, &self.plies[n].text));
            let drawing = position.draw(&moves.collect::<Vec<_>>().join(" "))?;
            if starts.len() == 1 {
                return Ok(drawing);
            }
            frames.extend((0..count).map(|frame| drawing.frame(frame).cloned().collect()));
        }
        Ok(Drawing::of_frames(frames))
    }
}

impl Record {
    /// The last position.
    ///
    /// # Errors
    /// At the first illegal move or position.
    pub fn end(&self, game: &AnyGame) -> Result<Position> {
        walk(self, game, Position::play)
    }
}

fn walk(
    record: &Record,
    game: &AnyGame,
    mut play: impl FnMut(&mut Position, &str) -> Result<()>,
) -> Result<Position> {
    let mut position = game.start();
    let mut setups = record.setups.iter().peekable();
    let moves = record.moves.split_whitespace().map(Some).chain([None]);
    for (made, text) in moves.enumerate() {
        while let Some((_, setup)) = setups.next_if(|(after, _)| *after <= made) {
            position = game.parse_position(setup).map_err(|error| record.locate(error))?;
        }
        if let Some(text) = text {
            let here = |error: Error| record.locate(error.at(format_args!("move {}", made + 1)));
            play(&mut position, text).map_err(here)?;
        }
    }
    Ok(position)
}
