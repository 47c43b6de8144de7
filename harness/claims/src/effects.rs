//! Refusing a variable that changes nothing, since its claim would seem to cover more than it does.

use std::collections::HashMap;

use parlour_catalog::Catalog;
use parlour_rules::{Error, Key, Result, Spec};

use crate::case::Case;
use crate::claim::Claim;

/// All that tells one case of a claim from another, but for what is asserted of it.
#[derive(PartialEq, Eq)]
pub(crate) struct Identity {
    rules: Vec<(String, String)>,
    name: String,
    position: String,
}

impl Identity {
    pub(crate) fn of(catalog: &Catalog, case: &Case, spec: &Spec) -> Self {
        let mut rules = spec.settings().to_vec();
        rules.retain(|(key, _)| !is_for_the_start(catalog, spec.name(), key));
        let position = match case {
            // A period belongs to the rules alone.
            Case::Game(case) if case.is_about_period() => String::new(),
            Case::Game(case) => format!("{} {}", case.position.text(), case.position.turn()),
            Case::Puzzle(case) => case.position.clone(),
        };
        Self { rules, name: spec.name().into(), position }
    }
}

fn is_for_the_start(catalog: &Catalog, game: &str, key: &str) -> bool {
    let games = catalog.games().iter().map(|entry| (entry.name, &entry.keys));
    let mut all = games.chain(catalog.puzzles().iter().map(|entry| (entry.name, &entry.keys)));
    let is_it = |own: &Key| own.name == key && own.is_for_the_start;
    all.any(|(name, keys)| name == game && keys.iter().any(is_it))
}

impl Claim {
    /// `identities` are those of its cases, in order.
    pub(crate) fn check_variables(&self, catalog: &Catalog, identities: &[Identity]) -> Result<()> {
        let (cases, written) = (self.bindings(), self.game.value.parse::<Spec>().ok());
        for (place, (variable, _)) in cases[0].iter().enumerate() {
            // The first case with each choice of the other variables.
            let (mut firsts, mut has_effect) = (HashMap::new(), false);
            for (bindings, identity) in cases.iter().zip(identities) {
                let others = [&bindings[..place], &bindings[place + 1..]];
                has_effect |= *firsts.entry(others).or_insert(identity) != identity;
            }
            let is_key = self.sets_key(variable);
            let is_overridden = is_key
                && self.text("position").is_some()
                && is_for_the_start(catalog, &identities[0].name, variable);
            let cause = if is_overridden {
                format!("the variable {variable} changes nothing, as the position overrides it")
            } else if !has_effect && firsts.len() < cases.len() {
                format!(
                    "the variable {variable} changes nothing: each of its values gives the same case"
                )
            } else if is_key && written.as_ref().is_some_and(|spec| spec.get(variable).is_some()) {
                format!(
                    "the variable {variable} overrides that key of the game; leave one of them out"
                )
            } else {
                continue;
            };
            return Err(Error::input(cause).at(&self.range.place));
        }
        Ok(())
    }
}
