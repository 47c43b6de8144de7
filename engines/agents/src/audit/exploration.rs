//! Finding the graph, breadth first.

use std::collections::VecDeque;

use parlour_rules::{
    AnyGame, AnyRanking, Error, Limits, MoveDistribution, Player, Position, Rank, Result, Value,
    bail_if,
};

use super::graph::{Graph, Node};
use crate::agent::{Agent, BATCH, after};

/// Keeps a node within the bits that a reversed edge has for it.
const MOST_NODES: usize = 1 << 29;
/// Offsets in both directions, and the solver's numbers for two states.
const BYTES_PER_NODE: usize = 64;
const BYTES_PER_WAITING_POSITION: usize = 128;

/// With the engine in `seat`. The start is node 0.
pub(super) fn explore(game: &AnyGame, agent: &mut Agent<'_>, seat: Player) -> Result<Graph> {
    let (start, is_symmetric) = (game.start(), agent.engine.is_symmetric());
    if let Some(classes) = start.class_count_estimate().filter(|_| is_symmetric) {
        agent.limits.check_memory(
            classes * BYTES_PER_NODE as f64,
            format_args!("some {classes:.1e} positions need"),
        )?;
    }
    // A rank leaves out the points that have been scored.
    let ranking = game.ranking().filter(|_| is_symmetric && !game.has_points());
    let by_rank = ranking.and_then(|ranking| RankIndex::new(ranking, agent.limits));
    let (graph, (waiting, arrivals, key, text)) =
        (Graph { is_symmetric, ..Graph::default() }, Default::default());
    let mut explorer = Explorer {
        graph,
        seat,
        waiting,
        arrivals,
        by_rank,
        key,
        text,
        has_chance: false,
        has_loss: false,
    };
    explorer.add(&start);
    while !explorer.waiting.is_empty() && !explorer.graph.is_cut_short {
        explorer.check_size(agent.limits)?;
        explorer.expand_batch(agent)?;
    }
    Ok(explorer.graph)
}

/// The node of each rank, or 0 if its class must be looked up. That takes several times as long.
struct RankIndex<'a> {
    ranking: &'a dyn AnyRanking,
    /// Of each slice, in `nodes`.
    starts: Vec<usize>,
    nodes: Vec<u32>,
    /// The places in `nodes` of one position's children.
    slots: Vec<usize>,
}

impl<'a> RankIndex<'a> {
    fn new(ranking: &'a dyn AnyRanking, limits: &Limits) -> Option<Self> {
        let (mut starts, mut total) = (Vec::new(), 0_u64);
        for &length in ranking.lengths() {
            starts.push(total as usize);
            total = total.saturating_add(length);
        }
        (total <= limits.memory() / 32).then(|| Self {
            ranking,
            starts,
            nodes: vec![0; total as usize],
            slots: Vec::new(),
        })
    }
}

struct Explorer<'a> {
    graph: Graph,
    seat: Player,
    /// The nodes that have no edges yet, in order. A finished one needs no position.
    waiting: VecDeque<Option<Position>>,
    /// For each node but the start, the node and the edge by which it was found. Not kept for classes.
    arrivals: Vec<(u32, usize)>,
    by_rank: Option<RankIndex<'a>>,
    key: Vec<u8>,
    text: String,
    /// Whether the engine has had a choice that it left to chance.
    has_chance: bool,
    has_loss: bool,
}

