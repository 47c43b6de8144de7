//! Finding a period that holds for ever, in Grundy values or in the heaps' images in a misere quotient.

use super::OctalCode;

/// From heap `start` on, the values repeat every `length` heaps. Both are the least possible.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// The preperiod.
    pub start: u64,
    /// The period.
    pub length: u64,
}

impl Period {
    /// How many values its proof rests on. If they repeat with period p from heap n (at least 1) to heap
    /// 2n + 2p + t, where t is the longest take, they repeat for ever.
    pub fn values_needed(self, code: &OctalCode) -> usize {
        (2 * self.start.max(1) + 2 * self.length + code.longest_take()) as usize
    }

    /// The one that `values` prove.
    pub(super) fn proved_by(values: &[u16], code: &OctalCode) -> Option<Self> {
        let count = values.len();
        let from_end = |place: usize| values[count - 1 - place];
        // The Z algorithm on the reversed values: how far back from the end each shift matches.
        let mut matches = vec![0; count / 2 + 1];
        let (mut left, mut right) = (0, 0);
        for shift in 1..matches.len() {
            let mut matched =
                if shift < right { matches[shift - left].min(right - shift) } else { 0 };
            while shift + matched < count && from_end(matched) == from_end(shift + matched) {
                matched += 1;
            }
            matches[shift] = matched;
            if shift + matched > right {
                (left, right) = (shift, shift + matched);
            }
            let period = Self { start: (count - shift - matched) as u64, length: shift as u64 };
            if period.values_needed(code) <= count {
                return Some(period);
            }
        }
        None
    }
}

/// The value of a heap, if it is among `values` or the `period` gives it.
pub(super) fn value_of(heap: u64, values: &[u16], period: Option<Period>) -> Option<u16> {
    let heap = match period {
        Some(Period { start, length }) if heap >= start => start + (heap - start) % length,
        _ => heap,
    };
    values.get(usize::try_from(heap).ok()?).copied()
}
