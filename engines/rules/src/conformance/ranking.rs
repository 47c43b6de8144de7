use std::collections::HashSet;

use super::{class_of, for_each_state, require, sample_states};
use crate::{Error, Rank, Ranked, Result, Rng, Transition, list_moves};

/// Tests the contracts of [`Ranked`]: ranks are in range and can be undone, moves go only to the
/// slices that are named, and un-moves mirror moves.
///
/// # Errors
/// At the first contract that does not hold.
pub fn check_ranking<G: Ranked>(game: &G) -> Result<()> {
    let states = sample_states(game, &mut Rng::seeded(3))?;
    let lengths = game.slice_lengths();
    for_each_state(game, &states, |state| {
        let (rank, levelled) = (game.rank(state), game.levelled(state));
        let in_range = lengths.get(rank.slice).is_some_and(|&length| rank.index < length);
        require(in_range, || format!("{rank:?} is out of range"))?;
        let twin = unrank(game, rank)?;
        let same = game.rank(&twin) == rank
            && class_of(game, &twin) == class_of(game, &levelled)
            && links(game, &twin)? == links(game, state)?;
        require(same, || "unranking gives another game".into())?;
        let (mut equals, text) = (Vec::new(), game.position_text(&levelled));
        game.expand(&twin, &mut equals);
        let exact = equals.iter().filter(|equal| game.position_text(equal) == text).count() == 1
            && equals.iter().all(|equal| game.rank(equal) == rank);
        require(exact, || "expanding its rank does not give exactly the states with it".into())?;
        check_slices(game, &twin)?;
        if game.can_repeat() { check_unmoves(game, &twin) } else { Ok(()) }
    })
}

fn unrank<G: Ranked>(game: &G, rank: Rank) -> Result<G::State> {
    game.unrank(rank).ok_or_else(|| Error::failed(format_args!("{rank:?} is unused")))
}

fn check_slices<G: Ranked>(game: &G, state: &G::State) -> Result<()> {
    let slice = game.rank(state).slice;
    let next = game.next_slices(slice);
    require(next.iter().all(|&next| next < slice), || "a next slice is not lower".into())?;
    links(game, state)?.into_iter().try_for_each(|(child, Transition { points, .. })| {
        let may_stay = child.slice == slice && (points == 0 || !game.can_repeat());
        require(may_stay || next.contains(&child.slice), || {
            format!("a move goes to slice {}, which is not among the next", child.slice)
        })
    })
}

fn check_unmoves<G: Ranked>(game: &G, state: &G::State) -> Result<()> {
    let rank = game.rank(state);
    for (child, transition) in links(game, state)? {
        let twin = unrank(game, child)?;
        let leads_back = |parent: &G::State| {
            game.rank(parent) == rank && Transition::between(game, parent, &twin) == transition
        };
        let undone = child.slice < rank.slice || parents(game, &twin).iter().any(leads_back);
        require(undone, || format!("no un-move leads back from {}", game.position_text(&twin)))?;
    }
    parents(game, state).iter().try_for_each(|parent| {
        let link = (rank, Transition::between(game, parent, state));
        let real = game.rank(parent).slice == rank.slice && links(game, parent)?.contains(&link);
        require(real, || format!("{} is not a parent in the slice", game.position_text(parent)))
    })
}

fn parents<G: Ranked>(game: &G, state: &G::State) -> Vec<G::State> {
    let mut parents = Vec::new();
    game.unmoves(state, &mut parents);
    parents
}

/// Where the moves of `state` lead, and what they do.
fn links<G: Ranked>(game: &G, state: &G::State) -> Result<HashSet<(Rank, Transition)>> {
    let mut moves = Vec::new();
    list_moves(game, state, &mut moves)?;
    let link = |listed| {
        let child = game.child(state, listed);
        (game.rank(&child), Transition::between(game, state, &child))
    };
    Ok(moves.iter().map(link).collect())
}
