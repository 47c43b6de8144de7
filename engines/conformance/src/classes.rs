//! States with one class key are the same game.
//!
//! Keys need not be perfectly canonical, so equal states may have children with unequal keys. The
//! test therefore compares game trees, which no notation can change.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use parlour_rules::Result;

use crate::erased::{Rules, State};
use crate::sampling::{for_each_state, require};

/// The most states visited to describe one tree.
const TREE_WORK: usize = 3_000;
const DEEPEST_TREE: u32 = 12;
const PAIRS: usize = 100;

pub(crate) fn check(game: &dyn Rules, states: &[State]) -> Result<()> {
    let mut first_seen = HashMap::new();
    let mut pairs = 0;
    for_each_state(game, states, |state| {
        let earlier = &*first_seen.entry(game.class(state)).or_insert_with(|| state.clone());
        if game.are_equal(earlier, state) || pairs == PAIRS {
            return Ok(());
        }
        pairs += 1;
        require(look_alike(game, earlier, state), || {
            format!("{} has the same class but is another game", game.position_text(earlier))
        })
    })
}

/// Whether two states have the same tree, as deep as a little work can tell.
pub(crate) fn look_alike(game: &dyn Rules, one: &State, other: &State) -> bool {
    for depth in 0..=DEEPEST_TREE {
        let shape = |state| tree_shape(game, state, depth, &mut { TREE_WORK });
        match (shape(one), shape(other)) {
            (Some(a), Some(b)) if a != b => return false,
            (Some(_), Some(_)) => {}
            _ => break,
        }
    }
    true
}

/// A hash of the set of the children's shapes, or `None` once the work is spent.
fn tree_shape(game: &dyn Rules, state: &State, depth: u32, work: &mut usize) -> Option<u64> {
    *work = work.checked_sub(1)?;
    let mut children = BTreeSet::new();
    if depth > 0 {
        if game.move_count_bound(state).is_some_and(|count| count > *work as u128) {
            return None;
        }
        for child in game.children(state).ok()? {
            let same_mover = game.turn(&child) == game.turn(state);
            children.insert((same_mover, tree_shape(game, &child, depth - 1, work)?));
        }
    }
    let mut hasher = DefaultHasher::new();
    (game.ending(state), children).hash(&mut hasher);
    Some(hasher.finish())
}
