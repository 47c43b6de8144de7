//! The records of parts, in bounded memory and shared by threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashTable;

use super::record::{Fingerprint, Record};

const SHARDS: usize = 256;
const FEWEST_SLOTS: u64 = 16;

type Entry = (Fingerprint, Record);

/// A cache line to itself, so that threads in different shards do not slow each other.
#[derive(Default)]
#[repr(align(64))]
struct Shard(Mutex<HashTable<Entry>>);

/// It grows as it fills. At its limit, a shard forgets the half that took the least work.
pub(super) struct TranspositionTable {
    shards: Box<[Shard]>,
    most_in_a_shard: usize,
}

fn hash_of(entry: &Entry) -> u64 {
    entry.0[0]
}

impl TranspositionTable {
    pub(super) fn new(memory: u64) -> Self {
        let slots = (memory / (SHARDS * (size_of::<Entry>() + 1)) as u64).max(FEWEST_SLOTS);
        // A hash table has a power of two of slots, and fills seven eighths of them.
        let most_in_a_shard = usize::try_from((1_u64 << slots.ilog2()) / 8 * 7).unwrap_or(1 << 20);
        Self { shards: (0..SHARDS).map(|_| Shard::default()).collect(), most_in_a_shard }
    }

    fn shard(&self, part: Fingerprint) -> MutexGuard<'_, HashTable<Entry>> {
        self.shards[part[1] as usize % SHARDS].0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub(super) fn get(&self, part: Fingerprint) -> Option<Record> {
        self.shard(part).find(part[0], |entry| entry.0 == part).map(|entry| entry.1)
    }

    /// Changes the record of `part`, which begins empty, and returns the result.
    pub(super) fn change(&self, part: Fingerprint, change: impl FnOnce(&mut Record)) -> Record {
        let mut shard = self.shard(part);
        if shard.len() >= self.most_in_a_shard {
            forget_half(&mut shard);
        }
        let entry = shard.entry(part[0], |entry| entry.0 == part, hash_of);
        let record = &mut entry.or_insert((part, Record::default())).into_mut().1;
        change(record);
        *record
    }
}

fn forget_half(shard: &mut HashTable<Entry>) {
    let mut entries: Vec<_> = shard.drain().collect();
    let half = entries.len() / 2;
    entries.select_nth_unstable_by_key(half, |(_, record)| std::cmp::Reverse(record.priority()));
    for entry in &entries[..half] {
        shard.insert_unique(hash_of(entry), *entry, hash_of);
    }
}
