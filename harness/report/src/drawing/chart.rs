//! Data between two axes.

use std::ops::Range;

use super::axis::Axis;
use super::figure::{Figure, MARGIN};
use super::palette::{Colour, FAINT, INK, MUTED, SERIES};
use super::shapes::{Align, Point, TextStyle};

const TICK_LENGTH: f64 = 4.0;
const TICK_STYLE: TextStyle = TextStyle::new(Align::Middle).sized(11.0);
const LINE_HEIGHT: f64 = 18.0;
/// Marks differ as well as colours, for print in grey. The first is a disc.
const OUTLINES: [&[Point]; 5] = [
    &[],
    &[(-3.0, -3.0), (3.0, -3.0), (3.0, 3.0), (-3.0, 3.0)],
    &[(0.0, -4.5), (4.0, 3.0), (-4.0, 3.0)],
    &[(0.0, -4.5), (4.5, 0.0), (0.0, 4.5), (-4.5, 0.0)],
    &[(0.0, 4.5), (4.0, -3.0), (-4.0, -3.0)],
];
/// So many series in a row each have a pair of colour and mark to themselves.
pub(crate) const DISTINCT_SERIES: usize = OUTLINES.len() * SERIES.len();

pub(crate) fn series_colour(number: usize) -> Colour {
    SERIES[number % SERIES.len()]
}

/// A pair of axes on a [`Figure`]. Its methods take values on those axes.
#[derive(Debug)]
pub struct Chart<'a> {
    figure: &'a mut Figure,
    x: Axis,
    y: Axis,
    across: Range<f64>,
    up: Range<f64>,
}

impl<'a> Chart<'a> {
    /// Adds axes to `figure`, with `height` between the ends of the upright one.
    pub fn add(figure: &'a mut Figure, height: f64, x: Axis, mut y: Axis) -> Self {
        let width = figure.size().0;
        if y.ticks.len() as f64 * 15.0 > height {
            y.ticks = y.ticks.into_iter().step_by(2).collect();
        }
        for (_, label) in &mut y.ticks {
            *label = TICK_STYLE.fitted(label, 0.36 * width);
        }
        // At least room for `100%`, so that charts under each other line up.
        let widest = y.ticks.iter().map(|(_, label)| TICK_STYLE.width(label)).fold(34.0, f64::max);
        let title_room = if y.title.is_empty() { 0.0 } else { LINE_HEIGHT };
        let left = (MARGIN + title_room + widest + 2.0 * TICK_LENGTH).round();
        let top = figure.band(height + 8.0) + 4.0;
        let mut chart =
            Self { figure, x, y, across: left..width - 2.0 * MARGIN, up: top + height..top };
        chart.draw_upright_axis();
        chart.draw_level_axis();
        chart
    }

    fn draw_upright_axis(&mut self) {
        let Range { start: left, end: right } = self.across;
        for (value, label) in &self.y.ticks {
            let y = self.at((0.0, *value)).1;
            if self.y.grid {
                self.figure.line(&[(left, y), (right, y)], 1.0, FAINT);
            }
            self.figure.line(&[(left - TICK_LENGTH, y), (left, y)], 1.0, INK);
            let style = TextStyle { align: Align::End, ..TICK_STYLE };
            self.figure.text((left - 2.0 * TICK_LENGTH, y), label, style);
        }
        let middle = (MARGIN + 5.0, self.up.start.midpoint(self.up.end));
        let style = TextStyle::new(Align::Middle).turned();
        let room = self.up.start - self.up.end + 2.0 * MARGIN;
        self.figure.text(middle, &style.fitted(&self.y.title, room), style);
    }

    fn draw_level_axis(&mut self) {
        let (Range { start: left, end: right }, Range { start: bottom, end: top }) =
            (self.across.clone(), self.up.clone());
        let labels = self.figure.band(LINE_HEIGHT) + 9.0;
        let mut free_from = 0.0;
        for (value, label) in &self.x.ticks {
            let x = self.at((*value, 0.0)).0;
            if self.x.grid {
                self.figure.line(&[(x, top), (x, bottom)], 1.0, FAINT);
            }
            self.figure.line(&[(x, bottom), (x, bottom + TICK_LENGTH)], 1.0, INK);
            // A label that would run into the last one is left out.
            let label = TICK_STYLE.fitted(label, 110.0);
            let half = TICK_STYLE.width(&label) / 2.0;
            if x - half >= free_from {
                self.figure.text((x.min(right + 1.5 * MARGIN - half), labels), &label, TICK_STYLE);
                free_from = x + half + 6.0;
            }
        }
        self.figure.line(&[(left, top), (left, bottom), (right, bottom)], 1.0, INK);
        if !self.x.title.is_empty() {
            let style = TextStyle::new(Align::Middle);
            let middle = (left.midpoint(right), self.figure.band(LINE_HEIGHT + 4.0) + 10.0);
            self.figure.text(middle, &style.fitted(&self.x.title, right - left), style);
        }
    }

