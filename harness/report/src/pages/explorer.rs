//! A strategy explorer: a position, the value of each move, and a click to make one.

use std::io::Write;

use askama::Template;
use parlour_rules::{AnyOracle, Limits, Position, Result};
use parlour_tables::TableOptions;
use rayon::prelude::*;
use serde::Serialize;

use super::lines::Lines;
use super::stock::{Board, Sketch, Stock};
use super::{STYLE, script_json};
use crate::drawing::units;
use crate::numbers::{counted, grouped};

const SCRIPT: &str =
    concat!(include_str!("../../assets/board.js"), include_str!("../../assets/explorer.js"));

#[derive(Template)]
#[template(path = "explorer.html")]
struct Page<'a> {
    title: &'a str,
    notes: Vec<String>,
    data: String,
}

#[derive(Serialize)]
struct Data<'a> {
    game: &'a str,
    /// The name and the centre of each cell. A move with such a name is shown on the board too.
    cells: Vec<(String, i64, i64)>,
    places: Vec<Place<'a>>,
    stock: Stock,
}

#[derive(Serialize)]
struct Place<'a> {
    position: String,
    turn: usize,
    worth: usize,
    /// The text, the worth, 1 for a best move, and the place that it leads to.
    moves: Vec<(&'a str, usize, u8, Option<usize>)>,
    board: Option<Board>,
}

/// Writes the explorer of `root` in `game`, and returns how many positions it holds.
///
/// # Errors
/// If the root has too many moves, the oracle or the writer fails, or the limits run out.
pub fn write_explorer(
    out: &mut impl Write,
    game: &str,
    root: &Position,
    oracle: &AnyOracle,
    options: TableOptions,
    limits: &Limits,
) -> Result<u64> {
    let lines = Lines::from_root(root, oracle, options, limits)?;
    let sketch = |position: &Position| Ok(position.draw("").ok().as_ref().map(Sketch::of));
    let sketches =
        lines.nodes.par_iter().map(|node| limits.check().and_then(|()| sketch(&node.position)));
    let sketches: Vec<_> = sketches.collect::<Result<_>>()?;
    let first_bounds = sketches[0].as_ref().map(|sketch| sketch.bounds);

    let (mut stock, mut places) = (Stock::default(), Vec::new());
    for (node, mut sketch) in lines.nodes.iter().zip(sketches) {
        // A picture keeps its scale while heaps shrink.
        if let (Some(Sketch { bounds: [near, far], .. }), Some([least, most])) =
            (&mut sketch, first_bounds)
        {
            (*near, *far) = (
                (near.0.min(least.0), near.1.min(least.1)),
                (far.0.max(most.0), far.1.max(most.1)),
            );
        }
        let moves = node.moves.iter().map(|edge| {
            (
                &*edge.text,
                stock.worth(edge.worth),
                edge.worth.keeps(&node.truth).into(),
                lines.target(edge),
            )
        });
        places.push(Place {
            position: node.position.text(),
            turn: node.position.turn().index(),
            moves: moves.collect(),
            worth: stock.worth(node.truth),
            board: sketch.map(|sketch| stock.board(sketch)),
        });
    }
    let cells = root
        .cells()
        .into_iter()
        .map(|cell| (cell.name, units(cell.centre.0), units(cell.centre.1)));
    let data = script_json(&Data { game, cells: cells.collect(), places, stock })?;
    Page { title: game, notes: notes(&lines, options), data }.write_into(out)?;
    Ok(lines.nodes.len() as u64)
}

fn notes(lines: &Lines, options: TableOptions) -> Vec<String> {
    let count = lines.nodes.len() as u64;
    let plies = |depth: u32| if depth == 1 { "1 ply".into() } else { format!("{depth} plies") };
    let held = match lines.whole_depth() {
        None => {
            format!("This page holds every position that can follow: {} in all.", grouped(count))
        }
        Some(depth) if options.depth == Some(depth) => {
            format!("This page holds the {} within {}.", counted(count, "position"), plies(depth))
        }
        Some(depth) => format!(
            "This page holds a sample of {}: all within {}, and {}.",
            counted(count, "position"),
            plies(depth),
            if options.depth.is_some() { "some beyond" } else { "the lines nearest to best play" }
        ),
    };
    let number =
        if lines.nodes[0].truth.margin.is_some() { "the margin" } else { "the plies to the end" };
    let mut notes = vec![
        format!(
            "W is a win for the side that makes the move, D a draw and L a loss; a number is {number}. A star marks a best move."
        ),
        held,
    ];
    notes.extend(options.symmetry.then(|| "Of equivalent moves, one is shown.".into()));
    notes.extend(
        options
            .strategy
            .then(|| "The side that follows the strategy has one move in each position.".into()),
    );
    notes
}
