//! Every position of a puzzle of fewest moves, as rows and as a graph.

use std::io::Write;

use parlour_files::dot_text;
use parlour_puzzle_check::TableRow;
use parlour_puzzle_rules::PathPuzzle;
use parlour_rules::{Limits, Result};

use crate::{Distances, Survey, TableRequest, distances, shortest};

pub(super) fn shown<'a>(
    table: &'a Distances,
    request: &TableRequest,
) -> impl Iterator<Item = &'a [u8]> {
    table
        .states()
        .take_while(|(_, own)| request.depth.is_none_or(|depth| *own <= depth))
        .map(|(state, _)| state)
}

fn is_best(table: &Distances, state: &[u8], child: &[u8]) -> bool {
    table.to_goal(child).is_some_and(|steps| Some(steps + 1) == table.to_goal(state))
}

pub(super) fn table_row(rules: &dyn PathPuzzle, table: &Distances, state: &[u8]) -> TableRow {
    let mut best_moves = Vec::new();
    rules.moves(state, &mut |child, step| {
        best_moves.extend(is_best(table, state, child).then(|| step().text))
    });
    TableRow { position: rules.position_text(state), steps: table.to_goal(state), best_moves }
}

/// The moves as a Graphviz graph, the best ones bold. Returns the number of positions.
pub(super) fn write_graph(
    rules: &dyn PathPuzzle,
    root: &[u8],
    request: &TableRequest,
    out: &mut impl Write,
    limits: &Limits,
) -> Result<usize> {
    let name = |state: &[u8]| dot_text(&rules.position_text(state));
    writeln!(out, "digraph moves {{\n  node [shape=box];\n  {};", name(root))?;
    let mut edge = |from: &[u8], text: &str, to: &[u8], is_best: bool| {
        let style = if is_best { ", style=bold" } else { "" };
        writeln!(out, "  {} -> {} [label={}{style}];", name(from), name(to), dot_text(text))
    };
    let count = if request.strategy {
        let line = shortest(rules, root, Survey::No, limits)?.solution.unwrap_or_default();
        let befores = [root].into_iter().chain(line.iter().map(|(_, after)| &after[..]));
        line.iter()
            .zip(befores)
            .try_for_each(|((step, after), before)| edge(before, &step.text, after, true))?;
        line.len() + 1
    } else {
        let table = distances(rules, root, limits)?;
        for (state, _) in
            table.states().take_while(|(_, own)| request.depth.is_none_or(|depth| *own < depth))
        {
            limits.check()?;
            for (step, child) in rules.options(state) {
                edge(state, &step.text, &child, is_best(&table, state, &child))?;
            }
        }
        shown(&table, request).count()
    };
    writeln!(out, "}}")?;
    Ok(count)
}
