//! A sequential test that sees the rounds in order, whatever order they finish in.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use parlour_rules::{Player, Result};
use parlour_stats::{Counts, Sprt};

use crate::Tournament;
use crate::journal::{Fixture, Format, GameRecord, Verdict};

/// So many pairs in a row must be repeats before the test gives up, where chance may be the cause.
const TELLING_REPEATS: u64 = 20;

/// What the test needs of one game.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    round: u64,
    /// The tested engine's.
    half_points: usize,
    /// Hashes of the seats with the opening, and with the whole game.
    start: u64,
    course: u64,
}

impl Sample {
    pub(super) fn of(fixture: Fixture, record: &GameRecord) -> Self {
        let hash = |moves: &str, result| {
            let mut hasher = DefaultHasher::new();
            (fixture.seats, moves, result).hash(&mut hasher);
            hasher.finish()
        };
        let tested = if fixture.seats[0] == 0 { Player::First } else { Player::Second };
        Self {
            round: fixture.round,
            half_points: record.result.value_for(tested) as usize,
            start: hash(record.opening(), None),
            course: hash(&record.moves, Some(record.result)),
        }
    }
}

/// The pairs without their repeats, for engines that may be deterministic.
#[derive(Default)]
struct DistinctPairs {
    /// Whether both engines are said to be. Otherwise one varied game shows that they are not.
    is_declared: bool,
    /// How many openings there are, unless they are drawn at random.
    openings: Option<u64>,
    pairs: [u64; 5],
    starts: HashSet<u64>,
    courses: HashSet<u64>,
    /// The latest pairs that were all repeats.
    repeats: u64,
}

impl DistinctPairs {
    /// Returns whether the engines may still be deterministic.
    fn add(&mut self, games: [Sample; 2]) -> bool {
        let news =
            games.map(|game| (self.starts.insert(game.start), self.courses.insert(game.course)));
        let is_new = news.iter().any(|&(_, is_new)| is_new);
        self.pairs[games[0].half_points + games[1].half_points] += u64::from(is_new);
        self.repeats = if is_new { 0 } else { self.repeats + 1 };
        self.is_declared || !news.contains(&(false, true))
    }

    fn has_run_out(&self, rounds: u64) -> bool {
        match self.openings {
            Some(count) => {
                rounds >= count
                    && self.repeats >= if self.is_declared { 2 } else { TELLING_REPEATS }
            }
            // The last few openings of a random draw are slow to come up.
            None => self.repeats >= TELLING_REPEATS + 5 * self.pairs.iter().sum::<u64>(),
        }
    }
}

pub(super) struct SprtState {
    test: Sprt,
    pairs: [u64; 5],
    distinct: Option<DistinctPairs>,
    /// The rounds in `pairs`: all from the first.
    rounds: u64,
    /// The finished games of later rounds.
    waiting: BTreeMap<u64, Vec<Sample>>,
    pub(super) verdict: Option<Verdict>,
}

impl SprtState {
    pub(super) fn of(Tournament { setup, games, .. }: &Tournament) -> Result<Option<Self>> {
        let Format::Sprt(sprt) = setup.format else { return Ok(None) };
        let said = || setup.engines.iter().map(|engine| engine.deterministic);
        let distinct = said().all(|said| said != Some(false)).then(|| DistinctPairs {
            is_declared: said().all(|said| said == Some(true)),
            openings: games[0].openings.as_ref().map_or(Some(1), |openings| openings.count()),
            ..DistinctPairs::default()
        });
        Ok(Some(Self {
            test: sprt.test()?,
            pairs: [0; 5],
            distinct,
            rounds: 0,
            waiting: BTreeMap::new(),
            verdict: None,
        }))
    }

    pub(super) fn add(&mut self, game: Sample) {
        self.waiting.entry(game.round).or_default().push(game);
        while self.verdict.is_none()
            && let Some(&[one, other]) = self.waiting.get(&(self.rounds + 1)).map(Vec::as_slice)
        {
            self.rounds += 1;
            self.waiting.remove(&self.rounds);
            self.pairs[one.half_points + other.half_points] += 1;
            self.distinct.take_if(|distinct| !distinct.add([one, other]));
            let accepted = self.test.verdict(&self.evidence());
            let has_run_out =
                self.distinct.as_ref().is_some_and(|distinct| distinct.has_run_out(self.rounds));
            self.verdict = (accepted.is_some() || has_run_out).then(|| Verdict {
                accepted,
                rounds: self.rounds,
                llr: self.llr(),
            });
        }
    }

    fn evidence(&self) -> Counts {
        Counts::Pairs(self.distinct.as_ref().map_or(self.pairs, |distinct| distinct.pairs))
    }

    pub(super) fn llr(&self) -> f64 {
        self.test.llr(&self.evidence())
    }
}
