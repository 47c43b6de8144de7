use std::collections::HashSet;

use parlour_rules::{Error, Rank, Ranked, Result, Rng, Transition};

use crate::erased::{Erased, Ranking, State};
use crate::sampling::{for_each_state, require, sample_states};

/// Tests the contracts of [`Ranked`]: ranks are in range and can be undone, moves go only to the
/// slices that are named, and un-moves mirror moves.
///
/// # Errors
/// At the first contract that does not hold.
pub fn check_ranking<G: Ranked>(game: &G) -> Result<()> {
    check(&Erased(game), &game.slice_lengths())
}

fn check(game: &dyn Ranking, lengths: &[u64]) -> Result<()> {
    let states = sample_states(game, &mut Rng::seeded(3))?;

    for_each_state(game, &states, |state| {
        let (rank, levelled) = (game.rank(state), game.levelled(state));
        let in_range = lengths.get(rank.slice).is_some_and(|&length| rank.index < length);
        require(in_range, || format!("{rank:?} is out of range"))?;
        let twin = unrank(game, rank)?;
        let same = game.rank(&twin) == rank
            && game.class(&twin) == game.class(&levelled)
            && links(game, &twin)? == links(game, state)?;
        require(same, || "unranking gives another game".into())?;
        let (equals, text) = (game.expand(&twin), game.position_text(&levelled));
        let exact = equals.iter().filter(|equal| game.position_text(equal) == text).count() == 1
            && equals.iter().all(|equal| game.rank(equal) == rank);
        require(exact, || "expanding its rank does not give exactly the states with it".into())?;
        check_slices(game, &twin)?;
        if game.can_repeat() { check_unmoves(game, &twin) } else { Ok(()) }
    })
}

fn unrank(game: &dyn Ranking, rank: Rank) -> Result<State> {
    game.unrank(rank).ok_or_else(|| Error::failed(format_args!("{rank:?} is unused")))
}

fn check_slices(game: &dyn Ranking, state: &State) -> Result<()> {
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

fn check_unmoves(game: &dyn Ranking, state: &State) -> Result<()> {
    let rank = game.rank(state);
    for (child, transition) in links(game, state)? {
        let twin = unrank(game, child)?;
        let leads_back = |parent: &State| {
            game.rank(parent) == rank && game.transition(parent, &twin) == transition
        };
        let undone = child.slice < rank.slice || game.unmoves(&twin).iter().any(leads_back);
        require(undone, || format!("no un-move leads back from {}", game.position_text(&twin)))?;
    }
    game.unmoves(state).iter().try_for_each(|parent| {
        let link = (rank, game.transition(parent, state));
        let real = game.rank(parent).slice == rank.slice && links(game, parent)?.contains(&link);
        require(real, || format!("{} is not a parent in the slice", game.position_text(parent)))
    })
}

/// Where the moves of `state` lead, and what they do.
fn links(game: &dyn Ranking, state: &State) -> Result<HashSet<(Rank, Transition)>> {
    let link = |child: &State| (game.rank(child), game.transition(state, child));
    Ok(game.children(state)?.iter().map(link).collect())
}
