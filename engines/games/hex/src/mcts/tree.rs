//! The search tree: positions, their moves' scores, and what is proved.

use std::ops::Range;

use parlour_games_common::arrays::from_fn;

use super::frame::PLACES;
use super::settings::Settings;

/// Moves are stored in blocks of this many, so that scoring them compiles to vector code.
const LANES: usize = 8;
/// Before a count outgrows the precision of a float, all of its node's are halved.
const MOST_VISITS: u32 = 1 << 23;
/// The root is no move's child, so its index can stand for none.
pub(super) const NO_CHILD: u32 = 0;
/// The bias of a move that is pruned, proved lost, or only pads a block.
const CLOSED: f32 = f32::NEG_INFINITY;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Fresh,
    /// The knowledge has been asked, and did not decide it.
    Analysed,
    /// The side to move wins, by playing this place.
    Won(u16),
    Lost,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) key: u128,
    pub(super) status: Status,
    pub(super) visits: u32,
    first_block: u32,
    block_count: u16,
    open_moves: u16,
}

/// Scores are for the side that makes the move.
#[derive(Clone, Copy)]
struct Block {
    places: [u16; LANES],
    children: [u32; LANES],
    priors: [f32; LANES],
    /// The progressive bias: the prior, fading with visits.
    biases: [f32; LANES],
    visits: [f32; LANES],
    wins: [f32; LANES],
    /// The playouts through this node in which the mover filled the cell at any time.
    rave_games: [f32; LANES],
    rave_wins: [f32; LANES],
}

/// A move of a node: its block times [`LANES`], plus its lane.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Edge(usize);

/// What is known of a move.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub(super) place: usize,
    pub(super) child: u32,
    pub(super) visits: f32,
    pub(super) wins: f32,
    pub(super) is_open: bool,
}

impl Tally {
    /// The share of wins, with a drawn game added so that it is defined before any visit.
    pub(super) fn mean(self) -> f32 {
        (self.wins + 0.5) / (self.visits + 1.0)
    }
}

#[derive(Default)]
pub(super) struct Tree {
    pub(super) nodes: Vec<Node>,
    blocks: Vec<Block>,
}

