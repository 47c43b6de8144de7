//! What the threads of a search have in common: the table, and the store behind it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use parlour_rules::{Limits, Result};

use super::record::{Fingerprint, NimberSet};
use super::store::{Entry, Store};
use super::table::TranspositionTable;

/// The most work that a kill can lose.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);
/// Quick searches save nothing until they have found this many nimbers between them.
const MOST_UNSAVED: usize = 1 << 16;

pub(super) struct Shared {
    pub(super) table: TranspositionTable,
    store: Option<Store>,
    /// Only a search that has turned out to be long reads and writes the store.
    is_open: AtomicBool,
    unsaved: Mutex<(Vec<Entry>, Instant)>,
}

impl Shared {
    pub(super) fn new(memory: u64, store: Option<Store>) -> Self {
        let unsaved = Mutex::new((Vec::new(), Instant::now()));
        let table = TranspositionTable::new(memory);
        Self { table, store, is_open: AtomicBool::new(false), unsaved }
    }

    /// Reads the store into the table, the first time.
    pub(super) fn open_store(&self, limits: &Limits) -> Result<()> {
        let Some(store) = &self.store else { return Ok(()) };
        if self.is_open.swap(true, Ordering::Relaxed) {
            return Ok(());
        }
        let mut unsaved: foldhash::HashMap<_, _> = self.unsaved().0.drain(..).collect();
        let read = store.read(limits, |(part, nimber)| {
            unsaved.remove(&part);
            self.table.change(part, |record| record.excluded = NimberSet::all_but(nimber));
        });
        self.unsaved().0.extend(unsaved);
        self.is_open.store(read.is_ok(), Ordering::Relaxed);
        read
    }

    pub(super) fn found(&self, part: Fingerprint, nimber: u8) {
        if self.store.is_some() {
            let unsaved = &mut self.unsaved().0;
            if unsaved.len() < MOST_UNSAVED || self.is_open.load(Ordering::Relaxed) {
                unsaved.push((part, nimber));
            }
        }
    }

    pub(super) fn save_if_due(&self) {
        if self.is_open.load(Ordering::Relaxed) && self.unsaved().1.elapsed() >= SAVE_INTERVAL {
            self.save();
        }
    }

    pub(super) fn save(&self) {
        let Some(store) = self.store.as_ref().filter(|_| self.is_open.load(Ordering::Relaxed))
        else {
            return;
        };
        let (entries, _) = std::mem::replace(&mut *self.unsaved(), (Vec::new(), Instant::now()));
        if !entries.is_empty() {
            store.append(&entries);
        }
    }

    fn unsaved(&self) -> MutexGuard<'_, (Vec<Entry>, Instant)> {
        self.unsaved.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.save();
    }
}
