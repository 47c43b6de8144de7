//! A strategy drawn as a tree that grows to the right.

use parlour_puzzle_solve::{Branch, Outline};
use parlour_report::drawing::palette::{BLUE, FAINT, MUTED, PAPER};
use parlour_report::drawing::{Align, Figure, TextStyle};

const MOST_ROWS: usize = 300;
const MOST_LEVELS: usize = 12;
const ROW: f64 = 21.0;
const MARGIN: f64 = 14.0;
const PADDING: f64 = 5.0;
/// Between a box and the fork to its branches, and between that and their words.
const STEM: f64 = 12.0;
const WIDEST_TEXT: f64 = 420.0;
const ACTION: TextStyle = TextStyle::new(Align::Start);
const CONDITION: TextStyle = ACTION.sized(11.0).coloured(MUTED);

/// Whether each of `branches` has none below it within `deepest` levels.
fn leaves<'a>(branches: &'a [Branch], deepest: usize) -> impl Iterator<Item = bool> + 'a {
    let nexts = branches.iter().skip(1).map(|next| next.depth).chain([0]);
    branches
        .iter()
        .zip(nexts)
        .map(move |(own, next)| own.depth == deepest || own.depth < deepest && next <= own.depth)
}

/// It shows as many levels as fit, and says so if that is not all.
pub(crate) fn draw(game: &str, remark: Option<&str>, outline: &Outline) -> Figure {
    let (branches, parents) = (&outline.branches, outline.parents());
    let rows_to = |deepest| leaves(branches, deepest).filter(|&is_leaf| is_leaf).count();
    let whole = branches.iter().map(|branch| branch.depth).max().unwrap_or(0);
    let deepest =
        (1..=whole.min(MOST_LEVELS)).rfind(|&deepest| rows_to(deepest) <= MOST_ROWS).unwrap_or(1);

    // A leaf takes the next row, and any other branch lies midway between its first and last.
    let (mut spans, mut rows) = (vec![None; branches.len()], 0);
    for (place, _) in
        leaves(branches, deepest).enumerate().filter(|(_, is_leaf)| *is_leaf).take(MOST_ROWS)
    {
        for own in std::iter::successors(Some(place), |&own| parents[own]) {
            spans[own] = Some((spans[own].map_or(rows, |(first, _)| first), rows));
        }
        rows += 1;
    }
    let shown = || {
        branches
            .iter()
            .zip(&spans)
            .enumerate()
            .filter_map(|(place, (own, span))| Some((place, own, (*span)?)))
    };

    // For each level: where its conditions begin, where its boxes do, and where those end.
    let (mut columns, mut right) = (Vec::new(), MARGIN - 2.0 * STEM);
    for level in 0..=deepest {
        let widest = |width: fn(&Branch) -> f64| {
            let own = shown().filter(|(_, own, _)| own.depth == level);
            own.map(|(_, own, _)| width(own)).fold(0.0, f64::max).min(WIDEST_TEXT)
        };
        let left = right + 2.0 * STEM;
        let boxes = left + widest(|own| CONDITION.width(&own.condition)) + PADDING;
        right = boxes + widest(|own| ACTION.width(&own.action)) + 2.0 * PADDING;
        columns.push((left, boxes, right));
    }

    let cut = (shown().count() < branches.len())
        .then_some("the picture shows only the beginning; a txt file has it all");
    let game = game.replace(':', ": ").replace(',', ", ");
    let caption = [Some(&*game), remark, cut].into_iter().flatten().collect::<Vec<_>>().join("; ");
    let mut figure = Figure::titled((right + MARGIN).max(420.0), "Strategy", &caption);
    let top = figure.band(rows as f64 * ROW);
    let middle = |(first, last): (usize, usize)| top + (first + last + 1) as f64 * ROW / 2.0;
    for (place, own, span) in shown() {
        let ((left, boxes, right), y) = (columns[own.depth], middle(span));
        if let Some(above) = parents[place].and_then(|parent| spans[parent]).map(middle) {
            let fork = left - STEM;
            figure.line(
                &[(fork - STEM, above), (fork, above), (fork, y), (left - 3.0, y)],
                1.0,
                MUTED,
            );
        }
        let is_end = branches.get(place + 1).is_none_or(|next| next.depth <= own.depth);
        figure.rectangle(
            (boxes, y - 9.0),
            (right, y + 9.0),
            if is_end { PAPER.towards(BLUE, 0.2) } else { FAINT },
        );
        figure.text((left, y), &CONDITION.fitted(&own.condition, WIDEST_TEXT), CONDITION);
        figure.text((boxes + PADDING, y), &ACTION.fitted(&own.action, WIDEST_TEXT), ACTION);
    }
    figure
}
