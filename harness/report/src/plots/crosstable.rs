//! The cross table as a heat map.

use super::Plots;
use crate::drawing::{Align, Figure, TextStyle, palette};
use crate::standings::Standings;

const MOST_ROWS: usize = 60;
const LONGEST_NAME: f64 = 200.0;
const BORDER: f64 = 14.0;
const GAP: f64 = 6.0;
/// The width of the colour scale with its labels.
const SCALE_ROOM: f64 = 76.0;

pub(super) fn draw(plots: &Plots, standings: &Standings, scope: &str) -> Figure {
    let count = standings.rows.len().min(MOST_ROWS);
    let cell = (420.0 / count as f64).floor().clamp(14.0, 64.0);
    let side = cell * count as f64;
    let label = TextStyle::new(Align::End).sized(11.0);
    let names: Vec<_> =
        standings.rows[..count].iter().map(|row| label.fitted(&row.engine, LONGEST_NAME)).collect();
    let widest = names.iter().map(|name| label.width(name)).fold(0.0, f64::max).ceil();
    let left = BORDER + widest + GAP;

    let mut caption = "The row's score against the column, in per cent.".to_owned();
    if count < standings.rows.len() {
        caption += &format!(" The first {count} of {} engines.", standings.rows.len());
    }
    let width = (left + side + SCALE_ROOM).max(360.0);
    let mut figure = plots.figure(width, &format!("Cross table: {scope}"), &caption);
    let level_names = widest + GAP <= cell;
    let top = figure.band(side + GAP + if level_names { 12.0 } else { widest });

    let offset = |place: usize| cell * place as f64;
    for (row, name) in names.iter().enumerate() {
        figure.text((left - GAP, top + offset(row) + cell / 2.0), name, label);
        let (x, y) = (left + offset(row) + cell / 2.0, top + side + GAP);
        if level_names {
            figure.text((x, y + 5.0), name, TextStyle::new(Align::Middle).sized(label.size));
        } else {
            figure.text((x, y), name, label.turned());
        }
        for column in 0..count {
            let score = standings.crosstable.get(&(row, column)).and_then(|record| record.score());
            draw_cell(&mut figure, (left + offset(column), top + offset(row)), cell, score);
        }
    }
    draw_scale(&mut figure, (left + side + 16.0, top), side.min(240.0) - 1.0);
    figure
}

fn draw_cell(figure: &mut Figure, (x, y): (f64, f64), cell: f64, score: Option<f64>) {
    let far_corner = (x + cell - 1.0, y + cell - 1.0);
    let Some(score) = score else {
        // A stroke, since any fill could pass for a score.
        let ends = [(x + 2.0, y + 2.0), (far_corner.0 - 2.0, far_corner.1 - 2.0)];
        return figure.line(&ends, 1.0, palette::FAINT.towards(palette::MUTED, 0.5));
    };
    let colour = palette::of_score(score);
    figure.rectangle((x, y), far_corner, colour);
    if cell >= 22.0 {
        let style = TextStyle::new(Align::Middle).sized((0.4 * cell).min(13.0));
        // Only a clean sweep reads 0 or 100.
        let percent =
            if score.fract() == 0.0 { 100.0 * score } else { (100.0 * score).clamp(1.0, 99.0) };
        let middle = (x.midpoint(far_corner.0), y.midpoint(far_corner.1));
        figure.text(middle, &format!("{percent:.0}"), style.coloured(colour.contrasting()));
    }
}

fn draw_scale(figure: &mut Figure, (left, top): (f64, f64), height: f64) {
    const STEPS: u8 = 41;
    for step in (0..STEPS).map(f64::from) {
        let colour = palette::of_score(1.0 - step / f64::from(STEPS - 1));
        // Each step runs to the bottom, so that no viewer shows seams between them.
        let from = top + height * step / f64::from(STEPS);
        figure.rectangle((left, from), (left + 12.0, top + height), colour);
    }
    for (label, down) in [("100", 5.0), ("50", height / 2.0), ("0", height - 5.0)] {
        figure.text((left + 17.0, top + down), label, TextStyle::new(Align::Start).sized(11.0));
    }
}
