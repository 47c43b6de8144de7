//! Strength against two swept keys.

use parlour_arena::journal::EngineSetup;
use parlour_rules::sort_by;

use super::Plots;
use super::sweep::{distinct, places};
use crate::drawing::{Align, Axis, Chart, Figure, TextStyle, WIDTH, palette};
use crate::numbers::{elo_and_interval, fixed};
use crate::standings::{Standing, Standings};

/// With more columns or rows, a cell has no room for its number.
const MOST_LABELLED: [usize; 2] = [12, 24];

/// A figure for each entry that swept two keys, after those keys.
pub(super) fn draw(
    plots: &Plots,
    engines: &[EngineSetup],
    standings: &Standings,
    scope: &str,
) -> Vec<(String, Figure)> {
    let mut members = Vec::new();
    for (number, engine) in engines.iter().enumerate() {
        let Some((sweep, row)) = engine.sweep.as_ref().zip(standings.of(number)) else { continue };
        let Some((key, value)) = &sweep.second else { continue };
        members.push(([&*sweep.family, &sweep.key, key], [&*sweep.value, value], row));
    }
    let of_entry = |cells: &[([&str; 3], [&str; 2], &Standing)]| {
        let [family, across, up] = cells[0].0;
        let heading = format!("Strength of {family} against {across} and {up}: {scope}");
        let cells = Vec::from_iter(cells.iter().map(|&(_, values, row)| (values, row)));
        let mut figure = draw_grid(plots, &heading, [across, up], &cells);
        standings.notes.iter().for_each(|note| figure.paragraph(note));
        (format!("{across} {up}"), figure)
    };
    members.chunk_by(|a, b| a.0 == b.0).map(of_entry).collect()
}

fn draw_grid(
    plots: &Plots,
    heading: &str,
    keys: [&str; 2],
    cells: &[([&str; 2], &Standing)],
) -> Figure {
    let values = [0, 1].map(|side| {
        let values = distinct(cells.iter().map(|(values, _)| values[side]));
        let mut placed = Vec::from_iter(places(&values).0.into_iter().zip(values));
        sort_by(&mut placed, |a, b| a.0.total_cmp(&b.0));
        Vec::from_iter(placed.into_iter().map(|(_, value)| value))
    });
    let [x, y] = [0, 1].map(|side| {
        let ticks = (0..).map(f64::from).zip(values[side].iter().map(|&value| value.to_owned()));
        Axis::new(-0.5..values[side].len() as f64 - 0.5, keys[side], ticks).without_grid()
    });
    let elos = || cells.iter().filter_map(|(_, row)| row.rating.elo);
    let (least, most) = (elos().fold(f64::MAX, f64::min), elos().fold(f64::MIN, f64::max));
    let caption = match elos().count() {
        0 => "There are no finite ratings.".into(),
        _ => format!(
            "Elo, with half the width of its 95% interval. The shades run from {} (white) to {} (blue).",
            fixed(least, 0),
            fixed(most, 0)
        ),
    };
    let mut figure = plots.figure(WIDTH, heading, &caption);
    let height = (40.0 * values[1].len() as f64).clamp(120.0, 800.0);
    let mut chart = Chart::add(&mut figure, height, x, y);
    let has_room = [0, 1].iter().all(|&side| values[side].len() <= MOST_LABELLED[side]);
    for (own, row) in cells {
        let [x, y] = [0, 1]
            .map(|side| values[side].iter().position(|one| *one == own[side]).unwrap_or(0) as f64);
        let share = row.rating.elo.map_or(0.0, |elo| (elo - least) / (most - least).max(1e-9));
        let colour = palette::of_score(0.5 + share / 2.0);
        chart.bar(x - 0.49..x + 0.49, y - 0.48..y + 0.48, colour);
        let half = row.rating.high.zip(row.rating.low).map(|(high, low)| (high - low) / 2.0);
        let spread =
            half.filter(|_| !row.needs_prior).map_or("open".into(), |half| format!("±{half:.0}"));
        let ((x, y), [elo, _]) = (chart.at((x, y)), elo_and_interval(row.rating));
        for (down, text, size) in
            [(-6.0, elo, 12.0), (8.0, spread, 9.0)].into_iter().filter(|_| has_room)
        {
            let style = TextStyle::new(Align::Middle).sized(size).coloured(colour.contrasting());
            chart.figure().text((x, y + down), &text.replace('-', "−"), style);
        }
    }
    figure
}
