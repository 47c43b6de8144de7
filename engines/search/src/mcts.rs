//! MCTS for any game: it merges equivalent positions and backs up proofs (Winands, Bjornsson and
//! Saito's MCTS-Solver, on a graph of classes).

use std::ops::Range;
use std::sync::Arc;

use parlour_rules::{
    Budget, Engine, Evaluation, Game, Key, KeyIndex, Meter, Oracle, Params, Result, Rng, RootMove,
    Turn, Value, first_of_each_key, list_or_sample_moves,
};

use crate::tally::{Findings, RootParallel, Tally, half_points};

/// A full graph stops growing; its leaves go on getting playouts.
const MOST_EDGES: usize = 3_000_000;
const ROOT: usize = 0;

/// The constants of the generic `mcts`.
#[derive(Clone, Copy, Debug)]
pub struct MctsSettings {
    exploration: f32,
    /// A position with more moves than this gets a random sample of them, and cannot be proved lost.
    width: usize,
}

impl Default for MctsSettings {
    fn default() -> Self {
        Self { exploration: 0.7, width: 1024 }
    }
}

impl MctsSettings {
    /// The keys that set them. The games' own searches share the first.
    pub const KEYS: [Key; 2] = [
        Key::optional(
            "c",
            "exploration constant (0.7; Sprouts 0.6; Hex 0.6, as the weight of its priors)",
        ),
        Key::optional(
            "width",
            "not Hex or Sprouts: a sample of this many moves stands for more (1024)",
        ),
    ];

    /// Reads [`KEYS`](Self::KEYS).
    ///
    /// # Errors
    /// If a value is malformed or out of range.
    pub fn from_params(params: &Params) -> Result<Self> {
        let Self { exploration, width } = Self::default();
        Ok(Self {
            exploration: params.number_or("c", 0.0..=100.0, exploration)?,
            width: params.number_or("width", 1..=1_000_000, width)?,
        })
    }
}

/// The generic `mcts` player. It stops early once the root is proved.
pub struct Mcts<G: Game> {
    settings: MctsSettings,
    endgames: Option<Arc<dyn Oracle<G>>>,
    threads: RootParallel<Graph<G>, G::Move>,
}

impl<G: Game> Mcts<G> {
    /// A player that searches within `budget`, and takes the value of what `endgames` covers from there.
    pub fn new(
        budget: Budget,
        settings: MctsSettings,
        endgames: Option<Arc<dyn Oracle<G>>>,
    ) -> Self {
        Self { settings, endgames, threads: RootParallel::new(budget) }
    }
}

impl<G: Game> Engine<G> for Mcts<G> {
    fn choose(&mut self, game: &G, state: &G::State, turn: &mut Turn<'_>) -> Result<G::Move> {
        Ok(self.threads.choose(game.turn(state), turn, |graph, rng, meter| {
            graph.settings = self.settings;
            graph.endgames.clone_from(&self.endgames);
            graph.search(game, state, rng, meter)
        }))
    }

    fn iterations(&self) -> Option<u64> {
        Some(self.threads.iterations)
    }

    fn root_moves(&self) -> Vec<RootMove<G::Move>> {
        self.threads.root_moves()
    }
}

/// A class of positions. Points and proof are for its side to move.
#[derive(Clone, Copy, Default)]
struct Node {
    visits: u32,
    half_points: u64,
    /// The value, and a length within which the proof ends the game.
    proof: Option<(Value, u32)>,
    expansion: Option<u32>,
    /// The graph's `proofs` when its children were last searched for a proof.
    proofs_seen: u32,
}

/// The moves of a node, which have a meaning only in the state that they were listed for.
struct Expansion<S> {
    state: S,
    edges: Range<usize>,
    is_complete: bool,
}

#[derive(Clone)]
struct Edge<M> {
    chosen: M,
    child: u32,
    same_mover: bool,
    visits: u32,
}