impl Tree {
    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.blocks.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.blocks[..])
    }

    /// Adds a node with these places and priors, the likeliest first. Until they are tried, its moves
    /// are taken to be worth `mean`.
    pub(super) fn add(
        &mut self,
        key: u128,
        moves: &[(usize, f32)],
        mean: f32,
        settings: &Settings,
    ) -> u32 {
        self.nodes.push(Node {
            key,
            status: Status::Fresh,
            visits: 0,
            first_block: self.blocks.len() as u32,
            block_count: moves.len().div_ceil(LANES) as u16,
            open_moves: moves.len() as u16,
        });
        self.blocks.extend(moves.chunks(LANES).map(|moves| {
            let priors = from_fn(|lane| moves.get(lane).map_or(CLOSED, |&(_, prior)| prior));
            Block {
                places: from_fn(|lane| moves.get(lane).map_or(0, |&(place, _)| place as u16)),
                children: [NO_CHILD; LANES],
                priors,
                biases: priors,
                visits: [0.0; LANES],
                wins: [0.0; LANES],
                rave_games: [settings.first_games; LANES],
                rave_wins: [settings.first_games * mean; LANES],
            }
        }));
        self.nodes.len() as u32 - 1
    }

    fn blocks_of(&self, node: u32) -> Range<usize> {
        let Node { first_block, block_count, .. } = self.nodes[node as usize];
        first_block as usize..first_block as usize + usize::from(block_count)
    }

    /// A node with few visits looks only at its likeliest moves.
    #[inline]
    fn blocks_in_play(&self, node: u32, settings: &Settings) -> Range<usize> {
        let (all, Node { visits, status, .. }) = (self.blocks_of(node), self.nodes[node as usize]);
        let in_play = settings.first_blocks + (visits / settings.visits_a_block) as usize;
        all.start..if status == Status::Fresh && settings.priors {
            all.end.min(all.start + in_play)
        } else {
            all.end
        }
    }

    pub(super) fn edges(&self, node: u32) -> impl Iterator<Item = (Edge, Tally)> {
        let blocks = self.blocks_of(node);
        let edges = (blocks.start * LANES..blocks.end * LANES).map(Edge);
        edges.map(|edge| (edge, self.tally(edge))).filter(|(_, tally)| tally.place != 0)
    }

    #[inline]
    pub(super) fn tally(&self, Edge(edge): Edge) -> Tally {
        let (block, lane) = (&self.blocks[edge / LANES], edge % LANES);
        Tally {
            place: block.places[lane].into(),
            child: block.children[lane],
            visits: block.visits[lane],
            wins: block.wins[lane],
            is_open: block.biases[lane] != CLOSED,
        }
    }

    pub(super) fn link(&mut self, Edge(edge): Edge, child: u32) {
        self.blocks[edge / LANES].children[edge % LANES] = child;
    }

    /// Takes a move out of the search. A node with none left is lost.
    pub(super) fn close(&mut self, node: u32, Edge(edge): Edge) {
        let (block, lane) = (&mut self.blocks[edge / LANES], edge % LANES);
        let node = &mut self.nodes[node as usize];
        node.open_moves -= u16::from(block.biases[lane] != CLOSED);
        block.biases[lane] = CLOSED;
        if node.open_moves == 0 {
            node.status = Status::Lost;
        }
    }

    /// Opens the moves to `keep`, which share out the priors, and closes the rest. An earlier pruning
    /// is undone: of two moves that are as good as each other, it may have kept the other one.
    pub(super) fn prune(&mut self, node: u32, keep: impl Fn(usize) -> bool) {
        let blocks = self.blocks_of(node);
        let is_kept = |place: u16| place != 0 && keep(place.into());
        let (mut count, mut total) = (0, 1e-20);
        for block in &self.blocks[blocks.clone()] {
            for lane in (0..LANES).filter(|&lane| is_kept(block.places[lane])) {
                (count, total) = (count + 1, total + block.priors[lane]);
            }
        }
        for block in &mut self.blocks[blocks] {
            block.priors = block.priors.map(|prior| (prior / total).min(1.0));
            block.biases = from_fn(|lane| match is_kept(block.places[lane]) {
                true => faded(block.priors[lane], block.visits[lane]),
                false => CLOSED,
            });
        }
        self.nodes[node as usize].open_moves = count;
    }

    /// The open move of an undecided node that has the best score: its own results and its RAVE
    /// results, weighted to minimise the squared error (Gelly and Silver, 2011), and its bias.
    #[inline]
    pub(super) fn select(&self, node: u32, settings: &Settings) -> Edge {
        let in_play = self.blocks_in_play(node, settings);
        let (mut highs, mut winners) = ([f32::MIN; LANES], [u32::MAX; LANES]);
        for (index, block) in (in_play.start as u32..).zip(&self.blocks[in_play]) {
            for lane in 0..LANES {
                let weight = 1.0 + settings.rave_bias * block.rave_games[lane];
                let mean = (weight * block.wins[lane] + block.rave_wins[lane])
                    / (weight * block.visits[lane] + block.rave_games[lane]);
                let score = mean + settings.prior_weight * block.biases[lane];
                winners[lane] = if score > highs[lane] { index } else { winners[lane] };
                highs[lane] = if score > highs[lane] { score } else { highs[lane] };
            }
        }
        let lane =
            (1..LANES).fold(0, |best, lane| if highs[lane] > highs[best] { lane } else { best });
        match winners[lane] {
            u32::MAX => {
                self.edges(node).find(|(_, tally)| tally.is_open).expect("it is undecided").0
            }
            block => Edge(block as usize * LANES + lane),
        }
    }

    /// Counts one game through a move. `won` is 0 or 1.
    #[inline]
    pub(super) fn record(&mut self, node: u32, Edge(edge): Edge, won: f32) {
        let (block, lane) = (&mut self.blocks[edge / LANES], edge % LANES);
        block.visits[lane] += 1.0;
        block.wins[lane] += won;
        if block.biases[lane] != CLOSED {
            block.biases[lane] = faded(block.priors[lane], block.visits[lane]);
        }
        self.nodes[node as usize].visits += 1;
        if self.nodes[node as usize].visits == MOST_VISITS {
            self.halve(node);
        }
    }

    #[cold]
    fn halve(&mut self, node: u32) {
        self.nodes[node as usize].visits /= 2;
        let blocks = self.blocks_of(node);
        for Block { visits, wins, rave_games, rave_wins, .. } in &mut self.blocks[blocks] {
            [visits, wins].into_iter().flatten().for_each(|count| *count /= 2.0);
            for (games, wins) in
                rave_games.iter_mut().zip(rave_wins).filter(|(games, _)| **games > 2.0)
            {
                (*games, *wins) = (*games / 2.0, *wins / 2.0);
            }
        }
    }

    /// Counts one game for every move whose cell the mover filled: those where `is_firsts` is
    /// `mover_is_first`, which like `won` is 0 or 1.
    #[inline]
    pub(super) fn record_rave(
        &mut self,
        node: u32,
        (is_firsts, mover_is_first): (&[f32; PLACES], f32),
        won: f32,
        settings: &Settings,
    ) {
        let in_play = self.blocks_in_play(node, settings);
        for block in &mut self.blocks[in_play] {
            let owners = block.places.map(|place| is_firsts[usize::from(place) % PLACES]);
            let filled = owners.map(|owner| f32::from(owner == mover_is_first));
            block.rave_games = from_fn(|lane| block.rave_games[lane] + filled[lane]);
            block.rave_wins = from_fn(|lane| block.rave_wins[lane] + filled[lane] * won);
        }
    }

    /// Copies into `kept` the node `root` and those below it with at least `least_visits`.
    pub(super) fn copy_below(&self, root: u32, least_visits: u32, kept: &mut Self) {
        kept.clear();
        let mut copies = vec![NO_CHILD; self.nodes.len()];
        kept.nodes.push(self.nodes[root as usize]);
        let mut next = 0;
        while let Some(node) = kept.nodes.get_mut(next) {
            let old = node.first_block as usize
                ..node.first_block as usize + usize::from(node.block_count);
            node.first_block = kept.blocks.len() as u32;
            for mut block in self.blocks[old].iter().copied() {
                for child in block.children.iter_mut().filter(|child| **child != NO_CHILD) {
                    let (node, copy) = (self.nodes[*child as usize], &mut copies[*child as usize]);
                    if *copy == NO_CHILD && node.visits >= least_visits {
                        *copy = kept.nodes.len() as u32;
                        kept.nodes.push(node);
                    }
                    *child = *copy;
                }
                kept.blocks.push(block);
            }
            next += 1;
        }
    }
}

#[inline]
fn faded(prior: f32, visits: f32) -> f32 {
    prior / (1.0 + visits).sqrt()
}
