use parlour_rules::{AnyGame, Position, Result, Value};

use super::{Rules, SPRAGUE_GRUNDY};

/// The game's own rules, for games that the checker has no rules for.
pub(super) struct Borrowed<'a> {
    pub(super) game: &'a AnyGame,
    pub(super) symmetry: bool,
    /// Whether it has misere Grundy values.
    pub(super) misere: bool,
}

impl Rules for Borrowed<'_> {
    type State = Position;
    type Key = Vec<u8>;

    fn parse(&self, text: &str) -> Result<Position> {
        self.game.parse_position(text)
    }

    fn text(&self, position: &Position) -> String {
        position.text()
    }

    fn key(&self, position: &Position) -> Vec<u8> {
        if self.symmetry { position.class() } else { position.text().into_bytes() }
    }

    fn ending(&self, position: &Position) -> Option<Value> {
        position.ending()
    }

    fn children(&self, position: &Position, children: &mut Vec<(Position, bool)>) -> Result<()> {
        for child in position.children()? {
            let same_mover = child.turn() == position.turn();
            children.push((child, same_mover));
        }
        Ok(())
    }

    fn lead(&self, position: &Position) -> Option<i32> {
        position.lead()
    }

    fn levelled_key(&self, position: &Position) -> Vec<u8> {
        self.key(&position.levelled())
    }

    fn draws_endless_play(&self) -> bool {
        !(self.game.can_repeat() && self.game.has_points())
    }

    fn summands(&self, position: &Position) -> Option<Vec<Position>> {
        position.summands().filter(|_| !self.game.can_repeat())
    }

    fn nimber_parts(&self, position: &Position) -> Option<Vec<Position>> {
        if self.misere { Some(vec![position.clone()]) } else { self.summands(position) }
    }

    fn nimber_lemma(&self) -> Option<&'static str> {
        (!self.misere).then_some(SPRAGUE_GRUNDY)
    }

    fn splitting_lemma(&self) -> Option<&'static str> {
        (!self.misere).then_some("the game's own split of positions into independent parts")
    }

    fn lemmas(&self) -> Vec<&'static str> {
        let classes = "the game's own classes of equivalent positions";
        ["the game's own rules"].into_iter().chain(self.symmetry.then_some(classes)).collect()
    }
}
