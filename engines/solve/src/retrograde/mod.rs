//! Exhaustive retrograde analysis: win, loss or draw with the distance, or the margin, for games that
//! may loop and may give extra turns.

mod cells;
mod explored;
mod graph;
mod propagation;
mod ranked;
mod slice;
mod storage;

pub use explored::Retrograde;
pub use ranked::RankedRetrograde;

const NAME: &str = "retrograde";
