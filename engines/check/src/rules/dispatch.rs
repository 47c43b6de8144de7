//! Picks the rules for a game.

use parlour_rules::{AnyGame, Result, Spec};

use super::pieces::Pieces;
use super::{Rules, borrowed, hex, setting, sprouts};

/// Work to be done with whichever [`Rules`] the checker has for a game.
pub trait Task {
    /// Its result.
    type Output;

    /// Does the work.
    ///
    /// # Errors
    /// Whatever the work may fail with.
    fn run<R: Rules>(self, rules: &R) -> Result<Self::Output>;
}

/// Runs `task` with the checker's own rules for `game` or, failing those, with the game's. With
/// `symmetry`, equivalent positions share a key.
///
/// # Errors
/// As `task`.
pub fn with_rules<T: Task>(game: &AnyGame, symmetry: bool, task: T) -> Result<T::Output> {
    let Some(spec) = spec_with_own_rules(game) else {
        let misere = has_misere_grundy_values(game);
        return task.run(&borrowed::Borrowed { game, symmetry, misere });
    };
    match spec.name() {
        "hex" => task.run(&hex::Hex::new(&spec, symmetry)?),
        "sprouts" => task.run(&sprouts::Sprouts::new(setting(&spec, "misere")?)),
        _ => task.run(&Pieces::new(&spec, symmetry)?),
    }
}

/// Whether the checker knows `game` to be impartial, and in misere play.
pub fn has_misere_grundy_values(game: &AnyGame) -> bool {
    let is_it = |spec: Spec| {
        ["nim", "daisy", "octal", "tactix", "sprouts"].contains(&spec.name())
            && spec.get("misere") == Some("true")
    };
    game.is_built_in() && game.spec().parse().is_ok_and(is_it)
}

/// The spec of `game`, if the checker states its rules a second time.
pub(crate) fn spec_with_own_rules(game: &AnyGame) -> Option<Spec> {
    let pieces =
        ["teeko size patterns centre drops", "morris men rings flying", "mnk size k", "tictactoe"];
    known_spec(game, &["hex size swap", "sprouts spots misere"])
        .or_else(|| known_spec(game, &pieces).filter(Pieces::knows))
}

/// The spec of `game`, if it is a built-in one of these, each of which is a name and its keys. A plug-in of
/// that name, or one more key, may have other rules.
pub(crate) fn known_spec(game: &AnyGame, known: &[&str]) -> Option<Spec> {
    let spec: Spec = game.spec().parse().ok().filter(|_| game.is_built_in())?;
    let is_it = |words: &&str| {
        let has = |key: &str| words.split(' ').skip(1).any(|known| known == key);
        words.split(' ').next() == Some(spec.name())
            && spec.settings().iter().all(|(key, _)| has(key))
    };
    known.iter().any(is_it).then_some(spec)
}
