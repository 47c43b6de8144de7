//! The stored form of proofs: one JSON object.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use parlour_files::binary::Part;
use parlour_files::{decode, read_text_within, write_atomically};
use parlour_puzzle_rules::Puzzle;
use parlour_rules::text::printable;
use parlour_rules::{Error, Limits, Result};
use serde::{Deserialize, Serialize};

use crate::TreeRow;

const FORMAT: &str = "parlour-puzzle";
const VERSION: u32 = 1;
/// The memory for each byte of a file, while it is checked.
const BYTES_A_BYTE: u64 = 8;

/// Proofs about one position of one puzzle, with all that it takes to state the rules.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    format: String,
    version: u32,
    /// The full spec.
    pub game: String,
    /// The text of each file that the spec names.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// Where the proofs begin.
    pub position: String,
    /// A secret that gives the replies in the position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
    /// The proofs.
    pub proofs: Vec<Proof>,
}

/// What a strategy or a solution is said to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Goal {
    /// It works.
    Works,
    /// It does not work.
    Fails,
    /// It works, and none takes fewer steps in the worst case.
    LeastSteps,
    /// It works, and none takes fewer steps in all.
    LeastTotal,
}

/// One statement and its evidence. `after` is a move that is made first, and counts as a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
#[expect(missing_docs, reason = "each variant describes its fields")]
#[non_exhaustive]
pub enum Proof {
    /// A decision tree, with its `total` over all secrets.
    Tree { after: Option<String>, goal: Goal, total: Option<u64>, rows: Vec<TreeRow> },
    /// No decision tree keeps to the spec's limit, or none exists.
    NoTree { after: Option<String> },
    /// The `moves` of a solution or, if there are none, that the goal cannot be reached. `solutions`
    /// counts the shortest ones, in decimal, and `reachable` the positions.
    Path {
        after: Option<String>,
        goal: Goal,
        moves: Option<Vec<String>>,
        solutions: Option<String>,
        reachable: Option<u64>,
    },
    /// Every position that can be reached.
    Table { rows: Vec<TableRow> },
    /// For each player a probability for each move, and the `value` that both make sure of.
    Equilibrium { value: Option<String>, first: Vec<String>, second: Vec<String> },
    /// One player's probabilities, to be compared with the equilibrium that comes before.
    Mix { is_second: bool, mix: Vec<String> },
    /// An arrangement has `count` distinct best solutions, in decimal, and the `listed` ones are among them.
    Solutions { count: Option<String>, listed: Vec<String> },
    /// The values or the pieces in `text` keep an arrangement's rules, or fail to.
    Assignment { goal: Goal, text: String },
}

/// One position of a puzzle of fewest moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TableRow {
    /// In the puzzle's notation.
    pub position: String,
    /// The fewest moves to the goal; `None` if there is no way.
    pub steps: Option<u32>,
    /// The moves that begin a shortest solution.
    pub best_moves: Vec<String>,
}

impl Certificate {
    /// Proofs about `position`, not yet checked.
    pub fn new(puzzle: &Puzzle, position: String, proofs: Vec<Proof>) -> Self {
        let (game, files) = (puzzle.spec().into(), puzzle.files().clone());
        Self {
            format: FORMAT.into(),
            version: VERSION,
            game,
            files,
            position,
            secret: None,
            proofs,
        }
    }

    /// Whether the file begins as a certificate does.
    pub fn is_at(part: &Part) -> bool {
        let head = part.head(200);
        let head = decode(&head);
        head.trim_start().starts_with('{') && head.contains(FORMAT)
    }

    /// Reads one.
    ///
    /// # Errors
    /// `Failed` if it is damaged; `Input` if it is of a later version; `Undecided` if it is too large to check.
    pub fn read(part: &Part, limits: &Limits) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            format: String,
            version: u32,
        }
        let text = match part.bytes().map(|bytes| bytes.end - bytes.start) {
            None => read_text_within(part.path(), BYTES_A_BYTE, limits)?,
            Some(length) => {
                let bytes = length as f64 * BYTES_A_BYTE as f64;
                limits.check_memory(bytes, format_args!("{part}: reading it needs"))?;
                decode(&part.head(length)).into()
            }
        };
        let damaged = |error: serde_json::Error| {
            Error::failed(format_args!("the file is damaged: {}", printable(&error.to_string())))
        };
        let read = match serde_json::from_str(&text).map_err(damaged) {
            Ok(Head { format, version: VERSION }) if format == FORMAT => {
                serde_json::from_str(&text).map_err(damaged)
            }
            Ok(Head { version, .. }) => Err(Error::input(format_args!(
                "the file has version {version}, and this program reads {FORMAT} version {VERSION}"
            ))),
            Err(error) => Err(error),
        };
        read.map_err(|error| error.at(part))
    }

    /// Saves it, whole or not at all.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn write(&self, path: &Path) -> Result<()> {
        write_atomically(path, |out| {
            serde_json::to_writer(&mut *out, self).map_err(std::io::Error::from)?;
            Ok(writeln!(out)?)
        })
    }
}
