//! Random slides, which are nearly all of a playout's 250 plies or so.
//!
//! A random piece and a random direction, drawn again until legal, make all slides equally likely. Half
//! the draws are illegal, which no branch predictor can foresee, so a draw takes no branch: it computes
//! the next position, and keeps either that or the old one.

use std::hint::select_unpredictable;
use std::sync::LazyLock;

use parlour_rules::Rng;

use crate::sets::family;
use crate::squares::{BOARD, PIECES, Patterns, SIDE, Set, cells};

/// By five random bits: a step to a neighbour, shifted to the byte of one of the mover's pieces.
static STEPS: [u64; 32] = {
    let (mut steps, mut draw) = ([0; 32], 0);
    while draw < 32 {
        steps[draw] = ([-7_i64, -6, -5, -1, 1, 5, 6, 7][draw % 8] << (draw & 24)) as u64;
        draw += 1;
    }
    steps
};

/// With an unused column after each row, a step off the board never lands on a cell.
fn padded(set: Set) -> u32 {
    (0..SIDE).fold(0, |rows, row| rows | (set & 0b11111 << (SIDE * row)) << row)
}

/// A perfect hash table of the padded sets that win.
struct WinningSets {
    multiplier: u32,
    slots: [u32; 1024],
}

impl WinningSets {
    fn new(patterns: Patterns) -> Self {
        let (sets, mut rng) = (&family(PIECES).sets, Rng::seeded(0));
        loop {
            let mut table = Self { multiplier: rng.bits() as u32, slots: [0; 1024] };
            let mut winning =
                sets.iter().filter(|&&set| patterns.contain(set)).map(|&set| padded(set));
            if winning.all(|set| std::mem::replace(&mut table.slots[table.slot(set)], set) == 0) {
                return table;
            }
        }
    }

    #[inline]
    fn slot(&self, set: u32) -> usize {
        (set.wrapping_mul(self.multiplier) >> 22) as usize
    }
}

/// How many random slides it takes until one wins, if that is at most `most`. `sides` are the pieces of
/// the mover and of the waiter, and neither has won yet.
pub(crate) fn slides_to_a_win(
    patterns: Patterns,
    sides: [Set; 2],
    most: usize,
    rng: &mut Rng,
) -> Option<usize> {
    static TABLES: LazyLock<[WinningSets; 2]> =
        LazyLock::new(|| [Patterns::Standard, Patterns::Advanced].map(WinningSets::new));
    let (winning, [movers, waiters]) = (&TABLES[patterns as usize], sides.map(padded));
    // A byte for each piece, with the mover's in the low half.
    let mut places =
        cells(waiters).chain(cells(movers)).fold(0, |all, cell| all << 8 | cell as u64);
    let (mut empty, mut waiters, mut plies) =
        (u64::from(padded(BOARD) ^ movers ^ waiters), waiters, 0);
    while plies < most {
        for draw in rng.bits().to_le_bytes().map(|byte| usize::from(byte % 32)) {
            // Shifts count modulo 64, so a step above the top row lands beyond the bottom one.
            let moved = places.wrapping_add(STEPS[draw]);
            let [from, to] =
                [places, moved].map(|word| 1_u64.wrapping_shl((word >> (draw & 24)) as u32));
            let (is_legal, then_empty) = (empty & to != 0, empty ^ from ^ to);
            let then_movers = padded(BOARD) ^ then_empty as u32 ^ waiters;
            places = select_unpredictable(is_legal, moved.rotate_left(32), places);
            waiters = select_unpredictable(is_legal, then_movers, waiters);
            empty = select_unpredictable(is_legal, then_empty, empty);
            plies += usize::from(is_legal);
            if winning.slots[winning.slot(waiters)] == waiters {
                return (plies <= most).then_some(plies);
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::squares::around;

    /// The chance that the game is first won at each of the next plies, from the plain rules.
    fn add_chances(
        patterns: Patterns,
        [movers, waiters]: [Set; 2],
        share: f64,
        chances: &mut [f64],
    ) {
        let Some((now, later)) = chances.split_first_mut() else { return };
        let slides = |from| {
            cells(around(from) & !(movers | waiters)).map(move |to| movers ^ (1 << from | 1 << to))
        };
        let after = Vec::from_iter(cells(movers).flat_map(slides));
        for &set in &after {
            match patterns.contain(set) {
                true => *now += share / after.len() as f64,
                false => add_chances(patterns, [waiters, set], share / after.len() as f64, later),
            }
        }
    }

    #[test]
    fn wins_come_as_often_as_the_rules_make_them() {
        // Each side is a slide from a pattern, in opposite corners; the last needs a large square.
        let starts = [
            [0b100_00001_00011, 0b10111 << 20],
            [0b10111, 0b11000_10000_00100 << 10],
            [0b1000_00000_00101 | 1 << 10, 0b11101 << 20],
        ];
        let (mut rng, tries) = (Rng::seeded(1), 200_000);
        for (patterns, sides) in [Patterns::Standard, Patterns::Advanced]
            .iter()
            .flat_map(|&one| starts.map(|sides| (one, sides)))
        {
            let (mut chances, mut counts) = ([0.0; 4], [0.0; 4]);
            add_chances(patterns, sides, f64::from(tries), &mut chances);
            (0..tries)
                .filter_map(|_| slides_to_a_win(patterns, sides, 4, &mut rng))
                .for_each(|plies| counts[plies - 1] += 1.0);
            let is_near =
                |ply: usize| (counts[ply] - chances[ply]).abs() <= 4.5 * chances[ply].sqrt();
            assert!((0..4).all(is_near) && counts[1] > 0.0, "{counts:?} for {chances:?}");
        }
    }
}