    /// The place of two values on the figure. Values out of range, infinite ones too, lie on the edge.
    pub fn at(&self, (x, y): (f64, f64)) -> Point {
        let place = |ends: &Range<f64>, share: f64| ends.start + share * (ends.end - ends.start);
        (place(&self.across, self.x.share(x)), place(&self.up, self.y.share(y)))
    }

    /// The figure, for drawing at a place from [`at`](Self::at).
    pub fn figure(&mut self) -> &mut Figure {
        self.figure
    }

    /// Fills a rectangle.
    pub fn bar(&mut self, x: Range<f64>, y: Range<f64>, colour: Colour) {
        self.figure.rectangle(self.at((x.start, y.start)), self.at((x.end, y.end)), colour);
    }

    /// Draws a thin line to compare with.
    pub fn rule(&mut self, from: (f64, f64), to: (f64, f64)) {
        self.figure.line(&[self.at(from), self.at(to)], 1.0, MUTED);
    }

    /// Joins `points`.
    pub fn line(&mut self, points: &[(f64, f64)], colour: Colour) {
        self.figure.line(&Vec::from_iter(points.iter().map(|&point| self.at(point))), 1.5, colour);
    }

    /// Draws a dashed line across the chart at `y`, with the mark of the series `number` at its end.
    pub fn level(&mut self, y: f64, number: usize) {
        let (Range { start, end }, y) = (self.across.clone(), self.at((0.0, y)).1);
        for x in (start as u32..end as u32 - 5).step_by(9).map(f64::from) {
            self.figure.line(&[(x, y), (x + 5.0, y)], 1.0, series_colour(number));
        }
        draw_series(self.figure, &[], &[(end, y)], number);
    }

    /// Draws a level or upright error bar.
    pub fn error_bar(&mut self, low: (f64, f64), high: (f64, f64), colour: Colour) {
        self.open_bar([low, high], [false; 2], colour);
    }

    /// The same, with `arrows` at some of its ends.
    pub fn open_bar(&mut self, [low, high]: [(f64, f64); 2], arrows: [bool; 2], colour: Colour) {
        self.line(&[low, high], colour);
        let (dx, dy) = if low.1 == high.1 { (1.0, 0.0) } else { (0.0, -1.0) };
        for (end, outwards, is_arrow) in [(low, -1.0, arrows[0]), (high, 1.0, arrows[1])] {
            let (x, y) = self.at(end);
            let back = if is_arrow { 6.0 * outwards } else { 0.0 };
            let wing = |side: f64| (x - back * dx + side * dy, y - back * dy + side * dx);
            self.figure.line(&[wing(-3.5), (x, y), wing(3.5)], 1.5, colour);
        }
    }

    /// Joins and marks `points`, in the colour and the mark of the series with this `number`.
    pub fn series(&mut self, points: &[(f64, f64)], number: usize) {
        let places: Vec<_> = points.iter().map(|&point| self.at(point)).collect();
        draw_series(self.figure, &places, &places, number);
    }

    /// Adds a legend for the series with these numbers.
    pub fn legend<'n>(self, names: impl IntoIterator<Item = (usize, &'n str)>) {
        const SAMPLE: f64 = 28.0;
        let (style, room) = (TextStyle::new(Align::Start), self.across.end - self.across.start);
        let (mut x, mut y) = (f64::INFINITY, 0.0);
        for (number, name) in names {
            let name = style.fitted(name, room - SAMPLE);
            if x + SAMPLE + style.width(&name) > self.across.end {
                (x, y) = (self.across.start, self.figure.band(LINE_HEIGHT) + 10.0);
            }
            draw_series(self.figure, &[(x, y), (x + 22.0, y)], &[(x + 11.0, y)], number);
            self.figure.text((x + SAMPLE, y), &name, style);
            x += SAMPLE + style.width(&name) + 18.0;
        }
    }
}

fn draw_series(figure: &mut Figure, line: &[Point], marks: &[Point], number: usize) {
    let colour = series_colour(number);
    if line.len() > 1 {
        figure.line(line, 1.5, colour);
    }
    for &(x, y) in marks {
        match OUTLINES[number % OUTLINES.len()] {
            [] => figure.disc((x, y), 3.5, colour),
            outline => {
                let corners: Vec<_> = outline.iter().map(|(dx, dy)| (x + dx, y + dy)).collect();
                figure.polygon(&corners, colour);
            }
        }
    }
}
