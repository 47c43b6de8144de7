//! Joining the journals of a tournament's shards.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

use parlour_rules::text::{printable, quoted};
use parlour_rules::{Error, Result, Stop};

use crate::journal::{EngineFiles, FILE_NAME, Fixture, Journal, JournalWriter, encode_game};
use crate::run::{agree, difference};

/// Lines are written once they have this many bytes.
const WRITE_BYTES: usize = 1 << 20;

/// What [`merge`] did.
#[derive(Debug)]
pub struct Merged {
    /// The games that more than one shard had. Each counts once, as the first of them played it.
    pub repeated: u64,
    /// The folder stays locked for as long as this lives.
    pub lock: JournalWriter,
}

/// Numbers of games, as the ends of ranges by their starts.
#[derive(Default)]
struct RangeSet(BTreeMap<u64, u64>);

impl RangeSet {
    fn of(journal: &Journal) -> Self {
        let mut covered = Self::default();
        journal.ranges().for_each(|games| covered.add(games));
        covered
    }

    /// The first number from `number` on that is not covered.
    fn next_gap(&self, number: u64) -> u64 {
        self.0.range(..=number).next_back().map_or(number, |(_, &end)| end.max(number))
    }

    fn add(&mut self, Range { mut start, mut end }: Range<u64>) {
        while let Some((&first, &last)) =
            self.0.range(..=end).next_back().filter(|(_, last)| **last >= start)
        {
            (start, end) = (start.min(first), end.max(last));
            self.0.remove(&first);
        }
        self.0.insert(start, end);
    }

    fn count(&self) -> u64 {
        self.0.iter().map(|(start, end)| end - start).sum()
    }
}

/// Adds to the journal in `out` the games of the runs in `folders` that it lacks. They may extend it,
/// as a run that is resumed may.
///
/// # Errors
/// Before any change: if the runs differ in their configuration or contradict the one in `out`, or a
/// game is in none of them. Later: if the journal cannot be written; `Interrupted` after a stop.
pub fn merge(folders: &[PathBuf], out: &Path, stop: &Stop) -> Result<Merged> {
    if let Some(idle) = folders.iter().find(|folder| !folder.join(FILE_NAME).exists()) {
        let cause = "there is no journal here, so its games are missing; finish every shard";
        return Err(Error::input(cause).at(idle.display()));
    }
    let shards = folders.iter().map(|folder| Journal::open(folder)).collect::<Result<Vec<_>>>()?;
    let first = shards.first().ok_or_else(|| Error::input("there is nothing to merge"))?;
    let check_setup = |journal: &Journal, folder: &Path| {
        let Some((what, there, here)) = difference("its setup", &first.setup, &journal.setup)
        else {
            return Ok(());
        };
        let cause = format!("{what} is {here}, but {there} in {}", folders[0].display());
        Err(Error::input(printable(&cause)).at(folder.display()))
    };
    shards.iter().zip(folders).try_for_each(|(journal, folder)| check_setup(journal, folder))?;

    // A new folder is made only once the merge is sure to go through.
    let path = out.join(FILE_NAME);
    let held = path.exists().then(|| JournalWriter::open(out)).transpose()?;
    let earlier = if held.is_some() { Journal::read(&path)? } else { None };
    let mut covered = match &earlier {
        None => RangeSet::default(),
        Some(earlier) => match check_setup(earlier, out) {
            Ok(()) => RangeSet::of(earlier),
            Err(mismatch) => renumbered(earlier, &shards, stop)?.ok_or(mismatch)?,
        },
    };
    let mut all = RangeSet::default();
    shards.iter().flat_map(Journal::ranges).for_each(|games| all.add(games));
    let repeated = shards.iter().map(Journal::played).sum::<u64>() - all.count();
    covered.0.iter().for_each(|(&start, &end)| all.add(start..end));
    check_whole(first, &all)?;

    let mut lock = held.map_or_else(|| JournalWriter::open(out), Ok)?;
    let mut files = EngineFiles::default();
    shards.iter().chain(&earlier).for_each(|journal| files.add(&journal.files));
    if earlier.is_none_or(|earlier| earlier.setup != first.setup || earlier.files != files) {
        lock.append_setup(&first.setup, &files)?;
    }
    for shard in &shards {
        let mut lines = Vec::new();
        shard.visit(|fixture, record| {
            stop.check()?;
            if covered.next_gap(fixture.number) == fixture.number {
                encode_game(record, &mut lines);
            }
            if lines.len() >= WRITE_BYTES {
                lock.append(&std::mem::take(&mut lines))?;
            }
            Ok(())
        })?;
        lock.append(&lines)?;
        shard.ranges().for_each(|games| covered.add(games));
    }
    lock.syncer()?()?;
    Ok(Merged { repeated, lock })
}

/// The games of `earlier` by their numbers in the shards' schedule, if that only extends its own.
fn renumbered(earlier: &Journal, shards: &[Journal], stop: &Stop) -> Result<Option<RangeSet>> {
    let (mut covered, mut openings) = (RangeSet::default(), HashMap::new());
    let mut extends = agree(&earlier.setup, &shards[0].setup).is_ok();
    earlier.visit(|_, record| {
        match shards[0].schedule.find(record) {
            Some(Fixture { number, game, round, .. }) => {
                covered.add(number..number + 1);
                openings.entry((game, round)).or_insert_with(|| record.opening().to_owned());
            }
            None => extends = false,
        }
        stop.check()
    })?;
    for shard in shards {
        shard.visit(|fixture, record| {
            extends &= openings
                .get(&(fixture.game, fixture.round))
                .is_none_or(|old| old == record.opening());
            stop.check()
        })?;
    }
    Ok(extends.then_some(covered))
}

fn check_whole(journal: &Journal, covered: &RangeSet) -> Result<()> {
    let (schedule, setup) = (&journal.schedule, &journal.setup);
    let Some(fixture) = schedule.fixture(covered.next_gap(0)) else { return Ok(()) };
    let [first, second] = fixture.seats.map(|engine| quoted(&setup.engines[engine].name));
    Err(Error::input(format_args!(
        "{} of the {} games are missing, the first being {first} against {second} in round {} of {}; \
         finish every shard, and name them all",
        schedule.total() - covered.count(),
        schedule.total(),
        fixture.round,
        quoted(&setup.games[fixture.game].label),
    )))
}
