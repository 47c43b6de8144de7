//! A strategy explorer: a position, the value of each move, and a click to make one.

use std::collections::HashMap;
use std::io::Write;

use askama::Template;
use parlour_catalog::TableOptions;
use parlour_rules::interaction::Introduction;
use parlour_rules::{AnyGame, AnyOracle, Evaluation, Limits, Position, Result, bail_if, text};
use serde::Serialize;

use super::places::{Edge, Node, Places};
use super::position_graph::{MOST_MOVES_OF_A_POSITION, PositionGraph, put_best_first};
use super::{STYLE, script_json};
use crate::numbers::{counted, grouped};
use crate::pictures::wrappable;

const SCRIPT: &str = concat!(
    include_str!("../../assets/board.js"),
    include_str!("../../assets/clicks.js"),
    include_str!("../../assets/explorer.js")
);

#[derive(Template)]
#[template(path = "explorer.html")]
struct Page<'a> {
    title: String,
    aim: String,
    spec: String,
    is_live: bool,
    engines: &'a [String],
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
    /// The spec, the origin and the flags make the command that writes another page like this.
    game: String,
    origin: &'a Origin,
    flags: Vec<String>,
    sides: Option<[&'static str; 2]>,
    /// Those that one can play against, if the page is live.
    engines: Option<&'a [String]>,
    #[serde(flatten)]
    places: Places,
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
    let flags = [
        options.depth.map(|depth| format!("--depth={}", depth.max(1))),
        options.symmetry.then(|| "--symmetry".into()),
        options.strategy.then(|| "--strategy".into()),
    ];
    let (flags, places) =
        (flags.into_iter().flatten().collect(), Places::new(root, &graph.nodes, limits)?);
    let data = Data { game: game.spec(), origin, flags, sides: None, engines: None, places };
    page(game, data, notes(&graph, options))?.write_into(out)?;
    Ok(graph.nodes.len() as u64)
}

/// The explorer that asks a server for each [position](live_position), and for the moves of these `engines`.
///
/// # Errors
/// If the page cannot be made.
pub fn live_explorer(game: &AnyGame, origin: &Origin, engines: &[String]) -> Result<String> {
    let (flags, places) = Default::default();
    let data =
        Data { game: game.spec(), origin, flags, sides: None, engines: Some(engines), places };
    let note = "This page asks the solver about each position, so it has no edge.";
    Ok(page(game, data, vec![note.into()])?.to_string())
}

/// The position after the legal `line` from `root`, as JSON. `evaluate` values a position, if it can.
///
/// # Errors
/// If the position has too many moves, or `evaluate` fails.
pub fn live_position(
    root: &Position,
    line: &str,
    evaluate: &mut dyn FnMut(&Position) -> Result<Option<Evaluation>>,
) -> Result<String> {
    let mut position = root.clone();
    position.play_line(line)?;
    let (listed, mut texts) = (position.moves().unwrap_or_default(), position.unmerged_moves());
    let has_all = listed.len() <= MOST_MOVES_OF_A_POSITION
        && listed.is_empty() == position.outcome().is_some();
    bail_if!(
        !has_all && texts.is_empty(),
        "an explorer shows at most {MOST_MOVES_OF_A_POSITION} moves of a position"
    );
    if has_all {
        texts.retain(|text| !listed.contains(text));
        texts.splice(0..0, listed);
    }
    let truth =
        position.final_evaluation().map_or_else(|| evaluate(&position), |end| Ok(Some(end)))?;
    let (mut moves, mut known) = (Vec::new(), HashMap::new());
    for text in texts {
        let child = position.after(&text)?;
        let key = (child.class(), child.turn(), child.lead());
        let own = match known.get(&key).copied().or(child.final_evaluation().map(Some)) {
            Some(own) => own,
            None => evaluate(&child)?,
        };
        known.insert(key, own);
        let evaluation = own.map(|own| own.before(position.transition_to(&child)));
        moves.push(Edge { text, twins: Vec::new(), evaluation, target: None });
    }
    put_best_first(&mut moves);
    let node = Node { position, line: Some(line.into()), truth, moves };
    script_json(&Places::new(root, &[node], &Limits::default())?)
}

fn page<'a>(game: &AnyGame, data: Data<'a>, notes: Vec<String>) -> Result<Page<'a>> {
    let Introduction { title, aim, moves, sides } = game.introduction().unwrap_or_else(|| {
        let mut title = data.game.split(':').next().unwrap_or_default().to_owned();
        title.get_mut(..1).map(str::make_ascii_uppercase);
        let moves = "Click a move in the list, or the cells that it names.";
        Introduction { title, aim: String::new(), moves, sides: None }
    });
    let number = match game.has_points() {
        true => "the margin",
        false => "the plies (single moves) to the end, where the solver knows them",
    };
    let legend = format!(
        "W is a win for the side that makes the move, D a draw and L a loss; a number is {number}. A star \
         marks a best move. Where several moves begin with one click, the board shows the best."
    );
    let (spec, engines) = (wrappable(&data.game), data.engines);
    let (notes, data) =
        ([vec![moves.into(), legend], notes].concat(), script_json(&Data { sides, ..data })?);
    Ok(Page {
        title,
        aim,
        spec,
        is_live: engines.is_some(),
        engines: engines.unwrap_or_default(),
        notes,
        data,
    })
}

fn notes(graph: &PositionGraph<'_>, options: TableOptions) -> Vec<String> {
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
        Some(_) if graph.in_strategy > 0 => format!(
            "This page holds a whole winning strategy of the {} player: as long as he makes starred moves, \
             one of them is on the page, against every reply. With some other lines that is {}.",
            graph.strategist,
            counted(count, "position")
        ),
        Some(depth) => format!(
            "This page holds a sample of {}: all within {}, and {}.",
            counted(count, "position"),
            plies(depth),
            if options.depth.is_some() { "some beyond" } else { "the lines nearest to best play" }
        ),
    };
    let symmetry = options.symmetry.then_some("Of equivalent moves, one is shown.");
    let strategy = options
        .strategy
        .then_some("The side that follows the strategy has one move in each position.");
    [held].into_iter().chain([symmetry, strategy].into_iter().flatten().map(String::from)).collect()
}
