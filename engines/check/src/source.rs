//! Where facts come from. Nothing here is trusted: each fact names its position as text, which the
//! rules then read for themselves.

use std::sync::OnceLock;

use parlour_files::binary::{BlockKind, Fact, FileReader, RankedBlock};
use parlour_rules::{AnyGame, Evaluation, Limits, Rank, Result};

use crate::fact_store::{Entry, FactStore};
use crate::faults::{first_fault, no_position, no_ranking, row_left_out};
use crate::{Rules, has_own_rules};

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
        game: &AnyGame,
        limits: &Limits,
    ) -> Result<u64> {
        let mut count = 0;
        for group in self.batches().chunks(BATCHES_AT_ONCE) {
            limits.check()?;
            let read: [OnceLock<Vec<_>>; BATCHES_AT_ONCE] = Default::default();
            first_fault(group.len(), 1, &|place| {
                let facts = self.read(group[place], game)?;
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
        game: &AnyGame,
        limits: &Limits,
        check: &(dyn Fn(&[Fact]) -> Result<()> + Sync),
    ) -> Result<()> {
        let batches = self.batches();
        first_fault(batches.len(), 1, &|place| {
            limits.check()?;
            let facts = self.read(batches[place], game)?;
            let tasks: Vec<_> = facts.chunks(TASK_FACTS).collect();
            first_fault(tasks.len(), usize::MAX, &|task| {
                limits.check().and_then(|()| check(tasks[task]))
            })
        })
    }

    pub(crate) fn grundy_values(&self) -> Result<Vec<u16>> {
        let mut values = Vec::new();
        for (number, kind) in self.batches() {
            if let (Self::File(file), BlockKind::Grundy) = (self, kind) {
                let block = file.block(number)?;
                values.extend(block.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)));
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
    let ranking = game.ranking().ok_or_else(no_ranking)?;
    let length = ranking.lengths().get(slice).copied().unwrap_or(0);
    let mut facts = Vec::new();
    for offset in 0..block.indices() {
        let rank = Rank { slice, index: first.saturating_add(offset as u64) };
        let position = (rank.index < length).then(|| ranking.position_at(rank)).flatten();
        match (block.get(offset).map(|gain| Evaluation::of_gain(None, gain)), position) {
            (Some(evaluation), Some(position)) => {
                facts.push(Fact::about(position.text()).with_evaluation(evaluation))
            }
            (None, None) => {}
            (Some(_), None) => return Err(no_position(rank)),
            (None, Some(position)) => return Err(row_left_out(&position.text())),
        }
    }
    Ok(facts)
}
