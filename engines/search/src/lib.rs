//! Players for any game.

mod alphabeta;
mod mcts;
mod perfect;
mod random;
mod tally;
mod uct;

pub use alphabeta::{AlphaBeta, DEEPEST_SEARCH, Heuristic};
pub use mcts::{Mcts, MctsSettings};
pub use perfect::Perfect;
pub use random::Random;
pub use uct::Uct;
