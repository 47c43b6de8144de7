use chacha20::ChaCha8Rng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{Rng as _, RngExt, SeedableRng};

/// A fast seeded generator, the same on every platform.
///
/// ```
/// # use parlour_rules::Rng;
/// let mut one = Rng::from_identity(1, &["hex", "round 3"]);
/// let mut two = Rng::from_identity(1, &["hex", "round 3"]);
/// assert_eq!(one.below(121), two.below(121));
/// ```
#[derive(Clone, Debug)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// The stream of a bare seed.
    pub fn seeded(seed: u64) -> Self {
        Self::from_identity(seed, &[])
    }

    /// The stream that belongs to one thing, such as one game of a tournament. It depends on
    /// nothing but the arguments, so the order in which things are done cannot change it.
    pub fn from_identity(seed: u64, identity: &[&str]) -> Self {
        let mut hasher = blake3::Hasher::new();
        for part in identity {
            hasher.update(&(part.len() as u64).to_le_bytes());
            hasher.update(part.as_bytes());
        }
        let mut chacha = ChaCha8Rng::from_seed(*hasher.finalize().as_bytes());
        chacha.set_stream(seed);
        Self(Xoshiro256PlusPlus::from_rng(&mut chacha))
    }

    /// A new independent stream, for another thread or player.
    #[must_use]
    pub fn fork(&mut self) -> Self {
        Self(Xoshiro256PlusPlus::from_rng(&mut self.0))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A uniform index in `0..bound`. Panics if `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(0..bound as u64) as usize
    }

    /// A uniform number in `0..bound`, for counts too large for an index. Panics if `bound` is 0.
    pub fn below_wide(&mut self, bound: u128) -> u128 {
        self.0.random_range(0..bound)
    }

    /// True with the given probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.0.random::<f64>() < probability
    }

    /// Puts `items` in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }
}

#[cfg(test)]
mod tests {
    use super::Rng;

    #[test]
    fn every_part_of_an_identity_matters() {
        let firsts = [
            Rng::from_identity(1, &["ab", "c"]).bits(),
            Rng::from_identity(1, &["a", "bc"]).bits(),
            Rng::from_identity(1, &["c", "ab"]).bits(),
            Rng::from_identity(2, &["ab", "c"]).bits(),
        ];
        let distinct: std::collections::HashSet<_> = firsts.into_iter().collect();
        assert_eq!(distinct.len(), firsts.len());
    }
}
