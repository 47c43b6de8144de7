//! A cheap clock. Two exact readings cost a third as much as a whole move of a fast engine.

use std::time::{Duration, Instant};

pub(crate) struct CoarseClock {
    reading: Instant,
    /// The time that this thread had spent on a core, at about the same moment.
    worked: Duration,
    /// The kernel's tick when `reading` was taken.
    tick: Option<i64>,
}

impl CoarseClock {
    /// The most that a rough reading is behind.
    pub(crate) const ERROR: Duration = Duration::from_millis(10);

    pub(crate) fn new() -> Self {
        Self { reading: Instant::now(), worked: Duration::ZERO, tick: None }
    }

    /// The time. Unless it is to be `exact`, the last reading serves until the kernel's next tick.
    #[inline]
    pub(crate) fn read(&mut self, exact: bool) -> Instant {
        let tick = kernel_tick();
        if tick.is_none() || tick != self.tick {
            (self.reading, self.worked, self.tick) = (Instant::now(), thread_time(), tick);
        } else if exact {
            self.reading = Instant::now();
        }
        self.reading
    }

    /// How long this thread had run on a core at the last reading, roughly.
    pub(crate) fn worked(&self) -> Duration {
        self.worked
    }
}

fn thread_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    time.try_into().unwrap_or_default()
}

#[cfg(target_os = "linux")]
#[inline]
fn kernel_tick() -> Option<i64> {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::MonotonicCoarse);
    Some(time.tv_sec * 1_000_000_000 + time.tv_nsec)
}

#[cfg(not(target_os = "linux"))]
fn kernel_tick() -> Option<i64> {
    None
}
