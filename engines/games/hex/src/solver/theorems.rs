//! Wins that carry over to other positions. A win holds wherever the winner has the stones that it
//! needs and the loser has none in its carrier.

use parlour_rules::Player;

use super::wins::Win;
use crate::knowledge::Set;

#[derive(Clone, Copy)]
pub(super) struct Theorem<const WORDS: usize> {
    pub(super) stones: Set<WORDS>,
    pub(super) win: Win<WORDS>,
    /// The positions examined for it.
    pub(super) work: u32,
}

/// A theorem's stones and carrier together, and its number.
type Entry<const WORDS: usize> = (Set<WORDS>, u32);

/// The theorems that the loser has not spoilt in one position of the line being searched.
#[derive(Default)]
struct Level<const WORDS: usize> {
    stones: [Set<WORDS>; 2],
    /// By winner.
    entries: [Vec<Entry<WORDS>>; 2],
}

/// A stone spoils about half of the other colour's theorems for good. So each position of the line
/// sifts only what its parent had left, and deep in the search that is very little.
pub(super) struct TheoremStore<const WORDS: usize> {
    theorems: Vec<Theorem<WORDS>>,
    /// The first is for the empty board.
    levels: Vec<Level<WORDS>>,
    depth: usize,
}

impl<const WORDS: usize> TheoremStore<WORDS> {
    pub(super) fn new() -> Self {
        Self { theorems: Vec::new(), levels: vec![Level::default()], depth: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.theorems.len()
    }

    /// Goes on to a position that has all the stones of the last.
    pub(super) fn enter(&mut self, stones: [Set<WORDS>; 2]) {
        self.depth += 1;
        if self.levels.len() == self.depth {
            self.levels.push(Level::default());
        }
        let (earlier, later) = self.levels.split_at_mut(self.depth);
        let (parent, level) = (&earlier[self.depth - 1], &mut later[0]);
        level.stones = stones;
        for (winner, entries) in level.entries.iter_mut().enumerate() {
            let spoilers = stones[1 - winner];
            entries.clone_from(&parent.entries[winner]);
            // A branch here would be mispredicted half of the time.
            let mut kept = 0;
            for &entry in &parent.entries[winner] {
                entries[kept] = entry;
                kept += usize::from(!entry.0.meets(spoilers));
            }
            entries.truncate(kept);
        }
    }

    pub(super) fn leave(&mut self) {
        self.depth -= 1;
    }

    pub(super) fn add(&mut self, theorem: Theorem<WORDS>) {
        let (zone, winner) = (theorem.stones | theorem.win.carrier, theorem.win.winner);
        for level in &mut self.levels[..=self.depth] {
            if zone.meets(level.stones[(!winner).index()]) {
                break;
            }
            level.entries[winner.index()].push((zone, self.theorems.len() as u32));
        }
        self.theorems.push(theorem);
    }

    /// The wins of `winner` that hold in the present position, but for those already `seen`.
    pub(super) fn wins(
        &self,
        winner: Player,
        seen: &mut usize,
    ) -> impl Iterator<Item = Win<WORDS>> {
        let level = &self.levels[self.depth];
        let (own, entries) = (level.stones[winner.index()], &level.entries[winner.index()]);
        let unseen = &entries[std::mem::replace(seen, entries.len())..];
        let theorems = unseen.iter().map(|&(_, number)| &self.theorems[number as usize]);
        theorems
            .filter(move |theorem| theorem.stones.is_within(own))
            .map(move |theorem| Win { carrier: theorem.win.carrier - own, ..theorem.win })
    }

    /// Keeps the theorems that took more than this work. No position may be entered.
    pub(super) fn keep_above(&mut self, work: u32) {
        let theorems = std::mem::replace(self, Self::new()).theorems;
        theorems.into_iter().filter(|theorem| theorem.work > work).for_each(|kept| self.add(kept));
    }
}
