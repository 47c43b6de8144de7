//! Exhaustive retrograde analysis: win, loss or draw with the distance, or the margin, for games that
//! may loop and may give extra turns.

mod cells;
mod explored;
mod graph;
mod propagation;
mod ranked;
mod slice;
mod storage;

use cells::Cell;
pub use explored::Retrograde;
use parlour_rules::Result;
pub use ranked::RankedRetrograde;
use slice::Slice;

const NAME: &str = "retrograde";

/// Gives every cell of `slice`, of which all are open, its code.
fn solve_slice<C: Cell>(slice: &Slice<'_, C>, can_repeat: bool) -> Result<()> {
    if can_repeat { propagation::solve(slice) } else { slice.solve_acyclic() }
}
