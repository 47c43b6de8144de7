//! The lead decides the game, and levelling a state changes nothing that is to come.

use std::collections::HashSet;

use parlour_rules::{Result, Transition, Value};

use crate::erased::{Rules, State};
use crate::sampling::require;

pub(crate) fn check(game: &dyn Rules, state: &State) -> Result<()> {
    let [lead, if_stopped] = game.leads(state);
    let is_steady = [game.leads(&game.start())[0], if_stopped]
        .iter()
        .all(|other| other.is_some() == lead.is_some());
    require(is_steady, || "only some states have a lead".into())?;
    let levelled = game.levelled(state);
    let Some(lead) = lead else {
        return require(game.are_equal(&levelled, state), || {
            "it has no lead, but levelling changes it".into()
        });
    };
    require(game.ending(state).is_none_or(|end| end.value == Value::of_lead(lead)), || {
        "the side that leads does not win".into()
    })?;
    require(prospects(game, state)? == prospects(game, &levelled)?, || {
        "levelling changes its moves or their points".into()
    })
}

fn prospects(game: &dyn Rules, state: &State) -> Result<HashSet<(Transition, Vec<u8>)>> {
    let prospect =
        |child: &State| (game.transition(state, child), game.class(&game.levelled(child)));
    Ok(game.children(state)?.iter().map(prospect).collect())
}
