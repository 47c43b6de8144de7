//! All that can happen between an engine and any opponent.
//!
//! A node is a position or, for a symmetric engine, a class. A state is `node << 1 | 1` if the engine is to
//! move there and `node << 1` if its opponent is, so one list of moves serves both.

use std::collections::HashSet;
use std::ops::Range;

use parlour_rules::{Error, KeyIndex, Position, Result, Value};

#[inline]
pub(super) fn is_engines(state: usize) -> bool {
    state & 1 == 1
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// For the side to move: the result or, while play goes on, that of going on for ever.
    pub(super) result: Value,
    pub(super) is_over: bool,
}

#[derive(Default)]
pub(super) struct Graph {
    pub(super) is_symmetric: bool,
    /// Whether exploring stopped at a loss that the opponent can force, which settles the score.
    pub(super) is_cut_short: bool,
    pub(super) keys: KeyIndex,
    pub(super) nodes: Vec<Node>,
    /// Where the edges of each explored node end.
    pub(super) ends: Vec<usize>,
    /// Each is `child << 1`, plus 1 if the other side moves there.
    pub(super) edges: Vec<u32>,
    /// The engine's chance of taking each edge. Empty if all are alike.
    pub(super) chances: Vec<f64>,
    /// The move of each edge, as a number in `texts`. Empty for classes, whose moves have no one name.
    pub(super) labels: Vec<u32>,
    pub(super) texts: KeyIndex,
}

impl Graph {
    pub(super) fn state_count(&self) -> usize {
        2 * self.nodes.len()
    }

    /// The places of a node's edges.
    #[inline]
    pub(super) fn places(&self, node: usize) -> Range<usize> {
        let Some(&end) = self.ends.get(node) else { return 0..0 };
        node.checked_sub(1).map_or(0, |before| self.ends[before])..end
    }

    /// Whether the engine may take the edge at `place`.
    #[inline]
    pub(super) fn is_possible(&self, place: usize) -> bool {
        self.chances.get(place).is_none_or(|&chance| chance > 0.0)
    }

    /// The state that the edge at `place` leads to from `state`, unless the engine never takes it.
    #[inline]
    pub(super) fn follow(&self, state: usize, place: usize) -> Option<usize> {
        (!is_engines(state) || self.is_possible(place))
            .then(|| self.edges[place] as usize ^ state & 1)
    }

    /// Each state that can come next, with its chance if the engine is to move.
    #[inline]
    pub(super) fn successors(&self, state: usize) -> impl Iterator<Item = (usize, f64)> {
        let places = self.places(state >> 1);
        let even = (places.len() as f64).recip();
        places.filter_map(move |place| {
            Some((self.follow(state, place)?, self.chances.get(place).copied().unwrap_or(even)))
        })
    }

    #[inline]
    pub(super) fn is_over(&self, state: usize) -> bool {
        self.nodes[state >> 1].is_over
    }

    /// For the engine: the result or, while play goes on, that of going on for ever.
    #[inline]
    pub(super) fn result(&self, state: usize) -> Value {
        let result = self.nodes[state >> 1].result;
        if is_engines(state) { result } else { !result }
    }

    /// The moves from `start` through `states`. A line that ends in a cycle of classes goes round it until
    /// a position repeats.
    pub(super) fn spell(&self, start: &Position, states: &[usize]) -> Result<Vec<String>> {
        let last = states.len() - 1;
        let cycle_start = states[..last].iter().position(|&state| state == states[last]);
        let (mut position, mut line, mut seen, mut step) =
            (start.clone(), Vec::new(), HashSet::new(), 0);
        loop {
            let is_new = seen.insert((position.text(), position.turn()));
            if step == last {
                let Some(again) = cycle_start.filter(|_| is_new && self.is_symmetric) else {
                    return Ok(line);
                };
                step = again;
            }
            let text = self.move_between(&position, states[step], states[step + 1])?;
            step += 1;
            if step < last || self.is_symmetric {
                position.play(&text)?;
            }
            line.push(text);
        }
    }

    fn move_between(&self, position: &Position, from: usize, to: usize) -> Result<String> {
        let found = if self.is_symmetric {
            let leads_there = |(_, child): &(String, Position)| {
                let other_mover = usize::from(child.turn() != position.turn());
                self.keys.key((to >> 1) as u32) == child.class() && (from ^ to) & 1 == other_mover
            };
            position.options()?.into_iter().find(leads_there).map(|(text, _)| text)
        } else {
            let place = self.places(from >> 1).find(|&place| self.follow(from, place) == Some(to));
            place.map(|place| self.label(place))
        };
        found.ok_or_else(|| {
            Error::failed(format_args!(
                "{} has other moves than a position of its class",
                position.text()
            ))
        })
    }

    pub(super) fn label(&self, place: usize) -> String {
        String::from_utf8_lossy(self.texts.key(self.labels[place])).into()
    }
}
