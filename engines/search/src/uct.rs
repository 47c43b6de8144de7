//! Textbook UCT (Kocsis and Szepesvari, 2006): UCB1 in a tree, one new leaf and one uniformly
//! random playout an iteration.

use std::ops::Range;

use parlour_rules::{
    Budget, Engine, Game, Meter, Player, Result, Rng, RootMove, Turn, list_or_sample_moves,
};

use crate::tally::{Findings, RootParallel, Tally, half_points};

/// A full tree stops growing; its leaves go on getting playouts.
const MOST_EDGES: usize = 12_000_000;
/// A position with more moves than this gets a random sample of them.
const WIDEST_NODE: usize = 2048;
/// Most nodes are visited only a few times, so a node gets room for this many moves, then twice as
/// many each time it has tried them all.
const FIRST_BATCH: usize = 4;
const NO_CHILD: u32 = 0;

/// The UCT player. Threads search trees of their own and pool the counts at the root.
pub struct Uct<G: Game> {
    exploration: f32,
    threads: RootParallel<Tree<G>, G::Move>,
}

impl<G: Game> Uct<G> {
    /// `exploration` is the constant c in mean + c sqrt(ln N / n), for results from 0 to 1.
    pub fn new(budget: Budget, exploration: f32) -> Self {
        Self { exploration, threads: RootParallel::new(budget) }
    }
}

impl<G: Game> Engine<G> for Uct<G> {
    fn choose(&mut self, game: &G, state: &G::State, turn: &mut Turn<'_>) -> Result<G::Move> {
        Ok(self.threads.choose(game.turn(state), turn, |tree, rng, meter| {
            tree.search(game, state, self.exploration, rng, meter)
        }))
    }

    fn iterations(&self) -> Option<u64> {
        Some(self.threads.iterations)
    }

    fn root_moves(&self) -> Vec<RootMove<G::Move>> {
        self.threads.root_moves()
    }
}

/// The moves of a node are tried in the order offset, offset + stride, ... modulo their count. With
/// the stride coprime to the count that is a shuffle which takes no room.
#[derive(Clone, Copy, Default)]
struct Node {
    first_edge: u32,
    visits: u32,
    tried: u16,
    stored: u16,
    /// 0 until the moves are first listed.
    move_count: u16,
    offset: u16,
    stride: u16,
}

impl Node {
    fn tried_edges(&self) -> Range<usize> {
        self.first_edge as usize..self.first_edge as usize + usize::from(self.tried)
    }
}

#[derive(Clone)]
struct Edge<M> {
    chosen: M,
    child: u32,
    visits: u32,
    half_points: u64,
}

struct Tree<G: Game> {
    nodes: Vec<Node>,
    edges: Vec<Edge<G::Move>>,
    /// For each edge, its mean result and 1/sqrt(visits), in arrays that vector code can scan.
    means: Vec<f32>,
    spreads: Vec<f32>,
    path: Vec<(usize, Player)>,
    scratch: Vec<G::Move>,
}

impl<G: Game> Default for Tree<G> {
    fn default() -> Self {
        let (nodes, edges, means, spreads, path, scratch) = Default::default();
        Self { nodes, edges, means, spreads, path, scratch }
    }
}

impl<G: Game> Tree<G> {
    fn search(
        &mut self,
        game: &G,
        root: &G::State,
        exploration: f32,
        rng: &mut Rng,
        meter: &mut Meter<'_>,
    ) -> Findings<G::Move> {
        self.nodes.clear();
        self.edges.clear();
        self.means.clear();
        self.spreads.clear();
        self.nodes.push(Node::default());
        while meter.tick() {
            let leaf = self.descend(game, root.clone(), exploration, rng);
            let outcome = game.playout(&leaf, rng, &mut self.scratch);
            for (index, mover) in self.path.drain(..) {
                let edge = &mut self.edges[index];
                edge.visits += 1;
                edge.half_points += half_points(outcome.value_for(mover));
                let share = 1.0 / edge.visits as f32;
                self.means[index] = 0.5 * edge.half_points as f32 * share;
                self.spreads[index] = share.sqrt();
            }
        }
        let tallies = self.edges[self.nodes[0].tried_edges()].iter().map(|edge| Tally {
            chosen: edge.chosen.clone(),
            visits: edge.visits.into(),
            half_points: edge.half_points,
            results: edge.visits.into(),
            proof: None,
        });
        Findings { iterations: meter.done(), tallies: tallies.collect() }
    }

