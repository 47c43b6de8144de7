//! What a figure is made of.

use parlour_rules::text::printable;

use super::font;
use super::palette::{Colour, INK};

/// Across and down from the top left.
pub type Point = (f64, f64);

/// Which part of a text lies at its point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its beginning.
    Start,
    /// Its middle.
    Middle,
    /// Its end.
    End,
}

/// How to set a line of text. The line is centred on its point from top to bottom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle {
    /// The font size.
    pub size: f64,
    /// Its colour.
    pub colour: Colour,
    /// Its place along the line.
    pub align: Align,
    /// Whether it reads from the bottom up.
    pub upright: bool,
}

impl TextStyle {
    /// The style of labels.
    pub const fn new(align: Align) -> Self {
        Self { size: 12.0, colour: INK, align, upright: false }
    }

    /// The same in another size.
    #[must_use]
    pub const fn sized(self, size: f64) -> Self {
        Self { size, ..self }
    }

    /// The same in another colour.
    #[must_use]
    pub const fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    /// The same, reading from the bottom up.
    #[must_use]
    pub const fn turned(self) -> Self {
        Self { upright: true, ..self }
    }

    /// The length of `text` in this style.
    pub fn width(&self, text: &str) -> f64 {
        self.size * text.chars().map(font::advance).sum::<f64>()
    }

    /// `text` made printable and, to fit `width`, cut in the middle: names often differ at the end.
    pub fn fitted(&self, text: &str, width: f64) -> String {
        let text = printable(text);
        if self.width(&text) <= width {
            return text.into();
        }
        let half = (width - self.width("…")) / 2.0;
        let within_half = |letters: &mut dyn Iterator<Item = char>| -> Vec<char> {
            let mut used = 0.0;
            let fits = |&letter: &char| {
                used += self.size * font::advance(letter);
                used <= half
            };
            letters.take_while(fits).collect()
        };
        let (head, tail) = (within_half(&mut text.chars()), within_half(&mut text.chars().rev()));
        head.into_iter().chain(['…']).chain(tail.into_iter().rev()).collect()
    }
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Rectangle([Point; 2], Colour),
    Polygon(Vec<Point>, Colour),
    Disc(Point, f64, Colour),
    Line(Vec<Point>, f64, Colour),
    Text(Point, String, TextStyle),
}

pub(super) fn as_text(text: &str) -> String {
    // XML has no way to write these two.
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
