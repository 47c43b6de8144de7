//! Ratings with error bars.

use parlour_stats::AdvantageKind;

use super::Plots;
use super::elo_axis::{ARROWS, add_notes, draw_rating, elo_axis};
use super::games::first;
use crate::drawing::{Axis, Chart, Figure, WIDTH};
use crate::numbers::counted;
use crate::rated::Rated;
use crate::sections::method;
use crate::standings::Standings;

const MOST_ROWS: usize = 100;
const MOST_PANELS: usize = 12;
const MOST_PANEL_ROWS: usize = 20;

pub(super) fn draw(plots: &Plots, standings: &Standings, scope: &str) -> Figure {
    let (rows, cut) = first(&standings.rows, MOST_ROWS, "engines");
    let caption = format!("{}; bars are 95% intervals. {cut}", counted(standings.games(), "game"));
    let mut figure = plots.figure(WIDTH, &format!("Ratings: {scope}"), &caption);

    let y = Axis::rows(rows.iter().map(|row| row.engine.clone()));
    let height = if rows.len() > 15 { 16.0 } else { 26.0 } * (rows.len() as f64 + 0.2);
    let mut chart = Chart::add(&mut figure, height, elo_axis(standings, rows.iter()), y);
    for (place, row) in rows.iter().enumerate() {
        let y = place as f64;
        if standings.has_parts() && place > 0 && rows[place - 1].part != row.part {
            chart.rule((f64::NEG_INFINITY, y - 0.5), (f64::INFINITY, y - 0.5));
        }
        draw_rating(&mut chart, row, |elo| (elo, y));
    }

    figure.paragraph(&method(standings));
    if let [only] = &standings.first_moves[..]
        && only.kind != AdvantageKind::Fitted
    {
        figure.paragraph(&format!("First-move advantage: {}.", only.in_words()));
    }
    add_notes(&mut figure, standings);
    figure
}

/// A panel for each game, all with the same rows and the same scale.
pub(super) fn panels(plots: &Plots, rated: &Rated<'_>) -> Figure {
    let (games, games_cut) = first(&rated.games, MOST_PANELS, "games");
    let (rows, rows_cut) = first(&rated.overall.rows, MOST_PANEL_ROWS, "engines");
    let caption =
        format!("Each game is rated by itself; bars are 95% intervals. {games_cut} {rows_cut}");
    let mut figure = plots.figure(WIDTH, "Ratings by game", &caption);
    let shown = || {
        games.iter().flat_map(|game| rows.iter().filter_map(|row| game.standings.of(row.number)))
    };
    for (place, game) in games.iter().enumerate() {
        let remark = match (&rated.overall.anchor, &game.standings.anchor) {
            _ if game.standings.has_parts() => " (in unconnected parts)",
            (Some(_), None) => " (from the mean)",
            _ => "",
        };
        figure.heading(&format!("{}{remark}", game.label), 12.0);
        let x = elo_axis(rated.overall, shown());
        let x = if place + 1 == games.len() { x } else { x.untitled() };
        let y = Axis::rows(rows.iter().map(|row| row.engine.clone()));
        let mut chart = Chart::add(&mut figure, 16.0 * (rows.len() as f64 + 0.2), x, y);
        for (y, row) in (0..).map(f64::from).zip(rows) {
            game.standings
                .of(row.number)
                .into_iter()
                .for_each(|own| draw_rating(&mut chart, own, |elo| (elo, y)));
        }
        figure.band(6.0);
    }
    if shown().any(|row| row.needs_prior) {
        figure.paragraph(ARROWS);
    }
    figure
}
