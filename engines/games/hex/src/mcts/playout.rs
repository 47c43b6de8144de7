//! Playouts that follow the [patterns](super::patterns).
//!
//! Each move is either a reply next to the opponent's last stone, or else a random cell that its
//! pattern accepts. Rejection needs no running total of weights, so a move costs little more than
//! adding the stone to twelve patterns.

use parlour_games_common::arrays::from_fn;
use parlour_games_common::bitboard::Cells;
use parlour_games_common::grid::Grid;
use parlour_rules::{Player, Rng};

use super::frame::{PLACES, REACH, cell_at, offset, place_of, seen_by};
use super::patterns::{ELSEWHERE, OCCUPIED, Patterns, RING_SHIFT};
use crate::board::{AROUND, Board};

/// When only poor cells are left, the last of this many draws is played anyway.
const MOST_DRAWS: usize = 8;
/// Stands for the last move when there is none.
pub(super) const NOWHERE: usize = 0;

/// What a digit 1 in the n-th cell of [`AROUND`] adds to a code.
const fn digit_value(index: usize) -> u64 {
    3u64.pow(index as u32 % 6) << if index < 6 { RING_SHIFT } else { 0 }
}

/// By a stone's colour: what it adds to the codes of each cell [`AROUND`] it, the second colour's
/// view in the high half.
const ADDED: [[u64; 12]; 2] = {
    let mut added = [[0; 12]; 2];
    let mut pair = 0;
    while pair < 12 * 12 {
        let (cell, digit) = (pair / 12, pair % 12);
        let back = -offset(AROUND[cell]);
        if offset(AROUND[digit]) == back {
            added[0][cell] += digit_value(digit);
            added[1][cell] += 2 * digit_value(digit);
        }
        if offset(seen_by(Player::Second, AROUND[digit])) == back {
            added[0][cell] += (2 * digit_value(digit)) << 32;
            added[1][cell] += digit_value(digit) << 32;
        }
        pair += 1;
    }
    added
};

/// The ring round the opponent's last stone, and the code and the odds of a reply in each direction.
pub(super) type Replies = (usize, [u32; 6], [u32; 6]);

/// Hears of each choice in a playout, to learn from it.
pub(super) trait Observer {
    /// `mover` replied in the direction `chosen`, or played elsewhere if that is 6.
    fn reply(&mut self, _mover: Player, _replies: Replies, _chosen: usize) {}

    /// A cell with this code was drawn.
    fn draw(&mut self, _mover: Player, _code: u32, _is_accepted: bool) {}
}

impl Observer for () {}

/// A board to be filled move by move.
#[derive(Clone)]
pub(super) struct Filling {
    grid: Grid,
    codes: [u64; PLACES],
    /// The empty places, and where in that list each one stands.
    empty: [u16; PLACES],
    slots: [u16; PLACES],
    empty_count: usize,
    cells: [u16; PLACES],
    /// For a place filled since the last [`reset`](Self::reset), 1 if the first colour has it, else 0.
    pub(super) is_firsts: [f32; PLACES],
    pub(super) stones: [Cells; 2],
}

impl Filling {
    pub(super) fn new(grid: Grid, stones: &[Cells; 2]) -> Self {
        let mut filling = Self {
            grid,
            codes: [0; PLACES],
            empty: [0; PLACES],
            slots: [0; PLACES],
            empty_count: grid.cells(),
            cells: [0; PLACES],
            is_firsts: [0.0; PLACES],
            stones: [Cells::EMPTY; 2],
        };
        for cell in 0..grid.cells() {
            let place = place_of(grid, cell);
            let [first, second] = Player::BOTH.map(|colour| edge_code(grid, cell, colour));
            filling.codes[place] = second << 32 | first;
            (filling.empty[cell], filling.slots[place]) = (place as u16, cell as u16);
            filling.cells[place] = cell as u16;
        }
        for colour in Player::BOTH {
            stones[colour.index()].for_each(|cell| filling.play(place_of(grid, cell), colour));
        }
        filling
    }

    /// Goes back to `start`, which has the same grid. Only the part in use is copied.
    #[inline]
    pub(super) fn reset(&mut self, start: &Self) {
        let end = place_of(self.grid, self.grid.cells() - 1) + REACH + 1;
        self.codes[..end].copy_from_slice(&start.codes[..end]);
        self.slots[..end].copy_from_slice(&start.slots[..end]);
        self.empty[..start.empty_count].copy_from_slice(&start.empty[..start.empty_count]);
        (self.empty_count, self.stones) = (start.empty_count, start.stones);
    }

    pub(super) fn is_full(&self) -> bool {
        self.empty_count == 0
    }

