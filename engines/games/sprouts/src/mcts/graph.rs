//! The search graph: a node for each couple, so that equivalent moves and lines of play merge.

use std::ops::ControlFlow;

use parlour_rules::{KeyIndex, Rng};

use super::exact::{Couple, ExactSearch, SMALL};
use super::playout::{grouped_move, play_down_to};
use super::settings::Settings;
use super::work_budget::WorkBudget;
use crate::convention::Convention;
use crate::key;
use crate::lands::Lands;
use crate::layout::Layout;
use crate::link::Link;
use crate::move_generator::MoveGenerator;

pub(super) const ROOT: u32 = 0;
/// A full graph stops growing; its leaves go on getting playouts.
const MOST_EDGES: usize = 1_000_000;
/// A node lists all its moves once it has a visit for every so many of them.
const MOVES_A_VISIT: u128 = 6;
/// The root lists this many moves even with no budget left, so as not to miss a win that is proved.
const FEWEST_ROOT_MOVES: usize = 64;

/// Wins and proof are for the side that moved here.
#[derive(Default)]
pub(super) struct Node {
    pub(super) visits: u32,
    pub(super) wins: u32,
    pub(super) is_won: Option<bool>,
    pub(super) children: Vec<u32>,
    is_listed: bool,
    /// The latest parent that took it as a child, plus one.
    last_parent: u32,
    move_bound: Option<u32>,
}

#[derive(Default)]
pub(super) struct Graph<R: Convention> {
    pub(super) settings: Settings,
    pub(super) exact: ExactSearch<R>,
    pub(super) nodes: Vec<Node>,
    /// The move to each child of the root.
    pub(super) root_moves: Vec<Link>,
    root: Option<Layout>,
    root_couple: Vec<u8>,
    couples: KeyIndex,
    edges: usize,
    lands: Lands,
    generator: MoveGenerator,
    path: Vec<u32>,
    scratch: Vec<u8>,
}

impl<R: Convention> Graph<R> {
    /// Starts a new graph. What is known exactly stays.
    pub(super) fn reset(&mut self, root: &Layout, budget: &mut WorkBudget) {
        self.couples.clear();
        self.nodes.clear();
        self.root_moves.clear();
        self.edges = 0;
        // The root has moves in solved lands too, so no other node may merge with it.
        self.couples.insert(&[]);
        self.nodes.push(Node::default());
        self.exact.reduce(self.lands.key(root), 0, budget, &mut self.root_couple);
        self.root = Some(root.clone());
    }

