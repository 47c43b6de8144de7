//! One budget for playouts, for listing moves and for exact search.

use parlour_rules::Meter;

/// So many positions listed or visited cost about as much as a playout, and count as an iteration.
const WORK_AN_ITERATION: u64 = 16;

pub(super) struct Purse<'a, 'b> {
    meter: &'a mut Meter<'b>,
    /// Work that has not yet made up an iteration.
    owed: u64,
    is_empty: bool,
}

impl<'a, 'b> Purse<'a, 'b> {
    pub(super) fn new(meter: &'a mut Meter<'b>) -> Self {
        Self { meter, owed: 0, is_empty: false }
    }

    /// Pays for work that has been done.
    pub(super) fn pay(&mut self, work: u64) {
        self.owed += work;
        while self.owed >= WORK_AN_ITERATION && !self.is_empty {
            self.owed -= WORK_AN_ITERATION;
            self.is_empty = !self.meter.tick();
        }
    }

    /// Pays for an iteration in advance, if there is one left.
    pub(super) fn buy_iteration(&mut self) -> bool {
        self.pay(WORK_AN_ITERATION);
        !self.is_empty
    }

    pub(super) fn is_empty(&self) -> bool {
        self.is_empty
    }

    pub(super) fn iterations(&self) -> u64 {
        self.meter.done()
    }

    pub(super) fn work_done(&self) -> u64 {
        self.meter.done() * WORK_AN_ITERATION
    }

    pub(super) fn work_left(&self) -> u64 {
        if self.is_empty { 0 } else { self.meter.left() * WORK_AN_ITERATION }
    }
}
