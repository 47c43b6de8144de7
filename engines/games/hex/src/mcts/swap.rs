//! The opening, when the second player may swap.

use parlour_games_common::grid::Grid;
use parlour_rules::{Limits, Meter, Player, Rng};

use super::frame::cell_at;
use super::pacing::Schedule;
use super::search::{ROOT, Search, Task};
use super::tree::{NO_CHILD, Status, Tally};
use crate::game::{Hex, Move, SWAP, State};
use crate::solver::winning_cell;

/// The iterations that an opening gets each time it is picked.
const BATCH: usize = 16;
const EXPLORATION: f32 = 1.5;
const ITERATIONS_FOR_7X7: u64 = 100_000;

/// The colour that wins after this opening, where that is clear without a search.
///
/// On an oblong board it is the one whose edges are closer, by Shannon's pairing strategy. On a
/// square one it is what holds on every board that the solver has proved; a short search of a large
/// board undervalues all but the central stones.
pub(super) fn favourite(Grid { columns, rows }: Grid, opening: usize) -> Option<Player> {
    if rows != columns {
        return Some(if rows < columns { Player::First } else { Player::Second });
    }
    let (x, y) = (opening % columns, opening / columns);
    let (from_side, from_own_edge) = (x.min(columns - 1 - x), y.min(rows - 1 - y));
    let is_on_short_diagonal = x + y == rows - 1;
    match from_own_edge {
        0 if !is_on_short_diagonal => Some(Player::Second),
        2.. if from_side > 0 => Some(Player::First),
        _ => None,
    }
}

/// The right answer to an opening that may be swapped, if the solver finds it in half the time. One
/// on 6x6 takes it milliseconds, and one on 7x7 up to seconds, which a small count does not allow.
pub(super) fn solved(hex: &Hex, state: &State, meter: &Meter<'_>) -> Option<Move> {
    let most_cells = if meter.allows(ITERATIONS_FOR_7X7) { 49 } else { 36 };
    if !hex.can_swap(state) || hex.board.grid.cells() > most_cells || meter.seat().0 != 0 {
        return None;
    }
    let time = meter.time_left().map(|left| left / 2);
    let limits = time.into_iter().fold(Limits::default(), Limits::with_time);
    Some(winning_cell(hex.board.grid, state, &limits).ok()?.map_or(SWAP, |cell| Move(cell as u16)))
}

/// The swap takes over any opening that is good, so the search visits most the one that is nearest
/// to even, and not proved either way.
pub(super) fn seek_balance(
    search: &mut Search,
    task: &Task<'_>,
    pace: Option<Schedule>,
    rng: &mut Rng,
    meter: &mut Meter<'_>,
) {
    let grid = task.board.grid;
    // The openings of the other half are half turns of these.
    let is_doubtful =
        |cell| 2 * cell < grid.cells() && (!grid.is_square() || favourite(grid, cell).is_none());
    let is_undecided = |search: &Search, Tally { child, is_open, .. }| {
        let status = search.tree.nodes[child as usize].status;
        is_open && (child == NO_CHILD || matches!(status, Status::Fresh | Status::Analysed))
    };
    let merit =
        |tally: Tally| EXPLORATION / (tally.visits + 1.0).sqrt() - (tally.mean() - 0.5).abs();
    while !pace.is_some_and(Schedule::is_over) {
        let openings = search.tree.edges(ROOT).filter(|&(_, tally)| {
            is_doubtful(cell_at(grid, tally.place)) && is_undecided(search, tally)
        });
        let Some((edge, _)) = openings.max_by(|a, b| merit(a.1).total_cmp(&merit(b.1))) else {
            return;
        };
        for _ in 0..BATCH {
            if !meter.tick() {
                return;
            }
            search.iterate(task, Some(edge), rng);
        }
    }
}
