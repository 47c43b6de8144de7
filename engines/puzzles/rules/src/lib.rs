//! What a puzzle and a game of hidden information are.
//!
//! There are four kinds of thing to solve: a [`SecretPuzzle`], a [`PathPuzzle`], a [`Matrix`] and an
//! [`Arrangement`](arrangement::Arrangement).
//! A [`HiddenGame`] is for tournaments, and its [`HiddenEngine`]s see only their own side's view.
//! A [`Puzzle`] is what a spec names: one of those kinds, a hidden game, or both.

pub mod arrangement;
mod entries;
mod hidden;
mod matrix;
mod path;
mod puzzle;
mod query_list;
mod score_sheet;
mod secret;
mod settings;
mod situation;

pub use entries::{HiddenEngineEntry, PuzzleEntry};
pub use hidden::{HiddenEngine, HiddenGame};
pub use matrix::{Fraction, Matrix, parse_fraction};
pub use path::{PathPuzzle, START, Step, Visit};
pub use puzzle::{Kind, Puzzle};
pub use query_list::{LANES, Lanes, Query, QueryList};
pub use secret::{Aim, Canonical, Measure, SecretPuzzle, Tree, TreeSolver};
pub use settings::{Files, Settings};
pub use situation::{Situation, capacities, is_named, split};