struct Graph<G: Game> {
    settings: MctsSettings,
    endgames: Option<Arc<dyn Oracle<G>>>,
    classes: KeyIndex,
    nodes: Vec<Node>,
    expansions: Vec<Expansion<G::State>>,
    edges: Vec<Edge<G::Move>>,
    /// How many nodes are proved.
    proofs: u32,
    /// The edges walked in this iteration.
    path: Vec<usize>,
    scratch: Vec<G::Move>,
}

impl<G: Game> Default for Graph<G> {
    fn default() -> Self {
        let (settings, endgames, classes, nodes, expansions, edges, path, scratch) =
            Default::default();
        Self { settings, endgames, classes, nodes, expansions, edges, proofs: 0, path, scratch }
    }
}

impl<G: Game> Graph<G> {
    fn search(
        &mut self,
        game: &G,
        root: &G::State,
        rng: &mut Rng,
        meter: &mut Meter<'_>,
    ) -> Findings<G::Move> {
        self.classes.clear();
        self.nodes.clear();
        self.expansions.clear();
        self.edges.clear();
        self.path.clear();
        self.proofs = 0;
        self.node_for(game, root, 0, &mut Vec::new());
        self.expand(game, ROOT, root.clone(), rng);
        while meter.tick() {
            let value = self.descend(game, rng);
            self.back_up(value);
            if self.nodes[ROOT].proof.is_some() {
                break;
            }
        }
        let tallies = self.edges[self.expansions[0].edges.clone()].iter().map(|edge| Tally {
            chosen: edge.chosen.clone(),
            visits: edge.visits.into(),
            half_points: self.half_points_of(edge),
            results: self.nodes[edge.child as usize].visits.into(),
            proof: self.proof_of(edge),
        });
        Findings { iterations: meter.done(), tallies: tallies.collect() }
    }

    fn node_for(&mut self, game: &G, state: &G::State, depth: usize, key: &mut Vec<u8>) -> u32 {
        key.clear();
        game.write_class(state, key);
        if game.can_repeat() {
            // Telling depths apart keeps the graph free of cycles.
            key.extend_from_slice(&(depth as u32).to_le_bytes());
        }
        let (number, is_new) = self.classes.insert(key);
        if is_new {
            let probed = || self.endgames.as_ref().filter(|_| depth > 0)?.probe(state).ok()?;
            let known = Evaluation::of_finished(game, state).or_else(probed);
            let proof = known.map(|known| (known.value, known.plies.unwrap_or(0) as u32));
            self.proofs += u32::from(proof.is_some());
            self.nodes.push(Node { proof, ..Node::default() });
        }
        number
    }

    fn expand(&mut self, game: &G, node: usize, state: G::State, rng: &mut Rng) {
        let mut moves = std::mem::take(&mut self.scratch);
        let is_complete = list_or_sample_moves(game, &state, self.settings.width, rng, &mut moves);
        let mut key = Vec::new();
        let edge = |chosen| {
            let child = game.child(&state, &chosen);
            let same_mover = game.turn(&child) == game.turn(&state);
            let child = self.node_for(game, &child, self.path.len() + 1, &mut key);
            Edge { chosen, child, same_mover, visits: 0 }
        };
        let edges: Vec<_> = moves.drain(..).map(edge).collect();
        self.scratch = moves;
        // All threads keep the first move of each class.
        let key = |edge: &Edge<G::Move>| u128::from(edge.child) << 1 | u128::from(edge.same_mover);
        let mut kept = first_of_each_key(&mut edges.iter().map(key));
        rng.shuffle(&mut kept);

        let first = self.edges.len();
        kept.into_iter().for_each(|place| self.edges.push(edges[place].clone()));
        self.nodes[node].expansion = Some(self.expansions.len() as u32);
        self.expansions.push(Expansion { state, edges: first..self.edges.len(), is_complete });
    }

