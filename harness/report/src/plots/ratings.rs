//! Ratings with error bars.

use parlour_stats::{AdvantageKind, Prior};

use super::elo_axis::{elo_range, ends};
use crate::drawing::{Axis, Chart, Figure, WIDTH, palette};
use crate::numbers::counted;
use crate::sections::method;
use crate::standings::Standings;

const MOST_ROWS: usize = 100;

pub(super) fn draw(standings: &Standings, scope: &str, prior: Prior) -> Figure {
    let rows = &standings.rows[..standings.rows.len().min(MOST_ROWS)];
    let mut caption = format!("{}; bars are 95% intervals.", counted(standings.games(), "game"));
    if rows.len() < standings.rows.len() {
        caption += &format!(" The first {} of {} engines.", rows.len(), standings.rows.len());
    }
    let mut figure = Figure::titled(WIDTH, &format!("Ratings: {scope}"), &caption);

    let x = Axis::numbers(elo_range(rows.iter().map(|row| row.rating)), "Elo");
    let y = Axis::rows(rows.iter().map(|row| row.engine.clone()));
    let row_height = if rows.len() > 15 { 16.0 } else { 26.0 };
    let mut chart = Chart::add(&mut figure, row_height * (rows.len() as f64 + 0.2), x, y);
    for (place, row) in rows.iter().enumerate() {
        let (y, [low, high]) = (place as f64, ends(row.rating));
        if standings.has_parts() && place > 0 && rows[place - 1].part != row.part {
            chart.rule((f64::NEG_INFINITY, y - 0.5), (f64::INFINITY, y - 0.5));
        }
        chart.error_bar((low, y), (high, y), palette::BLUE);
        if let Some(elo) = row.rating.elo {
            chart.series(&[(elo, y)], 0);
        }
    }

    figure.paragraph(&method(prior));
    if let [only] = &standings.first_moves[..]
        && only.kind != AdvantageKind::Fitted
    {
        figure.paragraph(&format!("First-move advantage: {}.", only.in_words()));
    }
    standings.notes.iter().for_each(|note| figure.paragraph(note));
    figure
}
