//! Decision trees that find a secret.

mod knuth;
mod listed;
mod scores;
mod search;

pub use knuth::knuth_tree;
pub use listed::{exact_tree, is_within_reach};
pub use search::{NEVER, Node, Space, search_tree};
