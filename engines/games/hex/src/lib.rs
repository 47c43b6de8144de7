//! Hex: the first player joins top to bottom, the second left to right.

#![cfg_attr(not(feature = "learning"), allow(dead_code, reason = "some is for training alone"))]

mod board;
mod encoding;
mod game;
mod knowledge;
#[cfg(any(test, feature = "learning"))]
mod learning;
mod mcts;
mod network;
mod pairing;
mod picture;
mod records;
mod solver;
mod strategy;

use board::{Board, LONGEST_SIDE};
use game::Hex;
#[cfg(any(test, feature = "learning"))]
pub use learning::{learn_hex_weights, learn_hex_weights_in};
pub use mcts::entry as mcts_entry;
use mcts::{HexMcts, Settings};
use parlour_catalog::{Binding, GameEntry, Pace};
use parlour_games_common::grid::Grid;
use parlour_rules::Key;

/// Hex as a catalog lists it.
pub fn entry() -> GameEntry {
    let keys = [
        Key::new("size", "11", "1 to 19, or COLUMNSxROWS"),
        Key::new("swap", "false", "the second player may take over the first move"),
    ];
    GameEntry::new("hex", "Join your two sides of a board of hexagons", &keys, |params| {
        let grid = Grid::from_params(params, LONGEST_SIDE)?;
        let hex = Hex { board: Board::new(grid), swap: params.flag("swap")? };
        let binding = Binding::new(hex).search(solver::HexSolver::default(), solver::pace(grid));
        let mut binding =
            binding.mcts_with_keys(&Settings::KEYS, Settings::from_params, HexMcts::new);
        if !grid.is_square() && solver::pace(grid) == Pace::Unknown {
            binding = binding.perfect_by_theorem(pairing::factory);
        }
        let binding = binding.strategy_tree(strategy::tree);
        Ok(binding.symmetric().encoded().heuristic(Hex::lead_in_stones).finish())
    })
    .with_mcts_keys(&Settings::KEYS)
    .with_records(records::HexRecords)
}
