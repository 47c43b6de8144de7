//! What it takes to add a puzzle, a game of hidden information, or an engine for one.

pub use parlour_puzzle_rules::{
    Aim, Canonical, Fraction, HiddenEngine, HiddenEngineEntry, HiddenGame, Matrix, Measure,
    PathPuzzle, Puzzle, PuzzleEntry, Query, QueryList, SecretPuzzle, Settings, Step, Visit,
};
pub use parlour_puzzles::{
    Battleships, Code, CodeDuel, MatrixMatch, Notebook, Order, Rounds, Salvo, Sea, Ship,
};
