//! Shifting whole sets of cells across a board.

use num_traits::PrimInt;

use crate::grid::Grid;

/// Steps across and down, for all the cells of a set at once.
#[derive(Clone, Copy)]
pub struct Lattice<T> {
    pub grid: Grid,
    pub all: T,
    /// The cells that have one to their right.
    pub not_last: T,
}

impl<T: PrimInt> Lattice<T> {
    /// The ways of [`step`](Self::step).
    pub const WAYS: [usize; 4] = [0, 1, 2, 3];

    pub fn new(grid: Grid) -> Self {
        let add = |set: T, cell: usize| set | T::one() << cell;
        let inner = (0..grid.cells()).filter(|cell| cell % grid.columns + 1 < grid.columns);
        let all = (0..grid.cells()).fold(T::zero(), add);
        Self { grid, all, not_last: inner.fold(T::zero(), add) }
    }

    /// One cell to the right, to the left, down or up.
    #[inline]
    pub fn step(&self, set: T, way: usize) -> T {
        match way {
            0 => (set & self.not_last) << 1,
            1 => set >> 1 & self.not_last,
            2 => set << self.grid.columns & self.all,
            _ => set >> self.grid.columns,
        }
    }

    #[inline]
    pub fn neighbours(&self, set: T) -> T {
        Self::WAYS.into_iter().fold(T::zero(), |found, way| found | self.step(set, way))
    }

    /// `seeds`, and the cells of `open` that a chain of such cells joins to them.
    #[inline]
    pub fn flood(&self, mut seeds: T, open: T) -> T {
        loop {
            let grown = seeds | self.neighbours(seeds) & open;
            if std::mem::replace(&mut seeds, grown) == grown {
                return grown;
            }
        }
    }
}
