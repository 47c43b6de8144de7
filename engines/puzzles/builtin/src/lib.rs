//! The puzzles and the games of hidden information that come with Parlour.
//!
//! The hidden games are public, so that another crate can write an engine for them.

mod battleships;
mod codes;
mod crossing;
mod flights;
mod golf;
mod lists;
mod matrix;
mod piles;
mod pouring;
mod rows;
mod sorting;
mod triangle;
mod weighing;

pub use battleships::{Battleships, Order, Salvo, Sea, Ship};
pub use codes::{Code, CodeDuel, Notebook};
pub use matrix::{MatrixMatch, Rounds};
use parlour_puzzle_rules::{HiddenEngineEntry, PuzzleEntry};

/// Every built-in puzzle and hidden game.
pub fn entries() -> Vec<PuzzleEntry> {
    vec![
        weighing::entry(),
        codes::mastermind(),
        codes::coincidences(),
        matrix::morra(),
        matrix::entry(),
        battleships::entry(),
        pouring::entry(),
        crossing::entry(),
        piles::hanoi(),
        piles::strand(),
        rows::rats(),
        rows::flipping(),
        rows::sliding(),
        sorting::entry(),
        triangle::entry(),
        golf::entry(),
        flights::entry(),
    ]
}

/// The engines for the hidden games.
pub fn engines() -> Vec<HiddenEngineEntry> {
    let battleships = vec![battleships::hunt::entry(), battleships::sampler::entry()];
    [matrix::engines::entries(), codes::engines::entries(), battleships].concat()
}
