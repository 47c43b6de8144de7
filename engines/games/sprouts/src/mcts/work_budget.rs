//! One budget for playouts, for listing moves and for exact search.

use parlour_rules::Meter;

/// So many positions listed or visited cost about as much as a playout, and count as an iteration.
const WORK_AN_ITERATION: u64 = 16;

pub(super) struct WorkBudget<'a, 'b> {
    meter: &'a mut Meter<'b>,
    /// Work that has not yet made up an iteration.
    owed: u64,
    is_spent: bool,
}

impl<'a, 'b> WorkBudget<'a, 'b> {
    pub(super) fn new(meter: &'a mut Meter<'b>) -> Self {
        Self { meter, owed: 0, is_spent: false }
    }

    /// Counts work that has been done.
    pub(super) fn charge(&mut self, work: u64) {
        self.owed += work;
        while self.owed >= WORK_AN_ITERATION && !self.is_spent {
            self.owed -= WORK_AN_ITERATION;
            self.is_spent = !self.meter.tick();
        }
    }

    /// Counts an iteration in advance, if there is one left.
    pub(super) fn start_iteration(&mut self) -> bool {
        self.charge(WORK_AN_ITERATION);
        !self.is_spent
    }

    pub(super) fn is_spent(&self) -> bool {
        self.is_spent
    }

    pub(super) fn iterations(&self) -> u64 {
        self.meter.done()
    }

    pub(super) fn work_done(&self) -> u64 {
        self.meter.done() * WORK_AN_ITERATION
    }

    pub(super) fn work_left(&self) -> u64 {
        if self.is_spent { 0 } else { self.meter.left() * WORK_AN_ITERATION }
    }
}
