//! The general solvers: for finding a secret, for fewest moves, for matrix games and for arrangements. What
//! they find becomes a proof for the checker, an outline in words, or a table.

mod arrangement;
mod matrix;
mod outline;
mod path;
#[doc(hidden)]
pub mod proofs;
mod request;
mod secret;
mod tables;

pub use arrangement::Solutions;
pub use matrix::{Equilibrium, equilibrium};
pub use outline::{Branch, Outline};
pub use path::{Distances, Shortest, Survey, distances, shortest};
pub use request::{Method, Request, TableRequest};
pub use secret::{NEVER, Node, Space, exact_tree, is_within_reach, knuth_tree, search_tree};
pub use tables::{outline, write_table};
