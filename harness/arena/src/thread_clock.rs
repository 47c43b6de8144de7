//! The time, and how much of it this thread has spent on a core.

use std::time::{Duration, Instant};

pub(crate) struct ThreadClock {
    worked: Duration,
    /// When `worked` was read.
    asked: Option<Instant>,
}

impl ThreadClock {
    /// The most that [`worked`](Self::worked) is behind. Reading it is a system call, which takes as
    /// long as a whole move of a fast engine.
    const LAG: Duration = Duration::from_millis(4);

    pub(crate) fn new() -> Self {
        Self { worked: Duration::ZERO, asked: None }
    }

    #[inline]
    pub(crate) fn read(&mut self) -> Instant {
        let now = Instant::now();
        if self.asked.is_none_or(|asked| now > asked + Self::LAG) {
            let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
            (self.worked, self.asked) = (time.try_into().unwrap_or_default(), Some(now));
        }
        now
    }

    /// How long this thread had run on a core at the last reading.
    pub(crate) fn worked(&self) -> Duration {
        self.worked
    }
}
