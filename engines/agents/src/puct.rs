//! PUCT, the search of AlphaZero (Silver and others, 2018): a network's priors steer it, and its values take
//! the place of playouts. Virtual losses spread the leaves of one batch.

use std::ops::Range;
use std::sync::Arc;

use parlour_rules::{
    AnyEngine, Budget, Encoding, Error, Key, Meter, Params, Player, Position, Reply, Result, Rng,
    RootMove, Turn, Value, bail_if,
};

use crate::network::fault;
use crate::{Batch, Network};

/// Iterations a move, with no count, time or clock.
const USUAL_ITERATIONS: u64 = 800;
/// A full tree stops growing, and the search ends.
const MOST_EDGES: usize = 10_000_000;

/// The constants of [`Puct`].
#[derive(Clone, Copy, Debug)]
pub struct PuctSettings {
    budget: Budget,
    exploration: f64,
    batch: usize,
}

impl PuctSettings {
    /// The keys that set them.
    pub const KEYS: [Key; 5] = [
        Key::optional("iterations", "iterations a move (800 with no time and no clock)"),
        Budget::KEYS[1],
        Key::new("threads", "1", "only 1: the batch is what runs in parallel"),
        Key::new("c", "1.5", "exploration constant, for values from -1 to 1"),
        Key::new("batch", "16", "the most positions that the network gets at once"),
    ];

    /// Reads [`KEYS`](Self::KEYS).
    ///
    /// # Errors
    /// If a value is malformed or out of range.
    pub fn from_params(params: &Params) -> Result<Self> {
        params.number("threads", 1..=1)?;
        Ok(Self {
            budget: Budget::from_params(params)?.or_iterations(USUAL_ITERATIONS),
            exploration: params.number("c", 0.0..=1000.0)?,
            batch: params.number("batch", 1..=65_536)?,
        })
    }
}

/// The `puct` player. It plays the move with the most visits, or one that wins at once.
pub struct Puct {
    settings: PuctSettings,
    encoding: Arc<Encoding>,
    network: Network,
    root_moves: Vec<RootMove<String>>,
}

impl Puct {
    /// For the game of this `encoding`.
    pub fn new(settings: PuctSettings, encoding: Arc<Encoding>, network: Network) -> Self {
        Self { settings, encoding, network, root_moves: Vec::new() }
    }

    fn search(
        &self,
        root: &Position,
        rng: &mut Rng,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<RootMove<String>>> {
        let mut tree = Tree {
            exploration: self.settings.exploration,
            nodes: vec![Node::new(root.clone())],
            edges: Vec::new(),
        };
        self.evaluate(&mut tree, vec![(0, Vec::new())], rng)?;
        let (mut leaves, mut done) = (Vec::new(), 0);
        while tree.edges.len() < MOST_EDGES && meter.tick() {
            done += 1;
            loop {
                let (leaf, path) = tree.descend()?;
                if let Some(ending) = tree.nodes[leaf].position.ending() {
                    tree.back_up(leaf, &path, ending.sign().into());
                } else if leaves.iter().any(|(waiting, _)| *waiting == leaf) {
                    // The search wants this leaf again, so it must first hear what it is worth.
                    self.evaluate(&mut tree, std::mem::take(&mut leaves), rng)?;
                    continue;
                } else {
                    path.iter().for_each(|&(_, edge)| tree.edges[edge].waiting += 1);
                    leaves.push((leaf, path));
                }
                break;
            }
            // Large batches would leave a small tree no chance to learn from its first results.
            if leaves.len() >= self.settings.batch.min(1 + done / 4) {
                self.evaluate(&mut tree, std::mem::take(&mut leaves), rng)?;
            }
        }
        self.evaluate(&mut tree, leaves, rng)?;
        let root_move = |edge: &Edge| {
            let ending = root.after(&edge.text)?.outcome();
            let (visits, proved) =
                (edge.visits.into(), ending.map(|outcome| outcome.value_for(root.turn())));
            Ok(RootMove {
                chosen: edge.text.clone(),
                visits,
                mean: (visits > 0).then(|| edge.total / visits as f64),
                proved,
            })
        };
        tree.edges[tree.nodes[0].edges.clone()].iter().map(root_move).collect()
    }

    /// Asks the network about the `leaves`, gives them their edges, and backs up their values.
    fn evaluate(&self, tree: &mut Tree, leaves: Vec<(usize, Path)>, rng: &mut Rng) -> Result<()> {
        if leaves.is_empty() {
            return Ok(());
        }
        let positions = Vec::from_iter(leaves.iter().map(|(leaf, _)| &tree.nodes[*leaf].position));
        let prediction = (self.network)(Batch::of(&self.encoding, &positions)?)?;
        let values = prediction.values.as_ref().ok_or_else(|| {
            Error::input("puct needs a network that returns probabilities and values")
        })?;
        for (row, ((leaf, path), &value)) in leaves.into_iter().zip(values).enumerate() {
            let (node, first) = (&mut tree.nodes[leaf], tree.edges.len());
            bail_if!(
                !(-1.001..=1.001).contains(&value),
                fault(&node.position, format_args!("the value {value}, outside -1 to 1,"))
            );
            let moves = node.position.moves()?.into_iter().zip(prediction.priors(
                &self.encoding,
                row,
                &node.position,
            )?);
            tree.edges.extend(moves.map(|(text, prior)| Edge { text, prior, ..Edge::default() }));
            // Ties go to no side of the board.
            rng.shuffle(&mut tree.edges[first..]);
            (node.edges, node.value) = (first..tree.edges.len(), value.clamp(-1.0, 1.0));
            path.iter().for_each(|&(_, edge)| tree.edges[edge].waiting -= 1);
            tree.back_up(leaf, &path, value.clamp(-1.0, 1.0));
        }
        Ok(())
    }
}

impl AnyEngine for Puct {
    fn choose(
        &mut self,
        position: &Position,
        turn: &mut Turn<'_>,
        text: &mut String,
    ) -> Result<Reply> {
        bail_if!(position.outcome().is_some(), "the game is already over");
        let search =
            |(): &mut (), rng: &mut Rng, meter: &mut Meter<'_>| self.search(position, rng, meter);
        self.root_moves = self
            .settings
            .budget
            .run(position.turn(), turn, &mut Vec::new(), search)
            .swap_remove(0)?;
        let merit =
            |one: &RootMove<String>| (one.proved.unwrap_or(Value::Draw), one.visits, one.mean);
        let best = self
            .root_moves
            .iter()
            .reduce(|best, other| if merit(other) > merit(best) { other } else { best });
        text.push_str(&best.expect("an unfinished game has a move").chosen);
        Ok(Reply::Moved)
    }

