//! What the games were like: the first player's score, and their lengths.

use super::Plots;
use crate::drawing::{Axis, Chart, Figure, WIDTH, palette};
use crate::numbers::{counted, fixed};
use crate::summary::{GameSummary, Lengths};

const MOST_BARS: u64 = 80;
const MOST_ROWS: usize = 100;
const MOST_HISTOGRAMS: usize = 24;

/// The first `limit` of some `things`, and a sentence if that is not all.
pub(super) fn first<'a, T>(all: &'a [T], limit: usize, things: &str) -> (&'a [T], String) {
    match all.get(..limit).filter(|_| all.len() > limit) {
        Some(shown) => (shown, format!("The first {limit} of {} {things}.", all.len())),
        None => (all, String::new()),
    }
}

pub(super) fn first_player(plots: &Plots, games: &[GameSummary]) -> Figure {
    let (games, cut) = first(games, MOST_ROWS, "games");
    let caption = format!("A draw counts as half a win; bars are 95% intervals. {cut}");
    let mut figure = plots.figure(WIDTH, "The first player's score", &caption);
    let ticks = [0.0, 25.0, 50.0, 75.0, 100.0].map(|percent| (percent, format!("{percent}%")));
    let x = Axis::new(-2.0..102.0, "Score", ticks);
    let y = Axis::rows(games.iter().map(|game| game.game.clone()));
    let mut chart = Chart::add(&mut figure, 26.0 * (games.len() as f64 + 0.2), x, y);
    chart.rule((50.0, f64::NEG_INFINITY), (50.0, f64::INFINITY));
    for (y, game) in (0..).map(f64::from).zip(games) {
        let first = &game.first_mover;
        chart.error_bar((100.0 * first.low, y), (100.0 * first.high, y), palette::BLUE);
        chart.series(&[(100.0 * first.record.score().unwrap_or(0.5), y)], 0);
    }
    figure
}

pub(super) fn lengths(plots: &Plots, games: &[GameSummary]) -> Figure {
    let (games, cut) = first(games, MOST_HISTOGRAMS, "games");
    let mut figure = plots.figure(WIDTH, "Game lengths", &cut);
    let height = if games.len() == 1 { 200.0 } else { 90.0 };
    for (place, game) in games.iter().enumerate() {
        let played = counted(game.first_mover.record.games(), "game");
        let mean = fixed(game.plies.mean, 1);
        figure.heading(&format!("{} ({played}, mean {mean} plies)", game.game), 12.0);
        let title = if place + 1 == games.len() { "Plies" } else { "" };
        histogram(&mut figure, &game.plies, height, title);
        figure.band(6.0);
    }
    figure
}

fn histogram(figure: &mut Figure, lengths: &Lengths, height: f64, title: &str) {
    let (least, most) = (u64::from(lengths.least), u64::from(lengths.most));
    // An even width, because the winner often decides whether a length is odd or even.
    let step = match (most - least + 1).div_ceil(MOST_BARS) {
        1 => 1,
        step => step.next_multiple_of(2),
    };
    let mut bars = vec![0; ((most - least) / step + 1) as usize];
    for (&plies, games) in &lengths.histogram {
        bars[((u64::from(plies) - least) / step) as usize] += games;
    }
    let percent = |games: u64| 100.0 * games as f64 / bars.iter().sum::<u64>() as f64;
    let tallest = percent(bars.iter().copied().max().unwrap_or(0));
    let (start, step) = (least as f64 - 0.5, step as f64);
    let room = step * if bars.len() < 5 { 2.0 } else { 0.5 };
    let range = (start - room).max(-0.5)..start + step * bars.len() as f64 + room;
    let x = Axis::whole(range, title).without_grid();
    let y = Axis::percent(0.0..1.04 * tallest, "Games");
    let mut chart = Chart::add(figure, height, x, y);
    for (place, &games) in bars.iter().enumerate().filter(|(_, games)| **games > 0) {
        let left = start + step * place as f64;
        // The rarest length still shows.
        let top = percent(games).max(1.5 * tallest / height);
        chart.bar(left + 0.08 * step..left + 0.92 * step, 0.0..top, palette::BLUE);
    }
}
