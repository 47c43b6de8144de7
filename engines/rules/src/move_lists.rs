//! Listing moves safely where a game may have astronomically many.

use crate::{Error, Game, Limits, Result, Rng, bail_if};

/// The most moves that are ever listed for one position.
pub const MOVE_LIST_LIMIT: usize = 1_000_000;

/// The deepest count that [`perft`] attempts; it recurses once a ply.
const PERFT_DEPTH_LIMIT: u32 = 1_000;

/// Replaces `moves` with the moves of `state`: none, if the game is over.
///
/// # Errors
/// [`Undecided`](crate::ErrorKind::Undecided) if there may be more than [`MOVE_LIST_LIMIT`].
#[inline(never)]
pub fn list_moves<G: Game>(game: &G, state: &G::State, moves: &mut Vec<G::Move>) -> Result<()> {
    moves.clear();
    if game.outcome(state).is_some() {
        return Ok(());
    }
    match game.move_count_bound(state) {
        Some(count) if count > MOVE_LIST_LIMIT as u128 => Err(Error::undecided(format_args!(
            "a position has up to {count} moves; at most {MOVE_LIST_LIMIT} can be listed"
        ))),
        _ => {
            game.moves(state, moves);
            Ok(())
        }
    }
}

/// Replaces `moves` with the moves of an unfinished `state` or, if there may be more than `most`,
/// with that many random draws. Returns whether the list is complete.
#[inline]
pub fn list_or_sample_moves<G: Game>(
    game: &G,
    state: &G::State,
    most: usize,
    rng: &mut Rng,
    moves: &mut Vec<G::Move>,
) -> bool {
    moves.clear();
    let complete = game.move_count_bound(state).is_none_or(|count| count <= most as u128);
    if complete {
        game.moves(state, moves);
    } else {
        let mut scratch = Vec::new();
        moves.extend((0..most).map(|_| game.random_move(state, rng, &mut scratch)));
    }
    complete
}

/// Counts the paths of exactly `depth` listed moves from `state`.
///
/// # Errors
/// If `depth` is over 1,000, a move list is too long, or the limits run out.
pub fn perft<G: Game>(game: &G, state: &G::State, depth: u32, limits: &Limits) -> Result<u64> {
    bail_if!(depth > PERFT_DEPTH_LIMIT, "the depth is at most {PERFT_DEPTH_LIMIT}");
    count_paths(game, state, &mut vec![Vec::new(); depth as usize], 0, limits)
}

fn count_paths<G: Game>(
    game: &G,
    state: &G::State,
    lists: &mut [Vec<G::Move>],
    bytes_above: usize,
    limits: &Limits,
) -> Result<u64> {
    let Some((moves, deeper)) = lists.split_first_mut() else {
        return Ok(1);
    };
    limits.check()?;
    list_moves(game, state, moves)?;
    if deeper.is_empty() {
        return Ok(moves.len() as u64);
    }
    let bytes = bytes_above + size_of_val(&moves[..]);
    limits.check_memory(2.0 * bytes as f64, "the lists of moves need")?;
    let below = |chosen| count_paths(game, &game.child(state, chosen), deeper, bytes, limits);
    moves.iter().map(below).sum()
}

/// The places of `keys` in rising order of key, with only the first of equal keys. Searches sort their
/// moves through this, since a sort that knew the type of a move would be compiled for every game.
pub fn first_of_each_key(keys: &mut dyn Iterator<Item = u128>) -> Vec<usize> {
    let mut places: Vec<_> = keys.zip(0_usize..).collect();
    places.sort_unstable();
    places.dedup_by_key(|(key, _)| *key);
    places.into_iter().map(|(_, place)| place).collect()
}
