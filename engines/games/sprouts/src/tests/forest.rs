//! Game trees, each stored once, with the values that the reference files give.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;

use parlour_rules::Game;
use parlour_solve::Impartial;

use super::{State, every_move, listed_moves, sprouts};
use crate::lands::Lands;

pub(super) struct Tree {
    pub(super) children: Vec<usize>,
    pub(super) nimber: usize,
    pub(super) misere_grundy: usize,
    pub(super) min_moves: usize,
    pub(super) max_moves: usize,
}

#[derive(Default)]
pub(super) struct Forest {
    pub(super) trees: Vec<Tree>,
    by_children: HashMap<Vec<usize>, usize>,
    pub(super) by_class: HashMap<Vec<u8>, usize>,
    by_text: HashMap<String, usize>,
    lands: Lands,
}

impl Forest {
    /// The tree as a solver sees it: through listed moves and class keys.
    pub(super) fn tree(&mut self, state: &State) -> usize {
        let game = sprouts(1);
        let class = game.class(state);
        if let Some(&known) = self.by_class.get(&class) {
            return known;
        }
        let children = listed_moves(state).into_iter().map(|m| self.tree(&game.child(state, &m)));
        let children = children.collect();
        let tree = self.with_children(children);
        *self.by_class.entry(class).or_insert(tree)
    }

    /// The tree as the search for nimbers sees it: each land moves by itself, in its key.
    pub(super) fn compact_tree(&mut self, sum: &[u8]) -> usize {
        if let Some(&known) = self.by_class.get(sum) {
            return known;
        }
        let (lands, mut children) = (Vec::from_iter(Lands::parts(sum)), Vec::new());
        for (place, land) in lands.iter().enumerate() {
            let _ = self.lands.for_each_option(land, |option| {
                let mut child = lands.clone();
                child.splice(place..=place, Lands::parts(option));
                child.sort_unstable();
                children.push(child.concat());
                ControlFlow::Continue(())
            });
        }
        let children = children.iter().map(|child| self.compact_tree(child)).collect();
        let tree = self.with_children(children);
        *self.by_class.entry(sum.to_vec()).or_insert(tree)
    }

    /// The tree without any merging of moves or classes.
    pub(super) fn plain_tree(&mut self, state: &State) -> usize {
        let game = sprouts(1);
        let text = game.position_text(state);
        if let Some(&known) = self.by_text.get(&text) {
            return known;
        }
        let children =
            every_move(state).into_iter().map(|m| self.plain_tree(&game.child(state, &m)));
        let children = children.collect();
        let tree = self.with_children(children);
        *self.by_text.entry(text).or_insert(tree)
    }

    pub(super) fn reachable(&self, root: usize) -> Vec<&Tree> {
        let mut seen = vec![false; root + 1];
        seen[root] = true;
        // A tree is stored after its children.
        for tree in (0..=root).rev() {
            if seen[tree] {
                self.trees[tree].children.iter().for_each(|&child| seen[child] = true);
            }
        }
        self.trees.iter().zip(seen).filter_map(|(tree, seen)| seen.then_some(tree)).collect()
    }

    fn with_children(&mut self, children: BTreeSet<usize>) -> usize {
        let children: Vec<_> = children.into_iter().collect();
        *self.by_children.entry(children.clone()).or_insert_with(|| {
            let below = || children.iter().map(|&child| &self.trees[child]);
            let mex = |value: fn(&Tree) -> usize| {
                (0..=children.len()).find(|&n| below().all(|tree| value(tree) != n)).unwrap()
            };
            let tree = Tree {
                nimber: mex(|tree| tree.nimber),
                misere_grundy: if children.is_empty() { 1 } else { mex(|tree| tree.misere_grundy) },
                min_moves: below().map(|tree| tree.min_moves + 1).min().unwrap_or(0),
                max_moves: below().map(|tree| tree.max_moves + 1).max().unwrap_or(0),
                children,
            };
            self.trees.push(tree);
            self.trees.len() - 1
        })
    }
}
