//! A state is the sum of its summands.

use std::collections::HashMap;

use parlour_rules::{Result, Value, mex};

use crate::erased::{Rules, State};
use crate::sampling::require;

/// The most moves tried to find one nimber; larger states go untested.
const WORK: usize = 2_000;

/// Compares the state's nimber with the XOR of its summands', each found without splitting.
pub(crate) fn check(
    game: &dyn Rules,
    state: &State,
    known: &mut HashMap<Vec<u8>, u64>,
) -> Result<()> {
    let Some(summands) = game.summands(state) else { return Ok(()) };
    let is_normal = game.ending(state).is_none_or(|end| end.value == Value::Loss);
    require(is_normal && !game.can_repeat(), || {
        "it has summands, but is not a finite game in normal play".into()
    })?;
    let mut nimber_of = |state| nimber(game, state, known, &mut { WORK });
    let Some(whole) = nimber_of(state) else { return Ok(()) };
    let sum = summands.iter().try_fold(0, |sum, summand| Some(sum ^ nimber_of(summand)?));
    require(sum.is_none_or(|sum| sum == whole), || "its summands add up to another game".into())
}

fn nimber(
    game: &dyn Rules,
    state: &State,
    known: &mut HashMap<Vec<u8>, u64>,
    work: &mut usize,
) -> Option<u64> {
    let key = game.class(state);
    if let Some(&nimber) = known.get(&key) {
        return Some(nimber);
    }

    game.move_count_bound(state).is_none_or(|bound| bound < *work as u128).then_some(())?;
    let moves = game.moves(state).ok()?;
    *work = work.checked_sub(moves.len())?;
    let options = moves.iter().map(|listed| nimber(game, &game.child(state, listed), known, work));
    let found = mex(options.collect::<Option<Vec<_>>>()?);
    known.insert(key, found);
    Some(found)
}