    /// Walks down to a new or a proved node, and returns a result for its side to move.
    fn descend(&mut self, game: &G, rng: &mut Rng) -> Value {
        let mut node = ROOT;
        let mut expansion = 0;
        loop {
            // Another path may have proved a child since this node was last here.
            if let Some((value, _)) = self.try_to_prove(node) {
                return value;
            }
            let edge = self.select(expansion, self.nodes[node].visits);
            self.path.push(edge);
            node = self.edges[edge].child as usize;
            if let Some((value, _)) = self.nodes[node].proof {
                return value;
            }
            if self.nodes[node].expansion.is_none() {
                let state = game.child(&self.expansions[expansion].state, &self.edges[edge].chosen);
                if self.nodes[node].visits == 0 || self.edges.len() >= MOST_EDGES {
                    let outcome = game.playout(&state, rng, &mut self.scratch);
                    return outcome.value_for(game.turn(&state));
                }
                self.expand(game, node, state, rng);
            }
            expansion = self.nodes[node].expansion.unwrap_or_default() as usize;
        }
    }

    /// The edge with the highest upper bound. Means are the children's, which all parents share;
    /// counts are the edges' own.
    fn select(&self, expansion: usize, visits: u32) -> usize {
        let weight = self.settings.exploration * (visits.max(1) as f32).ln().sqrt();
        let bound = |edge: &Edge<G::Move>| {
            let child_visits = self.nodes[edge.child as usize].visits;
            let mean = match self.proof_of(edge).map(|proof| proof.value) {
                Some(Value::Loss) => return f32::MIN,
                Some(_) => 0.5,
                None if child_visits == 0 => return f32::MAX,
                None => 0.5 * self.half_points_of(edge) as f32 / child_visits as f32,
            };
            mean + weight / (edge.visits.max(1) as f32).sqrt()
        };
        let bounds =
            self.expansions[expansion].edges.clone().map(|edge| (edge, bound(&self.edges[edge])));
        bounds.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(edge, _)| edge)
    }

    fn back_up(&mut self, mut value: Value) {
        let mut child_is_proved = true;
        loop {
            let edge = self.path.pop();
            let node = edge.map_or(ROOT, |edge| self.edges[edge].child as usize);
            self.nodes[node].visits += 1;
            self.nodes[node].half_points += half_points(value);
            child_is_proved = child_is_proved && self.try_to_prove(node).is_some();
            let Some(edge) = edge.map(|edge| &mut self.edges[edge]) else { return };
            edge.visits += 1;
            value = if edge.same_mover { value } else { !value };
        }
    }

    /// A node is proved by one winning move, or when all its moves are proved.
    fn try_to_prove(&mut self, node: usize) -> Option<(Value, u32)> {
        let Node { proof: None, expansion: Some(expansion), .. } = self.nodes[node] else {
            return self.nodes[node].proof;
        };
        if std::mem::replace(&mut self.nodes[node].proofs_seen, self.proofs) == self.proofs {
            return None;
        }
        let expansion = &self.expansions[expansion as usize];
        let proofs = || self.edges[expansion.edges.clone()].iter().map(|edge| self.proof_of(edge));
        let best = proofs().flatten().max_by(Evaluation::preference)?;
        if best.value == Value::Win
            || expansion.is_complete && proofs().all(|proof| proof.is_some())
        {
            self.nodes[node].proof = Some((best.value, best.plies.unwrap_or(0) as u32));
            self.proofs += 1;
        }
        self.nodes[node].proof
    }

    fn proof_of(&self, edge: &Edge<G::Move>) -> Option<Evaluation> {
        let (value, plies) = self.nodes[edge.child as usize].proof?;
        Some(Evaluation::new(value, Some(plies.into())).before_move(edge.same_mover))
    }

    /// The child's points, for the side that makes the move.
    fn half_points_of(&self, edge: &Edge<G::Move>) -> u64 {
        let child = &self.nodes[edge.child as usize];
        if edge.same_mover {
            child.half_points
        } else {
            2 * u64::from(child.visits) - child.half_points
        }
    }
}
