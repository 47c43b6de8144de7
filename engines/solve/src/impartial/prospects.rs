//! What an unfinished search can tell a player who must move now.

use parlour_rules::Limits;

use super::expansion::Expansion;
use super::proof_numbers::Choice;
use super::{Impartial, NimberSearch, unpaired_parts};

impl<R: Impartial> NimberSearch<R> {
    /// Whether `sum` has this nimber, if the table can tell.
    pub fn is_known_to_have(&self, sum: &[u8], mut nimber: u8) -> Option<bool> {
        let mut open = unpaired_parts::<R>(sum);
        open.retain(|part| self.excluded(part).nimber().inspect(|own| nimber ^= own).is_none());
        match open[..] {
            [] => Some(nimber == 0),
            [part] => self.excluded(part).has(nimber).then_some(false),
            _ => None,
        }
    }

    /// The effort that it may still take to prove that `sum` has this nimber, with no more search:
    /// zero if that is proved, and infinite if it is refuted. Only ratios of efforts have a meaning.
    pub fn effort_to_prove(&self, sum: &[u8], nimber: u8) -> f32 {
        let mut option = Expansion::default();
        option.add::<R>(sum, &self.shared.table);
        // Only limits can make this fail.
        let _ = option.finish(&mut R::default(), &Limits::default());
        match option.sums.first() {
            Some(sum) => Choice::of_move(sum, &option.parts, nimber)
                .map_or(f32::INFINITY, |choice| choice.whole.loss),
            None if option.reached.has(nimber) => 0.0,
            None => f32::INFINITY,
        }
    }
}
