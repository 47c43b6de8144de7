//! What Python has said about each position, so that it is asked once.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use parlour::rules::{Limits, Outcome, Player};
use parlour::tools::learning::KeyIndex;
use pyo3::prelude::*;
use pyo3::types::PyString;

/// A node with its entry, its moves and its Python object, beside what grows with its text.
const BYTES_PER_NODE: usize = 500;
const BYTES_PER_CHARACTER: usize = 5;

pub(crate) struct Node {
    /// From 1. A position that has been forgotten gets a new one.
    pub(super) number: u64,
    pub(super) text: Box<str>,
    pub(crate) object: Py<PyAny>,
    /// The plies of the line on which it was first met.
    pub(super) depth: u32,
    pub(super) turn: Player,
    pub(super) outcome: Option<Outcome>,
    pub(super) edges: OnceLock<Box<[Edge]>>,
    pub(super) class: OnceLock<Box<str>>,
    pub(super) summands: OnceLock<Box<[Py<PyAny>]>>,
}

pub(super) struct Edge {
    /// A number in [`Memo::names`].
    pub(super) name: u32,
    /// The child's number in the memo, or 0 until Python has been asked.
    pub(super) child: AtomicU64,
}

/// A position of a game in Python.
#[derive(Clone)]
pub(crate) struct State(Arc<Node>);

impl Deref for State {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.text.hash(hasher);
    }
}

impl std::fmt::Debug for State {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.text)
    }
}

#[derive(Default)]
pub(super) struct Memo {
    /// In the order of their numbers.
    states: Vec<State>,
    /// Each has half of its hash, and its place in `states`.
    table: HashTable<(u32, u32)>,
    forgotten: u64,
    bytes: usize,
    /// The texts of moves.
    pub(super) names: KeyIndex,
    /// For each of them, the object that `play` is given, and the last list that had it.
    pub(super) moves: Vec<(Py<PyString>, u64)>,
    pub(super) lists: u64,
}

#[inline]
fn short_hash(text: &str) -> u32 {
    FixedState::default().hash_one(text) as u32
}

/// The table looks at both ends of a hash.
#[inline]
fn widened(hash: u32) -> u64 {
    u64::from(hash) * 0x1_0000_0001
}

impl Memo {
    #[inline]
    pub(super) fn find(&self, text: &str) -> Option<&State> {
        let hash = short_hash(text);
        let is_it =
            |&(own, place): &(u32, u32)| own == hash && *self.states[place as usize].text == *text;
        self.table.find(widened(hash), is_it).map(|&(_, place)| &self.states[place as usize])
    }

    #[inline]
    pub(super) fn by_number(&self, number: u64) -> Option<&State> {
        self.states.get(number.checked_sub(self.forgotten + 1)? as usize)
    }

    /// If every move of every state is known and leads to a deeper one, which rules out a cycle: how many
    /// states and moves there are.
    pub(super) fn size_if_layered(&self) -> Option<usize> {
        let depths = Vec::from_iter(self.states.iter().map(|state| state.depth));
        let mut open = self.states.iter().filter(|state| state.outcome.is_none());
        open.try_fold((self.forgotten == 0).then_some(0)?, |size, state| {
            let edges = state.edges.get()?;
            let depth = |edge: &Edge| {
                depths.get((edge.child.load(Ordering::Relaxed) as usize).checked_sub(1)?)
            };
            edges
                .iter()
                .all(|edge| depth(edge) > Some(&state.depth))
                .then_some(size + 1 + edges.len())
        })
    }

    /// Gives `node` its number. Searches of a large game would fill any memory, so at a quarter of the usual
    /// limit all others are forgotten. The caller drops those once it holds no lock.
    pub(super) fn insert(&mut self, node: Node) -> (State, Vec<State>) {
        let mut forgotten = Vec::new();
        self.bytes += BYTES_PER_NODE + BYTES_PER_CHARACTER * node.text.len();
        if self.bytes as u64 > Limits::default().memory() / 4 {
            (forgotten, self.bytes) = (std::mem::take(&mut self.states), 0);
            self.forgotten += forgotten.len() as u64;
            self.table.clear();
        }
        let (hash, place) = (short_hash(&node.text), self.states.len() as u32);
        let state = State(Arc::new(Node { number: self.forgotten + 1 + u64::from(place), ..node }));
        self.table.insert_unique(widened(hash), (hash, place), |&(hash, _)| widened(hash));
        self.states.push(state.clone());
        (state, forgotten)
    }
}
