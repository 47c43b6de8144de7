//! Where facts come from. Nothing here is trusted: each fact names its position as text, which the
//! rules then read for themselves.

use parlour_files::binary::{BlockKind, Fact, FileReader, RankedBlock};
use parlour_rules::{AnyGame, Error, Evaluation, Limits, Rank, Result};
use rayon::prelude::*;

use crate::ledger::{Entry, Ledger};
use crate::{Rules, dense, has_own_rules};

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
    /// Enters every fact in the ledger, and returns how many there are.
    pub(crate) fn collect_into<R: Rules>(
        &self,
        ledger: &mut Ledger<R>,
        rules: &R,
        game: &AnyGame,
        limits: &Limits,
    ) -> Result<u64> {
        let mut count = 0;
        for group in self.batches().chunks(BATCHES_AT_ONCE) {
            limits.check()?;
            let read = |&batch: &Batch| -> Result<Vec<_>> {
                self.read(batch, game)?.iter().map(|fact| Entry::of(rules, fact)).collect()
            };
            for entries in group.par_iter().map(read).collect::<Vec<_>>() {
                for entry in entries? {
                    count += 1;
                    ledger.enter(entry);
                }
            }
            limits.check_memory(
                ledger.memory() as f64,
                format_args!("the first {count} facts need"),
            )?;
        }
        Ok(count)
    }

    /// Runs `check` on all threads. The error is that of the first batch that has one.
    pub(crate) fn for_each_batch(
        &self,
        game: &AnyGame,
        limits: &Limits,
        check: impl Fn(&[Fact]) -> Result<()> + Sync,
    ) -> Result<()> {
        let fault_among = |facts: &[Fact]| limits.check().and_then(|()| check(facts)).err();
        let fault = |&batch: &Batch| {
            let facts = limits.check().and_then(|()| self.read(batch, game));
            facts
                .map_or_else(Some, |facts| facts.par_chunks(TASK_FACTS).find_map_first(fault_among))
        };
        self.batches().par_iter().with_max_len(1).find_map_first(fault).map_or(Ok(()), Err)
    }

    pub(crate) fn grundy_values(&self) -> Result<Vec<u16>> {
        let mut values = Vec::new();
        for (number, _) in self.batches().into_iter().filter(|(_, kind)| *kind == BlockKind::Grundy)
        {
            if let Self::File(file) = self {
                values.extend(
                    file.block(number)?.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)),
                );
            }
        }
        Ok(values)
    }

    fn batches(&self) -> Vec<Batch> {
        match self {
            Self::File(file) => file.block_kinds().into_iter().enumerate().collect(),
            Self::Memory(facts) => (0..facts.len().div_ceil(MEMORY_BATCH))
                .map(|number| (number, BlockKind::Facts))
                .collect(),
        }
    }

    fn read(&self, (number, kind): Batch, game: &AnyGame) -> Result<Vec<Fact>> {
        match (self, kind) {
            (Self::Memory(facts), _) => {
                Ok(facts.chunks(MEMORY_BATCH).nth(number).unwrap_or_default().to_vec())
            }
            (Self::File(file), BlockKind::Facts) => file.facts(number),
            (Self::File(_), BlockKind::Ranked { .. }) if !has_own_rules(game) => Ok(Vec::new()),
            (Self::File(file), BlockKind::Ranked { slice, first, .. }) => {
                ranked_facts(&RankedBlock::read(file, number)?, slice, first, game)
            }
            (Self::File(file), _) => file.block(number).map(|_| Vec::new()),
        }
    }
}

type Batch = (usize, BlockKind);

/// The game's ranking says which position each code is about. A wrong ranking would give wrong
/// facts, which then fail like any others.
fn ranked_facts(
    block: &RankedBlock,
    slice: usize,
    first: u64,
    game: &AnyGame,
) -> Result<Vec<Fact>> {
    let ranking = game.ranking().ok_or_else(dense::no_ranking)?;
    let length = ranking.lengths().get(slice).copied().unwrap_or(0);
    let mut facts = Vec::new();
    for offset in 0..block.indices() {
        let index = first.saturating_add(offset as u64);
        match (
            block.get(offset).map(|gain| Evaluation::of_gain(None, gain)),
            (index < length).then(|| ranking.position_at(Rank { slice, index })).flatten(),
        ) {
            (Some(evaluation), Some(position)) => {
                facts.push(Fact::about(position.text()).with_evaluation(evaluation))
            }
            (None, None) => {}
            (Some(_), None) => {
                return Err(Error::failed(format_args!(
                    "slice {slice} has no position at index {index}"
                )));
            }
            (None, Some(position)) => {
                return Err(Error::failed(format_args!(
                    "the table leaves out {}",
                    position.text()
                )));
            }
        }
    }
    Ok(facts)
}