impl Explorer<'_> {
    fn check_size(&self, limits: &Limits) -> Result<()> {
        let Graph { keys, edges, chances, labels, .. } = &self.graph;
        let count = keys.len();
        bail_if!(
            count > MOST_NODES,
            Error::undecided(format_args!("there are over {MOST_NODES} positions"))
        );
        let bytes = keys.memory()
            + self.by_rank.as_ref().map_or(0, |index| size_of_val(&index.nodes[..]))
            + count * BYTES_PER_NODE
            + self.waiting.len() * BYTES_PER_WAITING_POSITION
            + 2 * size_of_val(&edges[..])
            + size_of_val(&chances[..])
            + size_of_val(&labels[..])
            + size_of_val(&self.arrivals[..]);
        limits.check_memory(bytes as f64, format_args!("the first {count} positions need"))
    }

    fn expand_batch(&mut self, agent: &mut Agent<'_>) -> Result<()> {
        let batch = Vec::from_iter(self.waiting.drain(..self.waiting.len().min(BATCH)));
        let (first, is_symmetric, seat) =
            (self.graph.ends.len(), self.graph.is_symmetric, self.seat);
        let is_asked = |position: &&Position| is_symmetric || position.turn() == seat;
        let asked = (first..)
            .zip(&batch)
            .filter_map(|(node, position)| Some((node, position.as_ref().filter(is_asked)?)));
        let (nodes, positions): (Vec<_>, Vec<_>) = asked.unzip();
        let mut answers = agent.ask(&positions, &|place| self.history(nodes[place]))?.into_iter();
        for position in &batch {
            if let Some(position) = position {
                let answer = if is_asked(&position) { answers.next() } else { None };
                self.expand(position, answer)?;
            }
            self.graph.ends.push(self.graph.edges.len());
            if self.has_loss && !self.has_chance {
                self.graph.is_cut_short = true;
                break;
            }
        }
        Ok(())
    }

    /// Adds the edges of the engine's `answer`, or else all.
    fn expand(&mut self, position: &Position, answer: Option<MoveDistribution>) -> Result<()> {
        let mover = position.turn();
        if self.graph.is_symmetric {
            self.has_chance = true;
            if let Some(MoveDistribution::Listed(chances)) = answer {
                self.graph.chances.extend(chances);
            }
            return self.add_classes(position);
        }
        let Some(answer) = answer else {
            let mut text = String::new();
            return position.for_each_child(&mut |child, write_move| {
                text.clear();
                write_move(&mut text);
                let node = self.add(child);
                self.add_edge(node, child.turn() != mover, &text, 1.0);
                Ok(())
            });
        };
        let moves = answer.into_named(position)?;
        self.has_chance |= moves.len() > 1;
        if moves.is_empty() {
            // No position has an empty key.
            let (node, is_new) = self.graph.keys.insert(&[]);
            if is_new {
                self.graph.nodes.push(Node { result: Value::Loss, is_over: true });
                self.waiting.push_back(None);
            }
            self.has_loss = true;
            self.add_edge(node, false, "resign", 1.0);
        }
        for (text, chance) in moves {
            let (child, text) = after(position, &text)?;
            let node = self.add(&child);
            self.add_edge(node, child.turn() != mover, &text, chance);
        }
        Ok(())
    }

    /// Adds an edge to the class of each child. Ranks are looked up all at once, so that their cache misses overlap.
    fn add_classes(&mut self, position: &Position) -> Result<()> {
        let (mover, first) = (position.turn(), self.graph.edges.len());
        let mut by_rank = self.by_rank.take();
        if let Some(index) = &mut by_rank {
            index.slots.clear();
            position.for_each_child(&mut |child, _| {
                let Rank { slice, index: place } = index.ranking.rank_of(child)?;
                index.slots.push(index.starts[slice] + place as usize);
                self.graph.edges.push(u32::from(child.turn() != mover));
                Ok(())
            })?;
            for (edge, &slot) in self.graph.edges[first..].iter_mut().zip(&index.slots) {
                *edge |= index.nodes[slot] << 1;
            }
        }
        if by_rank.is_none() || self.graph.edges[first..].iter().any(|&edge| edge >> 1 == 0) {
            let mut place = first;
            position.for_each_child(&mut |child, _| {
                if place == self.graph.edges.len() {
                    self.graph.edges.push(u32::from(child.turn() != mover));
                }
                if self.graph.edges[place] >> 1 == 0 {
                    let node = self.add(child);
                    self.graph.edges[place] |= node << 1;
                    by_rank
                        .iter_mut()
                        .for_each(|index| index.nodes[index.slots[place - first]] = node);
                }
                place += 1;
                Ok(())
            })?;
        }
        self.by_rank = by_rank;
        Ok(())
    }

    fn add_edge(&mut self, child: u32, other_mover: bool, text: &str, chance: f64) {
        let graph = &mut self.graph;
        if child as usize > self.arrivals.len() {
            self.arrivals.push((graph.ends.len() as u32, graph.edges.len()));
        }
        graph.edges.push(child << 1 | u32::from(other_mover));
        graph.chances.push(chance);
        graph.labels.push(graph.texts.insert(text.as_bytes()).0);
    }

    #[inline]
    fn add(&mut self, position: &Position) -> u32 {
        let key = if self.graph.is_symmetric {
            self.key.clear();
            position.write_class(&mut self.key);
            &self.key[..]
        } else {
            self.text.clear();
            position.write_identity(&mut self.text);
            self.text.as_bytes()
        };
        let (node, is_new) = self.graph.keys.insert(key);
        if is_new {
            let (ending, lead) = (position.ending(), position.lead().unwrap_or(0));
            self.has_loss |=
                position.outcome().is_some_and(|outcome| outcome.winner() == Some(!self.seat));
            self.graph.nodes.push(Node {
                result: ending.unwrap_or(Value::of_lead(lead)),
                is_over: ending.is_some(),
            });
            self.waiting.push_back(ending.is_none().then(|| position.clone()));
        }
        node
    }

    /// The moves by which `node` was found.
    fn history(&self, node: usize) -> String {
        let arrival = |node: usize| self.arrivals.get(node.checked_sub(1)?);
        let arrivals =
            std::iter::successors(arrival(node), |&&(parent, _)| arrival(parent as usize));
        let mut moves = Vec::from_iter(arrivals.map(|&(_, place)| self.graph.label(place)));
        moves.reverse();
        moves.join(" ")
    }
}
