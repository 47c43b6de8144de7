//! A search from start to end: its threads, its memory, and the saving of what it has proved.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parlour_games_common::grid::Grid;
use parlour_rules::{Error, Limits, Result};

use super::dfpn::{Run, Worker};
use super::proof::Prover;
use super::shared::{Shared, lock};
use super::steps::{Step, Steps};
use super::store::{Saved, Store};
use super::theorems::{Theorem, TheoremIndex};
use super::wins::{Argument, Position, Win};
use crate::knowledge::Set;

/// With less room than this, the search would forget as fast as it learns.
const LEAST_MEMORY: f64 = (1 << 20) as f64;
/// Garbage is collected at so many theorems even if there is room, as they slow the search.
const MOST_THEOREMS: usize = 400_000;
/// After so many positions, a few milliseconds, a search calls in the other threads.
const ALONE: u64 = 32;
/// After so many in all it reads the store, and begins to save.
const LONG_SEARCH: u64 = 4_000;
/// A theorem is saved if it took so many positions.
const WORTH_SAVING: u32 = 200;
/// A search proves those last. So that a short one makes progress too, it saves so many more than it
/// read, of the costliest, up to this many in all.
const CHEAP_SAVED: [usize; 2] = [8_000, 100_000];
/// The time between saves is at least this, and this many times what the last took to write.
const LEAST_INTERVAL: Duration = Duration::from_secs(5);
const INTERVAL_PER_WRITING: u32 = 50;

pub(super) struct Search<const WORDS: usize> {
    grid: Grid,
    threads: usize,
    pub(super) shared: Shared<WORDS>,
    /// The first runs on the caller's thread.
    pub(super) workers: Vec<Worker<WORDS>>,
    steps: Steps<WORDS>,
    /// Once the store has been read: the time searched since the last save, and between saves.
    saving: Option<[Duration; 2]>,
    /// How many theorems the store had.
    loaded: usize,
}

impl<const WORDS: usize> Search<WORDS> {
    pub(super) fn new(grid: Grid, threads: usize) -> Self {
        let (shared, workers) = (Shared::new(grid.cells(), threads), vec![Worker::new(grid)]);
        Self { grid, threads, shared, workers, steps: Steps::default(), saving: None, loaded: 0 }
    }

    pub(super) fn all_cells(&self) -> Set<WORDS> {
        self.workers[0].analyser.shape.all
    }

    pub(super) fn solve(
        &mut self,
        position: Position<WORDS>,
        limits: &Limits,
    ) -> Result<Win<WORDS>> {
        limits.check_memory(LEAST_MEMORY * WORDS as f64, "the search needs")?;
        let (store, alone_until) = (Store::of(self.grid, limits), self.workers[0].examined + ALONE);
        loop {
            limits.check()?;
            self.make_room(limits);
            let examined = self.workers[0].examined;
            if let Some(store) =
                store.as_ref().filter(|_| self.saving.is_none() && examined >= LONG_SEARCH)
            {
                self.load(store, limits);
                continue;
            }
            // The last save must be done within the time limit.
            let before_limit = limits
                .time_left()
                .filter(|left| *left > LEAST_INTERVAL / 5)
                .map(|left| left / 4 * 3);
            let time = self.saving.map(|[searched, interval]| interval.saturating_sub(searched));
            let time = time.map(|time| time.min(before_limit.unwrap_or(time)));
            let (threads, work) = match examined < alone_until {
                true => (1, alone_until),
                false if store.is_some() && self.saving.is_none() => (self.threads, LONG_SEARCH),
                false => (self.threads, u64::MAX),
            };
            let started = Instant::now();
            let win = self.run(position, threads, work, time.map(|time| started + time), limits);
            if let (Some(store), Some([searched, _])) = (&store, &mut self.saving) {
                *searched += started.elapsed();
                let is_due = time.is_some_and(|time| started.elapsed() >= time);
                if is_due || win.is_some() && *searched >= LEAST_INTERVAL {
                    self.save(store, limits);
                }
            }
            if let Some(win) = win {
                return Ok(win);
            }
        }
    }

