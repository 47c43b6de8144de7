//! A game move by move, as a sheet of panels.

use parlour_rules::drawing::Drawing;
use parlour_rules::{Result, bail};

use crate::drawing::palette::FAINT;
use crate::drawing::{Align, Figure, TextStyle};

/// The most panels on one sheet.
pub const MOST_PANELS: usize = 1_000;

/// Points to a unit of a drawing, by itself and on a sheet.
const SCALE_ALONE: f64 = 34.0;
const SCALE_ON_SHEET: f64 = 22.0;
/// Panels shrink to keep within these, so that a PNG can be held in memory.
const LARGEST_SIDE: f64 = 2_000.0;
const LARGEST_AREA: f64 = 10e6;
const NARROWEST_PANEL: f64 = 110.0;
const NARROWEST_SHEET: f64 = 300.0;
const PAGE_WIDTH: f64 = 900.0;
const GAP: f64 = 14.0;
const LABEL_HEIGHT: f64 = 22.0;
const LINE_HEIGHT: f64 = 14.0;
/// For labels of several lines, which are sentences.
const NARROWEST_FOR_WORDS: f64 = 200.0;

/// The given frames of `drawing` in rows, each above its label, which may have several lines.
///
/// # Errors
/// If there are more than [`MOST_PANELS`].
pub fn sheet(
    title: &str,
    caption: &str,
    drawing: &Drawing,
    frames: &[(usize, String)],
) -> Result<Figure> {
    let count = frames.len().max(1);
    if count > MOST_PANELS {
        bail!("a sheet has at most {MOST_PANELS} panels, and this would have {count}");
    }
    let [near, far] = drawing.bounds();
    let (across, down) = (far.0 - near.0, far.1 - near.1);
    let scale = if count == 1 { SCALE_ALONE } else { SCALE_ON_SHEET }
        .min(LARGEST_SIDE / across.max(down))
        .min((LARGEST_AREA / (count as f64 * across * down)).sqrt());
    let more_lines = frames.iter().map(|(_, label)| label.matches('\n').count()).max().unwrap_or(0);
    let narrowest = if more_lines > 0 { NARROWEST_FOR_WORDS } else { NARROWEST_PANEL };
    let (width, height) = ((across * scale).max(narrowest), down * scale);
    let most_across = (PAGE_WIDTH / (width + GAP)).max((count as f64 * height / width).sqrt());
    let columns = count.div_ceil(count.div_ceil((most_across as usize).max(1)));

    let used = columns as f64 * (width + GAP) + GAP;
    let mut figure = Figure::titled(used.max(NARROWEST_SHEET), title, caption);
    let margin = (figure.size().0 - used) / 2.0 + GAP;
    let style = TextStyle::new(Align::Middle);
    for row in frames.chunks(columns) {
        let top = figure.band(height + LABEL_HEIGHT + more_lines as f64 * LINE_HEIGHT + GAP);
        for (column, (frame, label)) in row.iter().enumerate() {
            let left = margin + column as f64 * (width + GAP);
            let middle = left + width / 2.0;
            let origin = (middle - near.0.midpoint(far.0) * scale, top - near.1 * scale);
            figure.frame(drawing, *frame, origin, scale);
            let rule = top + height + 3.0;
            figure.line(&[(left, rule), (left + width, rule)], 0.5, FAINT);
            for (below, line) in (0..).map(f64::from).zip(label.split('\n')) {
                let at = (middle, rule + LABEL_HEIGHT / 2.0 + below * LINE_HEIGHT);
                figure.text(at, &style.fitted(line, width), style);
            }
        }
    }
    Ok(figure)
}
