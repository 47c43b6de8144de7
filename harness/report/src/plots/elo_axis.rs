//! Ratings on an axis of Elo.

use crate::drawing::{Axis, Chart, Figure, series_colour};
use crate::standings::{Standing, Standings};

pub(super) const ARROWS: &str = "An arrow marks an end of an interval that the games do not bound.";

/// An axis with room for every finite number of `rows`.
pub(super) fn elo_axis<'a>(
    standings: &Standings,
    rows: impl Iterator<Item = &'a Standing>,
) -> Axis {
    let numbers = rows.flat_map(|row| [row.rating.low, row.rating.elo, row.rating.high]);
    let points = numbers.flatten().map(|elo| elo..elo);
    let range = match points.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)) {
        Some(range) if !range.is_empty() => {
            let room = 0.07 * (range.end - range.start);
            range.start - room..range.end + room
        }
        range => {
            let only = range.map_or(0.0, |range| range.start);
            only - 400.0..only + 400.0
        }
    };
    Axis::numbers(range, if standings.anchor.is_some() { "Elo over the anchor" } else { "Elo" })
}

/// An engine's interval and its own mark, at the points that `place` gives for values of Elo.
pub(super) fn draw_rating(
    chart: &mut Chart<'_>,
    row: &Standing,
    place: impl Fn(f64) -> (f64, f64),
) {
    let (low, high) =
        (row.rating.low.unwrap_or(f64::NEG_INFINITY), row.rating.high.unwrap_or(f64::INFINITY));
    if low < high {
        let arrows = [row.open.low || low.is_infinite(), row.open.high || high.is_infinite()];
        chart.open_bar([place(low), place(high)], arrows, series_colour(row.number));
    }
    chart.series(&Vec::from_iter(row.rating.elo.map(place)), row.number);
}

pub(super) fn add_notes(figure: &mut Figure, standings: &Standings) {
    standings.notes.iter().for_each(|note| figure.paragraph(note));
    if standings.rows.iter().any(|row| row.needs_prior) {
        figure.paragraph(ARROWS);
    }
}
