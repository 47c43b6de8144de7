//! Colours that readers with any common colour blindness can tell apart: Okabe and Ito's set.

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u8, pub u8, pub u8);

/// The background.
pub const PAPER: Colour = Colour(255, 255, 255);
/// Text and axes.
pub const INK: Colour = Colour(34, 34, 34);
/// Lesser text, and lines to compare with.
pub const MUTED: Colour = Colour(102, 102, 102);
/// Grid lines.
pub const FAINT: Colour = Colour(226, 226, 226);
/// A line that only joins marks.
pub const JOIN: Colour = Colour(176, 176, 176);
/// The main colour; also a win.
pub const BLUE: Colour = Colour(0, 114, 178);
/// The second colour.
pub const ORANGE: Colour = Colour(230, 159, 0);
/// The opposite of [`BLUE`]; a loss.
pub const VERMILION: Colour = Colour(213, 94, 0);

/// For lines that share a chart.
pub const SERIES: [Colour; 7] = [
    BLUE,
    ORANGE,
    Colour(0, 158, 115),
    VERMILION,
    Colour(204, 121, 167),
    Colour(86, 180, 233),
    INK,
];

impl Colour {
    /// The colour that lies `share` of the way to `other`.
    #[must_use]
    pub fn towards(self, other: Self, share: f64) -> Self {
        let mix = |from: u8, to: u8| {
            (f64::from(from) * (1.0 - share) + f64::from(to) * share + 0.5) as u8
        };
        Self(mix(self.0, other.0), mix(self.1, other.1), mix(self.2, other.2))
    }

    /// [`INK`] or [`PAPER`], whichever reads better on this colour.
    #[must_use]
    pub fn contrasting(self) -> Self {
        let luma =
            0.299 * f64::from(self.0) + 0.587 * f64::from(self.1) + 0.114 * f64::from(self.2);
        if luma > 130.0 { INK } else { PAPER }
    }
}

/// From [`VERMILION`] at 0 through near white to [`BLUE`] at 1.
pub fn of_score(score: f64) -> Colour {
    let end = if score < 0.5 { VERMILION } else { BLUE };
    Colour(240, 240, 240).towards(end, (2.0 * score - 1.0).abs())
}
