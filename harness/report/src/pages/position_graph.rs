//! Choosing the positions of an explorer: all that fit, and else those nearest to best play.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::time::Duration;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use parlour_catalog::TableOptions;
use parlour_rules::{
    AnyGame, AnyOracle, Evaluation, Limits, Player, Position, Result, Value, bail, sort_by,
};

const MOST_POSITIONS: usize = 6_000;
const MOST_MOVES: usize = 200_000;
const MOST_MOVES_OF_A_POSITION: usize = 2_000;
const MOST_DRAWING_TIME: Duration = Duration::from_secs(10);
/// A best line is followed this many plies for each one that all lines are.
const COST_OF_A_SIDE_LINE: u32 = 12;

pub(super) struct Node {
    pub(super) position: Position,
    /// The moves from the root, where each line has nodes of its own.
    pub(super) line: Option<String>,
    pub(super) truth: Evaluation,
    /// The best first.
    pub(super) moves: Vec<Edge>,
}

pub(super) struct Edge {
    pub(super) text: String,
    pub(super) evaluation: Evaluation,
    /// Its place in [`PositionGraph::met`].
    child: usize,
}

pub(super) struct PositionGraph {
    /// The root is the first.
    pub(super) nodes: Vec<Node>,
    /// Every position that a move leads to, with its node if it has one.
    met: IndexMap<(String, Player), Option<usize>, RandomState>,
}

impl PositionGraph {
    pub(super) fn from_root(
        game: &AnyGame,
        root: &Position,
        oracle: &AnyOracle,
        options: TableOptions,
        limits: &Limits,
    ) -> Result<Self> {
        let mut graph = Self { nodes: Vec::new(), met: IndexMap::default() };
        let is_lost = oracle.evaluate(root)?.value == Value::Loss;
        let strategist = options.strategy.then(|| if is_lost { !root.turn() } else { root.turn() });
        // Cost, then the move that leads there, as a node and a place among its moves.
        let mut waiting =
            BinaryHeap::<Reverse<(u32, Option<(usize, usize)>)>>::from([Reverse((0, None))]);
        let (mut moves, mut drawing_time) = (0, Duration::ZERO);
        while let Some(Reverse((cost, way))) = waiting.pop() {
            limits.check()?;
            if graph.nodes.len() == MOST_POSITIONS
                || moves >= MOST_MOVES
                || drawing_time > MOST_DRAWING_TIME
            {
                break;
            }
            let found = match way {
                Some((node, place)) => graph.new_child(node, place)?,
                // Such a game names its moves by what went before, as Sprouts numbers its spots.
                None => Some((root.clone(), game.merges_moves().then(String::new))),
            };
            let Some((position, line)) = found else { continue };
            let texts = match position.moves() {
                Ok(texts) if texts.len() <= MOST_MOVES_OF_A_POSITION => texts,
                _ if way.is_some() => continue,
                _ => {
                    bail!(
                        "an explorer shows at most {MOST_MOVES_OF_A_POSITION} moves of a position"
                    );
                }
            };
            moves += texts.len();
            drawing_time += position.drawing_time(0).unwrap_or_default();
            let mut edges =
                graph.edges((&position, &line), texts, oracle, options.symmetry, limits)?;
            if strategist == Some(position.turn()) {
                edges.truncate(1);
            }
            let number = graph.nodes.len();
            if options.depth.is_none_or(|depth| cost < depth) {
                // Within a depth all lines count alike, so that a cost is a number of plies.
                let step = |place| {
                    if place == 0 || options.depth.is_some() { 1 } else { COST_OF_A_SIDE_LINE }
                };
                let entry = |place| Reverse((cost + step(place), Some((number, place))));
                waiting.extend((0..edges.len()).map(entry));
            }
            graph.met.insert(identity(&position, &line), Some(number));
            let truth = oracle.evaluate(&position)?;
            graph.nodes.push(Node { position, line, truth, moves: edges });
        }
        Ok(graph)
    }

    /// The node that a move leads to, if it has one.
    pub(super) fn target(&self, edge: &Edge) -> Option<usize> {
        self.met[edge.child]
    }

    /// The plies within which no position is missing, or `None` if none is at all.
    pub(super) fn whole_depth(&self) -> Option<u32> {
        let (mut level, mut seen) = (vec![0], HashSet::from([0]));
        for depth in 0.. {
            let edges = level.iter().flat_map(|&node| &self.nodes[node].moves);
            let Some(next) = edges.map(|edge| self.target(edge)).collect::<Option<Vec<_>>>() else {
                return Some(depth);
            };
            level = next.into_iter().filter(|&node| seen.insert(node)).collect();
            if level.is_empty() {
                break;
            }
        }
        None
    }

    /// The position and the line after a move, unless that has a node already.
    fn new_child(&self, node: usize, place: usize) -> Result<Option<(Position, Option<String>)>> {
        let Node { position, line, moves, .. } = &self.nodes[node];
        let edge = &moves[place];
        if self.target(edge).is_some() {
            return Ok(None);
        }
        Ok(Some((position.after(&edge.text)?, extended(line, &edge.text))))
    }

    fn edges(
        &mut self,
        (position, line): (&Position, &Option<String>),
        texts: Vec<String>,
        oracle: &AnyOracle,
        symmetry: bool,
        limits: &Limits,
    ) -> Result<Vec<Edge>> {
        let (mut edges, mut classes) = (Vec::new(), HashSet::new());
        for (text, child) in texts.into_iter().zip(position.children()?) {
            limits.check()?;
            if !symmetry || classes.insert((child.class(), child.turn(), child.lead())) {
                let evaluation = oracle.evaluate_move(position, &child)?;
                let entry = self.met.entry(identity(&child, &extended(line, &text)));
                edges.push(Edge { text, evaluation, child: entry.index() });
                entry.or_default();
            }
        }
        sort_by(&mut edges, |one, other| other.evaluation.preference(&one.evaluation));
        Ok(edges)
    }
}

fn extended(line: &Option<String>, text: &str) -> Option<String> {
    line.as_ref().map(|line| format!("{line} {text}"))
}

/// Some notations leave out the side to move.
fn identity(position: &Position, line: &Option<String>) -> (String, Player) {
    (line.clone().unwrap_or_else(|| position.text()), position.turn())
}
