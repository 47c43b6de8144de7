//! The puzzles and the games of hidden information that come with Parlour.
//!
//! Most hidden games are public, so that another crate can write an engine for them.

mod arrangement;
mod battleships;
mod codes;
mod crossing;
mod crossword;
mod eleusis;
mod flights;
mod golf;
mod lists;
mod matrix;
mod piles;
mod pouring;
mod rows;
mod sheet;
mod sorting;
mod tiling;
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
        eleusis::entry(),
        crossword::entry(),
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
        arrangement::entry(),
        tiling::entry(),
    ]
}

/// The engines for the hidden games.
pub fn engines() -> Vec<HiddenEngineEntry> {
    let others = vec![
        battleships::hunt::entry(),
        battleships::sampler::entry(),
        eleusis::engine(),
        crossword::greedy::entry(),
    ];
    [matrix::engines::entries(), codes::engines::entries(), others].concat()
}
