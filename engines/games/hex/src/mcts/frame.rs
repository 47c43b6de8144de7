//! The board in a frame of edge cells, so that no neighbour needs a range test.

use parlour_games_common::grid::Grid;
use parlour_rules::Player;

use crate::board::LONGEST_SIDE;

/// Two rows of frame lie above the board and two below. Two columns serve both sides.
pub(super) const STRIDE: usize = LONGEST_SIDE + 2;
pub(super) const PLACES: usize = 512;
/// How far a cell's pattern reaches, in places, before and after it.
pub(super) const REACH: usize = 2 * STRIDE + 1;
const _: () = assert!(2 * REACH + STRIDE * (LONGEST_SIDE - 1) + LONGEST_SIDE <= PLACES);

/// A step as `colour` sees it. The second colour sees the board transposed, so that both play from
/// top to bottom and one set of weights serves both.
pub(super) const fn seen_by(colour: Player, (x, y): (isize, isize)) -> (isize, isize) {
    match colour {
        Player::First => (x, y),
        Player::Second => (y, x),
    }
}

pub(super) const fn offset((x, y): (isize, isize)) -> isize {
    y * STRIDE as isize + x
}

pub(super) fn place_of(grid: Grid, cell: usize) -> usize {
    REACH + cell / grid.columns * STRIDE + cell % grid.columns
}

pub(super) fn cell_at(grid: Grid, place: usize) -> usize {
    (place - REACH) / STRIDE * grid.columns + (place - REACH) % STRIDE
}
