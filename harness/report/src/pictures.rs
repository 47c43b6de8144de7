//! Pictures of what solvers know.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use parlour_rules::{Cell, CellShape, Evaluation, Player, Score, Value};

use crate::drawing::palette::{self, BLUE, Colour, FAINT, INK, MUTED, PAPER, VERMILION};
use crate::drawing::{Align, Axis, Chart, Figure, Point, TextStyle, WIDTH};

const SIDE_ROOM: f64 = 20.0;
const LARGEST_CELL: f64 = 64.0;
const TILES_ACROSS: usize = 8;
/// More marks than this across a chart would only hide each other.
const MOST_COLUMNS: usize = 600;

/// A spec with spaces at which a caption may break.
pub(crate) fn wrappable(game: &str) -> String {
    game.replace(':', ": ").replace(',', ", ")
}

fn colour_of(value: Value) -> Colour {
    match value {
        Value::Win => BLUE,
        Value::Draw => FAINT,
        Value::Loss => PAPER.towards(VERMILION, 0.55),
    }
}

/// W, D or L, and the margin or else the plies.
pub(crate) fn short_label(evaluation: Evaluation) -> String {
    let number =
        evaluation.margin.map_or(evaluation.plies, |margin| Some(margin.unsigned_abs().into()));
    Score::new(evaluation.value, number).to_string().to_uppercase()
}

/// The value of each move for the side that makes it: on its cell if it names one of `cells`, and else
/// on a tile below the board.
pub fn move_values(
    game: &str,
    mover: Player,
    cells: &[Cell],
    moves: &[(String, Evaluation)],
) -> Figure {
    let has_margins = moves.iter().any(|(_, evaluation)| evaluation.margin.is_some());
    let number = if has_margins { "the margin" } else { "the plies to the end" };
    let caption = format!(
        "{}. W is a win for the {mover} player, D a draw and L a loss; a number is {number}.",
        wrappable(game)
    );
    let value_at =
        |name: &str| moves.iter().find(|(text, _)| text == name).map(|(_, evaluation)| *evaluation);
    let extent = |part: fn(&Cell) -> f64| cells.iter().map(part).fold(0.0, f64::max) + 1.0;
    let (across, down) = (extent(|cell| cell.centre.0), extent(|cell| cell.centre.1));
    let size = LARGEST_CELL.min((WIDTH - 2.0 * SIDE_ROOM) / across);
    let others: Vec<_> =
        moves.iter().filter(|(text, _)| !cells.iter().any(|cell| cell.name == *text)).collect();
    let tiles_width = others.len().min(TILES_ACROSS) as f64 * LARGEST_CELL;
    let width = (across * size).max(tiles_width).max(360.0) + 2.0 * SIDE_ROOM;
    let mut figure = Figure::titled(width, &format!("The {mover} player's moves"), &caption);

    if !cells.is_empty() {
        let (left, top) = ((width - across * size) / 2.0, figure.band((down + 0.3) * size));
        for cell in cells {
            let centre = (left + (cell.centre.0 + 0.5) * size, top + (cell.centre.1 + 0.6) * size);
            draw_cell(&mut figure, cell, centre, size, value_at(&cell.name));
        }
    }
    for row in others.chunks(TILES_ACROSS) {
        let top = figure.band(LARGEST_CELL);
        for (place, (text, evaluation)) in row.iter().enumerate() {
            let centre = (
                (width - tiles_width) / 2.0 + (place as f64 + 0.5) * LARGEST_CELL,
                top + LARGEST_CELL / 2.0,
            );
            let tile = Cell::new(text.clone(), centre, CellShape::Square, None);
            draw_cell(&mut figure, &tile, centre, LARGEST_CELL, Some(*evaluation));
        }
    }
    figure
}

/// `evaluation` is `None` where there is no move.
fn draw_cell(
    figure: &mut Figure,
    cell: &Cell,
    (x, y): Point,
    size: f64,
    evaluation: Option<Evaluation>,
) {
    let (corners, turn) =
        if cell.shape == CellShape::Hexagon { (6, TAU / 12.0) } else { (4, TAU / 8.0) };
    let radius = 0.48 * size / turn.cos();
    let corner = |corner: u32| turn + TAU * f64::from(corner) / f64::from(corners);
    let outline: Vec<_> = (0..=corners)
        .map(corner)
        .map(|angle| (x + radius * angle.cos(), y + radius * angle.sin()))
        .collect();
    let fill = evaluation.map_or(PAPER, |evaluation| colour_of(evaluation.value));
    figure.polygon(&outline, fill);
    figure.line(&outline, 0.5, MUTED);
    let style = TextStyle::new(Align::Middle).coloured(fill.contrasting());
    if let (Some(player), None) = (cell.piece, evaluation) {
        let colour = [INK, FAINT][player.index()];
        figure.disc((x, y), 0.34 * size, INK);
        figure.disc((x, y), 0.32 * size, colour);
        let style = style.sized(0.3 * size).coloured(colour.contrasting());
        return figure.text((x, y), ["x", "o"][player.index()], style);
    }
    let small = style.sized(0.18 * size);
    figure.text((x, y - 0.2 * size), &small.fitted(&cell.name, 0.9 * size), small);
    if let Some(evaluation) = evaluation {
        let label = short_label(evaluation);
        let large = style.sized(0.27 * size);
        figure.text((x, y + 0.1 * size), &large.fitted(&label, 0.9 * size), large);
    }
}

