//! Picks the rules for a game.

use parlour_rules::{AnyGame, Result, Spec};

use super::{Rules, borrowed, hex, setting, sprouts, teeko};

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
    let spec: Spec = game.spec().parse()?;
    match spec.name() {
        "teeko" => task.run(&teeko::Teeko::new(&spec, symmetry)?),
        "hex" => task.run(&hex::Hex::new(&spec, symmetry)?),
        "sprouts" => task.run(&sprouts::Sprouts::new(setting(&spec, "misere")?)),
        _ => task.run(&borrowed::Borrowed { game, symmetry }),
    }
}

/// Whether the checker states the rules of `game` a second time.
pub fn has_own_rules(game: &AnyGame) -> bool {
    matches!(game.spec().split(':').next(), Some("teeko" | "hex" | "sprouts"))
}
