//! One thread's search: down the tree, a playout, and back up.

use std::collections::HashMap;
use std::time::Duration;

use parlour_games_common::bitboard::Cells;
use parlour_rules::{Player, Rng};

use super::frame::{PLACES, place_of};
use super::patterns::Patterns;
use super::playout::Filling;
use super::priors::{Input, PriorNetwork};
use super::settings::Settings;
use super::tree::{Edge, NO_CHILD, Node, Status, Tally, Tree};
use super::weights::Weights;
use crate::board::Board;
use crate::knowledge::{Analysis, AnyAnalyser, analyser_for};

pub(super) const ROOT: u32 = 0;

/// What a search is about.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub(super) board: &'a Board,
    pub(super) weights: &'a Weights,
    pub(super) playouts: &'a Patterns,
    pub(super) settings: &'a Settings,
    pub(super) stones: [Cells; 2],
    pub(super) mover: Player,
    /// The places of the last move and the one before, or `NOWHERE`.
    pub(super) recent: [usize; 2],
}

pub(super) struct Search {
    pub(super) tree: Tree,
    spare: Tree,
    /// Nodes by key.
    index: HashMap<u128, u32, foldhash::fast::FixedState>,
    /// Zobrist keys by colour and place. Place 0 stands for having the move.
    stone_keys: Box<[[u128; PLACES]; 2]>,
    start: Filling,
    filling: Filling,
    network: PriorNetwork,
    analyser: Box<dyn AnyAnalyser>,
    path: Vec<(u32, Edge)>,
}

impl Search {
    pub(super) fn new(board: &Board, settings: &Settings) -> Self {
        let mut rng = Rng::seeded(0);
        let mut key = |_| u128::from(rng.bits()) << 64 | u128::from(rng.bits());
        let start = Filling::new(board.grid, &[Cells::EMPTY; 2]);
        Self {
            tree: Tree::default(),
            spare: Tree::default(),
            index: HashMap::default(),
            stone_keys: Box::new([std::array::from_fn(&mut key), std::array::from_fn(&mut key)]),
            filling: start.clone(),
            start,
            network: PriorNetwork::new(board),
            analyser: analyser_for(board.grid, settings.knowledge),
            path: Vec::new(),
        }
    }

    pub(super) fn forget(&mut self) {
        self.tree.clear();
        self.index.clear();
    }

    /// Makes the task's position the root, with all that the last search found below it.
    pub(super) fn begin(&mut self, task: &Task<'_>, rng: &mut Rng) {
        let mut key = self.stone_keys[task.mover.index()][0];
        for (stones, keys) in task.stones.into_iter().zip(&*self.stone_keys) {
            stones.for_each(|cell| key ^= keys[place_of(task.board.grid, cell)]);
        }
        self.start = Filling::new(task.board.grid, &task.stones);
        self.filling.reset(&self.start);
        match self.index.get(&key).filter(|_| task.settings.reuse) {
            Some(&root) => self.keep(root, 0),
            None => {
                self.forget();
                self.expand(task, key, (task.mover, task.recent), 0.5, rng);
            }
        }
    }

    /// Gives the root to the knowledge, at its most thorough if there is time, unless the tree has a
    /// proof that knows more: the winning move, or which move held out longest.
    pub(super) fn analyse_root(&mut self, task: &Task<'_>, time_left: Option<Duration>) {
        let root = self.tree.nodes[ROOT as usize];
        let is_refuted = root.status == Status::Lost && root.visits > task.settings.analysis_visits;
        if is_refuted || !task.settings.uses_knowledge() {
            return;
        }
        // A thorough analysis cannot be stopped, and may take a third of this.
        let needed = Duration::from_micros(task.board.grid.cells().pow(2) as u64);
        let analysis = match time_left.is_none_or(|left| left >= needed) {
            true => self.analyser.analyse_root(&task.stones, task.mover),
            false => self.analyser.analyse(&task.stones, task.mover),
        };
        if analysis.winner.is_some() || !matches!(root.status, Status::Won(_)) {
            self.accept(ROOT, task.mover, analysis);
        }
    }

    fn accept(&mut self, node: u32, mover: Player, analysis: Analysis) {
        let is_candidate = |place| analysis.candidates.contains(self.filling.cell_at(place));
        self.tree.prune(node, is_candidate);
        self.tree.nodes[node as usize].status = match analysis.winner {
            None => Status::Analysed,
            Some(winner) if winner != mover => Status::Lost,
            Some(_) => {
                // With no move left to name, the stones are joined already, and any move wins.
                let mut places = self.tree.edges(node).map(|(_, tally)| tally);
                let first = places.next().expect("a node has a move");
                let winning = [first].into_iter().chain(places).find(|tally| tally.is_open);
                Status::Won(winning.unwrap_or(first).place as u16)
            }
        };
    }

    fn keep(&mut self, root: u32, least_visits: u32) {
        self.tree.copy_below(root, least_visits, &mut self.spare);
        std::mem::swap(&mut self.tree, &mut self.spare);
        self.index.clear();
        // Of nodes with one key, the first has the most above it, so it is entered last.
        let nodes = self.tree.nodes.iter().enumerate().rev();
        self.index.extend(nodes.map(|(index, node)| (node.key, index as u32)));
    }

