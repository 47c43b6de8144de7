//! One of several parts of a schedule, for machines that play it side by side.

use std::collections::VecDeque;
use std::fmt::{self, Display};
use std::ops::Range;
use std::str::FromStr;

use parlour_rules::{Error, Result};

const MOST_SHARDS: u64 = 10_000;
/// A shard takes up to so many stretches from all over the schedule, as games differ in cost.
const STRETCHES: u64 = 64;

/// Part `I/N`, with I from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// Those of the `games`, which are in order, that are its own in a schedule of `total`. The two
    /// games of a pair stay together.
    pub(crate) fn share_of(self, games: &VecDeque<Range<u64>>, total: u64) -> VecDeque<Range<u64>> {
        let length = 2 * (total / 2).div_ceil(STRETCHES * self.count);
        let starts =
            (0..STRETCHES).map(|turn| (turn * self.count + self.index - 1).saturating_mul(length));
        let within = |start: u64| {
            let end = start.saturating_add(length);
            games.iter().map(move |gap| gap.start.max(start)..gap.end.min(end))
        };
        starts.flat_map(within).filter(|games| !games.is_empty()).collect()
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |text: &str| text.trim().parse().ok();
        let shard = text
            .split_once('/')
            .and_then(|(index, count)| Some(Self { index: number(index)?, count: number(count)? }));
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index) && shard.count <= MOST_SHARDS)
            .ok_or_else(|| {
                Error::input(format_args!(
                    "expected I/N, with I from 1 to N and N at most {MOST_SHARDS}"
                ))
            })
    }
}

impl Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}-of-{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_game_is_in_exactly_one_shard() {
        for (total, count) in [(2, 5), (14, 3), (1000, 1), (1000, 7), (123_456, 100)] {
            let all = VecDeque::from_iter(std::iter::once(0..total));
            let shares = (1..=count).flat_map(|index| Shard { index, count }.share_of(&all, total));
            let mut games: Vec<_> = shares.flatten().collect();
            games.sort_unstable();
            assert_eq!(games, Vec::from_iter(0..total));
        }
    }
}
