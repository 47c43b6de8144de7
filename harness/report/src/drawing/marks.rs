//! The marks of a game's drawing, as SVG elements and as pixels. Plotters has only whole
//! coordinates and no curves, so they do not go through it.

use std::fmt::{self, Display, Write};

use askama::filters::{Escaper, Html};
use parlour_rules::Player;
use parlour_rules::drawing::{Mark, Shape, Tone};

use super::font::{FAMILY, HALF_X_HEIGHT};
use super::palette::{Colour, FAINT, INK, MUTED, PAPER, VERMILION};
use super::shapes::{Align, Point, Shape as Flat, TextStyle, as_text};

/// One frame of a drawing, placed in a figure.
#[derive(Clone, Debug)]
pub(super) struct Panel {
    pub(super) marks: Vec<Mark>,
    /// Where the drawing's origin lies.
    pub(super) origin: Point,
    /// Points to a unit of the drawing.
    pub(super) scale: f64,
}

/// A mark is written with this many units to one of its drawing: browsers set tiny fonts badly.
const SVG_UNIT: f64 = 100.0;

fn colour(tone: Tone) -> Colour {
    match tone {
        Tone::Paper | Tone::Piece(Player::Second) => PAPER,
        Tone::Faint => FAINT,
        Tone::Muted => MUTED.towards(PAPER, 0.12),
        Tone::Accent => VERMILION,
        _ => INK,
    }
}

struct Paint(Tone);

impl Display for Paint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Colour(red, green, blue) = colour(self.0);
        write!(formatter, "#{red:02X}{green:02X}{blue:02X}")
    }
}

pub(crate) fn units(length: f64) -> i64 {
    (length * SVG_UNIT).round() as i64
}

fn write_points<'a>(svg: &mut String, points: impl IntoIterator<Item = &'a Point>) -> fmt::Result {
    points.into_iter().try_for_each(|&(x, y)| write!(svg, " {},{}", units(x), units(y)))
}

/// A mark as an SVG element, in [`units`], for a page to put into a picture of its own.
pub(crate) fn element(mark: &Mark) -> String {
    let mut svg = String::new();
    // A string takes all that is written to it.
    let _ = write_element(&mut svg, mark);
    svg.truncate(svg.trim_end().len());
    svg
}

fn write_element(svg: &mut String, mark: &Mark) -> fmt::Result {
    match &mark.shape {
        Shape::Polygon(corners) => {
            svg.push_str("<path d=\"M");
            write_points(svg, corners)?;
            svg.push_str(" Z\"");
        }
        Shape::Curve(start, pieces) => {
            svg.push_str("<path d=\"M");
            write_points(svg, [start])?;
            svg.push_str(" Q");
            write_points(svg, pieces.iter().flatten())?;
            svg.push('"');
        }
        Shape::Disc((x, y), radius) => {
            let [x, y, radius] = [*x, *y, *radius].map(units);
            write!(svg, "<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\"")?;
        }
        Shape::Text((x, y), size, _) => {
            let [x, y, size] = [*x, y + BASELINE * size, *size].map(units);
            write!(svg, "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\"")?;
        }
        _ => return Ok(()),
    }
    if let Some(tone) = mark.fill {
        write!(svg, " fill=\"{}\"", Paint(tone))?;
    }
    if let Some((tone, thickness)) = mark.stroke {
        write!(svg, " stroke=\"{}\" stroke-width=\"{}\"", Paint(tone), units(thickness))?;
    }
    if let Shape::Text(_, _, text) = &mark.shape {
        svg.push('>');
        Html.write_escaped_str(&mut *svg, &as_text(text))?;
        svg.write_str("</text>\n")
    } else {
        svg.write_str("/>\n")
    }
}

/// How far the baseline lies below the middle of a digit, in ems.
const BASELINE: f64 = 0.36;

impl Panel {
    /// Appends a group to an SVG document that has `zoom` units to a point.
    pub(super) fn write_svg(&self, svg: &mut String, zoom: f64) -> fmt::Result {
        let (x, y, scale) =
            (self.origin.0 * zoom, self.origin.1 * zoom, self.scale * zoom / SVG_UNIT);
        writeln!(
            svg,
            "<g transform=\"translate({x:.1} {y:.1}) scale({scale:.5})\" fill=\"none\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\" font-family=\"{FAMILY}\" \
             text-anchor=\"middle\">"
        )?;
        self.marks.iter().try_for_each(|mark| write_element(svg, mark))?;
        svg.write_str("</g>\n")
    }

    /// The marks as shapes of a figure, with curves cut into short segments.
    pub(super) fn flattened(&self) -> Vec<Flat> {
        let place =
            |&(x, y): &Point| (self.origin.0 + x * self.scale, self.origin.1 + y * self.scale);
        let mut shapes = Vec::new();
        for mark in &self.marks {
            let fill = mark.fill.map(colour);
            let outline: Vec<_> = match &mark.shape {
                Shape::Polygon(corners) => {
                    let outline: Vec<_> =
                        corners.iter().chain(corners.first()).map(place).collect();
                    shapes.extend(fill.map(|fill| Flat::Polygon(outline.clone(), fill)));
                    outline
                }
                Shape::Curve(start, pieces) => flatten(*start, pieces).iter().map(place).collect(),
                Shape::Disc(centre, radius) => {
                    let disc = |fill| Flat::Disc(place(centre), radius * self.scale, fill);
                    shapes.extend(fill.map(disc));
                    let angles =
                        (0..=32).map(|step| f64::from(step) * std::f64::consts::TAU / 32.0);
                    let on_rim = |angle: f64| {
                        (centre.0 + radius * angle.cos(), centre.1 + radius * angle.sin())
                    };
                    angles.map(|angle| place(&on_rim(angle))).collect()
                }
                Shape::Text((x, y), size, text) => {
                    let style = TextStyle::new(Align::Middle).sized(size * self.scale);
                    let at = place(&(*x, y + (BASELINE - HALF_X_HEIGHT) * size));
                    shapes.extend(
                        fill.map(|fill| Flat::Text(at, as_text(text), style.coloured(fill))),
                    );
                    continue;
                }
                _ => continue,
            };
            if let Some((tone, thickness)) = mark.stroke {
                shapes.push(Flat::Line(outline, thickness * self.scale, colour(tone)));
            }
        }
        shapes
    }
}

fn flatten(start: Point, pieces: &[[Point; 2]]) -> Vec<Point> {
    let mut points = vec![start];
    for &[control, end] in pieces {
        let from = points[points.len() - 1];
        points.extend([0.25, 0.5, 0.75, 1.0].map(|t: f64| {
            let mix =
                |a: f64, b: f64, c: f64| (1.0 - t) * ((1.0 - t) * a + 2.0 * t * b) + t * t * c;
            (mix(from.0, control.0, end.0), mix(from.1, control.1, end.1))
        }));
    }
    points
}
