//! Eleusis on a sheet of 10 by 10 cells, for two players.

mod game;
mod rules;
mod umpire;

use std::sync::Arc;

use game::{Consistent, Eleusis};
use parlour_puzzle_rules::{HiddenEngineEntry, Kind, Puzzle, PuzzleEntry};
use rules::Family;

pub(crate) fn entry() -> PuzzleEntry {
    let summary = "Find an umpire's secret rule, and be first to write ten letters";
    PuzzleEntry::new("eleusis", summary, &[], |_| {
        let game = Eleusis(Family::new());
        Ok(Puzzle::new(Kind::Arrangement(Arc::new(umpire::puzzle(&game)?))).with_contest(game))
    })
}

pub(crate) fn engine() -> HiddenEngineEntry {
    let summary = "eleusis: asks for the cell that most of the rules that fit the replies allow";
    HiddenEngineEntry::new("consistent", summary, &[], |_: &Eleusis, _, _| Ok(Consistent))
}
