//! The endings that are the referee's and not the game's: draws, unless the game is won on points.

use std::collections::HashMap;

use parlour_rules::{AnyGame, AnyOracle, Outcome, Position, Result, Value, if_decided};

use crate::journal::{GameSetup, Reason};
use crate::openings::fingerprint;
use crate::plan::PLY_CEILING;

const DEFAULT_REPETITIONS: u32 = 3;
/// The ply limit of a game that can go on for ever.
const DEFAULT_PLY_LIMIT: u32 = 300;

/// The referee's limits where nobody has set any.
pub fn usual_rules(label: &str, game: &AnyGame) -> GameSetup {
    let finish_wins = game.can_repeat();
    let (repetitions, ply_limit) =
        if finish_wins { (DEFAULT_REPETITIONS, DEFAULT_PLY_LIMIT) } else { (0, PLY_CEILING) };
    GameSetup { repetitions, ply_limit, finish_wins, ..GameSetup::new(label, &game.spec()) }
}

/// It is shown each unfinished position of one game in turn.
pub(crate) struct Adjudicator<'a> {
    pub(crate) rules: &'a GameSetup,
    oracle: Option<&'a AnyOracle>,
    seen: HashMap<[u8; 16], u32>,
    /// Past the ply limit: how far off the end was, one move ago.
    distance: u64,
}

impl<'a> Adjudicator<'a> {
    pub(crate) fn new(rules: &'a GameSetup, oracle: Option<&'a AnyOracle>) -> Self {
        Self { rules, oracle, seen: HashMap::new(), distance: u64::MAX }
    }

    #[inline]
    pub(crate) fn judge(
        &mut self,
        position: &Position,
        plies: u32,
    ) -> Result<Option<(Outcome, Reason)>> {
        let by_lead =
            || Value::of_lead(position.lead_if_stopped().unwrap_or(0)).outcome(position.turn());
        if self.rules.repetitions > 0 {
            let count = self.seen.entry(fingerprint(position)).or_default();
            *count += 1;
            if *count >= self.rules.repetitions {
                return Ok(Some((by_lead(), Reason::Repetition)));
            }
        }
        let over = plies >= self.rules.ply_limit && !self.win_is_nearer(position)?;
        Ok(over.then(|| (by_lead(), Reason::PlyLimit)))
    }

    fn win_is_nearer(&mut self, position: &Position) -> Result<bool> {
        let Some(oracle) = self.oracle.filter(|_| self.rules.finish_wins) else { return Ok(false) };
        let truth =
            if_decided(oracle.evaluate(position))?.filter(|truth| truth.value != Value::Draw);
        let distance = truth.and_then(|truth| truth.plies).unwrap_or(u64::MAX);
        Ok(distance < std::mem::replace(&mut self.distance, distance))
    }
}
