//! Uniform draws from a ranked game's table, by rejection sampling.

use crate::{AnyRanking, Position, Rank, Result, Rng, slices_from};

/// So many ranks are looked at to learn how many positions one may have.
const PILOT_DRAWS: usize = 4096;

/// Draws from all the slices that can follow a position.
pub struct RankSampler<'a> {
    ranking: &'a dyn AnyRanking,
    /// Each slice, and the ranks of those before it.
    slices: Vec<(usize, u128)>,
    /// How many ranks there are in all.
    pub ranks: u128,
    /// The most positions that one rank has been seen to have.
    widest: usize,
}

impl<'a> RankSampler<'a> {
    /// For the table of `root`.
    ///
    /// # Errors
    /// If that has no rank.
    pub fn new(ranking: &'a dyn AnyRanking, root: &Position, rng: &mut Rng) -> Result<Self> {
        let (mut slices, mut ranks) = (Vec::new(), 0);
        for slice in slices_from(ranking.rank_of(root)?.slice, &|slice| ranking.next_slices(slice))
        {
            slices.push((slice, ranks));
            ranks += u128::from(ranking.lengths()[slice]);
        }
        let mut sampler = Self { ranking, slices, ranks, widest: 1 };
        (0..PILOT_DRAWS).for_each(|_| drop(sampler.try_position(rng)));
        Ok(sampler)
    }

    fn rank(&self, rng: &mut Rng) -> Rank {
        let number = rng.below_wide(self.ranks);
        let place = self.slices.partition_point(|&(_, before)| before <= number) - 1;
        let (slice, before) = self.slices[place];
        Rank { slice, index: (number - before) as u64 }
    }

    /// One try, in which each position has the same chance.
    pub fn try_position(&mut self, rng: &mut Rng) -> Option<Position> {
        let (count, position) =
            self.ranking.one_position_at(self.rank(rng), rng.below(self.widest));
        self.widest = count.max(self.widest);
        position
    }

    /// One try, in which each class of equivalent positions has the same chance.
    pub fn try_class(&self, rng: &mut Rng) -> Option<Position> {
        self.ranking.position_at(self.rank(rng))
    }
}
