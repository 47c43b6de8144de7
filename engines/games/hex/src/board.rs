//! The shape of a Hex board: who is connected, and who wins a random filling.

use parlour_games_common::bitboard::{Bits, Cells};
use parlour_games_common::grid::Grid;
use parlour_rules::{Player, Rng};

pub(super) const LONGEST_SIDE: usize = 19;

/// The six neighbours in order round a cell, and then the six cells a bridge away: the n-th of
/// those touches neighbours n and n + 1.
pub(super) const AROUND: [(isize, isize); 12] = [
    (1, 0),
    (1, -1),
    (0, -1),
    (-1, 0),
    (-1, 1),
    (0, 1),
    (2, -1),
    (1, -2),
    (-1, -1),
    (-2, 1),
    (-1, 2),
    (1, 1),
];

/// The image of `cell` when the board is rotated by 180 degrees.
#[inline]
pub(super) fn half_turned(grid: Grid, cell: usize) -> usize {
    grid.cells() - 1 - cell
}

/// The image of `cell` when rows and columns change places.
pub(super) fn transposed(square: Grid, cell: usize) -> usize {
    cell % square.rows * square.rows + cell / square.rows
}

/// Colours are named as players: `First` joins top to bottom, and `Second` left to right.
pub(super) struct Board {
    pub(super) grid: Grid,
    pub(super) all: Cells,
    /// Each colour's two edges.
    pub(super) edges: [[Cells; 2]; 2],
}

impl Board {
    pub(super) fn new(grid: Grid) -> Self {
        let Grid { columns, rows } = grid;
        let row = |row| (0..columns).map(|column| row * columns + column).collect();
        let column = |column| (0..rows).map(|row| row * columns + column).collect();
        let edges = [[row(0), row(rows - 1)], [column(0), column(columns - 1)]];
        Self { grid, all: (0..grid.cells()).collect(), edges }
    }

    /// For each cell, those that one of `steps` leads to.
    pub(super) fn reached_by(&self, steps: &[(isize, isize)]) -> Vec<Cells> {
        let from = |cell| steps.iter().filter_map(|&by| self.grid.step(cell, by)).collect();
        (0..self.grid.cells()).map(from).collect()
    }

    #[inline]
    pub(super) fn empty(&self, stones: &[Cells; 2]) -> Cells {
        self.all & !(stones[0] | stones[1])
    }

    #[inline]
    fn is_narrow(&self) -> bool {
        self.grid.cells() <= 128
    }

    /// Whether `stones` join the two edges of `colour`.
    #[inline]
    pub(super) fn connects(&self, colour: Player, stones: &Cells) -> bool {
        if self.is_narrow() {
            self.floods_across::<1>(colour, stones.resized())
        } else {
            self.floods_across::<3>(colour, *stones)
        }
    }

    /// The colour whose edges are joined, if there is one.
    pub(super) fn winner(&self, stones: &[Cells; 2]) -> Option<Player> {
        Player::BOTH.into_iter().find(|&colour| self.connects(colour, &stones[colour.index()]))
    }

    /// It may have cells beyond the last row.
    #[inline]
    fn with_neighbours<const LIMBS: usize>(&self, cells: Bits<LIMBS>) -> Bits<LIMBS> {
        let [left, right] =
            self.edges[Player::Second.index()].each_ref().map(Cells::resized::<LIMBS>);
        let row = self.grid.columns as u32;
        // Up-right is right and then up; down-left is left and then down.
        let rightward = cells | (cells & !right).raised(1);
        let leftward = cells | (cells & !left).lowered(1);
        rightward | leftward | rightward.lowered(row) | leftward.raised(row)
    }

