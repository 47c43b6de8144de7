//! Playing the games that a journal lacks, on several threads.

mod engine_pool;
mod interleaving;
mod options;
mod resume;
mod shares;
mod sprt;
mod state;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub(crate) use engine_pool::EnginePool;
pub use options::{Event, RunOptions, ThreadScope};
use parlour_rules::{Error, ErrorKind, Result, Stop, catch_abandoned};
use rayon::{ThreadPool, ThreadPoolBuilder};
pub(crate) use resume::{agree, difference, same};
pub use shares::ShardProgress;
use sprt::SprtState;
use state::{Batch, RunState};

use crate::Tournament;
use crate::journal::{Digests, FILE_NAME, Format, Journal, JournalWriter, Reason};
use crate::referee::Referee;
use crate::shard::{common, count};

/// A thread takes about this much play at a time, so that fast games share a lock and a write.
const SLICE: Duration = Duration::from_millis(4);
const TICK: Duration = Duration::from_millis(20);
/// A power cut loses at most about this much.
pub(crate) const SYNC_INTERVAL: Duration = Duration::from_secs(5);

impl Tournament {
    /// Plays the games that the journal in `out` lacks, and tells `observer` how it goes. The folder
    /// stays locked for as long as the returned writer lives.
    ///
    /// # Errors
    /// Before any change: if the journal contradicts the plan or is in use, or an outside engine
    /// does not start. Later: if the journal cannot be written; `Interrupted` after a stop.
    pub fn run(
        &self,
        out: &Path,
        options: &RunOptions,
        observer: &mut dyn FnMut(Event<'_>),
    ) -> Result<JournalWriter> {
        let mut test = SprtState::of(self)?;
        let share = options.shard.map(|shard| self.share(shard, options)).transpose()?;
        let path = out.join(FILE_NAME);
        let mut first_pool = EnginePool::new(self, options, out, 0);
        // A new folder gets no journal until the engines have shown that they start.
        let is_new = !path.exists();
        let mut warnings = crate::warnings::of_plan(self);
        if is_new {
            warnings.extend(first_pool.try_programs(&options.stop)?);
        }
        let mut writer = JournalWriter::open(out)?;
        let journal = Journal::read(&path)?;
        let mut missing = resume::missing(self, journal.as_ref(), &mut test, &options.stop)
            .map_err(|error| error.at(out.display()))?;
        let mut total = self.schedule.total();
        if let Some(verdict) = journal.as_ref().and_then(|journal| journal.verdict) {
            // The verdict stands, and only the games that it rests on are wanted: two a round.
            total = total.min(verdict.rounds.saturating_mul(2));
            missing.iter_mut().for_each(|gap| gap.end = gap.end.min(total));
            missing.retain(|gap| !gap.is_empty());
            test = None;
        }
        if let Some(share) = &share {
            (missing, total) = (common(&missing, share), count(share));
        }
        if !is_new && !missing.is_empty() {
            warnings.extend(first_pool.try_programs(&options.stop)?);
        }
        let cores = cores();
        let threads = if options.threads == 0 { cores } else { options.threads };
        warnings.extend(self.warnings(journal.as_ref(), threads, cores));
        for warning in warnings {
            observer(Event::Warning(&warning));
        }
        // Only the versions of a file that get to play count.
        let with_games = journal.as_ref().filter(|journal| journal.played() > 0);
        let (mut files, mut digests) = (
            with_games.map(|journal| journal.files.clone()).unwrap_or_default(),
            Digests::default(),
        );
        let will_play = !missing.is_empty();
        if will_play {
            files.add(&digests.read(&self.setup, &self.folder, &options.stop)?);
            files.add(&self.engine_sources);
            files
                .changed()
                .iter()
                .for_each(|changed| observer(Event::Warning(&changed.to_string())));
        }
        if journal.is_none_or(|journal| journal.setup != self.setup || journal.files != files) {
            writer.append_setup(&self.setup, &files)?;
        }

        let sync = writer.syncer()?;
        let state =
            RunState::new(writer, interleaving::interleave(&self.schedule, missing), total, test);
        let unplayed = total - state.played;
        // Oracles that the games call on may use rayon, and must not start its global pool.
        let workers = ThreadPoolBuilder::new().num_threads(threads).build();
        let workers =
            workers.map_err(|error| Error::new(ErrorKind::Io, error).at("starting a thread"))?;
        let threads = threads.min(unplayed.try_into().unwrap_or(usize::MAX));
        let (state, halt) = (Mutex::new(state), Stop::default());
        let run = Run { tournament: self, state, halt, total, threads };
        let others = (1..).map(|thread| EnginePool::new(self, options, out, thread));
        let pools = [first_pool].into_iter().chain(others).take(threads).collect();
        let played = run.supervise(&workers, pools, options, &sync, observer);
        let closed = run.state.into_inner().unwrap_or_else(PoisonError::into_inner).close();
        let closed = closed.and_then(|mut writer| {
            // An engine that was started again may have read a file that had changed meanwhile.
            let before = files.clone();
            if will_play {
                files.add(&digests.read(&self.setup, &self.folder, &Stop::default())?);
            }
            if files != before {
                writer.append_setup(&self.setup, &files)?;
                let changed =
                    files.changed().into_iter().filter(|file| !before.changed().contains(file));
                changed.for_each(|changed| observer(Event::Warning(&changed.to_string())));
            }
            Ok(writer)
        });
        played.and(sync()).and(closed)
    }

    fn warnings(&self, journal: Option<&Journal>, threads: usize, cores: usize) -> Vec<String> {
        let mut warnings = Vec::new();
        if threads > cores {
            warnings.push(format!(
                "{threads} games at once on {cores} cores: engines that play by time will be weaker"
            ));
        }
        let earlier = journal.map(|journal| &journal.setup.program);
        if let Some(earlier) = earlier.filter(|&earlier| *earlier != self.setup.program) {
            let earlier = parlour_rules::text::printable(earlier);
            warnings.push(format!("Parlour {earlier} began this run, and its engines may differ"));
        }
        warnings
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The referee for one of so many games at once.
pub(crate) fn referee<'a>(
    tournament: &'a Tournament,
    threads: usize,
    stop: &'a Stop,
) -> Referee<'a> {
    // An engine that has to wait for a core is late through no fault of its own.
    let margin = tournament.setup.time_margin * threads.div_ceil(cores()).max(1) as u32;
    Referee { tournament, margin, retries: 0, stop }
}

struct Run<'a> {
    tournament: &'a Tournament,
    state: Mutex<RunState>,
    /// Ends the play: after the user's stop, an error or a verdict.
    halt: Stop,
    /// The games of the schedule, or of the shard.
    total: u64,
    threads: usize,
}

