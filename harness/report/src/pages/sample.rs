//! Choosing the games that a report can replay, in one pass and in bounded memory.

use std::collections::BTreeMap;

use foldhash::HashMap;
use parlour_arena::journal::{Fixture, GameRecord, GameResult, Setup};

/// A page's share of these is the same for each of the tournament's games.
const MOST_GAMES: usize = 4_000;
const MOST_PLIES: usize = 40_000;
/// A longer game is left out.
const LONGEST_GAME: usize = 2_000;

pub(crate) struct Sample {
    /// For each of the tournament's games.
    pools: Vec<Pool>,
}

#[derive(Default)]
struct Pool {
    /// How many games have had these seats and this result.
    seen: HashMap<([usize; 2], GameResult), u64>,
    /// By how many of its kind came before each, and then by its number. The last goes first.
    kept: BTreeMap<(u64, u64), (Fixture, GameRecord)>,
    plies: usize,
    /// No game from here on has room.
    limit: Option<(u64, u64)>,
}

impl Sample {
    pub(crate) fn new(setup: &Setup) -> Self {
        Self { pools: setup.games.iter().map(|_| Pool::default()).collect() }
    }

    /// Games come in schedule order.
    pub(crate) fn offer(&mut self, fixture: Fixture, record: &GameRecord) {
        let shares = self.pools.len();
        let pool = &mut self.pools[fixture.game];
        if record.plies as usize > LONGEST_GAME {
            return;
        }
        let earlier = pool.seen.entry((fixture.seats, record.result)).or_default();
        let rank = (std::mem::replace(earlier, *earlier + 1), fixture.number);
        if pool.limit.is_some_and(|limit| rank > limit) {
            return;
        }
        pool.plies += record.plies as usize;
        pool.kept.insert(rank, (fixture, record.clone()));
        while pool.kept.len() > 1
            && (pool.kept.len() > MOST_GAMES / shares || pool.plies > MOST_PLIES / shares)
            && let Some((rank, (_, dropped))) = pool.kept.pop_last()
        {
            (pool.limit, pool.plies) = (Some(rank), pool.plies - dropped.plies as usize);
        }
    }

    /// For each of the tournament's games, those kept, the most wanted first.
    pub(super) fn finish(self) -> impl Iterator<Item = Vec<(Fixture, GameRecord)>> {
        self.pools.into_iter().map(|pool| pool.kept.into_values().collect())
    }
}
