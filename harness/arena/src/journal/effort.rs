//! What the moves of a game cost their engines.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// One side's totals over the moves that it chose. Equality leaves out the time, so that a game that is played
/// again equals its first record.
#[derive(Clone, Copy, Debug, Default, Eq, Serialize, Deserialize)]
pub struct Effort {
    /// How many they are.
    pub moves: u64,
    /// Their wall time, in nanoseconds.
    pub ns: u64,
    /// The nodes that it reported, and for how many of the moves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nodes: Option<(u64, u64)>,
}

impl PartialEq for Effort {
    fn eq(&self, other: &Self) -> bool {
        (self.moves, self.nodes) == (other.moves, other.nodes)
    }
}

impl Effort {
    /// Of one move.
    pub fn new(spent: Duration, nodes: Option<u64>) -> Self {
        let ns = spent.as_nanos().try_into().unwrap_or(u64::MAX);
        Self { moves: 1, ns, nodes: nodes.map(|nodes| (nodes, 1)) }
    }

    /// An outside engine may report any number, so the sums saturate.
    #[inline]
    pub fn add(&mut self, more: Self) {
        (self.moves, self.ns) =
            (self.moves.saturating_add(more.moves), self.ns.saturating_add(more.ns));
        if let Some((nodes, moves)) = more.nodes {
            let (total, counted) = self.nodes.get_or_insert_default();
            (*total, *counted) = (total.saturating_add(nodes), counted.saturating_add(moves));
        }
    }

    /// The mean, if there is a move.
    pub fn seconds_per_move(&self) -> Option<f64> {
        (self.moves > 0).then(|| self.ns as f64 / 1e9 / self.moves as f64)
    }

    /// The mean over the moves with a count.
    pub fn nodes_per_move(&self) -> Option<f64> {
        self.nodes.filter(|(_, moves)| *moves > 0).map(|(nodes, moves)| nodes as f64 / moves as f64)
    }
}

/// One move that an engine chose. Here too, equality leaves out the time.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
pub struct MoveEffort {
    /// 1 for the first player, 2 for the second.
    pub by: u8,
    /// Its wall time, in nanoseconds.
    pub ns: u64,
    /// The nodes or iterations that the engine reported.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    /// The engine's own score: a number, or `M3` or `-M3` for a forced end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<String>,
}

impl PartialEq for MoveEffort {
    fn eq(&self, other: &Self) -> bool {
        (self.by, self.nodes, &self.score) == (other.by, other.nodes, &other.score)
    }
}
