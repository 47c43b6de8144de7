//! How long a searcher thinks, and on how many threads.

use std::time::{Duration, Instant};

use crate::{Clock, Key, Params, Player, Result, Rng, Stop, Turn};

const DEFAULT_ITERATIONS: u64 = 10_000;
/// Trees count visits in 32 bits.
const MOST_ITERATIONS: u64 = 4_000_000_000;
const MOST_THREADS: usize = 256;
/// On a running clock, a move gets this fraction of the time left, plus the increment.
const MOVES_TO_PLAN_FOR: u32 = 25;
/// The meter reads the clock about this often, however long an iteration takes.
const POLL_INTERVAL: Duration = Duration::from_micros(100);

/// A searcher's own limits. With neither a count nor a time it follows the clock, or else runs
/// 10,000 iterations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    iterations: Option<u64>,
    time: Option<Duration>,
    threads: usize,
    /// The iterations when nothing else limits a move.
    usual: u64,
}

/// One thread, which follows the clock.
impl Default for Budget {
    fn default() -> Self {
        Self { iterations: None, time: None, threads: 1, usual: DEFAULT_ITERATIONS }
    }
}

impl Budget {
    /// The keys that every searcher takes.
    pub const KEYS: [Key; 3] = [
        Key::optional("iterations", "iterations a move (10000 with no time and no clock)"),
        Key::optional("time", "time a move, such as 250ms"),
        Key::new("threads", "1", "threads, which share the iterations"),
    ];

    /// A fixed count on one thread.
    pub fn iterations(count: u64) -> Self {
        let iterations = Some(count.clamp(1, MOST_ITERATIONS));
        Self { iterations, time: None, threads: 1, usual: DEFAULT_ITERATIONS }
    }

    /// The same, with another count for when there is no count, time or clock.
    #[must_use]
    #[doc(hidden)]
    pub fn or_iterations(self, count: u64) -> Self {
        Self { usual: count.clamp(1, MOST_ITERATIONS), ..self }
    }

    /// Reads [`KEYS`](Self::KEYS).
    ///
    /// # Errors
    /// If a value is malformed or out of range.
    pub fn from_params(params: &Params) -> Result<Self> {
        let count = || params.number("iterations", 1..=MOST_ITERATIONS);
        Ok(Self {
            iterations: params.is_set("iterations").then(count).transpose()?,
            time: params.is_set("time").then(|| params.duration("time")).transpose()?,
            threads: params.number("threads", 1..=MOST_THREADS)?,
            usual: DEFAULT_ITERATIONS,
        })
    }

