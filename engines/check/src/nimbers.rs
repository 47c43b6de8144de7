//! Facts about nimbers. Each rests on facts about shorter games, so none can rest on itself.
//!
//! In misere play the same steps prove a position's misere Grundy value: it is 1 for a finished
//! game, else the least that no child has, and so 0 exactly for a loss. Such values do not add up,
//! so there a position is a single part.

use std::sync::{Mutex, PoisonError};

use foldhash::{HashMap, HashSet};
use parlour_rules::{Limits, Result, Value, mex};

use crate::Rules;
use crate::faults::require;

const MOST_REMEMBERED: usize = 1 << 18;

type Parts<R> = Vec<(<R as Rules>::Key, <R as Rules>::State)>;

/// The nimbers that a proof asserts.
pub(crate) struct Nimbers<R: Rules> {
    listed: HashMap<R::Key, u64>,
    outlines: HashSet<u64>,
    /// Parts that were seen to have a move to a nimber. Many facts ask the same.
    moves_seen: Mutex<HashSet<(R::Key, u64)>>,
}

impl<R: Rules> Default for Nimbers<R> {
    fn default() -> Self {
        Self {
            listed: HashMap::default(),
            outlines: HashSet::default(),
            moves_seen: Mutex::default(),
        }
    }
}

impl<R: Rules> Nimbers<R> {
    pub(crate) fn enter(&mut self, key: R::Key, (nimber, outline): (u64, u64)) {
        self.outlines.insert(outline);
        self.listed.insert(key, nimber);
    }

    pub(crate) fn len(&self) -> usize {
        self.listed.len()
    }

    /// The XOR of the nimbers of the parts that have one, and the other parts. Two equal parts
    /// cancel, whatever their nimber.
    fn sum(&self, rules: &R, state: &R::State) -> Option<(u64, Parts<R>)> {
        let (mut sum, mut unknown) = (0, Vec::new());
        for part in rules.nimber_parts(state)? {
            let key = rules.key(&part);
            if let Some(nimber) = of_ending(rules, &part).or(self.listed.get(&key).copied()) {
                sum ^= nimber;
            } else if let Some(twin) = unknown.iter().position(|(other, _)| *other == key) {
                unknown.swap_remove(twin);
            } else {
                unknown.push((key, part));
            }
        }
        Some((sum, unknown))
    }

    pub(crate) fn of(&self, rules: &R, state: &R::State) -> Option<u64> {
        self.sum(rules, state).and_then(|(sum, unknown)| unknown.is_empty().then_some(sum))
    }

    /// Whether `state` is shown to have another nimber than this, or a move to this one.
    pub(crate) fn differs(&self, rules: &R, state: &R::State, nimber: u64) -> Result<bool> {
        let Some((sum, unknown)) = self.sum(rules, state) else { return Ok(false) };
        let (key, part) = match &unknown[..] {
            [] => return Ok(sum != nimber),
            [only] => only,
            _ => return Ok(false),
        };
        let seen = || self.moves_seen.lock().unwrap_or_else(PoisonError::into_inner);
        let (wanted, question) = (sum ^ nimber, (key.clone(), sum ^ nimber));
        if seen().contains(&question) {
            return Ok(true);
        }
        let known = |outline| self.outlines.contains(&outline);
        let has_move =
            rules.has_child(part, &known, &mut |child| self.of(rules, child) == Some(wanted))?;
        let mut seen = seen();
        if seen.len() >= MOST_REMEMBERED {
            seen.clear();
        }
        seen.extend(has_move.then_some(question));
        Ok(has_move)
    }

    /// Some child has each smaller nimber, and none has this one.
    pub(crate) fn check(
        &self,
        rules: &R,
        (state, nimber): (&R::State, u64),
        children: &[(R::State, bool)],
        limits: &Limits,
    ) -> Result<()> {
        require(rules.nimber_parts(state).is_some(), || "the game has no nimbers".into())?;
        let mut options = Vec::new();
        for (child, _) in children {
            limits.check()?;
            options.extend(self.of(rules, child));
            require(self.differs(rules, child, nimber)?, || {
                format!("the move to {} may leave the same nimber", rules.text(child))
            })?;
        }
        let least_missing = of_ending(rules, state).unwrap_or(mex(options));
        require(least_missing == nimber, || {
            format!("no move is shown to leave nimber {least_missing}")
        })
    }
}

fn of_ending<R: Rules>(rules: &R, state: &R::State) -> Option<u64> {
    rules.ending(state).map(|value| u64::from(value == Value::Win))
}