    /// Walks down to a move not tried before, or to the end of the game, and records the path.
    fn descend(
        &mut self,
        game: &G,
        mut state: G::State,
        exploration: f32,
        rng: &mut Rng,
    ) -> G::State {
        let mut index = 0;
        loop {
            let has_room = self.edges.len() < MOST_EDGES;
            let mut node = self.nodes[index];
            if node.tried == node.stored
                && (node.stored == 0 || node.stored < node.move_count && has_room)
            {
                self.store_more_moves(&mut node, game, &state, rng);
            }
            let is_new = node.tried < node.stored;
            let edge = if is_new {
                node.tried += 1;
                node.tried_edges().end - 1
            } else {
                let weight = exploration * (node.visits as f32).ln().sqrt();
                let tried = node.tried_edges();
                tried.start
                    + highest_bound(&self.means[tried.clone()], &self.spreads[tried], weight)
            };
            node.visits += 1;
            self.nodes[index] = node;
            self.path.push((edge, game.turn(&state)));

            let edge = &mut self.edges[edge];
            game.play(&mut state, &edge.chosen);
            if is_new || game.outcome(&state).is_some() || edge.child == NO_CHILD && !has_room {
                return state;
            }
            if edge.child == NO_CHILD {
                edge.child = self.nodes.len() as u32;
                self.nodes.push(Node { visits: edge.visits, ..Node::default() });
            }
            index = edge.child as usize;
        }
    }

    /// Moves the node's edges to the end of the arrays and adds the next batch.
    fn store_more_moves(&mut self, node: &mut Node, game: &G, state: &G::State, rng: &mut Rng) {
        list_or_sample_moves(game, state, WIDEST_NODE, rng, &mut self.scratch);
        let count = self.scratch.len().min(u16::MAX.into());
        if node.move_count == 0 {
            node.move_count = count as u16;
            node.offset = rng.below(count) as u16;
            node.stride = random_coprime(count, rng) as u16;
        }
        let old = node.tried_edges();
        let stored = (2 * old.len()).max(FIRST_BATCH).min(count);
        node.first_edge = self.edges.len() as u32;
        node.stored = stored as u16;
        self.edges.extend_from_within(old.clone());
        self.edges.extend((old.len()..stored).map(|turn| {
            let place =
                (u32::from(node.offset) + turn as u32 * u32::from(node.stride)) % count as u32;
            let chosen = self.scratch[place as usize].clone();
            Edge { chosen, child: NO_CHILD, visits: 0, half_points: 0 }
        }));
        for column in [&mut self.means, &mut self.spreads] {
            column.extend_from_within(old.clone());
            column.resize(self.edges.len(), 0.0);
        }
    }
}

fn random_coprime(count: usize, rng: &mut Rng) -> usize {
    loop {
        let stride = 1 + rng.below(count);
        let (mut a, mut b) = (count as u32, stride as u32);
        while b != 0 {
            (a, b) = (b, a % b);
        }
        if a == 1 {
            return stride;
        }
    }
}

/// The first index with the highest mean + weight x spread.
fn highest_bound(means: &[f32], spreads: &[f32], weight: f32) -> usize {
    // Running maxima in lanes compile to vector code; one running maximum would not.
    const LANES: usize = 8;
    let bound = |mean: f32, spread: f32| mean + weight * spread;
    let (mean_chunks, mean_rest) = means.as_chunks::<LANES>();
    let (spread_chunks, spread_rest) = spreads.as_chunks::<LANES>();
    let higher = |a: f32, b: f32| if a > b { a } else { b };
    let mut highs = [0.0; LANES];
    for (means, spreads) in mean_chunks.iter().zip(spread_chunks) {
        highs = std::array::from_fn(|lane| higher(highs[lane], bound(means[lane], spreads[lane])));
    }
    let rest = mean_rest.iter().zip(spread_rest).map(|(&mean, &spread)| bound(mean, spread));
    let highest = rest.chain(highs).fold(0.0, higher);

    let holds_it = |(means, spreads): (&[f32; LANES], &[f32; LANES])| {
        (0..LANES).fold(false, |found, lane| found | (bound(means[lane], spreads[lane]) >= highest))
    };
    let chunk = mean_chunks.iter().zip(spread_chunks).position(holds_it);
    let start = LANES * chunk.unwrap_or(mean_chunks.len());
    (start..means.len()).find(|&index| bound(means[index], spreads[index]) >= highest).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vector_scan_finds_the_first_highest_bound() {
        let mut rng = Rng::seeded(1);
        for length in (1..40).flat_map(|length| [length; 20]) {
            let mut column = || (0..length).map(|_| rng.below(8) as f32).collect::<Vec<_>>();
            let (means, spreads) = (column(), column());
            let plain =
                (0..length).rev().max_by_key(|&index| (means[index] + 2.0 * spreads[index]) as u32);
            assert_eq!(Some(highest_bound(&means, &spreads, 2.0)), plain);
        }
    }
}
