//! Where facts come from. Nothing here is trusted: each fact names its position as text, which the
//! rules then read for themselves.

use std::sync::OnceLock;

use parlour_files::binary::{BlockKind, Fact, FileReader};
use parlour_rules::{Limits, Result};

use crate::Rules;
use crate::fact_store::{Entry, FactStore};
use crate::faults::first_fault;

const MEMORY_BATCH: usize = 4096;
/// A batch is shared out to the threads in pieces of this many, as one fact can take milliseconds.
const TASK_FACTS: usize = 16;
/// So many batches are read together, on all threads, and then entered.
const BATCHES_AT_ONCE: usize = 8;

pub(crate) enum Source<'a> {
    File(&'a FileReader),
    Memory(&'a [Fact]),
}

impl Source<'_> {
    /// Enters every fact in the store, and returns how many there are.
    pub(crate) fn collect_into<R: Rules>(
        &self,
        store: &mut FactStore<R>,
        rules: &R,
        limits: &Limits,
    ) -> Result<u64> {
        let mut count = 0;
        for group in self.batches().chunks(BATCHES_AT_ONCE) {
            limits.check()?;
            let read: [OnceLock<Vec<_>>; BATCHES_AT_ONCE] = Default::default();
            first_fault(group.len(), 1, &|place| {
                let facts = self.read(group[place])?;
                let entries =
                    facts.iter().map(|fact| Entry::of(rules, fact)).collect::<Result<_>>()?;
                read[place].get_or_init(|| entries);
                Ok(())
            })?;
            for entry in read.into_iter().filter_map(OnceLock::into_inner).flatten() {
                count += 1;
                store.enter(entry);
            }
            limits.check_memory(
                store.memory() as f64,
                format_args!("the first {count} facts need"),
            )?;
        }
        Ok(count)
    }

    /// Runs `check` on all threads. The error is that of the first batch that has one.
    pub(crate) fn for_each_batch(
        &self,
        limits: &Limits,
        check: &(dyn Fn(&[Fact]) -> Result<()> + Sync),
    ) -> Result<()> {
        let batches = self.batches();
        first_fault(batches.len(), 1, &|place| {
            limits.check()?;
            let facts = self.read(batches[place])?;
            let tasks: Vec<_> = facts.chunks(TASK_FACTS).collect();
            first_fault(tasks.len(), usize::MAX, &|task| {
                limits.check().and_then(|()| check(tasks[task]))
            })
        })
    }

    /// The 16-bit numbers in the blocks of this kind.
    pub(crate) fn numbers(&self, wanted: BlockKind) -> Result<Vec<u16>> {
        let mut values = Vec::new();
        for (number, _) in self.batches().into_iter().filter(|&(_, kind)| kind == wanted) {
            if let Self::File(file) = self {
                let block = file.block(number)?;
                values.extend(block.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)));
            }
        }
        Ok(values)
    }

    fn batches(&self) -> Vec<Batch> {
        match self {
            Self::File(file) => {
                // The other kinds have checks of their own, which read every block.
                let is_ours = |(_, kind): &Batch| {
                    matches!(kind, BlockKind::Facts | BlockKind::Grundy | BlockKind::Quotient)
                };
                file.block_kinds().into_iter().enumerate().filter(is_ours).collect()
            }
            Self::Memory(facts) => (0..facts.len().div_ceil(MEMORY_BATCH))
                .map(|number| (number, BlockKind::Facts))
                .collect(),
        }
    }

    fn read(&self, (number, kind): Batch) -> Result<Vec<Fact>> {
        match (self, kind) {
            (Self::Memory(facts), _) => {
                Ok(facts.chunks(MEMORY_BATCH).nth(number).unwrap_or_default().to_vec())
            }
            (Self::File(file), BlockKind::Facts) => file.facts(number),
            (Self::File(file), _) => file.block(number).map(|_| Vec::new()),
        }
    }
}

type Batch = (usize, BlockKind);
