//! Sowing and capturing on whole rows at once. A row has a byte for each pit, in the order of sowing.

use parlour_games_common::bit_sets::{BYTE_ONES, byte_sum};

pub(super) type Row = u64;

pub(super) const MOST_PITS: usize = 8;

#[inline]
pub(super) fn seeds_in(row: Row, pit: usize) -> usize {
    (row >> (8 * pit) & 255) as usize
}

/// A 1 in each byte that is not 0.
#[inline]
fn filled(row: Row) -> Row {
    const LOW_BITS: Row = 127 * BYTE_ONES;
    // Any of a byte's low bits carries into its top bit.
    (((row & LOW_BITS) + LOW_BITS) | row) >> 7 & BYTE_ONES
}

/// What sowing so many seeds from one pit adds to each row.
#[derive(Clone, Copy, Default)]
pub(super) struct Sowing {
    pub(super) own: Row,
    pub(super) other: Row,
    /// All bits of the other side's pits up to that of the last seed, if it may capture there.
    reach: Row,
}

pub(super) struct Sowings {
    pits: usize,
    /// By the count of seeds, and then by pit.
    table: Vec<[Sowing; MOST_PITS]>,
}

impl Sowings {
    pub(super) fn new(pits: usize, most_seeds: usize, only_last_pit_captures: bool) -> Self {
        let with_one_more = |before: Sowing, pit: usize, sown: usize| {
            let (mut sowing, place) =
                (Sowing { reach: 0, ..before }, (pit + 1 + sown % (2 * pits - 1)) % (2 * pits));
            *if place < pits { &mut sowing.own } else { &mut sowing.other } +=
                1 << (place % pits * 8);
            if place == 2 * pits - 1 || place >= pits && !only_last_pit_captures {
                sowing.reach = Row::MAX >> (56 - place % pits * 8);
            }
            sowing
        };
        let mut table = vec![[Sowing::default(); MOST_PITS]];
        for sown in 0..most_seeds {
            table.push(std::array::from_fn(|pit| with_one_more(table[sown][pit], pit, sown)));
        }
        Self { pits, table }
    }

    #[inline]
    pub(super) fn of(&self, pit: usize, seeds: usize) -> Option<&Sowing> {
        Some(&self.table.get(seeds)?[pit % MOST_PITS])
    }

    /// A 1 for each pit that may be sown. An opponent without seeds must be given some.
    #[inline]
    pub(super) fn playable(&self, own: Row, other: Row) -> Row {
        if other != 0 {
            return filled(own);
        }
        (0..self.pits)
            .filter(|&pit| pit + seeds_in(own, pit) >= self.pits)
            .map(|pit| 1 << (8 * pit))
            .sum()
    }

    /// The two rows after sowing `pit`, and the seeds captured.
    #[inline]
    pub(super) fn sow(&self, own: Row, other: Row, pit: usize) -> (Row, Row, u8) {
        let sowing = &self.table[seeds_in(own, pit)][pit % MOST_PITS];
        let (own, other) = ((own & !(255 << (8 * pit))) + sowing.own, other + sowing.other);
        // A pit without 2 or 3 seeds ends the run, and so shields all the pits before it.
        let mut shielded = filled(other & !BYTE_ONES ^ (2 * BYTE_ONES)) & sowing.reach;
        for pits in [1, 2, 4] {
            shielded |= shielded >> (8 * pits);
        }
        let run = other & sowing.reach & !(shielded * 255);
        // A move that would take all the opponent's seeds, a grand slam, takes none.
        let taken = if run == other { 0 } else { run };
        (own, other ^ taken, byte_sum(taken) as u8)
    }
}