    pub(super) fn cell_at(&self, place: usize) -> usize {
        cell_at(self.grid, place)
    }

    /// The pattern round `place`, as `colour` sees it.
    #[inline]
    pub(super) fn code(&self, place: usize, colour: Player) -> u32 {
        (self.codes[place % PLACES] >> (32 * colour.index())) as u32
    }

    #[inline(always)]
    pub(super) fn play(&mut self, place: usize, colour: Player) {
        let near = &mut self.codes[place - REACH..][..2 * REACH + 1];
        for (step, added) in AROUND.into_iter().zip(ADDED[colour.index()]) {
            near[REACH.wrapping_add_signed(offset(step))] += added;
        }
        self.empty_count -= 1;
        let (slot, last) = (self.slots[place], self.empty[self.empty_count % PLACES]);
        self.empty[usize::from(slot) % PLACES] = last;
        self.slots[usize::from(last) % PLACES] = slot;
        self.is_firsts[place] = f32::from(colour == Player::First);
        self.stones[colour.index()].insert(self.cells[place].into());
    }

    /// Fills the board, `mover` first, and returns the winning colour. `last` is the place of the
    /// opponent's latest stone, or [`NOWHERE`].
    pub(super) fn finish(
        &mut self,
        (board, patterns): (&Board, &Patterns),
        mover: Player,
        mut last: usize,
        rng: &mut Rng,
        observer: &mut impl Observer,
    ) -> Player {
        // The loop takes a move of each colour, so that both are compiled with their constants.
        let mut skips_first = mover == Player::Second;
        while !self.is_full() {
            if !std::mem::take(&mut skips_first) {
                last = self.choose(patterns, Player::First, last, rng, observer);
                self.play(last, Player::First);
                if self.is_full() {
                    break;
                }
            }
            last = self.choose(patterns, Player::Second, last, rng, observer);
            self.play(last, Player::Second);
        }
        if board.connects(Player::First, &self.stones[0]) { Player::First } else { Player::Second }
    }

    #[inline(always)]
    fn choose(
        &self,
        patterns: &Patterns,
        mover: Player,
        last: usize,
        rng: &mut Rng,
        observer: &mut impl Observer,
    ) -> usize {
        if last != NOWHERE {
            let steps: [isize; 6] = from_fn(|direction| offset(seen_by(mover, AROUND[direction])));
            let ring = (self.code(last, mover) >> RING_SHIFT) as usize % (1 << RING_SHIFT);
            let intrusions = patterns.intrusions[ring];
            // A taken cell has no odds whatever its code, and code 0 spares it a cache miss.
            let codes: [u32; 6] = from_fn(|direction| {
                let code = self.code(last.wrapping_add_signed(steps[direction]), mover);
                code * u32::from(intrusions[direction] != OCCUPIED)
            });
            let odds: [u32; 6] = from_fn(|direction| {
                let urgency = usize::from(patterns.weight(codes[direction]).urgency);
                patterns.odds[(urgency + usize::from(intrusions[direction])) % 1024]
            });
            let mut total = 0;
            let totals = odds.map(|odds| {
                total += odds;
                total
            });
            let pick = (((rng.bits() >> 32) * u64::from(total + ELSEWHERE)) >> 32) as u32;
            let chosen = || totals.iter().map(|&total| usize::from(total <= pick)).sum::<usize>();
            observer.reply(mover, (ring, codes, odds), chosen());
            if pick < total {
                return last.wrapping_add_signed(steps[chosen()]);
            }
        }
        let mut draws = 0;
        loop {
            let bits = rng.bits();
            let slot = (((bits >> 32) * self.empty_count as u64) >> 32) as usize;
            let place = usize::from(self.empty[slot % PLACES]);
            draws += 1;
            if draws == MOST_DRAWS {
                return place;
            }
            let code = self.code(place, mover);
            let is_accepted = (bits as u8) < patterns.weight(code).acceptance;
            observer.draw(mover, code, is_accepted);
            if is_accepted {
                return place;
            }
        }
    }
}

/// The code of a cell on the empty board, where each edge counts as a wall of its colour's stones.
fn edge_code(grid: Grid, cell: usize, colour: Player) -> u64 {
    let (x, y) = ((cell % grid.columns) as isize, (cell / grid.columns) as isize);
    let (x, y) = seen_by(colour, (x, y));
    let (columns, rows) = seen_by(colour, (grid.columns as isize, grid.rows as isize));
    let digit = |(dx, dy): (isize, isize)| match (0..rows).contains(&(y + dy)) {
        false => 1,
        true => 2 * u64::from(!(0..columns).contains(&(x + dx))),
    };
    AROUND.into_iter().enumerate().map(|(index, step)| digit(step) * digit_value(index)).sum()
}
