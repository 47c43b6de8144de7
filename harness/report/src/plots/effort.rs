//! Strength against the time for a move.

use parlour_arena::journal::EngineSetup;
use parlour_rules::sort_by;

use super::Plots;
use super::elo_axis::{add_notes, draw_rating, elo_axis};
use super::games::first;
use crate::drawing::{Axis, Chart, DISTINCT_SERIES, Figure, WIDTH, palette};
use crate::standings::{Standing, Standings};

/// `None` if no time was recorded.
pub(super) fn draw(
    plots: &Plots,
    engines: &[EngineSetup],
    standings: &Standings,
    scope: &str,
) -> Option<Figure> {
    let decades = |row: &Standing| Some(row.effort?.seconds_per_move()?.max(1e-9).log10());
    let timed = Vec::from_iter(standings.rows.iter().filter_map(|row| Some((decades(row)?, row))));
    let (shown, cut) = first(&timed, DISTINCT_SERIES, "engines");
    let mut shown = shown.to_vec();
    let legend = Vec::from_iter(shown.iter().map(|(_, row)| (row.number, row.engine.as_str())));
    sort_by(&mut shown, |a, b| a.0.total_cmp(&b.0));
    let (least, most) = ((shown.first()?.0 - 0.1).floor(), (shown.last()?.0 + 0.1).ceil());

    let caption = format!("Mean wall time, with 95% intervals for the ratings. {cut}");
    let mut figure = plots.figure(WIDTH, &format!("Strength against time: {scope}"), &caption);
    let ticks = (least as i32..=most as i32).map(|power| (f64::from(power), label(power)));
    let x = Axis::new(least..most, "Time for a move (logarithmic scale)", ticks);
    let y = elo_axis(standings, shown.iter().map(|(_, row)| *row));
    let mut chart = Chart::add(&mut figure, 260.0, x, y);
    // The members of a sweep over one key are joined.
    let family = |row: &Standing| {
        Some(&engines[row.number].sweep.as_ref().filter(|sweep| sweep.second.is_none())?.family)
    };
    for (place, &(x, row)) in shown.iter().enumerate() {
        let next = shown[place + 1..]
            .iter()
            .find(|(_, other)| family(row).is_some() && family(other) == family(row));
        if let Some((elo, (next_x, next_elo))) =
            row.rating.elo.zip(next.and_then(|(x, row)| Some((*x, row.rating.elo?))))
        {
            chart.line(&[(x, elo), (next_x, next_elo)], palette::JOIN);
        }
    }
    shown.iter().for_each(|&(x, row)| draw_rating(&mut chart, row, |elo| (x, elo)));
    chart.legend(legend);
    add_notes(&mut figure, standings);
    Some(figure)
}

/// Ten to this power, in seconds.
fn label(power: i32) -> String {
    let thousands = power.div_euclid(3).clamp(-3, 0);
    format!(
        "{} {}",
        10_f64.powi(power - 3 * thousands),
        ["s", "ms", "µs", "ns"][-thousands as usize]
    )
}