    /// Drops the least visited nodes until the tree is half empty.
    #[cold]
    fn make_room(&mut self, most_bytes: usize) {
        let mut least_visits = 8;
        while self.tree.bytes() > most_bytes / 2 && self.tree.nodes.len() > 1 {
            self.keep(ROOT, least_visits);
            least_visits *= 2;
        }
    }

    pub(super) fn status(&self) -> Status {
        self.tree.nodes[ROOT as usize].status
    }

    pub(super) fn is_decided(&self) -> bool {
        matches!(self.status(), Status::Won(_) | Status::Lost)
    }

    /// One iteration from an undecided root, through the root's move `first` if that is given.
    pub(super) fn iterate(&mut self, task: &Task<'_>, mut first: Option<Edge>, rng: &mut Rng) {
        let settings = task.settings;
        self.filling.reset(&self.start);
        self.path.clear();
        let (mut node, mut mover, mut recent) = (ROOT, task.mover, task.recent);
        let proved_winner = loop {
            let edge = first.take().unwrap_or_else(|| self.tree.select(node, settings));
            let Tally { place, mut child, visits, wins, .. } = self.tree.tally(edge);
            self.path.push((node, edge));
            self.filling.play(place, mover);
            let keys = &self.stone_keys;
            let change = keys[mover.index()][place] ^ keys[0][0] ^ keys[1][0];
            (mover, recent) = (!mover, [place, recent[0]]);
            if child == NO_CHILD {
                if visits < settings.expansion_visits || self.filling.is_full() {
                    break None;
                }
                let key = self.tree.nodes[node as usize].key ^ change;
                let mean = 1.0 - (wins + 1.0) / (visits + 2.0);
                child = match self.index.get(&key).filter(|_| settings.transpositions) {
                    Some(&known) => known,
                    None => self.expand(task, key, (mover, recent), mean, rng),
                };
                self.tree.link(edge, child);
            }
            node = child;
            let Node { status, visits, .. } = self.tree.nodes[node as usize];
            if status == Status::Fresh
                && visits >= settings.analysis_visits
                && settings.uses_knowledge()
            {
                let analysis = self.analyser.analyse(&self.filling.stones, mover);
                self.accept(node, mover, analysis);
            }
            match self.tree.nodes[node as usize].status {
                Status::Won(_) => break Some(mover),
                Status::Lost => break Some(!mover),
                Status::Fresh | Status::Analysed => {}
            }
        };
        match proved_winner {
            Some(winner) => self.back_up_proof(node, winner == mover),
            None => {
                let rules = (task.board, task.playouts);
                let winner = self.filling.finish(rules, mover, recent[0], rng, &mut ());
                self.back_up_playout(task, winner);
            }
        }
        if self.tree.bytes() > settings.most_bytes {
            self.make_room(settings.most_bytes);
        }
    }

    fn expand(
        &mut self,
        task: &Task<'_>,
        key: u128,
        (mover, recent): (Player, [usize; 2]),
        mean: f32,
        rng: &mut Rng,
    ) -> u32 {
        let Task { board, weights, settings, .. } = *task;
        if settings.priors {
            let input = Input { filling: &self.filling, mover, recent };
            self.network.evaluate((board, &weights.patterns), &weights.rows, input);
            // Positive floats are ordered as their bits are.
            self.network.priors.sort_unstable_by_key(|&(cell, prior)| {
                u64::from(!prior.to_bits()) << 32 | cell as u64
            });
        } else {
            let empty = board.empty(&self.filling.stones);
            let prior = 1.0 / empty.count() as f32;
            self.network.priors.clear();
            empty.for_each(|cell| self.network.priors.push((cell, prior)));
            rng.shuffle(&mut self.network.priors);
        }
        self.network.priors.iter_mut().for_each(|(cell, _)| *cell = place_of(board.grid, *cell));
        let node = self.tree.add(key, &self.network.priors, mean, settings);
        self.index.insert(key, node);
        node
    }

    fn back_up_playout(&mut self, task: &Task<'_>, winner: Player) {
        let mut mover = task.mover;
        for &(node, edge) in &self.path {
            let won = f32::from(mover == winner);
            let owners = (&self.filling.is_firsts, f32::from(mover == Player::First));
            self.tree.record_rave(node, owners, won, task.settings);
            self.tree.record(node, edge, won);
            mover = !mover;
        }
    }

    /// Carries the proof of the node `child` up the path for as long as it decides anything.
    fn back_up_proof(&mut self, mut child: u32, mut mover_wins: bool) {
        for &(node, edge) in self.path.iter().rev() {
            mover_wins = !mover_wins;
            self.tree.record(node, edge, f32::from(mover_wins));
            match self.tree.nodes[child as usize].status {
                Status::Won(_) => self.tree.close(node, edge),
                Status::Lost => {
                    self.tree.nodes[node as usize].status =
                        Status::Won(self.tree.tally(edge).place as u16);
                }
                Status::Fresh | Status::Analysed => {}
            }
            child = node;
        }
    }
}
