//! Exact cover on bitboards. Each level covers the first empty cell.

use parlour_puzzle_rules::arrangement::{Choice, Cover};

use super::search::{Emit, Levels};

/// Where a state counts how often a piece is used.
#[derive(Clone, Copy, Default)]
struct Counter {
    word: usize,
    shift: u32,
    mask: u64,
    supply: u64,
}

struct Placement {
    choice: Choice,
    /// What it adds to each word of a state.
    added: Vec<u64>,
    counter: Counter,
    copies: u64,
}

/// A state has a bit for each covered cell, and then the counters.
pub(super) struct Bitboards {
    widths: Vec<usize>,
    /// The state of a solution.
    full: Vec<u64>,
    /// The bits of the cells.
    board: Vec<u64>,
    /// By their first cell.
    placements: Vec<Vec<Placement>>,
}

impl Bitboards {
    pub(super) fn new(cover: &Cover) -> Self {
        let (mut counters, mut bits) = (Vec::new(), cover.cells);
        for supply in &cover.supply {
            let supply = supply.unwrap_or(0) as u64;
            let width = (u64::BITS - supply.leading_zeros()) as usize;
            if bits % 64 + width > 64 {
                bits = bits.next_multiple_of(64);
            }
            let (word, shift) = (bits / 64, bits as u32 % 64);
            counters.push(Counter { word, shift, mask: (1 << width) - 1, supply });
            bits += width;
        }
        let bitboard = |cells: &mut dyn Iterator<Item = usize>| {
            let mut words = vec![0; bits / 64 + 1];
            cells.for_each(|cell| words[cell / 64] |= 1 << (cell % 64));
            words
        };
        let board = bitboard(&mut (0..cover.cells));
        let mut full = board.clone();
        counters.iter().for_each(|own| full[own.word] += own.supply << own.shift);
        let mut placements = Vec::from_iter((0..cover.cells).map(|_| Vec::new()));
        for (choice, own) in (0..).zip(&cover.placements) {
            let (counter, mut added) =
                (counters[own.piece], bitboard(&mut own.cells.iter().copied()));
            let copies = cover.supply[own.piece].map_or(0, |_| own.copies as u64);
            if copies <= counter.supply {
                added[counter.word] += copies << counter.shift;
                placements[own.cells[0]].push(Placement { choice, added, counter, copies });
            }
        }
        let smallest = cover.placements.iter().map(|own| own.cells.len()).min().unwrap_or(1);
        // One level more than there can be pieces, which only full boards pass.
        let widths = vec![full.len(); cover.cells / smallest + 2];
        Self { widths, full, board, placements }
    }
}

impl Levels for Bitboards {
    fn widths(&self) -> &[usize] {
        &self.widths
    }

    fn expand(
        &self,
        (_, state): (usize, &[u64]),
        after: &mut [u64],
        _: &mut [i64],
        emit: &mut Emit<'_>,
    ) {
        let mut empty = self.board.iter().zip(state).map(|(all, own)| all & !own).enumerate();
        let Some((word, bits)) = empty.find(|&(_, bits)| bits != 0) else {
            if state.starts_with(&self.full) {
                emit(None, &self.full);
            }
            return;
        };
        for own in &self.placements[64 * word + bits.trailing_zeros() as usize] {
            let Counter { word: place, shift, mask, supply } = own.counter;
            let mut words = own.added.iter().zip(state).zip(&self.board);
            if (state[place] >> shift & mask) + own.copies <= supply
                && words.all(|((added, old), cells)| added & old & cells == 0)
            {
                let words = after.iter_mut().zip(state).zip(&own.added);
                words.for_each(|((new, old), added)| *new = old + added);
                emit(Some(own.choice), after);
            }
        }
    }
}
