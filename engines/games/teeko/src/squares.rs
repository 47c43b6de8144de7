//! The 5x5 board, with a set of cells as 25 bits, row by row.

pub(super) use parlour_games_common::bit_sets::members as cells;
use parlour_games_common::grid::Grid;
pub(super) use parlour_games_common::grid::SYMMETRIES;

pub(super) type Set = u32;

pub(super) const SIDE: usize = 5;
pub(super) const CELLS: usize = SIDE * SIDE;
pub(super) const BOARD: Set = (1 << CELLS) - 1;
pub(super) const CENTRE: usize = CELLS / 2;
pub(super) const GRID: Grid = Grid::square(SIDE);
/// Each side has this many pieces.
pub(super) const PIECES: usize = 4;

/// The cells a king's step away.
#[inline]
pub(super) fn around(cell: usize) -> Set {
    const LEFT_COLUMN: Set = 0b00001_00001_00001_00001_00001;
    let own: Set = 1 << cell;
    let row = own | (own & !LEFT_COLUMN) >> 1 | (own << 1) & !LEFT_COLUMN & BOARD;
    (row | row << SIDE | row >> SIDE) & BOARD & !own
}

/// The symmetry that undoes this one. Only the two quarter turns are not their own inverses.
pub(super) fn inverse(symmetry: usize) -> usize {
    [0, 1, 2, 3, 4, 6, 5, 7][symmetry]
}

/// Which sets of four win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Patterns {
    /// Four in a line, or a 2x2 block: 44 sets.
    Standard,
    /// Also the corners of any larger upright square: 58 sets.
    Advanced,
}

impl Patterns {
    /// Slides the set to the corner and compares shapes; the column rules out wrapping round.
    #[inline]
    pub(super) fn contain(self, set: Set) -> bool {
        const fn line(step: usize) -> Set {
            1 | 1 << step | 1 << (2 * step) | 1 << (3 * step)
        }
        const fn square(span: usize) -> Set {
            (1 | 1 << span) * (1 | 1 << (SIDE * span))
        }

        /// Each shape, and the columns in which its lowest cell may stand, as bits.
        const SHAPES: [(Set, u32); 8] = [
            (line(1), 0b00011),
            (line(SIDE), 0b11111),
            (line(SIDE + 1), 0b00011),
            (line(SIDE - 1), 0b11000),
            (square(1), 0b01111),
            (square(2), 0b00111),
            (square(3), 0b00011),
            (square(4), 0b00001),
        ];
        let lowest = set.trailing_zeros() % 32;
        let shapes = if self == Self::Standard { &SHAPES[..5] } else { &SHAPES[..] };
        shapes.iter().any(|&(shape, columns)| {
            set >> lowest == shape && columns >> (lowest % SIDE as u32) & 1 == 1
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_never_wraps_round() {
        for (from, to) in (0..CELLS).flat_map(|from| (0..CELLS).map(move |to| (from, to))) {
            let distance = (from / SIDE).abs_diff(to / SIDE).max((from % SIDE).abs_diff(to % SIDE));
            assert_eq!(around(from) >> to & 1 == 1, distance == 1, "{from} to {to}");
        }
    }
}
