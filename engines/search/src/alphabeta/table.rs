//! The transposition table.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

const FIRST_ENTRIES: usize = 1 << 10;
/// 16 MiB.
const MOST_ENTRIES: usize = 1 << 20;
/// The depth of an entry whose search met no horizon.
pub(super) const TO_THE_END: u8 = u8::MAX;

pub(super) fn key_of(state: &impl Hash) -> u64 {
    FixedState::default().hash_one(state)
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) score: i32,
    /// The place of the best move in the list.
    pub(super) best: u16,
    pub(super) depth: u8,
    pub(super) is_at_least: bool,
    pub(super) is_at_most: bool,
}

/// It grows with the search, so that a short one pays for little. A new entry replaces the old.
#[derive(Default)]
pub(super) struct TranspositionTable {
    slots: Vec<[u64; 2]>,
    stores: usize,
}

impl TranspositionTable {
    pub(super) fn clear(&mut self) {
        self.slots.clear();
        self.slots.resize(FIRST_ENTRIES, [0; 2]);
        self.stores = 0;
    }

    #[inline]
    fn slot(&self, key: u64) -> usize {
        key as usize & (self.slots.len() - 1)
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<Entry> {
        let [check, bits] = self.slots[self.slot(key)];
        (check == key).then_some(Entry {
            score: bits as i32,
            best: (bits >> 32) as u16,
            depth: (bits >> 48) as u8,
            is_at_least: bits >> 56 & 1 == 1,
            is_at_most: bits >> 57 & 1 == 1,
        })
    }

    #[inline]
    pub(super) fn set(&mut self, key: u64, entry: Entry) {
        let bits = u64::from(entry.score as u32)
            | u64::from(entry.best) << 32
            | u64::from(entry.depth) << 48
            | u64::from(entry.is_at_least) << 56
            | u64::from(entry.is_at_most) << 57;
        self.stores += 1;
        if 2 * self.stores > self.slots.len() && self.slots.len() < MOST_ENTRIES {
            // Each entry is then in both the slots that its key can pick.
            self.slots.extend_from_within(..);
        }
        let slot = self.slot(key);
        self.slots[slot] = [key, bits];
    }
}