/// A mark for each heap at its value. `period` is a preperiod and a period.
pub fn grundy_sequence(code: &str, values: &[u16], period: Option<(u64, u64)>) -> Figure {
    let caption = period
        .map_or("No period is proved by these values.".into(), |(start, length)| {
            format!("Period {length} from heap {start}, which the line marks.")
        });
    let mut figure =
        Figure::titled(WIDTH, &format!("Grundy values of the octal game {code}"), &caption);
    let (heaps, top) =
        (values.len() as f64, f64::from(values.iter().copied().max().unwrap_or(0)) + 1.0);
    let (x, y) = (Axis::whole(-1.0..heaps, "Heap"), Axis::whole(-0.5..top, "Grundy value"));
    let mut chart = Chart::add(&mut figure, 240.0, x, y);
    if let Some((start, _)) = period {
        chart.rule((start as f64 - 0.5, -0.5), (start as f64 - 0.5, top));
    }
    // Heaps that share a column and a row of pixels share a mark.
    let (heaps_a_column, values_a_row) =
        (values.len().div_ceil(MOST_COLUMNS).max(1), (top / 120.0).ceil() as u16);
    let radius = (400.0 / heaps).clamp(1.0, 3.0);
    for (column, values) in values.chunks(heaps_a_column).enumerate() {
        let mut rows = BTreeSet::new();
        rows.extend(values.iter().map(|value| value - value % values_a_row));
        for value in rows {
            let centre = chart.at(((column * heaps_a_column) as f64, value.into()));
            chart.figure().disc(centre, radius, BLUE);
        }
    }
    figure
}

/// How many positions are won and lost at each distance, on a logarithmic scale. `unit` says what was
/// counted.
pub fn distance_histogram(game: &str, unit: &str, counts: &BTreeMap<Score, u64>) -> Figure {
    let total = |value| {
        let chosen = counts.iter().filter(|(score, _)| score.value() == value);
        chosen.map(|(_, count)| count).sum::<u64>()
    };
    let [won, lost, drawn] = [Value::Win, Value::Loss, Value::Draw].map(total);
    let caption = format!(
        "{}. For the side to move, {won} {unit} are won, {lost} lost and {drawn} drawn; draws are not shown.",
        wrappable(game)
    );
    let mut figure = Figure::titled(WIDTH, "Distance to the end under best play", &caption);

    let bars: Vec<_> = counts
        .iter()
        .filter_map(|(score, &count)| Some((score.plies()? as f64, score.value(), count as f64)))
        .collect();
    let longest = bars.iter().map(|bar| bar.0).fold(1.0, f64::max);
    let decades = bars.iter().map(|bar| bar.2.log10()).fold(1.0, f64::max).ceil();
    let ticks = (0..=decades as u32).map(|power| (f64::from(power), power_of_ten(power)));
    let (x, y) =
        (Axis::whole(-1.0..longest + 1.0, "Plies"), Axis::new(-0.3..decades, "Positions", ticks));
    let mut chart = Chart::add(&mut figure, 260.0, x, y);
    for &(plies, value, count) in &bars {
        // A win and a loss at one distance stand side by side.
        let is_shared = bars.iter().any(|other| other.0 == plies && other.1 != value);
        let (left, right) = match value {
            _ if !is_shared => (-0.4, 0.4),
            Value::Win => (-0.4, 0.0),
            _ => (0.0, 0.4),
        };
        let colour = palette::SERIES[usize::from(value == Value::Loss)];
        chart.bar(plies + left..plies + right, -0.3..count.log10(), colour);
    }
    let (style, top) = (TextStyle::new(Align::Start), figure.band(22.0));
    for (place, name) in ["Won", "Lost"].into_iter().enumerate() {
        let left = WIDTH / 2.0 - 50.0 + 70.0 * place as f64;
        figure.rectangle((left, top + 6.0), (left + 10.0, top + 16.0), palette::SERIES[place]);
        figure.text((left + 15.0, top + 11.0), name, style);
    }
    figure
}

fn power_of_ten(power: u32) -> String {
    let raised = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize - '0' as usize);
    format!("10{}", power.to_string().chars().filter_map(raised).collect::<String>())
}
