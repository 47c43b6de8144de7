//! The notation of board games: cells such as `c3`, and positions such as `....x....:o`.

use std::fmt::Write;

use num_traits::PrimInt;
use parlour_rules::text::quoted;
use parlour_rules::{Cell, CellShape, Error, Params, Player, Result, bail, bail_if};

use crate::bit_sets::members;

/// Those of a square. An oblong has four, which are numbered twice.
pub const SYMMETRIES: usize = 8;

/// A board whose cells are numbered row by row from `a1`, at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub columns: usize,
    pub rows: usize,
}

#[inline]
pub fn letter(player: Player) -> char {
    ['x', 'o'][player.index()]
}

fn owner(letter: char) -> Option<Player> {
    Player::BOTH.into_iter().find(|&player| self::letter(player).eq_ignore_ascii_case(&letter))
}

/// Reads `x` or `o`.
pub fn parse_side(text: &str) -> Result<Player> {
    text.parse().ok().and_then(owner).ok_or_else(|| {
        Error::input(format_args!("the side to move is {}; expected x or o", quoted(text)))
    })
}

/// Splits off the third part of a position, which follows its side to move.
pub fn split_suffix(text: &str) -> (&str, Option<&str>) {
    match text.match_indices(':').nth(1) {
        Some((colon, _)) => (&text[..colon], Some(&text[colon + 1..])),
        None => (text, None),
    }
}

/// Reads a count for x and one for o, such as `3-1`. `what` they count goes into the error.
pub fn parse_counts(text: &str, what: &str) -> Result<[u8; 2]> {
    let count = |text| u8::try_from(crate::heaps::parse_number(text)?).ok();
    let counts = text.split_once('-').and_then(|(x, o)| Some([count(x)?, count(o)?]));
    counts.ok_or_else(|| {
        Error::input(format_args!("{} is not the {what} of x and of o, such as 3-1", quoted(text)))
    })
}

/// Reads `x` for each place that is filled and `.` for each that is not.
pub fn parse_filled(text: &str, places: usize, what: &str) -> Result<u128> {
    let found = text.chars().count();
    bail_if!(found != places, "it has {found} places, but the board has {places}");
    text.chars().enumerate().try_fold(0, |set, (place, mark)| match mark {
        '.' => Ok(set),
        'x' | 'X' => Ok(set | 1 << place),
        _ => Err(Error::input(format_args!(
            "place {} is {}; write x for a {what} and . for none",
            place + 1,
            quoted(&mark.to_string())
        ))),
    })
}

pub fn write_filled(set: u128, places: usize, text: &mut String) {
    text.extend((0..places).map(|place| if set >> place & 1 == 1 { 'x' } else { '.' }));
}

impl Grid {
    pub const fn square(side: usize) -> Self {
        Self { columns: side, rows: side }
    }

    #[inline]
    pub fn is_square(self) -> bool {
        self.columns == self.rows
    }

    /// The size as `COLUMNSxROWS`, even for a square.
    pub fn both_sides(self) -> String {
        format!("{}x{}", self.columns, self.rows)
    }

    /// Bit 0 of `symmetry` flips the rows, bit 1 the columns, and on a square bit 2 then exchanges the two.
    #[inline]
    pub fn image(self, symmetry: usize, cell: usize) -> usize {
        let flip = |bit: usize, line: usize, lines: usize| {
            if symmetry >> bit & 1 == 1 { lines - 1 - line } else { line }
        };
        let (row, column) =
            (flip(0, cell / self.columns, self.rows), flip(1, cell % self.columns, self.columns));
        match symmetry & 4 != 0 && self.is_square() {
            true => column * self.columns + row,
            false => row * self.columns + column,
        }
    }

    #[inline]
    pub fn image_of_set<T: PrimInt>(self, symmetry: usize, set: T) -> T {
        members(set).fold(T::zero(), |image, cell| image | T::one() << self.image(symmetry, cell))
    }

    /// The cell so far to the right and down, if there is one.
    #[inline]
    pub fn step(self, cell: usize, (right, down): (isize, isize)) -> Option<usize> {
        let column =
            (cell % self.columns).checked_add_signed(right).filter(|&x| x < self.columns)?;
        let row = (cell / self.columns).checked_add_signed(down).filter(|&y| y < self.rows)?;
        Some(row * self.columns + column)
    }

    /// Where a cell stands in a picture of squares.
    pub fn point(self, cell: usize) -> (f64, f64) {
        ((cell % self.columns) as f64, (cell / self.columns) as f64)
    }

