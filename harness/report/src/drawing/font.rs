//! The built-in font. Plotters' own rasteriser drops the side bearings of letters, so text is set here.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId, PxScale, point};
use foldhash::HashMap;

/// For SVG. Verdana has nearly the widths of DejaVu Sans.
pub(super) const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";
/// How far the middle of a lower-case letter lies above the baseline, in ems.
pub(super) const HALF_X_HEIGHT: f64 = 0.27;

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the built-in font is valid")
});

fn units_per_em() -> f32 {
    FONT.units_per_em().expect("the built-in font has a size")
}

/// How far `letter` moves the pen, in ems. One that the font lacks gets room for a viewer's own.
pub(super) fn advance(letter: char) -> f64 {
    match FONT.glyph_id(letter) {
        GlyphId(0) => 1.0,
        glyph => f64::from(FONT.h_advance_unscaled(glyph) / units_per_em()),
    }
}

/// Whether the font has every letter of `text`, and none is of a script that runs from right to left.
pub(crate) fn can_draw(text: &str) -> bool {
    let runs_leftwards = |letter| matches!(letter, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    let has = |letter: char| letter.is_control() || FONT.glyph_id(letter) != GlyphId(0);
    text.chars().all(|letter| letter.is_ascii() || has(letter) && !runs_leftwards(letter))
}

/// A pixel of a letter: its offset from the pen, and how much of it is covered.
type Dot = (i32, i32, f64);

/// Rasterises each letter once.
#[derive(Default)]
pub(super) struct GlyphCache(HashMap<(char, u64), Vec<Dot>>);

impl GlyphCache {
    /// Shows `paint` the pixels of `text`, as offsets from the start of its baseline.
    pub(super) fn set(&mut self, text: &str, em: f64, mut paint: impl FnMut(i32, i32, f64)) {
        let mut pen = 0.0_f64;
        for letter in text.chars() {
            let dots =
                self.0.entry((letter, em.to_bits())).or_insert_with(|| rasterise(letter, em));
            dots.iter().for_each(|&(x, y, cover)| paint(pen.round() as i32 + x, y, cover));
            pen += em * advance(letter);
        }
    }
}

fn rasterise(letter: char, em: f64) -> Vec<Dot> {
    let scale = PxScale::from(em as f32 * FONT.height_unscaled() / units_per_em());
    let glyph = FONT.glyph_id(letter).with_scale_and_position(scale, point(0.0, 0.0));
    let mut dots = Vec::new();
    if let Some(outline) = FONT.outline_glyph(glyph) {
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, cover| {
            if cover > 0.01 {
                let (x, y) = (corner.x as i32 + x as i32, corner.y as i32 + y as i32);
                dots.push((x, y, f64::from(cover.min(1.0))));
            }
        });
    }
    dots
}
