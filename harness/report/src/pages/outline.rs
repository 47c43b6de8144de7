//! A puzzle's strategy as a tree that unfolds.

use std::io::Write;

use askama::Template;
use parlour_rules::Result;
use parlour_rules::text::printable;

use super::STYLE;
use crate::numbers::grouped;
use crate::pictures::wrappable;

const MOST_LINES: usize = 20_000;
/// Browsers flatten what is nested much deeper.
const DEEPEST: usize = 100;

#[derive(Template)]
#[template(path = "outline.html")]
struct Page<'a> {
    title: &'a str,
    is_live: bool,
    notes: Vec<String>,
    lines: Vec<Line>,
}

struct Line {
    text: String,
    /// Whether the next line lies below this one.
    opens: bool,
    /// How many of the lines above end with this one.
    closes: usize,
}

/// Writes a tree whose `lines` are each a depth and a text, before those below it. It holds as many
/// levels as fit, and returns how many lines that is.
///
/// # Errors
/// If the writer fails.
pub fn write_outline(
    out: &mut impl Write,
    title: &str,
    remark: Option<&str>,
    lines: &[(usize, String)],
) -> Result<usize> {
    let within = |deepest| lines.iter().filter(move |(depth, _)| *depth <= deepest);
    let deepest = (1..=DEEPEST).take_while(|&deepest| within(deepest).count() <= MOST_LINES).last();
    let kept: Vec<_> = within(deepest.unwrap_or(1)).take(MOST_LINES).collect();
    let nexts = kept.iter().skip(1).map(|(depth, _)| *depth).chain([0]);
    let line = |((depth, text), next): (&&(usize, String), usize)| Line {
        text: printable(text).into(),
        opens: next > *depth,
        closes: depth.saturating_sub(next),
    };
    let [held, all] = [kept.len(), lines.len()].map(|count| grouped(count as u64));
    let cut = (kept.len() < lines.len()).then(|| {
        format!("This page holds the first levels, {held} of {all} lines; a txt file has all.")
    });
    let notes = remark.map(String::from).into_iter().chain(cut).collect();
    Page {
        title: &wrappable(title),
        is_live: false,
        notes,
        lines: kept.iter().zip(nexts).map(line).collect(),
    }
    .write_into(out)?;
    Ok(kept.len())
}
