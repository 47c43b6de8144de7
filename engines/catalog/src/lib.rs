//! Binds each game to the engines and solvers that it supports, and finds both by their specs.

mod binding;
mod bound_game;
mod cache;
mod catalog;
mod engines;
mod fallback;
mod operations;
pub mod records;
mod solvers;
mod solving;
mod tabulating;

pub use binding::Binding;
pub use bound_game::BoundGame;
pub use catalog::{Catalog, EngineEntry, GameEntry};
pub use parlour_tables::TableOptions;
pub use solvers::Pace;
pub use tabulating::TableSize;
