//! Where estimates lie on an axis of Elo.

use std::ops::Range;

use parlour_stats::Estimate;

/// The ends of an interval, infinite where it has none.
pub(super) fn ends(estimate: Estimate) -> [f64; 2] {
    [estimate.low.unwrap_or(f64::NEG_INFINITY), estimate.high.unwrap_or(f64::INFINITY)]
}

/// A range with room for every finite number of `estimates`.
pub(super) fn elo_range(estimates: impl Iterator<Item = Estimate>) -> Range<f64> {
    let numbers = estimates.flat_map(|estimate| [estimate.low, estimate.elo, estimate.high]);
    let points = numbers.flatten().map(|elo| elo..elo);
    match points.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)) {
        Some(range) if !range.is_empty() => {
            let room = 0.07 * (range.end - range.start);
            range.start - room..range.end + room
        }
        range => {
            let only = range.map_or(0.0, |range| range.start);
            only - 400.0..only + 400.0
        }
    }
}
