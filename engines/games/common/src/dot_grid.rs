//! Boards of dots, with lines between neighbours. Dots are named as cells, and a line as `a1-b1`.

use std::fmt::Write;

use parlour_rules::drawing::{Mark, Point, Tone, piece_marks};
use parlour_rules::interaction::Gesture;
use parlour_rules::{Cell, Error, Result};

use crate::grid::Grid;

/// Two dots.
pub type Line = (usize, usize);

/// Every line, as one meets them in reading: those of the first row of dots, those below it, and so on.
pub fn lines(dots: Grid) -> Vec<Line> {
    let from_row = |row: usize, way| {
        let starts = row * dots.columns..(row + 1) * dots.columns;
        starts.filter_map(move |dot| Some((dot, dots.step(dot, way)?)))
    };
    (0..dots.rows).flat_map(|row| from_row(row, (1, 0)).chain(from_row(row, (0, 1)))).collect()
}

pub fn parse_line(dots: Grid, text: &str) -> Result<Line> {
    let no_line = || Error::input("write a line as two dots, such as a1-b1");
    let (from, to) = text.split_once('-').ok_or_else(no_line)?;
    let (from, to) = (dots.parse_cell(from)?, dots.parse_cell(to)?);
    let is_next = |way| dots.step(from.min(to), way) == Some(from.max(to));
    match is_next((1, 0)) || is_next((0, 1)) {
        true => Ok((from, to)),
        false => Err(Error::input("a line is one step across or down")),
    }
}

pub fn write_line(dots: Grid, (from, to): Line, text: &mut String) {
    dots.write_cell(from, text);
    text.push('-');
    dots.write_cell(to, text);
}

/// A click on the middle of the line with this `text`.
pub fn gestures(dots: Grid, text: &str) -> Vec<Gesture> {
    let Ok((from, to)) = parse_line(dots, text) else { return Vec::new() };
    let (from, to) = (dots.point(from), dots.point(to));
    Gesture::at((from.0.midpoint(to.0), from.1.midpoint(to.1)), Some([from, to]))
}

/// `sign` gives the character of each dot. A line is asked for with its lower dot first.
pub fn diagram(
    dots: Grid,
    is_drawn: &dyn Fn(Line) -> bool,
    sign: &dyn Fn(usize) -> char,
) -> String {
    let has = |dot, way| dots.step(dot, way).is_some_and(|other| is_drawn((dot, other)));
    let mut text: String =
        ('a'..='z').take(dots.columns).flat_map(|letter| [' ', ' ', ' ', letter]).collect();
    for row in 0..dots.rows {
        let (mut across, mut down) = (String::new(), String::new());
        for dot in row * dots.columns..(row + 1) * dots.columns {
            let _ = write!(across, "{}{}", sign(dot), if has(dot, (1, 0)) { "---" } else { "   " });
            down += if has(dot, (0, 1)) { "|   " } else { "    " };
        }
        let _ = write!(text, "\n{:2} {}", row + 1, across.trim_end());
        if row + 1 < dots.rows {
            let _ = write!(text, "\n{}", format!("   {down}").trim_end());
        }
    }
    text
}

/// The dots with their coordinates, and the lines, of which those are stressed that are new.
pub fn marks(dots: Grid, drawn: &mut dyn Iterator<Item = (Line, bool)>) -> Vec<Mark> {
    let label = |at, text: String| Mark::text(at, 0.28, text, Tone::Muted);
    let letters =
        (0..dots.columns).zip('a'..).map(|(x, letter)| label((x as f64, -0.4), letter.into()));
    let numbers = (0..dots.rows).map(|y| label((-0.4, y as f64), (y + 1).to_string()));
    let points = (0..dots.cells()).map(|dot| Mark::disc(dots.point(dot), 0.08).filled(Tone::Ink));
    let lines = drawn.map(|((from, to), is_new)| {
        let (tone, thickness) = if is_new { (Tone::Accent, 0.1) } else { (Tone::Ink, 0.06) };
        Mark::line(dots.point(from), dots.point(to)).stroked(tone, thickness)
    });
    letters.chain(numbers).chain(points).chain(lines).collect()
}

/// A board of points and `edges`, with the pieces of `cells`. Changes from `before` are stressed.
pub fn graph_marks(edges: &[[Point; 2]], before: &[Cell], cells: &[Cell]) -> Vec<Mark> {
    let line = |&[one, other]: &[Point; 2]| Mark::line(one, other).stroked(Tone::Muted, 0.04);
    let mut marks: Vec<_> = edges.iter().map(line).collect();
    for (old, cell) in before.iter().zip(cells) {
        marks.push(Mark::disc(cell.centre, 0.27).filled(Tone::Paper));
        marks.extend(piece_marks(cell, old != cell));
    }
    marks
}
