//! What five methods do not say: whether play ends at all, and whether it can repeat.

use std::collections::HashSet;

use parlour::rules::{Game, Limits, Result, Rng};
use parlour::tools::learning::KeyIndex;

use super::asking::PythonGame;
use super::memo::State;

const RANDOM_GAMES: usize = 4;
/// A game with more moves and classes than this is taken to repeat, which is always safe.
const MOST_STEPS: usize = 1_000_000;

/// Plays a few random games, each until it ends or repeats, so that faulty or endless rules show at once.
/// Returns a position that repeated.
pub(super) fn play_random_games(game: &PythonGame) -> Option<State> {
    let (mut rng, mut scratch) = (Rng::seeded(1), Vec::new());
    for _ in 0..RANDOM_GAMES {
        let (mut state, mut seen) = (game.start(), HashSet::new());
        while state.outcome.is_none() {
            if !seen.insert(state.text.clone()) {
                return Some(state);
            }
            state = game.child(&state, &game.random_move(&state, &mut rng, &mut scratch));
        }
    }
    None
}

/// Whether a depth-first search finds that play from the start has no cycle.
pub(super) fn is_acyclic(game: &PythonGame, limits: &Limits) -> Result<bool> {
    // After a solve this often spares the search, which would find the same.
    if game.memo().size_if_layered().is_some_and(|size| size < MOST_STEPS) {
        return Ok(true);
    }
    // For each class whether it is on the path. A state that is its own class is known by its number.
    let (mut classes, mut key, mut is_on_path) = (KeyIndex::default(), Vec::new(), Vec::new());
    // Each state on the path has its class, and how many of its moves have been followed.
    let (mut path, mut next) = (Vec::new(), Some(game.start()));
    for step in 0..MOST_STEPS {
        if step % 256 == 0 {
            limits.check()?;
        }
        if let Some(state) = next.take().filter(|state| state.outcome.is_none()) {
            let mut class = state.number as usize;
            if game.methods.canonical.is_some() {
                key.clear();
                game.write_class(&state, &mut key);
                class = classes.insert(&key).0 as usize;
            }
            is_on_path.resize(is_on_path.len().max(class + 1), None);
            match is_on_path[class] {
                None => {
                    is_on_path[class] = Some(true);
                    path.push((state, class, 0));
                }
                Some(true) => return Ok(false),
                Some(false) => {}
            }
        }
        let Some((state, class, done)) = path.last_mut() else { return Ok(true) };
        if (*done as usize) < game.edges(state).len() {
            next = Some(game.child(state, done));
            *done += 1;
        } else {
            is_on_path[*class] = Some(false);
            path.pop();
        }
    }
    Ok(false)
}
