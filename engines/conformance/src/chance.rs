//! Random moves are uniform, and a fast playout agrees with the plain one.

use std::collections::HashMap;

use parlour_rules::{Outcome, Player, Result, Rng};

use crate::erased::{Rules, State};
use crate::sampling::{require, sample_moves};

const DRAWS_PER_MOVE: usize = 40;
const PLAYOUTS: usize = 1_500;
/// Standard deviations from the mean at which a count is held to be wrong. A right game fails
/// about once in a million tests, and the seed is fixed.
const TOLERANCE: f64 = 5.0;

pub(crate) fn check(game: &dyn Rules, state: &State, rng: &mut Rng) -> Result<()> {
    if game.ending(state).is_none() {
        check_uniform_moves(game, state, rng)?;
    }
    check_playout(game, state, rng)
}

fn check_uniform_moves(game: &dyn Rules, state: &State, rng: &mut Rng) -> Result<()> {
    let (moves, complete) = sample_moves(game, state, rng);
    if !complete {
        return Ok(());
    }
    let mut counts: HashMap<_, _> =
        moves.iter().map(|listed| (game.move_text(state, listed), 0.0)).collect();
    for _ in 0..DRAWS_PER_MOVE * moves.len() {
        let text = game.move_text(state, &game.random_move(state, rng));
        require(counts.contains_key(&text), || format!("the random move {text} is not listed"))?;
        counts.entry(text).and_modify(|count| *count += 1.0);
    }
    let expected = DRAWS_PER_MOVE as f64;
    let chi_square: f64 = counts.values().map(|count| (count - expected).powi(2) / expected).sum();
    // Fisher: the root of chi-square is near normal, with deviation below one.
    let uniform = chi_square.sqrt() < (moves.len() as f64).sqrt() + TOLERANCE * 0.75;
    let all_drawn = counts.values().all(|&count| count > 0.0);
    require(uniform && all_drawn, || "random moves are not uniform".into())
}

fn check_playout(game: &dyn Rules, state: &State, rng: &mut Rng) -> Result<()> {
    let pairs: Vec<_> = (0..PLAYOUTS).map(|_| game.playouts(state, rng)).collect();
    for outcome in [Outcome::win(Player::First), Outcome::win(Player::Second), Outcome::DRAW] {
        let [own, plain] =
            [0, 1].map(|kind| pairs.iter().filter(|pair| pair[kind] == outcome).count() as f64);
        let share = (own + plain) / (2 * PLAYOUTS) as f64;
        let deviation = ((own + plain) * (1.0 - share)).sqrt();
        require((own - plain).abs() <= TOLERANCE * deviation, || {
            format!(
                "the playout gives {outcome:?} {own} times where the plain one gives it {plain}"
            )
        })?;
    }
    Ok(())
}
