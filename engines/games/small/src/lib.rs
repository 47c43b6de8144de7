//! The games of heaps and Holt's smaller board games, one module each.

mod boxes;
mod coins;
mod cop;
mod daisy;
mod heap_encoding;
mod heap_game;
mod heap_pictures;
mod mancala;
mod mnk;
mod morris;
mod nim;
mod octal;
mod octal_solvers;
mod sipu;
mod snake;
mod tactix;

use parlour_catalog::GameEntry;

/// Nim and Daisy, which are listed before all other games.
pub fn main_entries() -> [GameEntry; 2] {
    [nim::entry(), daisy::entry()]
}

/// The rest.
pub fn other_entries() -> Vec<GameEntry> {
    vec![
        octal::entry(),
        tactix::entry(),
        mnk::tictactoe_entry(),
        mnk::entry(),
        mnk::peggity_entry(),
        coins::entry(),
        morris::entry(),
        boxes::entry(),
        mancala::entry(),
        snake::entry(),
        sipu::entry(),
        cop::entry(),
    ]
}
