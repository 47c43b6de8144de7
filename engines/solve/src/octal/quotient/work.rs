//! The limit on the search for a quotient. It counts steps, so that every run gives the same answer.

use parlour_rules::{Error, Limits, Result, bail_if};

/// Some seconds. A table may be waiting for its turn.
const MOST_STEPS: usize = 2_000_000_000;
const STEPS_BETWEEN_CHECKS: usize = 1 << 20;

pub(super) struct Work<'a> {
    pub(super) limits: &'a Limits,
    steps: usize,
}

impl<'a> Work<'a> {
    pub(super) fn within(limits: &'a Limits) -> Self {
        Self { limits, steps: 0 }
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Result<()> {
        let checks = self.steps / STEPS_BETWEEN_CHECKS;
        self.steps += steps;
        if self.steps / STEPS_BETWEEN_CHECKS > checks {
            self.limits.check()?;
            bail_if!(
                self.steps > MOST_STEPS,
                Error::undecided("the search has done the work allowed")
            );
        }
        Ok(())
    }
}