    /// Searches until the answer, a limit, the time to `pause`, or the first thread's `work` in all.
    fn run(
        &mut self,
        position: Position<WORDS>,
        threads: usize,
        work: u64,
        pause: Option<Instant>,
        limits: &Limits,
    ) -> Option<Win<WORDS>> {
        let (grid, shared, is_over) = (self.grid, &self.shared, &AtomicBool::new(false));
        let room = limits.memory().saturating_sub(self.steps.0.memory() as u64);
        let must_stop = &move |examined: u64| {
            let is_full = || shared.bytes() > room || lock(&shared.theorems).len() > MOST_THEOREMS;
            let is_late =
                limits.check().is_err() || pause.is_some_and(|pause| Instant::now() >= pause);
            if is_late || examined >= work || examined.is_multiple_of(16) && is_full() {
                is_over.store(true, Ordering::Relaxed);
            }
            is_over.load(Ordering::Relaxed)
        };
        let must_help = &|_| is_over.load(Ordering::Relaxed);
        self.workers.resize_with(threads.max(self.workers.len()), || Worker::new(grid));
        let (own, helpers) = self.workers[..threads].split_at_mut(1);
        // Threads of its own, since the pool's may all be waiting for this very search.
        std::thread::scope(|scope| {
            for helper in helpers {
                let help =
                    move || helper.solve(Run { shared, must_stop: must_help }, position).is_some();
                // If the system has no more threads, the search has fewer.
                let _ = std::thread::Builder::new().spawn_scoped(scope, help);
            }
            let win = own[0].solve(Run { shared, must_stop }, position);
            is_over.store(true, Ordering::Relaxed);
            win
        })
    }

    /// The proofs are given up only if they leave the search too little room.
    fn make_room(&mut self, limits: &Limits) {
        let proof_bytes =
            |search: &Self| search.shared.argument_bytes() + search.steps.0.memory() as u64;
        while self.shared.bytes() + self.steps.0.memory() as u64 > limits.memory()
            || lock(&self.shared.theorems).len() > MOST_THEOREMS
        {
            self.shared.collect_garbage();
            self.workers.iter_mut().for_each(|worker| worker.index = TheoremIndex::new());
            if proof_bytes(self) > limits.memory() / 2 {
                (lock(&self.shared.arguments).0, self.steps) = (None, Steps::default());
            }
        }
    }

    /// The last step of each win.
    fn prove(&mut self, wins: &[Win<WORDS>], limits: &Limits) -> Result<Vec<Step<WORDS>>> {
        let (Worker { analyser, trimmer, .. }, steps) = (&mut self.workers[0], &mut self.steps);
        match &mut lock(&self.shared.arguments).0 {
            Some(arguments) => Prover { arguments, analyser, trimmer, limits, steps }.prove(wins),
            None => Err(Error::undecided("the proof does not fit in the memory limit")),
        }
    }

    /// The blocks of steps that prove who wins each position.
    pub(super) fn certify(
        &mut self,
        positions: &[Position<WORDS>],
        limits: &Limits,
    ) -> Result<Vec<Vec<u8>>> {
        if lock(&self.shared.arguments).0.is_none() {
            *self = Self::new(self.grid, self.threads);
        }
        let mut last = Vec::new();
        for &position in positions {
            // The next search may collect garbage, which renumbers the arguments.
            let win = self.solve(position, limits)?;
            last.push(self.prove(&[win], limits)?[0].number);
        }
        Ok(self.steps.0.blocks(&mut last))
    }

    pub(super) fn load(&mut self, store: &Store, limits: &Limits) {
        self.saving = Some([Duration::ZERO, LEAST_INTERVAL]);
        let saved = store.read(&mut self.steps.0, limits).unwrap_or_default();
        self.loaded = saved.len();
        lock(&self.shared.theorems).extend(saved.into_iter().map(
            |Saved { winner, key, step, work }| {
                let argument = self.shared.argue(Argument::Proved(step));
                Theorem {
                    stones: step.stones,
                    win: Win { winner, carrier: step.carrier, key, argument },
                    work,
                }
            },
        ));
    }

    /// If the proofs cannot be written within the limits, the store stays as it was.
    pub(super) fn save(&mut self, store: &Store, limits: &Limits) {
        let mut theorems = lock(&self.shared.theorems).clone();
        theorems.sort_by_cached_key(|theorem| u32::MAX - theorem.work);
        let costly = theorems.partition_point(|theorem| theorem.work >= WORTH_SAVING);
        theorems.truncate(costly.max((self.loaded + CHEAP_SAVED[0]).min(CHEAP_SAVED[1])));
        let steps = self.prove(&Vec::from_iter(theorems.iter().map(|theorem| theorem.win)), limits);
        let started = Instant::now();
        if let Ok(steps) = steps {
            let saved = theorems.iter().zip(steps).map(|(&Theorem { win, work, .. }, step)| {
                Saved { winner: win.winner, key: win.key, step, work }
            });
            limits.note_cache_write(&store.write(&self.steps.0, &Vec::from_iter(saved)));
        }
        self.saving =
            Some([Duration::ZERO, LEAST_INTERVAL.max(started.elapsed() * INTERVAL_PER_WRITING)]);
    }
}