    /// The fewest `empty` cells that join the edges of `colour`, together with its `stones`.
    pub(super) fn stones_needed(&self, colour: Player, stones: Cells, empty: Cells) -> usize {
        let ([near, far], mut reached, mut needed) = (self.edges[colour.index()], Cells::EMPTY, 0);
        while (reached & far).is_empty() && needed < self.grid.cells() {
            let rim = (self.with_neighbours(reached) | near) & !reached;
            let is_free = !(rim & stones).is_empty();
            reached = reached | rim & if is_free { stones } else { empty };
            needed += usize::from(!is_free);
        }
        needed
    }

    /// Grows the stones on one edge by all their neighbours at once, until they stop or arrive.
    #[inline]
    fn floods_across<const LIMBS: usize>(&self, colour: Player, stones: Bits<LIMBS>) -> bool {
        let [near, far] = self.edges[colour.index()].each_ref().map(Cells::resized::<LIMBS>);
        let mut flood = stones & near;
        loop {
            let grown = self.with_neighbours(flood) & stones;
            if !(grown & far).is_empty() {
                return true;
            }
            if grown == flood {
                return false;
            }
            flood = grown;
        }
    }

    /// The colour that wins when the two fill the board at random, `mover` first. Playing on after
    /// a win cannot change the winner, so only the final sets matter, and only the final test.
    #[inline]
    pub(super) fn random_winner(
        &self,
        stones: &[Cells; 2],
        mover: Player,
        rng: &mut Rng,
    ) -> Player {
        let first_wins = if self.is_narrow() {
            self.first_wins_filling::<1>(stones, mover, rng)
        } else {
            self.first_wins_filling::<3>(stones, mover, rng)
        };
        if first_wins { Player::First } else { Player::Second }
    }

    #[inline]
    fn first_wins_filling<const LIMBS: usize>(
        &self,
        stones: &[Cells; 2],
        mover: Player,
        rng: &mut Rng,
    ) -> bool {
        let [first, second] = stones.each_ref().map(Cells::resized::<LIMBS>);
        let empty = self.all.resized() & !(first | second);
        let share = (empty.count() + usize::from(mover == Player::First)) / 2;
        let filled = first | random_subset(empty, share, self.grid.cells(), rng);
        self.floods_across(Player::First, filled)
    }
}

/// A uniformly random subset of `pool` with `size` cells. Coin tosses come close to half the pool;
/// the few cells too many on one side are then moved at random, which favours no cell.
#[inline]
fn random_subset<const LIMBS: usize>(
    pool: Bits<LIMBS>,
    size: usize,
    cells: usize,
    rng: &mut Rng,
) -> Bits<LIMBS> {
    let tossed =
        pool & Bits(std::array::from_fn(|_| u128::from(rng.bits()) << 64 | u128::from(rng.bits())));
    let count = tossed.count();
    let mut larger = if count > size { tossed } else { pool & !tossed };
    let mut excess = count.abs_diff(size);
    let mask = cells.next_power_of_two() - 1;
    while excess > 0 {
        let mut bits = rng.bits();
        // A cell's number takes at most nine bits. No branch depends on a hit: half of them miss.
        for _ in 0..7 {
            let hit =
                larger & Bits::single(bits as usize & mask & if LIMBS == 1 { 127 } else { 511 });
            let hit = if excess > 0 { hit } else { Bits::EMPTY };
            larger = larger & !hit;
            excess -= usize::from(!hit.is_empty());
            bits >>= 9;
        }
    }
    if count > size { larger } else { pool & !larger }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_board_has_exactly_one_winner() {
        let mut rng = Rng::seeded(1);
        for (columns, rows) in
            [(1, 1), (1, 7), (19, 1), (2, 2), (11, 11), (16, 8), (13, 10), (19, 19)]
        {
            let board = Board::new(Grid { columns, rows });
            for size in (0..200).map(|trial| (board.grid.cells() + trial % 2) / 2) {
                let first = random_subset(board.all, size, board.grid.cells(), &mut rng);
                assert_eq!(first.count(), size);
                let second_wins = board.connects(Player::Second, &(board.all & !first));
                assert_ne!(board.connects(Player::First, &first), second_wins);
            }
        }
    }
}
