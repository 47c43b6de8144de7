//! A transposition table that grows up to a bound, and then forgets what was cheapest to find.

const WAYS: usize = 4;
const FIRST_BUCKETS: usize = 256;

/// At least how many more leaves must be solved to show that the side to move reaches its goal, and
/// that it does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ProofNumbers {
    pub(super) proof: u32,
    pub(super) disproof: u32,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// A 128-bit hash of the class and the goal. A false match has a chance of about 2^-60 in the
    /// longest search, and the checker would catch it.
    key: u128,
    numbers: ProofNumbers,
    /// Nodes searched below it; 0 marks a free entry.
    work: u64,
}

pub(super) struct TranspositionTable {
    buckets: Vec<[Entry; WAYS]>,
    used: usize,
    most_buckets: usize,
}

impl TranspositionTable {
    pub(super) fn new(bytes: u64) -> Self {
        // While it doubles, the old half is held too.
        let fitting =
            usize::try_from(bytes / 3 * 2).unwrap_or(usize::MAX) / size_of::<[Entry; WAYS]>();
        let most_buckets = 1 << fitting.max(1).ilog2();
        Self {
            buckets: vec![Default::default(); FIRST_BUCKETS.min(most_buckets)],
            used: 0,
            most_buckets,
        }
    }

    fn place(&self, key: u128) -> usize {
        key as usize & (self.buckets.len() - 1)
    }

    #[inline]
    pub(super) fn get(&self, key: u128) -> Option<ProofNumbers> {
        let bucket = &self.buckets[self.place(key)];
        bucket.iter().find(|entry| entry.key == key && entry.work > 0).map(|entry| entry.numbers)
    }

    pub(super) fn set(&mut self, key: u128, numbers: ProofNumbers, work: u64) {
        if 2 * self.used > WAYS * self.buckets.len() && self.buckets.len() < self.most_buckets {
            let doubled = vec![Default::default(); 2 * self.buckets.len()];
            let old = std::mem::replace(&mut self.buckets, doubled);
            self.used = 0;
            old.iter()
                .flatten()
                .filter(|entry| entry.work > 0)
                .for_each(|&entry| self.insert(entry));
        }
        self.insert(Entry { key, numbers, work: work.max(1) });
    }

    fn insert(&mut self, mut new: Entry) {
        let place = self.place(new.key);
        let slot =
            self.buckets[place].iter_mut().min_by_key(|entry| (entry.key != new.key, entry.work));
        if let Some(slot) = slot {
            self.used += usize::from(slot.work == 0);
            new.work += if slot.key == new.key { slot.work } else { 0 };
            *slot = new;
        }
    }
}
