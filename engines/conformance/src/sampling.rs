//! The states and moves that the tests look at.

use parlour_rules::{Error, Result, Rng};

use crate::erased::{Move, Rules, State};

/// How many states of random games each test looks at.
const SAMPLE_STATES: usize = 300;

/// How many moves of a state each test looks at.
const SAMPLE_MOVES: usize = 400;

const LONGEST_SAMPLE_GAME: usize = 1_000;

/// The states of whole random games.
pub(crate) fn sample_states(game: &dyn Rules, rng: &mut Rng) -> Result<Vec<State>> {
    let mut states = Vec::new();
    while states.len() < SAMPLE_STATES {
        let first = states.len();
        let mut state = game.start();
        while game.ending(&state).is_none() && states.len() - first < LONGEST_SAMPLE_GAME {
            states.push(state.clone());
            state = game.child(&state, &game.random_move(&state, rng));
            let repeated = !game.can_repeat()
                && states[first..].iter().any(|earlier| game.are_equal(earlier, &state));
            require(!repeated, || {
                format!("{}: a state repeats, but can_repeat is false", game.spec())
            })?;
        }
        states.push(state);
    }
    Ok(states)
}

/// The moves of `state`, or a sample of them, and whether they are all.
pub(crate) fn sample_moves(game: &dyn Rules, state: &State, rng: &mut Rng) -> (Vec<Move>, bool) {
    let is_over = game.ending(state).is_some();
    if !is_over && game.move_count_bound(state).is_some_and(|count| count > SAMPLE_MOVES as u128) {
        return ((0..SAMPLE_MOVES).map(|_| game.random_move(state, rng)).collect(), false);
    }
    (game.moves(state).unwrap_or_default(), true)
}

pub(crate) fn for_each_state(
    game: &dyn Rules,
    states: &[State],
    mut check: impl FnMut(&State) -> Result<()>,
) -> Result<()> {
    states.iter().try_for_each(|state| {
        check(state).map_err(|error| {
            Error::failed(format_args!("{} at {}: {error}", game.spec(), game.position_text(state)))
        })
    })
}

pub(crate) fn require(holds: bool, broken: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::failed(broken())) }
}
