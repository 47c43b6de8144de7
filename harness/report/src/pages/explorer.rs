//! A strategy explorer: a position, the value of each move, and a click to make one.

use std::io::Write;

use askama::Template;
use parlour_catalog::TableOptions;
use parlour_rules::{AnyGame, AnyOracle, Cell, Limits, Position, Result, text};
use rayon::prelude::*;
use serde::Serialize;

use super::interner::{Board, Interner, SvgDrawing};
use super::position_graph::{Node, PositionGraph};
use super::{STYLE, script_json};
use crate::drawing::units;
use crate::numbers::{counted, grouped};
use crate::pictures::wrappable;

const SCRIPT: &str =
    concat!(include_str!("../../assets/board.js"), include_str!("../../assets/explorer.js"));

#[derive(Template)]
#[template(path = "explorer.html")]
struct Page<'a> {
    title: &'a str,
    notes: Vec<String>,
    data: String,
}

/// How play reaches the root of an explorer.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Origin {
    /// Where it begins, if not at the start.
    pub position: Option<String>,
    /// The moves from there.
    pub moves: String,
}

#[derive(Serialize)]
struct Data<'a> {
    /// The start of the command that writes another page like this.
    command: Vec<String>,
    /// Where a position's text does not say who is to move, that command must replay the moves.
    origin: Option<&'a Origin>,
    /// The name and the centre of each cell. A move with such a name is shown on the board too.
    cells: Vec<(String, i64, i64)>,
    places: Vec<Place<'a>>,
    stock: Interner,
}

#[derive(Serialize)]
struct Place<'a> {
    position: String,
    turn: usize,
    worth: usize,
    /// The text, the evaluation, 1 for a best move, and the place that it leads to.
    moves: Vec<(&'a str, usize, u8, Option<usize>)>,
    board: Option<Board>,
}

/// Writes the explorer of `root` in `game`, and returns how many positions it holds.
///
/// # Errors
/// If the root has too many moves, the oracle or the writer fails, or the limits run out.
pub fn write_explorer(
    out: &mut impl Write,
    game: &AnyGame,
    (root, origin): (&Position, &Origin),
    oracle: &AnyOracle,
    options: TableOptions,
    limits: &Limits,
) -> Result<u64> {
    let graph = PositionGraph::from_root(game, root, oracle, options, limits)?;
    let svg = |node: &Node| {
        let drawing =
            node.line.as_ref().map_or_else(|| node.position.draw(""), |line| root.draw(line));
        drawing.ok().as_ref().map(SvgDrawing::of_last_frame)
    };
    let svgs = graph.nodes.par_iter().map(|node| limits.check().map(|()| svg(node)));
    let svgs: Vec<_> = svgs.collect::<Result<_>>()?;
    let first_bounds = svgs[0].as_ref().map(|svg| svg.bounds);

    let (mut interner, mut places) = (Interner::default(), Vec::new());
    for (node, mut svg) in graph.nodes.iter().zip(svgs) {
        // A picture keeps its scale while heaps shrink.
        if let (Some(SvgDrawing { bounds: [near, far], .. }), Some([least, most])) =
            (&mut svg, first_bounds)
        {
            *near = (near.0.min(least.0), near.1.min(least.1));
            *far = (far.0.max(most.0), far.1.max(most.1));
        }
        let moves = node.moves.iter().map(|edge| {
            let is_best = edge.evaluation.keeps(&node.truth).into();
            (&*edge.text, interner.evaluation(edge.evaluation), is_best, graph.target(edge))
        });
        places.push(Place {
            position: node.position.text(),
            turn: node.position.turn().index(),
            moves: moves.collect(),
            worth: interner.evaluation(node.truth),
            board: svg.map(|svg| interner.board(svg)),
        });
    }
    let cell = |cell: Cell| (cell.name, units(cell.centre.0), units(cell.centre.1));
    let cells = root.cells().into_iter().map(cell);
    let command = command(game, options);
    let loses_its_turn = |Node { position, .. }: &Node| {
        game.parse_position(&position.text()).is_ok_and(|read| read.turn() != position.turn())
    };
    let origin = graph.nodes.iter().any(loses_its_turn).then_some(origin);
    let data =
        script_json(&Data { command, origin, cells: cells.collect(), places, stock: interner })?;
    Page { title: &wrappable(&game.spec()), notes: notes(&graph, options), data }
        .write_into(out)?;
    Ok(graph.nodes.len() as u64)
}

fn command(game: &AnyGame, options: TableOptions) -> Vec<String> {
    let flags = [
        options.depth.map(|depth| format!("--depth={}", depth.max(1))),
        options.symmetry.then(|| "--symmetry".into()),
        options.strategy.then(|| "--strategy".into()),
    ];
    let words = ["parlour".into(), "table".into(), game.spec()];
    words.into_iter().chain(flags.into_iter().flatten()).collect()
}

fn notes(graph: &PositionGraph, options: TableOptions) -> Vec<String> {
    let count = graph.nodes.len() as u64;
    let plies = |depth: u32| text::counted(depth, ["ply", "plies"]);
    let held = match graph.whole_depth() {
        None => format!(
            "This page holds every position that its moves lead to: {} in all.",
            grouped(count)
        ),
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
    let number = match graph.nodes[0].truth.margin {
        Some(_) => "the margin",
        None => "the plies to the end, where the solver knows them",
    };
    let legend = format!(
        "W is a win for the side that makes the move, D a draw and L a loss; a number is {number}. \
         A star marks a best move."
    );
    let symmetry = options.symmetry.then_some("Of equivalent moves, one is shown.");
    let strategy = options
        .strategy
        .then_some("The side that follows the strategy has one move in each position.");
    let optional = [symmetry, strategy].into_iter().flatten().map(String::from);
    [legend, held].into_iter().chain(optional).collect()
}
