//! The lines and the boxes of a board, and random play on it.

use parlour_games_common::bit_sets::members;
use parlour_games_common::dot_grid::{self, Line};
use parlour_games_common::grid::Grid;
use parlour_games_common::symmetries::Subsets;
use parlour_rules::Rng;

/// What lies beyond the border is a box that is never finished.
const OUTSIDE: usize = 63;
const NEVER_DRAWN: u128 = 1 << 127;

/// Lines are numbered as [`dot_grid::lines`] lists them, and boxes row by row.
pub(super) struct Board {
    pub(super) boxes: Grid,
    pub(super) dots: Grid,
    pub(super) lines: Vec<Line>,
    pub(super) subsets: Subsets,
    /// The boxes on the two sides of each line.
    beside: [[u8; 2]; 128],
    /// The lines of each box.
    sides: [u128; OUTSIDE + 1],
}

impl Board {
    pub(super) fn new(boxes: Grid) -> Self {
        let dots = Grid { columns: boxes.columns + 1, rows: boxes.rows + 1 };
        let lines = dot_grid::lines(dots);
        let number = |(one, other): Line| {
            lines.iter().position(|&line| line == (one.min(other), one.max(other))).unwrap_or(0)
        };
        let (mut beside, mut sides) = ([[OUTSIDE as u8; 2]; 128], [NEVER_DRAWN; OUTSIDE + 1]);
        for (own, sides) in sides.iter_mut().enumerate().take(boxes.cells()) {
            let top = own + own / boxes.columns;
            let bottom = top + dots.columns;
            let four = [(top, top + 1), (bottom, bottom + 1), (top, bottom), (top + 1, bottom + 1)]
                .map(number);
            four.iter().enumerate().for_each(|(side, &line)| beside[line][side % 2] = own as u8);
            *sides = four.iter().map(|line| 1 << line).sum();
        }
        let image = |symmetry, line: usize| {
            number((dots.image(symmetry, lines[line].0), dots.image(symmetry, lines[line].1)))
        };
        Self { subsets: Subsets::new(lines.len(), &image), boxes, dots, lines, beside, sides }
    }

    pub(super) fn all_lines(&self) -> u128 {
        (1 << self.lines.len()) - 1
    }

    /// How many of the boxes beside `line` have no side among `open`.
    #[inline]
    pub(super) fn finished_beside(&self, line: u8, open: u128) -> u8 {
        let is_finished = |own: u8| self.sides[usize::from(own) % 64] & (open | NEVER_DRAWN) == 0;
        self.beside[usize::from(line) % 128].into_iter().map(|own| u8::from(is_finished(own))).sum()
    }

    /// The boxes that have so many sides among `open`.
    pub(super) fn lacking(&self, sides: u32, open: u128) -> impl Iterator<Item = usize> {
        (0..self.boxes.cells()).filter(move |&own| (self.sides[own] & open).count_ones() == sides)
    }

    /// What the side to move adds to its lead when the `open` lines are drawn in a random order.
    #[inline]
    pub(super) fn random_gain(&self, open: u128, rng: &mut Rng) -> i32 {
        // The border has at most 28 lines, so the outside never comes down to 0.
        let (mut lacking, mut lines, mut left) = ([0_u8; OUTSIDE + 1], [[0; 2]; 128], 0);
        lacking[OUTSIDE] = 1;
        for line in members(open as u64).chain(members((open >> 64) as u64).map(|line| line + 64)) {
            (lines[left % 128], left) = (self.beside[line % 128], left + 1);
            self.beside[line % 128].iter().for_each(|&own| lacking[usize::from(own) % 64] += 1);
        }
        let (mut gain, mut sign) = (0, 1);
        for left in (1..=left).rev() {
            let last = lines[(left - 1) % 128];
            let mut scored = 0;
            for own in std::mem::replace(&mut lines[rng.below(left) % 128], last) {
                lacking[usize::from(own) % 64] -= 1;
                scored += i32::from(lacking[usize::from(own) % 64] == 0);
            }
            gain += sign * scored;
            sign = if scored == 0 { -sign } else { sign };
        }
        gain
    }
}
