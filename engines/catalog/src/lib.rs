//! Binds each game to the engines and solvers that it supports, and finds games, puzzles and engines by
//! their specs. Only `binding` is compiled for each game; the rest works on erased positions.

mod binding;
mod bound_game;
mod cache;
mod catalog;
mod engines;
mod entries;
mod outside;
pub mod records;
mod solver_choice;
mod solvers;
mod tables;

pub use binding::Binding;
pub use bound_game::BoundGame;
pub use catalog::{Catalog, Subject};
pub use entries::{EngineEntry, GameEntry};
pub use outside::Loader;
pub use solver_choice::Pace;
pub use tables::{MoveChooser, TableOptions, TableSize, check_text_table};

/// The key that every game's `mcts` has for its exploration constant.
pub const EXPLORATION_KEY: parlour_rules::Key = parlour_search::MctsSettings::KEYS[0];