impl Run<'_> {
    fn state(&self) -> MutexGuard<'_, RunState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives each pool of engines to one of the `workers`, and looks after the run until they are done.
    fn supervise(
        &self,
        workers: &ThreadPool,
        pools: Vec<EnginePool<'_>>,
        RunOptions { stop, thread_scope, .. }: &RunOptions,
        sync: &(dyn Fn() -> Result<()> + Sync),
        observer: &mut dyn FnMut(Event<'_>),
    ) -> Result<()> {
        self.tell(observer);
        let (results, finished) = channel();
        let mut errors = Vec::new();
        let pools = Mutex::new(pools);
        workers.in_place_scope(|scope| {
            let next_pool = || pools.lock().unwrap_or_else(PoisonError::into_inner).pop();
            scope.spawn_broadcast(move |_, _| {
                let Some(mut pool) = next_pool() else { return };
                let mut worked = Ok(());
                thread_scope.unwrap_or(|work| work())(Box::new(|| {
                    worked = self.work(&mut pool, stop)
                }));
                let is_normal_end = worked.is_ok() || self.state().is_decided();
                // The result goes first, so that an error halts the others at once.
                drop(results.send(worked));
                if is_normal_end {
                    pool.finish();
                }
                self.state().warnings.append(&mut pool.warnings);
            });
            let mut synced = Instant::now();
            loop {
                match finished.recv_timeout(TICK) {
                    Ok(result) => errors.extend(result.err()),
                    Err(RecvTimeoutError::Timeout) => self.tell(observer),
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                if stop.is_requested() || !errors.is_empty() {
                    self.halt.request();
                } else if synced.elapsed() > SYNC_INTERVAL {
                    errors.extend(sync().err());
                    synced = Instant::now();
                }
            }
        });
        self.tell(observer);
        let state = self.state();
        BTreeSet::from_iter(&state.warnings)
            .into_iter()
            .for_each(|warning| observer(Event::Warning(warning)));
        let complete = state.is_decided() || state.played == self.total;
        match errors.into_iter().find(|error| error.kind() != ErrorKind::Interrupted) {
            Some(error) => Err(error),
            None if complete => Ok(()),
            None => Err(Error::new(ErrorKind::Interrupted, "interrupted")),
        }
    }

    fn tell(&self, observer: &mut dyn FnMut(Event<'_>)) {
        let mut state = self.state();
        let (played, llr) = (state.played, state.test.as_ref().map(SprtState::llr));
        let forfeits = std::mem::take(&mut state.forfeits);
        drop(state);
        forfeits.iter().for_each(|record| observer(Event::Forfeit(record)));
        observer(Event::Progress { played, total: self.total, llr });
    }

    fn work(&self, pool: &mut EnginePool<'_>, stop: &Stop) -> Result<()> {
        let Tournament { setup, schedule, .. } = self.tournament;
        let referee = referee(self.tournament, self.threads, &self.halt);
        let (mut batch, mut wanted) = (Batch::default(), 1);
        loop {
            let Some(mut claim) = self.state().claim(wanted, self.threads) else { return Ok(()) };
            let (started, first) = (Instant::now(), claim.start);
            let mut played = Ok(());
            for fixture in claim.by_ref().filter_map(|number| schedule.fixture(number)) {
                let record = self
                    .halt
                    .check()
                    .and_then(|()| catch_abandoned(|| pool.play(&referee, fixture)));
                played = record.and_then(|record| {
                    // A batch system signals the engines too, and may reach them before us.
                    if record.reason == Reason::Crash {
                        std::thread::sleep(TICK);
                        stop.check()?;
                    }
                    batch.push(fixture, record, matches!(setup.format, Format::Sprt(_)));
                    Ok(())
                });
                if played.is_err() || started.elapsed() > SLICE {
                    break;
                }
            }
            let pace = SLICE.div_duration_f64(started.elapsed()).min(2.0);
            wanted = ((claim.start - first) as f64 * pace) as u64;

            let mut state = self.state();
            state.give_back(claim);
            state.record(&mut batch)?;
            if state.is_decided() {
                self.halt.request();
            }
            played?;
        }
    }
}
