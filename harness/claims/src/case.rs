//! One case of a claim, about a game or a puzzle.

use parlour_catalog::{Catalog, Subject};
use parlour_rules::Result;

use crate::Claim;
use crate::game_case::GameCase;
use crate::puzzle_case::PuzzleCase;
use crate::template::Bindings;

pub(crate) enum Case {
    Game(Box<GameCase>),
    Puzzle(Box<PuzzleCase>),
}

impl Claim {
    /// `number` is its place among the cases, from 0.
    pub(crate) fn case(
        &self,
        catalog: &Catalog,
        bindings: &Bindings,
        number: usize,
    ) -> Result<Case> {
        let subject =
            self.spec(bindings).and_then(|spec| catalog.reading_from(&self.folder).subject(&spec));
        Ok(match subject.map_err(|error| error.at(&self.game.place))? {
            Subject::Game(game) => {
                Case::Game(self.game_case(catalog, game, bindings, number)?.into())
            }
            Subject::Puzzle(puzzle) => {
                Case::Puzzle(PuzzleCase::new(self, puzzle, bindings)?.into())
            }
        })
    }
}
