//! Mistakes against a measure of the position.

use std::collections::BTreeMap;

use parlour_stats::share_interval;

use super::Plots;
use crate::drawing::{Axis, Chart, Figure, WIDTH, palette, series_colour};
use crate::summary::{EngineGrades, Grading};
use crate::tally::DISTANCE_LIMIT;

const MOST_POINTS: u64 = 15;
/// A share of fewer moves is mostly noise. Such points are left out if there are others.
const FEWEST_MOVES: u64 = 5;

pub(super) fn draw(plots: &Plots, grading: &Grading, game: &str) -> Figure {
    // Evenly spaced through the standings, from the first to the last.
    let (all, count) = (grading.engines.len(), grading.engines.len().min(palette::SERIES.len()));
    let shown: Vec<_> =
        (0..count).map(|n| &grading.engines[n * (all - 1) / (count - 1).max(1)]).collect();

    let distances = shown.iter().flat_map(|engine| engine.by_distance.keys().copied());
    let step = distances.max().unwrap_or(1).div_ceil(2 * MOST_POINTS).max(1) * 2;
    let sifted = shown.iter().any(|engine| !points(engine, step, FEWEST_MOVES).is_empty());
    let fewest = if sifted { FEWEST_MOVES } else { 1 };
    let lines: Vec<_> = shown.iter().map(|engine| points(engine, step, fewest)).collect();
    let farthest = lines.iter().flatten().map(|point| point[0]).fold(4.0, f64::max);

    let (what, x_title) = if grading.true_distances {
        ("won positions that threw the win away", "Plies to the end with best play")
    } else {
        ("won or drawn positions that threw that value away", "Moves made so far")
    };
    let mut caption = format!("The share of moves in {what}, with 95% intervals.");
    if sifted {
        caption += &format!(" Each point has at least {FEWEST_MOVES} moves.");
    }
    if farthest >= DISTANCE_LIMIT as f64 {
        caption += &format!(" Plies beyond {DISTANCE_LIMIT} count as {DISTANCE_LIMIT}.");
    }
    if count < all {
        caption += &format!(" {count} of {all} engines, spread through the standings.");
    }
    let mut figure = plots.figure(WIDTH, &format!("Mistakes: {game}"), &caption);
    let x = Axis::whole(-0.03 * farthest..1.04 * farthest, x_title).without_grid();
    let mut chart = Chart::add(&mut figure, 240.0, x, Axis::percent(-3.0..103.0, "Mistakes"));
    for (place, (engine, points)) in shown.iter().zip(&lines).enumerate().rev() {
        // A few points apart, so that engines without mistakes do not hide each other.
        let shift = (place as f64 - (count - 1) as f64 / 2.0) * farthest / 150.0;
        let pale = series_colour(engine.number).towards(palette::PAPER, 0.55);
        for &[x, _, low, high] in points {
            chart.line(&[(x + shift, low), (x + shift, high)], pale);
        }
        chart.series(
            &Vec::from_iter(points.iter().map(|&[x, y, ..]| (x + shift, y))),
            engine.number,
        );
    }
    chart.legend(shown.iter().map(|engine| (engine.number, engine.engine.as_str())));
    figure
}

/// The mean distance, and the percentage of mistakes with its interval, for each `step` distances with `fewest` moves.
fn points(engine: &EngineGrades, step: u64, fewest: u64) -> Vec<[f64; 4]> {
    let mut bins = BTreeMap::<u64, [u64; 3]>::new();
    for (&distance, count) in &engine.by_distance {
        let [moves, mistakes, distances] = bins.entry(distance.div_ceil(step)).or_default();
        *moves += count.moves;
        *mistakes += count.mistakes;
        *distances += distance * count.moves;
    }
    let point = |[moves, mistakes, distances]: [u64; 3]| {
        let share = mistakes as f64 / moves as f64;
        let (low, high) = share_interval(share, moves);
        [distances as f64 / moves as f64, 100.0 * share, 100.0 * low, 100.0 * high]
    };
    bins.into_values().filter(|bin| bin[0] >= fewest).map(point).collect()
}
