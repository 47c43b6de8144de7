//! The lead decides the game, and levelling a state changes nothing that is to come.

use std::collections::HashSet;

use super::{class_of, require};
use crate::{Game, Result, Transition, Value, list_moves};

pub(super) fn check<G: Game>(game: &G, state: &G::State) -> Result<()> {
    let lead = game.lead(state);
    let is_steady = lead.is_some() == game.lead(&game.start()).is_some()
        && lead.is_some() == game.lead_if_stopped(state).is_some();
    require(is_steady, || "only some states have a lead".into())?;
    let levelled = game.levelled(state);
    let Some(lead) = lead else {
        return require(levelled == *state, || "it has no lead, but levelling changes it".into());
    };
    let by_lead = Value::of_lead(lead).outcome(game.turn(state));
    require(game.outcome(state).is_none_or(|outcome| outcome == by_lead), || {
        "the side that leads does not win".into()
    })?;
    require(prospects(game, state)? == prospects(game, &levelled)?, || {
        "levelling changes its moves or their points".into()
    })
}

fn prospects<G: Game>(game: &G, state: &G::State) -> Result<HashSet<(Transition, Vec<u8>)>> {
    let mut moves = Vec::new();
    list_moves(game, state, &mut moves)?;
    let prospect = |listed| {
        let child = game.child(state, listed);
        (Transition::between(game, state, &child), class_of(game, &game.levelled(&child)))
    };
    Ok(moves.iter().map(prospect).collect())
}
