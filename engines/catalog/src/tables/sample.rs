//! Rows drawn uniformly from a table, without replacement.

use std::collections::{BTreeSet, HashSet};

use parlour_rules::{Limits, Position, RankSampler, Result, Rng};

/// A table of fewer ranks than this, or than so many for each row that is wanted, is gone through whole.
const FEW_RANKS: u128 = 200_000;
const RANKS_A_ROW: u128 = 4;
/// After so many tries in a row that bring nothing new, too.
const MOST_MISSES: u32 = 100_000;

/// `wanted` different positions, or classes of them. `None` if the table may have too few to find them by chance.
pub(super) fn by_rank(
    mut sampler: RankSampler<'_>,
    (wanted, symmetry): (u64, bool),
    rng: &mut Rng,
    limits: &Limits,
) -> Result<Option<Vec<Box<str>>>> {
    const BYTES_A_ROW: f64 = 200.0;
    if sampler.ranks < FEW_RANKS.max(RANKS_A_ROW * u128::from(wanted)) {
        return Ok(None);
    }
    limits.check_memory(wanted as f64 * BYTES_A_ROW, format_args!("a sample of {wanted} needs"))?;
    let (mut texts, mut seen, mut misses) = (Vec::new(), HashSet::new(), 0);
    while (texts.len() as u64) < wanted {
        limits.check()?;
        let drawn = if symmetry { sampler.try_class(rng) } else { sampler.try_position(rng) };
        match drawn.as_ref().map(Position::text).filter(|text| seen.insert(text.clone())) {
            Some(text) => {
                texts.push(text.into());
                misses = 0;
            }
            None if misses == MOST_MISSES => return Ok(None),
            None => misses += 1,
        }
    }
    Ok(Some(texts))
}

/// `wanted` of the numbers below `count`, by Floyd's algorithm.
pub(super) fn of_numbers(count: u64, wanted: u64, rng: &mut Rng) -> BTreeSet<u64> {
    let mut chosen = BTreeSet::new();
    for last in count - wanted..count {
        if !chosen.insert(rng.below_wide(u128::from(last) + 1) as u64) {
            chosen.insert(last);
        }
    }
    chosen
}
