//! Tests that any game keeps the contracts of its traits. They are seeded and take moments.
//!
//! Each returns a [`Failed`](crate::ErrorKind::Failed) error that names the broken contract and
//! the position.

mod chance;
mod classes;
mod notation;
mod points;
mod ranking;
mod sums;
mod symmetry;

pub use ranking::check_ranking;
pub use symmetry::check_symmetries;

use crate::{Error, Game, Result, Rng, list_or_sample_moves};

/// How many states of random games each test looks at.
const SAMPLE_STATES: usize = 300;
/// How many moves of a state each test looks at.
const SAMPLE_MOVES: usize = 400;
const LONGEST_SAMPLE_GAME: usize = 1_000;

/// Tests the contracts of [`Game`]: notation round-trips and survives garbage, moves are legal and
/// distinct, states of one class are the same game, summands add up, the lead decides, random moves
/// are uniform, and the playout agrees with the plain one.
///
/// # Errors
/// At the first contract that does not hold.
pub fn check_rules<G: Game>(game: &G) -> Result<()> {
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

/// The states of whole random games.
fn sample_states<G: Game>(game: &G, rng: &mut Rng) -> Result<Vec<G::State>> {
    let mut states = Vec::new();
    let mut scratch = Vec::new();
    while states.len() < SAMPLE_STATES {
        let first = states.len();
        let mut state = game.start();
        while game.outcome(&state).is_none() && states.len() - first < LONGEST_SAMPLE_GAME {
            states.push(state.clone());
            let chosen = game.random_move(&state, rng, &mut scratch);
            game.play(&mut state, &chosen);
            let repeated = !game.can_repeat() && states[first..].contains(&state);
            require(!repeated, || {
                format!("{}: a state repeats, but can_repeat is false", game.spec())
            })?;
        }
        states.push(state);
    }
    Ok(states)
}

/// The moves of `state`, or a sample of them, and whether they are all.
fn sample_moves<G: Game>(game: &G, state: &G::State, rng: &mut Rng) -> (Vec<G::Move>, bool) {
    let mut moves = Vec::new();
    let complete = game.outcome(state).is_some()
        || list_or_sample_moves(game, state, SAMPLE_MOVES, rng, &mut moves);
    (moves, complete)
}

fn for_each_state<G: Game>(
    game: &G,
    states: &[G::State],
    mut check: impl FnMut(&G::State) -> Result<()>,
) -> Result<()> {
    states.iter().try_for_each(|state| {
        check(state).map_err(|error| {
            Error::failed(format_args!("{} at {}: {error}", game.spec(), game.position_text(state)))
        })
    })
}

fn class_of<G: Game>(game: &G, state: &G::State) -> Vec<u8> {
    let mut key = Vec::new();
    game.write_class(state, &mut key);
    key
}

fn require(holds: bool, broken: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::failed(broken())) }
}
