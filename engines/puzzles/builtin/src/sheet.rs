//! A square sheet of cells, numbered row by row from 0 and named as `a1`.

use parlour_rules::drawing::{Mark, Point, Tone};
use parlour_rules::text::quoted;
use parlour_rules::{Error, Result};

/// The side of a cell in a picture.
const CELL: f64 = 0.6;

#[derive(Clone, Copy)]
pub(crate) struct Sheet {
    pub(crate) size: usize,
}

impl Sheet {
    pub(crate) fn cell_text(self, cell: usize) -> String {
        format!("{}{}", char::from(b'a' + (cell % self.size) as u8), cell / self.size + 1)
    }

    pub(crate) fn parse_cell(self, text: &str) -> Result<usize> {
        let read = || {
            let (letter, digits) = text.split_at_checked(1)?;
            let column = usize::from(letter.as_bytes()[0].to_ascii_lowercase().checked_sub(b'a')?);
            let row = digits.parse::<usize>().ok()?.checked_sub(1)?;
            (column.max(row) < self.size).then(|| row * self.size + column)
        };
        read().ok_or_else(|| {
            Error::input(format_args!("{} is not a cell of the board", quoted(text)))
        })
    }

    /// Sheets stand side by side, and `place` is this one's among them.
    fn point(self, place: usize, across: f64, down: f64) -> Point {
        (CELL * ((place * (self.size + 2)) as f64 + across), CELL * down)
    }

    /// The point that lies this `part` of the way along the diagonal of `cell`.
    pub(crate) fn in_cell(self, place: usize, cell: usize, part: f64) -> Point {
        self.point(place, (cell % self.size) as f64 + part, (cell / self.size) as f64 + part)
    }

    /// The lines of `caption` below the sheet, its grid, and the names of its rows and columns.
    pub(crate) fn marks(self, place: usize, caption: Vec<String>) -> Vec<Mark> {
        let (side, at) = (self.size as f64, |across, down| self.point(place, across, down));
        let label = |middle, text| Mark::text(middle, 0.3, text, Tone::Muted);
        let below = |(line, text)| label(at(side / 2.0, side + 0.7 * f64::from(line)), text);
        let mut marks = Vec::from_iter((1..).zip(caption).map(below));
        for line in (0..=self.size).map(|line| line as f64) {
            let rules = [
                Mark::line(at(line, 0.0), at(line, side)),
                Mark::line(at(0.0, line), at(side, line)),
            ];
            marks.extend(rules.map(|rule| rule.stroked(Tone::Faint, 0.03)));
        }
        for (line, letter) in (0..self.size).zip('a'..) {
            marks.push(label(at(line as f64 + 0.5, -0.5), letter.into()));
            marks.push(label(at(-0.5, line as f64 + 0.5), (line + 1).to_string()));
        }
        marks
    }
}
