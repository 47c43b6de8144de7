//! Tests that any game keeps the contracts of its traits. They are seeded and take moments.
//!
//! Each returns a [`Failed`](parlour_rules::ErrorKind::Failed) error that names the broken contract and
//! the position.

mod chance;
mod classes;
mod erased;
mod notation;
mod points;
mod ranking;
mod sampling;
mod sums;
mod symmetry;

use erased::Erased;
use parlour_rules::{Game, Result, Rng};
pub use ranking::check_ranking;
use sampling::{for_each_state, sample_states};
pub use symmetry::check_symmetries;

use crate::erased::Rules;

/// Tests the contracts of [`Game`]: notation round-trips and survives garbage, moves are legal and
/// distinct, states of one class are the same game, summands add up, the lead decides, random moves
/// are uniform, and the playout agrees with the plain one.
///
/// # Errors
/// At the first contract that does not hold.
pub fn check_rules<G: Game>(game: &G) -> Result<()> {
    check(&Erased(game))
}

fn check(game: &dyn Rules) -> Result<()> {
    let mut rng = Rng::seeded(1);
    let states = sample_states(game, &mut rng)?;
    for_each_state(game, &states, |state| notation::check(game, state, &mut rng))?;
    classes::check(game, &states)?;
    for_each_state(game, &states, |state| points::check(game, state))?;
    let mut nimbers = std::collections::HashMap::new();
    for_each_state(game, &states, |state| sums::check(game, state, &mut nimbers))?;
    let spread: Vec<_> = states.iter().step_by(states.len() / 7 + 1).cloned().collect();
    for_each_state(game, &spread, |state| chance::check(game, state, &mut rng))
}
