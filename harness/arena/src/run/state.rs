//! What the threads of a run share: the games still to hand out, and the journal.

use std::ops::Range;

use parlour_rules::Result;

use super::sprt::{Sample, SprtState};
use crate::journal::{Fixture, GameRecord, JournalWriter, encode_game};
use crate::shard::{GameRanges, count};

pub(super) struct RunState {
    writer: JournalWriter,
    unclaimed: GameRanges,
    unclaimed_count: u64,
    pub(super) played: u64,
    pub(super) test: Option<SprtState>,
    /// Forfeits that nobody has been told of yet.
    pub(super) forfeits: Vec<GameRecord>,
    /// From the threads that have finished.
    pub(super) warnings: Vec<String>,
}

/// Finished games on their way to the journal.
#[derive(Default)]
pub(super) struct Batch {
    lines: Vec<u8>,
    games: u64,
    /// Only for a sequential test.
    samples: Vec<Sample>,
    forfeits: Vec<GameRecord>,
}

impl Batch {
    pub(super) fn push(&mut self, fixture: Fixture, record: GameRecord, is_tested: bool) {
        encode_game(&record, &mut self.lines);
        self.games += 1;
        self.samples.extend(is_tested.then(|| Sample::of(fixture, &record)));
        self.forfeits.extend(record.fault.is_some().then_some(record));
    }
}

impl RunState {
    pub(super) fn new(
        writer: JournalWriter,
        missing: GameRanges,
        total: u64,
        test: Option<SprtState>,
    ) -> Self {
        let unclaimed_count = count(&missing);
        let played = total - unclaimed_count;
        Self {
            writer,
            unclaimed: missing,
            unclaimed_count,
            played,
            test,
            forfeits: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Up to `wanted` games in a row, but few enough to leave work for the other threads.
    pub(super) fn claim(&mut self, wanted: u64, threads: usize) -> Option<Range<u64>> {
        if self.is_decided() {
            return None;
        }
        let share = wanted.min(self.unclaimed_count / (4 * threads as u64)).max(1);
        let gap = self.unclaimed.pop_front()?;
        let end = gap.end.min(gap.start + share);
        self.unclaimed_count -= gap.end - gap.start;
        self.give_back(end..gap.end);
        Some(gap.start..end)
    }

    pub(super) fn give_back(&mut self, games: Range<u64>) {
        if !games.is_empty() {
            self.unclaimed_count += games.end - games.start;
            self.unclaimed.push_front(games);
        }
    }

    /// Writes `batch` to the journal, and empties it.
    pub(super) fn record(&mut self, batch: &mut Batch) -> Result<()> {
        self.writer.append(&batch.lines)?;
        batch.lines.clear();
        self.played += std::mem::take(&mut batch.games);
        self.forfeits.append(&mut batch.forfeits);
        for sample in batch.samples.drain(..) {
            self.test.iter_mut().for_each(|test| test.add(sample));
        }
        Ok(())
    }

    pub(super) fn is_decided(&self) -> bool {
        self.test.as_ref().is_some_and(|test| test.verdict.is_some())
    }

    /// Records the verdict, if there is one, and hands the journal back.
    pub(super) fn close(mut self) -> Result<JournalWriter> {
        if let Some(verdict) = self.test.and_then(|test| test.verdict) {
            self.writer.append_verdict(verdict)?;
        }
        Ok(self.writer)
    }
}
