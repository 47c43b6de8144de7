//! The slices of the ranking.
//!
//! A *shape* is how many men have been dropped, and how many the mover and the waiter have on the board.
//! While men are dropped each shape is a slice. After that, a shape and its opposite lead to each other
//! and share one.

use parlour_games_common::bit_sets::{CHOOSE, members};
use parlour_rules::Rank;

use super::board::{ALL_SYMMETRIES, Board};

pub(super) const MOST_MEN: usize = 9;
/// A side with fewer has lost, and one with just so many may fly.
pub(super) const FEWEST_MEN: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shape {
    pub(super) dropped: usize,
    pub(super) movers: usize,
    pub(super) waiters: usize,
}

/// How many classes of sets there are of each size. By Burnside's lemma that is the mean number of sets
/// that a symmetry leaves as they are, which are unions of its cycles.
pub(super) fn class_counts(board: &Board) -> [u64; MOST_MEN + 1] {
    let mut sums = [0; MOST_MEN + 1];
    for symmetry in 0..ALL_SYMMETRIES {
        let (mut unions, mut rest) = ([0; MOST_MEN + 1], board.all);
        unions[0] = 1;
        while let Some(point) = members(rest).next() {
            let cycle = (0..4).fold(1 << point, |cycle, _| cycle | board.image(symmetry, cycle));
            let length = cycle.count_ones() as usize;
            (length..=MOST_MEN).rev().for_each(|size| unions[size] += unions[size - length]);
            rest ^= cycle;
        }
        sums.iter_mut().zip(unions).for_each(|(sum, count)| *sum += count);
    }
    sums.map(|sum| sum / ALL_SYMMETRIES as u64)
}

pub(super) struct Slices {
    /// The shapes of each slice, with how many indices each has.
    pub(super) shapes: Vec<Vec<(Shape, u64)>>,
    /// By a shape's three counts: the rank of its first index.
    starts: Vec<[[Option<Rank>; MOST_MEN + 1]; MOST_MEN + 1]>,
}

impl Slices {
    pub(super) fn new(board: &Board, men: usize) -> Self {
        let is_possible = |&Shape { dropped, movers, waiters }: &Shape| {
            movers + men - dropped / 2 >= FEWEST_MEN - 1
                && waiters + men - dropped.div_ceil(2) >= FEWEST_MEN
        };
        let mut groups: Vec<Vec<Shape>> = Vec::new();
        for more in FEWEST_MEN..=men {
            for fewer in FEWEST_MEN - 1..=more {
                let shape = |movers, waiters| Shape { dropped: 2 * men, movers, waiters };
                groups.push(vec![shape(fewer, more), shape(more, fewer)]);
            }
        }
        for dropped in (0..2 * men).rev() {
            for movers in 0..=dropped / 2 {
                let alone = |waiters| vec![Shape { dropped, movers, waiters }];
                groups.extend((0..=dropped.div_ceil(2)).map(alone));
            }
        }
        let (classes, points) = (class_counts(board), board.cells.len());
        let mut slices = Self { shapes: Vec::new(), starts: vec![Default::default(); 2 * men + 1] };
        for mut group in groups {
            group.dedup();
            let mut start = Rank { slice: slices.shapes.len(), index: 0 };
            let placed = |shape: Shape| {
                let length = classes[shape.waiters]
                    * u64::from(CHOOSE[shape.movers][points - shape.waiters]);
                slices.starts[shape.dropped][shape.movers][shape.waiters] = Some(start);
                start.index += length;
                (shape, length)
            };
            let shapes: Vec<_> = group.into_iter().filter(is_possible).map(placed).collect();
            slices.shapes.extend((!shapes.is_empty()).then_some(shapes));
        }
        slices
    }

    #[inline]
    pub(super) fn start(&self, Shape { dropped, movers, waiters }: Shape) -> Option<Rank> {
        self.starts[dropped][movers][waiters]
    }
}
