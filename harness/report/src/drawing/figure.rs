//! A list of shapes, which grows downwards.

use std::sync::Arc;

use parlour_rules::drawing::Drawing;

use super::marks::Panel;
use super::palette::{Colour, MUTED};
use super::shapes::{Align, Point, Shape, TextStyle, as_text};

/// The width of a figure whose contents do not decide it.
pub(crate) const WIDTH: f64 = 640.0;
/// The empty border of a figure.
pub(super) const MARGIN: f64 = 14.0;

/// A drawing of a fixed width. Each thing added to it takes a new band at the bottom.
#[derive(Clone, Debug)]
pub struct Figure {
    width: f64,
    bottom: f64,
    pub(super) shapes: Vec<Shape>,
    /// Painted after the shapes.
    pub(super) panels: Vec<Panel>,
    /// Whether it leaves out its paragraphs.
    is_bare: bool,
    /// The names that its PNG shows as numbers, from 1.
    pub(super) keys: Arc<[String]>,
}

impl Figure {
    /// A figure that so far has only its title, and under it a caption unless that is empty.
    pub fn titled(width: f64, title: &str, caption: &str) -> Self {
        let mut figure = Self { is_bare: false, ..Self::bare(width) };
        figure.heading(title, 15.0);
        figure.paragraph(caption);
        figure.band(8.0);
        figure
    }

    /// A figure with no title and no notes, for a paper that gives it a caption.
    pub(crate) fn bare(width: f64) -> Self {
        let (shapes, panels) = Default::default();
        Self { width, bottom: MARGIN, shapes, panels, is_bare: true, keys: Arc::default() }
    }

    pub(crate) fn with_keys(self, keys: Arc<[String]>) -> Self {
        Self { keys, ..self }
    }

    /// Its width and its height so far.
    pub fn size(&self) -> (f64, f64) {
        (self.width, self.bottom + MARGIN)
    }

    /// Makes room of `height` at the bottom, and returns where that begins.
    pub fn band(&mut self, height: f64) -> f64 {
        self.bottom += height;
        self.bottom - height
    }

    /// Adds one line of text in a font of `size`.
    pub fn heading(&mut self, text: &str, size: f64) {
        let style = TextStyle::new(Align::Start).sized(size);
        let top = self.band(1.5 * size);
        let text = style.fitted(text, self.width - 2.0 * MARGIN);
        self.text((MARGIN, top + size / 2.0), &text, style);
    }

    /// Adds small text, wrapped to the width, unless the figure is bare.
    pub fn paragraph(&mut self, text: &str) {
        if !self.is_bare {
            self.footnote(text);
        }
    }

    /// The same, even if it is.
    pub(super) fn footnote(&mut self, text: &str) {
        let style = TextStyle::new(Align::Start).sized(11.0).coloured(MUTED);
        let room = self.width - 2.0 * MARGIN;
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace().map(|word| style.fitted(word, room / 2.0)) {
            match lines.last_mut() {
                Some(line) if style.width(&format!("{line} {word}")) <= room => {
                    line.extend([" ", &word]);
                }
                _ => lines.push(word),
            }
        }
        for line in lines {
            let top = self.band(15.0);
            self.text((MARGIN, top + 7.0), &line, style);
        }
    }

    /// Fills the rectangle between two opposite corners.
    pub fn rectangle(&mut self, one: Point, other: Point, colour: Colour) {
        let corners = [f64::min, f64::max].map(|pick| (pick(one.0, other.0), pick(one.1, other.1)));
        self.shapes.push(Shape::Rectangle(corners, colour));
    }

    /// Fills a polygon.
    pub fn polygon(&mut self, corners: &[Point], colour: Colour) {
        self.shapes.push(Shape::Polygon(corners.into(), colour));
    }

    /// Fills a circle.
    pub fn disc(&mut self, centre: Point, radius: f64, colour: Colour) {
        self.shapes.push(Shape::Disc(centre, radius, colour));
    }

    /// Draws a line through `points`.
    pub fn line(&mut self, points: &[Point], thickness: f64, colour: Colour) {
        self.shapes.push(Shape::Line(points.into(), thickness, colour));
    }

    /// Sets one line of text. Whatever it holds, it stays text.
    pub fn text(&mut self, at: Point, text: &str, style: TextStyle) {
        self.shapes.push(Shape::Text(at, as_text(text), style));
    }

    /// Shows one frame of a game's drawing, with `scale` points to its unit.
    pub fn frame(&mut self, drawing: &Drawing, frame: usize, origin: Point, scale: f64) {
        self.panels.push(Panel { marks: drawing.frame(frame).cloned().collect(), origin, scale });
    }
}
