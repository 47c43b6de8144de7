//! Pieces in a row or on a small board. A state is a letter or digit for each cell, or `_` for a gap.

use parlour_puzzle_rules::{PathPuzzle, Puzzle, PuzzleEntry, Step, Visit};
use parlour_rules::{Error, Key, Result, bail, bail_if};

use crate::lists::{is_rearranged, joined};

pub(crate) const GAP: u8 = b'_';
/// In a goal: a cell that may hold anything.
const ANY: u8 = b'.';
const MOST_CELLS: usize = 64;

pub(crate) fn rats() -> PuzzleEntry {
    let keys = [Key::new("each", "2", "rats of each colour")];
    let summary = "Pass two teams of rats through each other by steps and jumps";
    PuzzleEntry::new("rats", summary, &keys, |settings| {
        let each = settings.number("each", 1..=30)? as usize;
        let row = |left: u8, right: u8| [vec![left; each], vec![GAP], vec![right; each]].concat();
        Ok(Puzzle::path(Board {
            start: row(b'B', b'W'),
            goal: row(b'W', b'B'),
            width: 2 * each + 1,
            rule: Rule::Jump,
        }))
    })
}

pub(crate) fn flipping() -> PuzzleEntry {
    let keys = [
        Key::new("start", "THT", "heads and tails").for_the_start(),
        Key::optional("goal", "the same, with . for either; else all heads"),
        Key::new("turn", "2", "neighbours that a move turns over"),
    ];
    let summary = "Turn over neighbouring coins until they show the goal";
    PuzzleEntry::new("flipping", summary, &keys, |settings| {
        let faces = |text: &str, allowed: &[u8]| match text.len() <= MOST_CELLS
            && text.bytes().all(|c| allowed.contains(&c))
        {
            true => Ok(text.as_bytes().to_vec()),
            false => Err(Error::input(format_args!("expected up to {MOST_CELLS} of H and T"))),
        };
        let start = settings.parsed("start", |text| faces(text, b"HT"))?;
        let goal =
            settings.is_given("goal").then(|| settings.parsed("goal", |text| faces(text, b"HT.")));
        let goal = goal.transpose()?.unwrap_or(vec![b'H'; start.len()]);
        let rule = Rule::Flip(settings.number("turn", 1..=MOST_CELLS as u32)? as usize);
        Board { width: start.len(), start, goal, rule }.checked()
    })
}

pub(crate) fn sliding() -> PuzzleEntry {
    let keys = [
        Key::new("start", "A_B-CDE", "the rows of the board, with _ for a gap").for_the_start(),
        Key::new("goal", "C..-A..", "the same, with . for anything"),
    ];
    let summary = "Slide coins into a gap until they show the goal";
    PuzzleEntry::new("sliding", summary, &keys, |settings| {
        let (start, width) = settings.parsed("start", |text| parse_board(text, &[GAP]))?;
        let (goal, goal_width) = settings.parsed("goal", |text| parse_board(text, &[GAP, ANY]))?;
        let goal = if goal_width == width { goal } else { Vec::new() };
        Board { start, goal, width, rule: Rule::Slide }.checked()
    })
}

/// The cells and the width. `marks` are what may stand beside letters and digits.
pub(crate) fn parse_board(text: &str, marks: &[u8]) -> Result<(Vec<u8>, usize)> {
    let width = text.split('-').next().map_or(0, str::len);
    let cells = text.replace('-', "").to_uppercase().into_bytes();
    let is_fit = cells.iter().all(|cell| cell.is_ascii_alphanumeric() || marks.contains(cell));
    if !is_fit
        || !(1..=MOST_CELLS).contains(&cells.len())
        || text.split('-').any(|row| row.len() != width)
    {
        bail!(
            "expected equal rows of letters, digits and _, joined by -, with at most {MOST_CELLS} cells in all"
        );
    }
    Ok((cells, width))
}

