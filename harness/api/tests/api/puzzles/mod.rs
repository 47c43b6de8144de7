//! The puzzles, their solvers and their checker, against published answers and plain searches.

mod arrangements;
mod files;
mod forgeries;
mod plain_search;
mod reference;
mod support;
