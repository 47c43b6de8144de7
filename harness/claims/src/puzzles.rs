//! Claims about puzzles.

use parlour_catalog::Catalog;
use parlour_input::Placed;
use parlour_puzzle_prove::{CLAIM_KEYS, Decision, Question, Request};
use parlour_puzzle_rules::Files;
use parlour_rules::{Error, Result};

use crate::claim::{Claim, read};
use crate::counterexample::{Counterexample, Ply};
use crate::range::Range;
use crate::template::{Bindings, fill};

impl Claim {
    /// One case of the claim, if it is about a puzzle.
    pub(crate) fn question(
        &self,
        catalog: &Catalog,
        bindings: &Bindings,
    ) -> Result<Option<Question>> {
        let at_game = |error: Error| error.at(&self.game.place);
        let spec = self.spec(bindings).map_err(at_game)?;
        if !catalog.shelf().has(&spec) {
            let Some((_, field)) = self.assertions.iter().find(|(key, _)| CLAIM_KEYS.contains(key))
            else {
                return Ok(None);
            };
            catalog.game(&spec).map_err(at_game)?;
            return Err(Error::input(
                "this is only for puzzles; a game has a winner, plies or a margin",
            )
            .at(&field.place));
        }
        if let Range::Endless { .. } = self.range {
            return Err(
                Error::input("a claim about a puzzle needs a range with an end").at(&self.place)
            );
        }
        let puzzle =
            catalog.shelf().puzzle(&spec, &Files::Folder(self.folder.clone())).map_err(at_game)?;
        let mut request = Request::default();
        request.position = read(&self.position, bindings, |text| Ok(text.into()))?;
        request.moves = read(&self.moves, bindings, |text| Ok(text.into()))?;
        let mut fields = Vec::new();
        for (key, Placed { value, place }) in &self.assertions {
            fields.push((
                *key,
                fill(value, bindings).map_err(|error| error.at(place))?,
                place.as_str(),
            ));
        }
        Question::read(puzzle, &request, &fields, &self.place, &self.folder).map(Some)
    }
}

impl Counterexample {
    pub(crate) fn of_puzzle(decision: &Decision) -> Option<Self> {
        let fault = decision.counterexample.as_ref()?;
        let ply = |(text, result): &(String, String)| Ply {
            player: "first".into(),
            text: text.clone(),
            position: result.clone(),
            board: result.clone(),
        };
        Some(Self {
            game: decision.game.clone(),
            position: decision.position.clone(),
            board: decision.position.clone(),
            line: fault.line.iter().map(ply).collect(),
            ending: fault.ending.clone(),
        })
    }
}
