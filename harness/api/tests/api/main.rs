//! The library, as a program that is not `parlour` uses it.

mod embedding;
mod puzzles;
mod tuning;
