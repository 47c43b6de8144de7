//! The rules as the checker sees them.

mod borrowed;
mod dispatch;
pub(crate) mod hex;
pub(crate) mod pieces;
pub(crate) mod sprouts;

use std::hash::Hash;

pub use dispatch::{Task, has_misere_grundy_values, with_rules};
pub(crate) use dispatch::{known_spec, spec_with_own_rules};
use parlour_rules::{Error, Result, Score, Spec, Value};

pub(crate) const SPRAGUE_GRUNDY: &str = "the Sprague-Grundy theorem";

/// Forward moves and nothing else. Values are for the side to move.
pub trait Rules: Sync {
    /// A position.
    type State: Clone + Send + Sync;
    /// Equal only for positions that are the same game.
    type Key: Clone + Ord + Hash + Send + Sync;

    /// Reads a position in the game's notation.
    ///
    /// # Errors
    /// If it is malformed or illegal.
    fn parse(&self, text: &str) -> Result<Self::State>;

    /// Writes a position in the game's notation.
    fn text(&self, state: &Self::State) -> String;

    /// What a proof knows a position by.
    fn key(&self, state: &Self::State) -> Self::Key;

    /// The value of a finished game, or `None` while it goes on.
    fn ending(&self, state: &Self::State) -> Option<Value>;

    /// Appends the position after each move of an unfinished `state`, and whether the same side
    /// moves again there.
    ///
    /// # Errors
    /// `Undecided` if there are too many to list.
    fn children(&self, state: &Self::State, children: &mut Vec<(Self::State, bool)>) -> Result<()>;

    /// [`children`](Self::children) in a new list: none, if the game is over.
    ///
    /// # Errors
    /// As [`children`](Self::children).
    fn children_of(&self, state: &Self::State) -> Result<Vec<(Self::State, bool)>> {
        let mut children = Vec::new();
        if self.ending(state).is_none() {
            self.children(state, &mut children)?;
        }
        Ok(children)
    }

    /// The least and the most that an unfinished `state` is worth, where a certificate need not prove that.
    fn evident_bounds(&self, _state: &Self::State) -> Option<[Score; 2]> {
        None
    }

    /// A number that is cheap to find for a part of a position, and equal for parts with one key.
    fn outline(&self, _part: &Self::State) -> u64 {
        0
    }

    /// Whether some move leads to a position that is `wanted`. The rules may pass over one that has a
    /// part whose [`outline`](Self::outline) is not `known` and that no other part cancels.
    ///
    /// # Errors
    /// As [`children`](Self::children).
    fn has_child(
        &self,
        state: &Self::State,
        _known: &dyn Fn(u64) -> bool,
        wanted: &mut dyn FnMut(&Self::State) -> bool,
    ) -> Result<bool> {
        Ok(self.children_of(state)?.iter().any(|(child, _)| wanted(child)))
    }

    /// The mover's lead, in a game that is won on points.
    fn lead(&self, _state: &Self::State) -> Option<i32> {
        None
    }

    /// What a proof about points knows a position by, whatever has been scored.
    fn levelled_key(&self, state: &Self::State) -> Self::Key {
        self.key(state)
    }

    /// Whether endless play is a draw. On points it goes to the side that leads.
    fn draws_endless_play(&self) -> bool {
        true
    }

    /// The independent parts of a position of an impartial game in normal play; else `None`.
    fn summands(&self, _state: &Self::State) -> Option<Vec<Self::State>> {
        None
    }

    /// The positions whose nimbers add up to that of `state`: its summands or, in misere play, one
    /// position that is an equal game. Play from them can last no longer than from `state`.
    fn nimber_parts(&self, state: &Self::State) -> Option<Vec<Self::State>> {
        self.summands(state)
    }

    /// What a proof by nimbers takes on trust.
    fn nimber_lemma(&self) -> Option<&'static str> {
        Some(SPRAGUE_GRUNDY)
    }

    /// What a proof that splits positions into parts takes on trust, beyond the [`lemmas`](Self::lemmas).
    fn splitting_lemma(&self) -> Option<&'static str> {
        None
    }

    /// What these rules take on trust.
    fn lemmas(&self) -> Vec<&'static str>;
}

pub(crate) fn setting<T: std::str::FromStr>(spec: &Spec, key: &str) -> Result<T> {
    let value = spec.get(key).and_then(|value| value.parse().ok());
    value.ok_or_else(|| {
        Error::failed(format_args!("the checker cannot read the key {key} of {spec}"))
    })
}

/// The columns and the rows that the key `size` gives.
pub(crate) fn sides(spec: &Spec) -> Result<[usize; 2]> {
    let size: String = setting(spec, "size")?;
    let (columns, rows) = size.split_once('x').unwrap_or((&size, &size));
    let sides = columns.parse().ok().zip(rows.parse().ok());
    sides
        .map(Into::into)
        .ok_or_else(|| Error::failed(format_args!("the checker cannot read the size of {spec}")))
}

pub(crate) fn malformed() -> Error {
    Error::failed("this is not a legal position")
}