    fn iterations(&self) -> Option<u64> {
        Some(self.root_moves.iter().map(|one| one.visits).sum())
    }

    fn root_moves(&self, _: &Position) -> Vec<RootMove<String>> {
        self.root_moves.clone()
    }
}

/// Each edge from the root, after the side that takes it.
type Path = Vec<(Player, usize)>;

struct Node {
    position: Position,
    /// None until the network has seen it, and none ever if the game is over.
    edges: Range<usize>,
    /// The network's, which stands for that of each move not yet tried.
    value: f64,
}

impl Node {
    fn new(position: Position) -> Self {
        Self { position, edges: 0..0, value: 0.0 }
    }
}

#[derive(Default)]
struct Edge {
    text: String,
    prior: f64,
    child: Option<usize>,
    visits: u32,
    /// The sum of the visits' values, for the side that takes it.
    total: f64,
    /// Visits whose leaves wait for the network. They count as losses.
    waiting: u32,
}

struct Tree {
    exploration: f64,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

impl Tree {
    fn descend(&mut self) -> Result<(usize, Path)> {
        let (mut number, mut path) = (0, Vec::new());
        while let Some(edge) = self.select(&self.nodes[number]) {
            let position = &self.nodes[number].position;
            path.push((position.turn(), edge));
            if self.edges[edge].child.is_none() {
                let child = Node::new(position.after(&self.edges[edge].text)?);
                self.nodes.push(child);
            }
            number = *self.edges[edge].child.get_or_insert(self.nodes.len() - 1);
        }
        Ok((number, path))
    }

    fn select(&self, node: &Node) -> Option<usize> {
        let count = |edge: &Edge| f64::from(edge.visits + edge.waiting);
        let weight = self.exploration
            * (1.0 + self.edges[node.edges.clone()].iter().map(count).sum::<f64>()).sqrt();
        let bound = |edge: &Edge| {
            let mean = if count(edge) > 0.0 {
                (edge.total - f64::from(edge.waiting)) / count(edge)
            } else {
                node.value
            };
            mean + weight * edge.prior / (1.0 + count(edge))
        };
        let bounds = node.edges.clone().map(|edge| (edge, bound(&self.edges[edge])));
        bounds.max_by(|one, other| one.1.total_cmp(&other.1)).map(|(edge, _)| edge)
    }

    /// `value` is for the side to move at `leaf`.
    fn back_up(&mut self, leaf: usize, path: &Path, value: f64) {
        let side = self.nodes[leaf].position.turn();
        for &(mover, edge) in path {
            self.edges[edge].visits += 1;
            self.edges[edge].total += if mover == side { value } else { -value };
        }
    }
}
