//! The Crossword Game: both players write each called letter into a hidden grid, to make words.

pub(crate) mod greedy;
mod words;

use foldhash::HashSet;
use parlour_puzzle_rules::{HiddenGame, Puzzle, PuzzleEntry};
use parlour_rules::drawing::{Mark, Tone};
use parlour_rules::{Key, Player, Result, Rng, Status, Value, bail, bail_if};
use words::{EMPTY, LARGEST, POINTS, Pattern, best_division, pattern};

use crate::sheet::Sheet;

pub(crate) fn entry() -> PuzzleEntry {
    let keys = [
        Key::new("size", "5", "cells along a side, from 2 to 9"),
        Key::new(
            "words",
            "/usr/share/dict/words",
            "a list of words; Debian's wamerican has this one",
        ),
    ];
    let summary = "Make more words than the other side from the same letters; for tournaments only";
    PuzzleEntry::new("crossword", summary, &keys, |settings| {
        let sheet = Sheet { size: settings.number("size", 2..=LARGEST as u32)? as usize };
        let (name, text) = settings.file("words").map_err(|error| error.at("words"))?;
        let words = words::read(&text).map_err(|error| error.at(name))?;
        Ok(Puzzle::default().with_contest(Crossword { sheet, words }))
    })
}

struct Crossword {
    sheet: Sheet,
    words: HashSet<Pattern>,
}

/// What one side knows.
#[derive(Clone)]
struct Grid {
    cells: Vec<u8>,
    /// A letter that the other side has called, and that this one must now write.
    called: Option<u8>,
    latest: Option<usize>,
}

/// A move. It calls its letter too, unless the other side has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Writing {
    letter: u8,
    cell: usize,
}

impl Grid {
    fn empty_cells(&self) -> Vec<usize> {
        (0..self.cells.len()).filter(|&cell| self.cells[cell] == EMPTY).collect()
    }
}

impl Crossword {
    /// The rows come first, and then the columns.
    fn line(&self, grid: &Grid, number: usize) -> Vec<u8> {
        let size = self.sheet.size;
        let (first, step) = if number < size { (number * size, 1) } else { (number - size, size) };
        grid.cells[first..].iter().step_by(step).take(size).copied().collect()
    }

    fn score(&self, grid: &Grid) -> i32 {
        let points = |own: &[u8]| {
            f32::from(POINTS[own.len()] * u8::from(self.words.contains(&pattern(own))))
        };
        (0..2 * self.sheet.size)
            .map(|line| best_division(&self.line(grid, line), points) as i32)
            .sum()
    }

    /// They take turns to call.
    fn mover(grids: &[Grid; 2]) -> Player {
        let written = grids[0].cells.iter().filter(|&&cell| cell != EMPTY).count();
        Player::BOTH[grids.iter().position(|grid| grid.called.is_some()).unwrap_or(written % 2)]
    }
}

impl HiddenGame for Crossword {
    type State = [Grid; 2];
    type View = Grid;
    type Move = Writing;

    fn start(&self) -> Self::State {
        [(); 2].map(|()| Grid {
            cells: vec![EMPTY; self.sheet.size.pow(2)],
            called: None,
            latest: None,
        })
    }

    fn status(&self, grids: &Self::State) -> Status {
        if grids.iter().any(|grid| grid.cells.contains(&EMPTY)) {
            return Status::ToMove(Self::mover(grids));
        }
        Status::Over(
            Value::of_lead(self.score(&grids[0]) - self.score(&grids[1])).outcome(Player::First),
        )
    }

    fn view<'a>(&self, grids: &'a Self::State, player: Player) -> &'a Grid {
        &grids[player.index()]
    }

    fn random_move(&self, grid: &Grid, rng: &mut Rng) -> Writing {
        let (letter, empty) =
            (grid.called.unwrap_or_else(|| b'A' + rng.below(26) as u8), grid.empty_cells());
        Writing { letter, cell: empty[rng.below(empty.len())] }
    }

    fn play(&self, grids: &mut Self::State, &Writing { letter, cell }: &Writing) {
        let mover = Self::mover(grids);
        let own = &mut grids[mover.index()];
        (own.cells[cell], own.latest) = (letter, Some(cell));
        grids[(!mover).index()].called = own.called.take().is_none().then_some(letter);
    }

    fn parse_move(&self, grid: &Grid, text: &str) -> Result<Writing> {
        let (letter, cell) =
            match text.split_once('@').map(|(letter, cell)| (letter.as_bytes(), cell)) {
                Some((&[letter], cell)) if letter.is_ascii_alphabetic() => {
                    (letter.to_ascii_uppercase(), cell)
                }
                _ => bail!("expected a letter and a cell, as in E@c3"),
            };
        if let Some(called) = grid.called.filter(|&called| called != letter) {
            bail!("the letter that was called is {}", char::from(called));
        }
        let cell = self.sheet.parse_cell(cell)?;
        bail_if!(grid.cells[cell] != EMPTY, "that cell is not empty");
        Ok(Writing { letter, cell })
    }

    fn move_text(&self, _: &Grid, chosen: &Writing) -> String {
        format!("{}@{}", char::from(chosen.letter), self.sheet.cell_text(chosen.cell))
    }

    fn marks(&self, grids: &Self::State) -> Vec<Mark> {
        let mut marks = Vec::new();
        for (player, grid) in Player::BOTH.into_iter().zip(grids) {
            let place = player.index();
            marks.extend(
                self.sheet.marks(place, vec![format!("{player}: {} points", self.score(grid))]),
            );
            for (cell, &letter) in grid.cells.iter().enumerate().filter(|own| *own.1 != EMPTY) {
                let tone = if grid.latest == Some(cell) { Tone::Accent } else { Tone::Ink };
                marks.push(Mark::text(
                    self.sheet.in_cell(place, cell, 0.5),
                    0.4,
                    char::from(letter).into(),
                    tone,
                ));
            }
        }
        marks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(list: &str, first_row: &[u8; 5]) -> i32 {
        let game = Crossword { sheet: Sheet { size: 5 }, words: words::read(list).unwrap() };
        let [mut grid, _] = game.start();
        grid.cells[..5].copy_from_slice(first_row);
        game.score(&grid)
    }

    #[test]
    fn a_line_scores_its_best_words_that_share_no_letters() {
        assert_eq!(score("he\nart\nhear\near\nheart", b"HEART"), 6);
        assert_eq!(score("he\nart\nhear\near", b"HEART"), 5);
        assert_eq!(score("hear\near\nheart's", b"HEART"), 4);
    }

    #[test]
    fn proper_names_do_not_score() {
        assert_eq!(score("Paris\nPA\nis", b"PARIS"), 2);
        assert_eq!(score("word\nPA\nIS", b"PARIS"), 4);
    }
}