    /// Reads `11` or `COLUMNSxROWS`.
    pub fn parse(text: &str, longest: usize) -> Result<Self> {
        let (columns, rows) = text.split_once(['x', 'X']).unwrap_or((text, text));
        let side =
            |text: &str| text.trim().parse().ok().filter(|side| (1..=longest).contains(side));
        let sides = side(columns).zip(side(rows));
        sides.map(|(columns, rows)| Self { columns, rows }).ok_or_else(|| {
            Error::input(format_args!("expected a number from 1 to {longest}, or COLUMNSxROWS"))
        })
    }

    /// Reads the key `size`.
    pub fn from_params(params: &Params, longest: usize) -> Result<Self> {
        params.parsed("size", |text| Self::parse(text, longest))
    }

    #[inline]
    pub fn cells(self) -> usize {
        self.columns * self.rows
    }

    pub fn parse_cell(self, text: &str) -> Result<usize> {
        let (column, row) = match *text.as_bytes() {
            [letter, units @ b'0'..=b'9'] => (letter, units - b'0'),
            [letter, tens @ b'1'..=b'9', units @ b'0'..=b'9'] => {
                (letter, (tens - b'0') * 10 + units - b'0')
            }
            _ => (0, 0),
        };
        let column = usize::from(column.to_ascii_lowercase().wrapping_sub(b'a'));
        if column < self.columns && (1..=self.rows).contains(&row.into()) {
            return Ok((usize::from(row) - 1) * self.columns + column);
        }
        Err(Error::input(format_args!(
            "expected a cell from a1 to {}",
            self.cell_text(self.cells() - 1)
        )))
    }

    pub fn write_cell(self, cell: usize, text: &mut String) {
        let (cell, columns) = (cell as u32, self.columns as u32);
        let (row, column) = ((cell / columns + 1) as u8, (cell % columns) as u8);
        text.push((b'a' + column).into());
        if row >= 10 {
            text.push((b'0' + row / 10).into());
        }
        text.push((b'0' + row % 10).into());
    }

    pub fn cell_text(self, cell: usize) -> String {
        let mut text = String::new();
        self.write_cell(cell, &mut text);
        text
    }

    /// Reads a position, calls `place` for each piece, and returns the side to move.
    pub fn parse_position(
        self,
        text: &str,
        mut place: impl FnMut(usize, Player),
    ) -> Result<Player> {
        let Some((board, side)) = text.split_once(':') else {
            bail!("write the cells row by row, then :x or :o for the side to move")
        };
        let (found, cells) = (board.chars().count(), self.cells());
        bail_if!(found != cells, "it has {found} cells, but a board of size {self} has {cells}");
        for (cell, mark) in board.chars().enumerate().filter(|&(_, mark)| mark != '.') {
            let player = owner(mark).ok_or_else(|| {
                let (cell, mark) = (self.cell_text(cell), quoted(&mark.to_string()));
                Error::input(format_args!("cell {cell} is {mark}; expected ., x or o"))
            })?;
            place(cell, player);
        }
        parse_side(side)
    }

    pub fn write_position(
        self,
        mover: Player,
        piece: impl Fn(usize) -> Option<Player>,
        text: &mut String,
    ) {
        text.reserve(self.cells() + 2);
        text.extend((0..self.cells()).map(|cell| piece(cell).map_or('.', letter)));
        text.extend([':', letter(mover)]);
    }

    pub fn picture_cells(
        self,
        shape: CellShape,
        piece: impl Fn(usize) -> Option<Player>,
    ) -> Vec<Cell> {
        // Rows of hexagons nest, each half a cell further right.
        let (slant, pitch) =
            if shape == CellShape::Hexagon { (0.5, 0.75_f64.sqrt()) } else { (0.0, 1.0) };
        let cell = |cell: usize| {
            let (column, row) = self.point(cell);
            Cell::new(self.cell_text(cell), (column + slant * row, pitch * row), shape, piece(cell))
        };
        (0..self.cells()).map(cell).collect()
    }

    /// The board with its coordinates; each row starts `slant` spaces further right.
    pub fn diagram(self, slant: usize, piece: impl Fn(usize) -> Option<Player>) -> String {
        let mut text = String::from("  ");
        text.extend(('a'..='z').take(self.columns).flat_map(|letter| [' ', letter]));
        for row in 0..self.rows {
            let _ = write!(text, "\n{:width$}", row + 1, width = 2 + slant * row);
            let cells = row * self.columns..(row + 1) * self.columns;
            text.extend(cells.flat_map(|cell| [' ', piece(cell).map_or('.', letter)]));
        }
        text
    }
}

impl std::fmt::Display for Grid {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.is_square() {
            true => write!(formatter, "{}", self.rows),
            false => formatter.write_str(&self.both_sides()),
        }
    }
}
