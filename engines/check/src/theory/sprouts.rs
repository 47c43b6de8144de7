//! How long a game of Sprouts lasts. Two counts bound its length, and two games reach the bounds.

use parlour_files::binary::Fact;
use parlour_rules::{AnyGame, Error, Limits, Result};

use super::family::Family;
use crate::Rules;
use crate::fact_store::parse;
use crate::faults::require;
use crate::rules::spec_with_own_rules;
use crate::rules::sprouts::Sprouts;

pub(super) const BOUNDS: [&str; 2] = [
    "Conway's lower bound: Sprouts with n spots lasts at least 2n moves, as each spot that survives has two dead neighbours of its own",
    "Conway's upper bound: Sprouts with n spots lasts at most 3n-1 moves, as each uses up one of 3n lives and leaves one",
];
const EXTENSION: &str = "that the two replayed games of Sprouts go on through each further spot, by two moves and by three";

/// A position of Sprouts with no lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SproutsStart {
    /// At least one.
    pub spots: u64,
}

impl SproutsStart {
    /// If `position` is one.
    pub fn of(game: &AnyGame, position: &str) -> Option<Self> {
        spec_with_own_rules(game).filter(|spec| spec.name() == "sprouts")?;
        let rules = Sprouts::new(false);
        let lands = rules.parse(position).ok()?;
        let spots = Sprouts::lives(&lands) as u64 / 3;
        (spots > 0 && rules.parse(&format!("0*{spots}")).ok()? == lands).then_some(Self { spots })
    }

    /// The shortest and the longest game.
    pub fn fact(&self) -> Fact {
        Fact { lengths: Some((2 * self.spots, 3 * self.spots - 1)), ..Fact::default() }
    }

    /// Passes if `games` are the positions after each move of a game of either length.
    pub(super) fn replay(&self, games: &[Vec<String>], limits: &Limits) -> Result<()> {
        let lengths = Vec::from_iter(games.iter().map(|game| game.len() as u64));
        require(lengths == [2 * self.spots, 3 * self.spots - 1], || {
            "it needs a game of 2n moves, and one of 3n-1".into()
        })?;
        // Who wins makes no difference to the moves.
        let rules = Sprouts::new(false);
        for (which, game) in ["shortest", "longest"].into_iter().zip(games) {
            let mut state = rules.parse(&format!("0*{}", self.spots))?;
            for (ply, text) in (1..).zip(game) {
                limits.check()?;
                let next = parse(&rules, text)?;
                let outlines =
                    Vec::from_iter(next.iter().map(|land| rules.outline(&vec![land.clone()])));
                let known = |outline| outlines.contains(&outline);
                require(rules.has_child(&state, &known, &mut |child| *child == next)?, || {
                    format!("move {ply} of its {which} game is illegal")
                })?;
                state = next;
            }
            require(rules.ending(&state).is_some(), || format!("its {which} game is not over"))?;
        }
        Ok(())
    }

    /// The lengths are linear in the spots, so two starts stand for all.
    pub(super) fn family(self, step: u64) -> Result<Family<'static>> {
        let spots = self.spots.checked_add(step).filter(|&spots| spots < u64::MAX / 3);
        let next = Self { spots: spots.ok_or_else(|| Error::failed("its step is too large"))? };
        Ok(Family {
            facts: Box::new([self.fact(), next.fact()].into_iter()),
            lemmas: vec![EXTENSION],
        })
    }
}
