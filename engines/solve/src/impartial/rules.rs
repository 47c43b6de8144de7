use std::ops::ControlFlow;

use super::{Effort, Estimate};

/// The rules of a finite impartial game in normal play, on positions that are strings of bytes.
///
/// A *sum* is its parts one after another, and the empty sum is the finished game. Parts with equal
/// bytes must be equal games. `self` is working memory, of which each thread has its own.
pub trait Impartial: Default + Send + 'static {
    /// Names the game and the meaning of its bytes, as in `sprouts-1`. It is the name of the store,
    /// so it must change whenever that meaning does.
    const NAME: &'static str;

    /// If the efforts that it estimates are a power of the search's real work: that power.
    const POWER_OF_WORK: Option<f32> = None;

    /// The parts of `sum`.
    fn parts(sum: &[u8]) -> impl Iterator<Item = &[u8]>;

    /// Shows `visit` the sum that each move leaves of `part`, until it breaks off. A sum may come
    /// twice, and of equal ones only one need come.
    fn for_each_option(
        &mut self,
        part: &[u8],
        visit: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> ControlFlow<()>;

    /// A guess at how hard `part` is, which steers the search and cannot change its answers.
    fn effort(part: &[u8]) -> Effort;

    /// A better guess, which may take longer.
    fn estimate(&mut self, part: &[u8]) -> Estimate {
        Self::effort(part).into()
    }

    /// Is told the work of each visit to a couple, to learn estimates from.
    #[doc(hidden)]
    fn note_visit(&mut self, _part: &[u8], _heap: u8, _work: u64) {}
}
