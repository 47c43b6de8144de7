//! Tests of the statistics: reference values, hard cases and seeded simulations.

mod hard_cases;
mod reference;
mod simulations;
mod transitivity;

use parlour_rules::{Player, Value};
use parlour_stats::Pairing;

/// The games in which `first` moved first against `second`: its wins, draws and losses.
fn games(game: usize, first: usize, second: usize, [wins, draws, losses]: [u64; 3]) -> Pairing {
    let mut pairing = Pairing::new(game, first, second);
    pairing.add_games(Player::First, Value::Win, wins);
    pairing.add_games(Player::First, Value::Draw, draws);
    pairing.add_games(Player::First, Value::Loss, losses);
    pairing
}

#[track_caller]
fn assert_near(found: impl Into<Option<f64>>, expected: f64, tolerance: f64, what: &str) {
    let found = found.into();
    let near = found.is_some_and(|found| (found - expected).abs() <= tolerance);
    assert!(near, "{what}: {found:?}, expected {expected}");
}
