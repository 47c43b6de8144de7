use serde::{Deserialize, Serialize};

use super::Fact;

/// What a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Purpose {
    /// The exact score of every position that can follow the claimed one.
    Table,
    /// Only the facts that the claims need.
    Certificate,
    /// A certificate in which every lower bound names its move, so that it proves one strategy.
    Strategy,
}

/// What a file says of itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Header {
    /// What the file is for.
    pub purpose: Purpose,
    /// The game's spec, with every key.
    pub game: String,
    /// What the file proves. The first is about its root position.
    pub claims: Vec<Fact>,
    /// Whether the other claims give the value after every move of the root.
    pub every_move: bool,
    /// Whether a fact stands for all positions that are equivalent to its own.
    pub symmetry: bool,
    /// The positions of one line of play from the root, which is the first of them; or none.
    pub line: Vec<String>,
    /// Whether the claims rest on the theory of heap games, and on the file's Grundy values or misere quotient.
    pub heap_theory: bool,
    /// The preperiod and the period of the Grundy values, or of the heaps' images in the quotient.
    pub period: Option<(u64, u64)>,
    /// Whether the first claim also holds of every larger position of its family. From version 2.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub all_sizes: bool,
    /// By how much each size of the root grows in that family; empty for one size that grows by 1. From version 4.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<u64>,
    /// Whether the claims rest on a theorem about an empty board of Hex or a start of Sprouts. From version 4.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub theorem: bool,
    /// For that theorem in Sprouts, the position after each move of a shortest and of a longest game.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub extreme_games: Vec<Vec<String>>,
}

impl Header {
    /// The lowest version of the format that can hold it and such blocks, which is the one that its file has.
    pub(super) fn version(&self, kinds: impl Iterator<Item = BlockKind>) -> u32 {
        let of_kind = |kind| match kind {
            BlockKind::Quotient => 4,
            BlockKind::Values { .. } | BlockKind::Lost | BlockKind::Chains => 3,
            _ => 1,
        };
        let is_latest = self.theorem || !self.steps.is_empty() || !self.extreme_games.is_empty();
        kinds.map(of_kind).fold(if is_latest { 4 } else { 1 + u32::from(self.all_sizes) }, u32::max)
    }

    /// The [`steps`](Self::steps), written out.
    pub fn steps_of_sizes(&self) -> &[u64] {
        if self.steps.is_empty() { &[1] } else { &self.steps }
    }

    /// The header of a file that uses symmetry and nothing else that is optional.
    pub fn new(purpose: Purpose, game: String, claims: Vec<Fact>) -> Self {
        Self {
            purpose,
            game,
            claims,
            every_move: false,
            symmetry: true,
            line: Vec::new(),
            heap_theory: false,
            period: None,
            all_sizes: false,
            steps: Vec::new(),
            theorem: false,
            extreme_games: Vec::new(),
        }
    }
}

/// What a block holds once it is decompressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum BlockKind {
    /// Lines of text, a [`Fact`] each.
    Facts,
    /// Codes for the scores at consecutive indices of one slice of a ranked game.
    Ranked {
        /// The slice.
        slice: usize,
        /// The index of the first code.
        first: u64,
        /// The most points that a code stands for.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        points: u32,
    },
    /// The next Grundy values, 16 bits each, low byte first.
    Grundy,
    /// The next steps of a proof about Hex.
    Connections,
    /// As `Ranked`, but only win, draw or loss. From version 3.
    Values {
        /// The slice.
        slice: usize,
        /// The index of the first value.
        first: u64,
    },
    /// The next bits that say which sets of coins are lost in Tac Tix. From version 3.
    Lost,
    /// Bounds on the margins of positions of Boxes. From version 3.
    Chains,
    /// A misere quotient, 16 bits a number, low byte first. From version 4.
    Quotient,
}

fn one() -> u32 {
    1
}

fn is_one(points: &u32) -> bool {
    *points == 1
}
