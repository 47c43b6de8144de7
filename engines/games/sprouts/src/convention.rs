//! Normal or misere play, as the search sees it.

use parlour_solve::Impartial;

pub(super) trait Convention: Impartial {
    const HAS_NIMBERS: bool;

    /// The sum that stands for the position with this key.
    fn sum(&mut self, key: &[u8]) -> Vec<u8>;

    /// The options that it has listed for itself, beside those that a search counts.
    fn own_work(&self) -> u64 {
        0
    }

    /// Does that work, which cannot be stopped, only on lands of up to so many lives. Its parts then
    /// suit neither the store nor the checker.
    fn keep_own_work_to(&mut self, _lives: usize) {}
}
