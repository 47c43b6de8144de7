//! An engine as a function of the position.

use std::time::Instant;

use crate::{AnyEngine, Limits, Position, Reply, Result, Rng, Turn};

/// The move of an `engine` whose chance comes from the position and the `seed` alone, or `None` if it
/// resigns. `history` is asked for the moves from the start only if the engine cannot do without them.
///
/// # Errors
/// If the engine cannot answer, or the limits run out.
pub fn seeded_move(
    engine: &mut dyn AnyEngine,
    position: &Position,
    history: &dyn Fn() -> Result<String>,
    seed: u64,
    limits: &Limits,
) -> Result<Option<String>> {
    let (mut rng, mut text) = (Rng::from_identity(seed, &[&position.text()]), String::new());
    let history = if engine.needs_history() { history()? } else { String::new() };
    let mut turn = Turn::new(&mut rng, limits.stop());
    (turn.history, turn.deadline) =
        (&history, limits.time_left().map(|left| Instant::now() + left));
    engine.new_game();
    let reply = engine.choose(position, &mut turn, &mut text);
    // A search that was cut short did not give the engine's own move.
    limits.check()?;
    Ok((reply? == Reply::Moved).then_some(text))
}