    pub(super) fn couple(&self, node: u32) -> Couple<'_> {
        Couple::of(if node == ROOT { &self.root_couple } else { self.couples.key(node) })
    }

    pub(super) fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    /// Gives the exact search `work` on `node`. Returns false if it is out of reach.
    pub(super) fn advance(&mut self, node: u32, work: u64, budget: &mut WorkBudget) -> bool {
        let bytes = if node == ROOT { &self.root_couple } else { self.couples.key(node) };
        self.exact.advance(Couple::of(bytes), work, budget)
    }

    /// Whether moving to `node` is proved to win, by the exact search or by the node's children.
    pub(super) fn proof(&mut self, node: u32) -> Option<bool> {
        let Node { is_won, is_listed, children, .. } = self.node(node);
        let proofs = || children.iter().map(|&child| self.node(child).is_won);
        let is_won = is_won
            .or_else(|| proofs().any(|proof| proof == Some(true)).then_some(false))
            .or_else(|| (*is_listed && proofs().all(|proof| proof == Some(false))).then_some(true))
            .or_else(|| self.exact.is_lost(self.couple(node)));
        self.nodes[node as usize].is_won = is_won;
        is_won
    }

    /// Walks down to a new or a proved node, and counts a result for each node on the way.
    pub(super) fn iterate(&mut self, rng: &mut Rng, budget: &mut WorkBudget) {
        let mut node = ROOT;
        let mut has_won = loop {
            self.path.push(node);
            if node != ROOT {
                if let Some(is_won) = self.proof(node) {
                    break is_won;
                }
                if self.node(node).visits == 0 {
                    break self.play_out(node, rng, budget);
                }
            }
            self.widen(node, rng, budget);
            match self.select(node) {
                Some(child) => node = child,
                None => break self.proof(node).unwrap_or_else(|| self.play_out(node, rng, budget)),
            }
        };
        for node in self.path.drain(..).rev() {
            let node = &mut self.nodes[node as usize];
            node.visits += 1;
            node.wins += u32::from(has_won);
            has_won = !has_won;
        }
    }

    /// The child with the highest upper bound, of those not proved to lose.
    fn select(&self, node: u32) -> Option<u32> {
        let Node { visits, children, .. } = self.node(node);
        let weight = self.settings.exploration * ((visits + 1) as f32).ln().sqrt();
        let bound = |&child: &u32| {
            let Node { visits, wins, is_won, .. } = *self.node(child);
            let bound = match is_won {
                Some(is_won) => is_won.then_some(f32::INFINITY)?,
                None if visits == 0 => f32::MAX,
                None => wins as f32 / visits as f32 + weight / (visits as f32).sqrt(),
            };
            Some((child, bound))
        };
        children.iter().filter_map(bound).max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0)
    }

    /// Whether the side that moved to `node` wins a game that is random until it is small.
    fn play_out(&mut self, node: u32, rng: &mut Rng, budget: &mut WorkBudget) -> bool {
        let Couple { parts, heap } = self.couple(node);
        let mut layout = key::layout(parts);
        let plies = play_down_to(SMALL, &mut layout, rng);
        self.exact.reduce(self.lands.key(&layout), heap, budget, &mut self.scratch);
        let is_lost = self.exact.is_lost(Couple::of(&self.scratch));
        is_lost.unwrap_or_else(|| rng.chance(0.5)) == plies.is_multiple_of(2)
    }

    /// Lists the moves of `node` if its visits have earned that. Until then it gains random ones.
    fn widen(&mut self, node: u32, rng: &mut Rng, budget: &mut WorkBudget) {
        let Node { visits, is_listed, ref children, move_bound, .. } = *self.node(node);
        if is_listed || self.edges >= MOST_EDGES {
            return;
        }
        let is_open = |&&child: &&u32| self.node(child).is_won != Some(false);
        let is_narrow = children.iter().filter(is_open).count() <= visits.isqrt() as usize;
        let earned = if node == ROOT { budget.iterations() + 16 } else { u64::from(visits) + 2 };
        let is_earned = |bound: u32| u128::from(bound) <= MOVES_A_VISIT * u128::from(earned);
        if !is_narrow && move_bound.is_some_and(|bound| !is_earned(bound)) {
            return;
        }
        let (layout, heap) = self.layout(node);
        let bound = move_bound
            .unwrap_or_else(|| self.generator.bound(&layout).try_into().unwrap_or(u32::MAX));
        self.nodes[node as usize].move_bound = Some(bound);
        if is_earned(bound) {
            self.list(node, rng, budget);
        } else {
            self.mark_children(node);
            let link = grouped_move(&layout, rng);
            let key = self.lands.key(&link.played_on(&layout));
            self.exact.reduce(key, heap, budget, &mut self.scratch);
            self.add_child(node, Some(link));
        }
    }

    /// Adds every move of `node`, unless one is found to win or the budget ends.
    pub(super) fn list(&mut self, node: u32, rng: &mut Rng, budget: &mut WorkBudget) {
        if self.node(node).is_listed {
            return;
        }
        let (layout, heap) = self.layout(node);
        self.mark_children(node);
        let mut lands = std::mem::take(&mut self.lands);
        let mut count = 0;
        let listing = lands.for_each_move(&layout, |link, key| {
            self.exact.reduce(key, heap, budget, &mut self.scratch);
            budget.charge(1 + key.len() as u64 / 32);
            let child = self.add_child(node, Some(link));
            count += 1;
            let is_owed = node == ROOT && count < FEWEST_ROOT_MOVES;
            let is_spent = (budget.is_spent() && !is_owed) || self.edges > 2 * MOST_EDGES;
            if self.proof(child) == Some(true) || is_spent {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        self.lands = lands;
        for smaller in 0..heap {
            self.scratch = [self.couple(node).parts, &[smaller]].concat();
            self.add_child(node, None);
        }
        let listed = &mut self.nodes[node as usize];
        listed.is_listed = listing.is_continue();
        if node != ROOT {
            rng.shuffle(&mut listed.children);
        }
    }

    /// The layout to move in, and the heap beside it.
    fn layout(&self, node: u32) -> (Layout, u8) {
        match &self.root {
            Some(root) if node == ROOT => (root.clone(), 0),
            _ => (key::layout(self.couple(node).parts), self.couple(node).heap),
        }
    }

    fn mark_children(&mut self, node: u32) {
        for place in 0..self.node(node).children.len() {
            let child = self.node(node).children[place];
            self.nodes[child as usize].last_parent = node + 1;
        }
    }

    /// Makes the couple in the scratch a child of `parent`, whose children are marked.
    fn add_child(&mut self, parent: u32, link: Option<Link>) -> u32 {
        let (child, is_new) = self.couples.insert(&self.scratch);
        self.nodes.extend(is_new.then(Node::default));
        if std::mem::replace(&mut self.nodes[child as usize].last_parent, parent + 1) != parent + 1
        {
            self.nodes[parent as usize].children.push(child);
            self.root_moves.extend(link.filter(|_| parent == ROOT));
            self.edges += 1;
        }
        child
    }
}