    /// Runs `search` once a thread for the move of `mover`, each with its own random stream and its
    /// share of the budget, and returns the results in a fixed order. `workers` keeps what each
    /// thread reuses between moves. On a count, the results do not depend on timing.
    pub fn run<W: Default + Send, T: Send>(
        &self,
        mover: Player,
        turn: &mut Turn<'_>,
        workers: &mut Vec<W>,
        search: impl Fn(&mut W, &mut Rng, &mut Meter<'_>) -> T + Sync,
    ) -> Vec<T> {
        let started = Instant::now();
        let (iterations, time) = self.allowance(mover, turn);
        let ends = [time.and_then(|time| started.checked_add(time)), turn.deadline];
        let deadline = ends.into_iter().flatten().min();
        let threads = (self.threads as u64).min(iterations);
        workers.resize_with(threads as usize, W::default);

        let (stop, mut results, mut jobs) = (turn.stop, Vec::new(), Vec::<Job<'_>>::new());
        results.resize_with(workers.len(), || None);
        for ((thread, worker), result) in (0..threads).zip(workers).zip(&mut results) {
            let allowed = (iterations + threads - 1 - thread) / threads;
            let (mut rng, search, seat) =
                (turn.rng.fork(), &search, (thread as usize, threads as usize));
            let mut meter = Meter { done: 0, allowed, next_poll: 1, started, deadline, stop, seat };
            jobs.push(Box::new(move || *result = Some(search(worker, &mut rng, &mut meter))));
        }
        run_side_by_side(jobs);
        results.into_iter().flatten().collect()
    }

    /// Whether the clock alone limits this turn, so that a searcher may pace itself.
    #[doc(hidden)]
    pub fn follows_clock(&self, turn: &Turn<'_>) -> bool {
        self.iterations.is_none() && self.time.is_none() && turn.iterations.is_none()
    }

    fn allowance(&self, mover: Player, turn: &Turn<'_>) -> (u64, Option<Duration>) {
        let from_clock = match turn.clock {
            Clock::Unlimited => None,
            // The margin covers what follows the last iteration.
            Clock::PerMove(time) => Some(time - (time / 20).min(Duration::from_millis(50))),
            Clock::Running { left, increment } => {
                let left = left[mover.index()];
                Some((left / MOVES_TO_PLAN_FOR).saturating_add(increment).min(left / 2))
            }
        };
        if let Some(count) = turn.iterations {
            return (count.clamp(1, MOST_ITERATIONS), from_clock);
        }
        match (self.iterations, self.time, from_clock) {
            (None, None, None) => (self.usual, None),
            (None, None, time) => (MOST_ITERATIONS, time),
            (count, time, _) => (count.unwrap_or(MOST_ITERATIONS), time),
        }
    }
}

type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

/// The first job runs on this thread.
fn run_side_by_side(jobs: Vec<Job<'_>>) {
    let mut jobs = jobs.into_iter();
    let own = jobs.next();
    std::thread::scope(|scope| {
        let others: Vec<_> = jobs.map(|job| scope.spawn(job)).collect();
        own.into_iter().for_each(|job| job());
        for thread in others {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
}

/// Counts one thread's iterations and says when to stop.
pub struct Meter<'a> {
    done: u64,
    allowed: u64,
    next_poll: u64,
    started: Instant,
    deadline: Option<Instant>,
    stop: &'a Stop,
    seat: (usize, usize),
}

impl Meter<'_> {
    /// This thread's number from 0, and how many threads search.
    pub fn seat(&self) -> (usize, usize) {
        self.seat
    }

    /// Whether to run another iteration. The first is always allowed.
    #[inline]
    pub fn tick(&mut self) -> bool {
        if self.done >= self.next_poll && !self.poll() {
            return false;
        }
        self.done += 1;
        true
    }

    /// The iterations allowed so far.
    pub fn done(&self) -> u64 {
        self.done
    }

    /// Whether its count has room for so many iterations.
    pub fn allows(&self, iterations: u64) -> bool {
        self.allowed >= iterations
    }

    /// The time until the move is due, if it ever is.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// How many more iterations there are; under a time limit, at the pace so far.
    pub fn left(&self) -> u64 {
        let in_time = self.deadline.map_or(u128::MAX, |deadline| {
            let now = Instant::now();
            let elapsed = (now - self.started).as_nanos().max(1);
            let rest = deadline.saturating_duration_since(now).as_nanos();
            rest.saturating_mul(self.done.max(1).into()) / elapsed
        });
        in_time.min((self.allowed - self.done).into()) as u64
    }

    fn poll(&mut self) -> bool {
        let now = Instant::now();
        let late = self.deadline.is_some_and(|deadline| now >= deadline);
        if late || self.done >= self.allowed || self.stop.is_requested() {
            return false;
        }
        let elapsed = (now - self.started).as_nanos().max(1);
        let per_interval = u128::from(self.done) * POLL_INTERVAL.as_nanos() / elapsed;
        let stride = per_interval.clamp(1, u128::from(self.done)) as u64;
        self.next_poll = (self.done + stride).min(self.allowed);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counts(budget: Budget, turn: &mut Turn<'_>) -> Vec<u64> {
        budget.run(Player::First, turn, &mut Vec::<()>::new(), |(), _, meter| {
            while meter.tick() {}
            meter.done()
        })
    }

    #[test]
    fn threads_share_a_count_exactly() {
        let (mut rng, stop) = (Rng::seeded(1), Stop::default());
        let mut turn = Turn::new(&mut rng, &stop);
        assert_eq!(
            counts(Budget { threads: 3, ..Budget::iterations(1000) }, &mut turn),
            [334, 333, 333]
        );
        assert_eq!(counts(Budget { threads: 3, ..Budget::iterations(2) }, &mut turn), [1, 1]);
    }

    #[test]
    fn a_stop_or_a_deadline_leaves_one_iteration() {
        let (mut rng, stop) = (Rng::seeded(1), Stop::default());
        let mut turn = Turn::new(&mut rng, &stop);
        turn.deadline = Some(Instant::now());
        assert_eq!(counts(Budget::iterations(1000), &mut turn), [1]);
        turn.deadline = None;
        stop.request();
        assert_eq!(counts(Budget::iterations(1000), &mut turn), [1]);
    }

    #[test]
    fn only_a_searcher_without_its_own_budget_follows_the_clock() {
        let (mut rng, stop) = (Rng::seeded(1), Stop::default());
        let mut turn = Turn::new(&mut rng, &stop);
        let unset = Budget { iterations: None, ..Budget::iterations(1) };
        assert_eq!(unset.allowance(Player::First, &turn), (DEFAULT_ITERATIONS, None));
        let seconds = Duration::from_secs;
        turn.clock = Clock::Running { left: [seconds(50), seconds(1)], increment: seconds(1) };
        assert_eq!(unset.allowance(Player::First, &turn).1, Some(seconds(3)));
        assert_eq!(unset.allowance(Player::Second, &turn).1, Some(seconds(1) / 2));
        assert_eq!(Budget::iterations(5).allowance(Player::First, &turn), (5, None));
    }
}