#[derive(Clone, Copy)]
enum Rule {
    /// Step into a gap, or jump into it over one piece.
    Jump,
    /// Turn over so many neighbours.
    Flip(usize),
    /// Step across or down into a gap.
    Slide,
}

struct Board {
    start: Vec<u8>,
    goal: Vec<u8>,
    width: usize,
    rule: Rule,
}

impl Board {
    fn checked(self) -> Result<Puzzle> {
        bail_if!(self.goal.len() != self.start.len(), "the goal must have the shape of the start");
        Ok(Puzzle::path(self))
    }

    fn cell(&self, cell: usize) -> String {
        match self.rule {
            Rule::Slide if self.width <= 26 => {
                format!("{}{}", char::from(b'a' + (cell % self.width) as u8), cell / self.width + 1)
            }
            _ => (cell + 1).to_string(),
        }
    }

    fn flips(&self, state: &[u8], count: usize, visit: &mut Visit<'_>) {
        for first in 0..(state.len() + 1).saturating_sub(count) {
            let mut child = state.to_vec();
            child[first..][..count]
                .iter_mut()
                .for_each(|face| *face = if *face == b'H' { b'T' } else { b'H' });
            let coins = || (first..first + count).map(|coin| self.cell(coin)).collect::<Vec<_>>();
            visit(&child, &|| Step {
                text: coins().join("+"),
                words: format!("turn over {}", crate::lists::in_words(&coins())),
            });
        }
    }

    /// The verb for a move between these cells, if the rule has one.
    fn verb(&self, state: &[u8], from: usize, gap: usize) -> Option<&'static str> {
        let across = (from % self.width).abs_diff(gap % self.width);
        let down = (from / self.width).abs_diff(gap / self.width);
        match (self.rule, across + down) {
            (Rule::Slide, 1) => Some("slide"),
            (Rule::Jump, 1) => Some("step"),
            (Rule::Jump, 2) if state[from.midpoint(gap)] != GAP => Some("jump"),
            _ => None,
        }
    }
}

impl PathPuzzle for Board {
    fn start(&self) -> Vec<u8> {
        self.start.clone()
    }

    fn is_goal(&self, state: &[u8]) -> bool {
        self.goal.iter().zip(state).all(|(&wanted, &cell)| wanted == ANY || wanted == cell)
    }

    fn moves(&self, state: &[u8], visit: &mut Visit<'_>) {
        if let Rule::Flip(count) = self.rule {
            return self.flips(state, count, visit);
        }
        let (reach, mut child) =
            (if let Rule::Jump = self.rule { 2 } else { self.width }, state.to_vec());
        for gap in (0..state.len()).filter(|&cell| state[cell] == GAP) {
            for from in (gap.saturating_sub(reach)..state.len().min(gap + reach + 1))
                .filter(|&cell| state[cell] != GAP)
            {
                let Some(verb) = self.verb(state, from, gap) else { continue };
                child.swap(from, gap);
                visit(&child, &|| {
                    let (piece, from, to) =
                        (char::from(state[from]), self.cell(from), self.cell(gap));
                    Step {
                        text: format!("{from}-{to}"),
                        words: format!("{verb} {piece} from {from} to {to}"),
                    }
                });
                child.swap(from, gap);
            }
        }
    }

    fn position_text(&self, state: &[u8]) -> String {
        joined(state.chunks(self.width).map(String::from_utf8_lossy), "-")
    }

    fn parse_position(&self, text: &str) -> Result<Vec<u8>> {
        let (cells, width) = parse_board(text, &[GAP])?;
        let has_the_pieces = match self.rule {
            Rule::Flip(_) => cells.len() == width && cells.iter().all(|face| b"HT".contains(face)),
            _ => is_rearranged(&cells, &self.start),
        };
        if width != self.width || !has_the_pieces {
            let start = self.position_text(&self.start);
            bail!("expected the shape and pieces of {start}");
        }
        Ok(cells)
    }
}
