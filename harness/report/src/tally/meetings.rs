//! The results between each two engines: joined into pairs, and with mere repeats told apart.

use std::hash::{BuildHasher, Hash};
use std::ops::AddAssign;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use parlour_arena::journal::GameResult;
use parlour_rules::{Player, Value, sort_by_key};
use parlour_stats::Pairing;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::numbers::share;

/// The most games and openings that are remembered, in 36 MiB. Any other counts as new.
const MEMORY_LIMIT: usize = 3_500_000;
/// Engines that have repeated this many games, and never varied, are taken to be deterministic.
const TELLING_REPEATS: u64 = 4;

/// One side's results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) wins: u64,
    pub(crate) draws: u64,
    pub(crate) losses: u64,
}

impl Record {
    pub(crate) fn add(&mut self, result: Value) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][result as usize] += 1;
    }

    pub(crate) fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub(crate) fn score(self) -> Option<f64> {
        share(2 * self.wins + self.draws, 2 * self.games())
    }

    /// The other side's results.
    pub(crate) fn reversed(self) -> Self {
        Self { wins: self.losses, losses: self.wins, ..self }
    }
}

impl AddAssign for Record {
    fn add_assign(&mut self, other: Self) {
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Record", 5)?;
        fields.serialize_field("games", &self.games())?;
        fields.serialize_field("wins", &self.wins)?;
        fields.serialize_field("draws", &self.draws)?;
        fields.serialize_field("losses", &self.losses)?;
        fields.serialize_field("score", &self.score())?;
        fields.end()
    }
}

/// One game between two different engines.
pub(crate) struct Played<'a> {
    pub(crate) game: usize,
    pub(crate) seats: [usize; 2],
    pub(crate) result: GameResult,
    pub(crate) forfeit: bool,
    /// Two games of a round, with the seats changed, are a pair.
    pub(crate) round: Option<u64>,
    /// The opening, and all the moves.
    pub(crate) line: Option<(&'a str, &'a str)>,
}

/// All games between two engines at one game, from the side of the one with the lower number.
pub(crate) struct Meeting {
    pub(crate) game: usize,
    pub(crate) engines: [usize; 2],
    pub(crate) all: Pairing,
    /// Without the samples that only repeat earlier ones.
    distinct: Pairing,
    pub(crate) distinct_games: u64,
    /// Openings by seat. Deterministic engines play one game from each.
    situations: u64,
    /// Pairs in which each engine won once.
    pub(crate) split_pairs: u64,
    pub(crate) forfeits: [u64; 2],
    /// Whether the repeated games are no new evidence.
    pub(crate) discounted: bool,
    waiting: Option<UnpairedGame>,
}

/// A game that waits for the other one of its pair.
#[derive(Clone, Copy)]
struct UnpairedGame {
    round: Option<u64>,
    seat: Player,
    result: Value,
    is_new: bool,
}

impl Meeting {
    fn new(game: usize, engines: [usize; 2]) -> Self {
        let empty = Pairing::new(game, engines[0], engines[1]);
        Self {
            game,
            engines,
            all: empty.clone(),
            distinct: empty,
            distinct_games: 0,
            situations: 0,
            split_pairs: 0,
            forfeits: [0; 2],
            discounted: false,
            waiting: None,
        }
    }

    /// The results that count as evidence.
    pub(crate) fn evidence(&self) -> &Pairing {
        if self.discounted { &self.distinct } else { &self.all }
    }

    pub(crate) fn record(&self) -> Record {
        let [losses, draws, wins] = self.all.results();
        Record { wins, draws, losses }
    }

    fn add(&mut self, half: UnpairedGame) {
        let partner = |other: &mut UnpairedGame| {
            half.round.is_some() && other.round == half.round && other.seat != half.seat
        };
        let Some(other) = self.waiting.take_if(partner) else {
            self.add_waiting_alone();
            self.waiting = Some(half);
            return;
        };
        let (first, second) =
            if half.seat == Player::First { (half, other) } else { (other, half) };
        self.all.add_pair(first.result, second.result);
        if first.is_new || second.is_new {
            self.distinct.add_pair(first.result, second.result);
        }
        self.split_pairs +=
            u64::from(first.result != Value::Draw && first.result == !second.result);
    }

    fn add_waiting_alone(&mut self) {
        if let Some(half) = self.waiting.take() {
            self.all.add_games(half.seat, half.result, 1);
            self.distinct.add_games(half.seat, half.result, half.is_new.into());
        }
    }
}

#[derive(Default)]
pub(crate) struct Meetings {
    /// By engine, as far as anybody has said.
    deterministic: Vec<Option<bool>>,
    by_engines: HashMap<(usize, [usize; 2]), Meeting>,
    seen: HashSet<u64>,
}

impl Meetings {
    pub(crate) fn new(deterministic: Vec<Option<bool>>) -> Self {
        Self { deterministic, ..Self::default() }
    }

    pub(crate) fn add(&mut self, played: &Played) {
        let Played { game, seats: [first, second], .. } = *played;
        let engines = [first.min(second), first.max(second)];
        let meeting =
            self.by_engines.entry((game, engines)).or_insert_with(|| Meeting::new(game, engines));
        let seat = if first < second { Player::First } else { Player::Second };
        let result = played.result.value_for(seat);

        let place = (game, first, second);
        let is_new = played.line.is_none_or(|line| remember(&mut self.seen, (place, line, result)));
        if is_new {
            meeting.distinct_games += 1;
            // A game whose moves are unknown may have varied.
            let opening = played.line.map(|(opening, _)| (place, opening));
            let first_from_here = opening.is_some_and(|key| remember(&mut self.seen, key));
            meeting.situations += u64::from(first_from_here);
        }
        meeting.forfeits[usize::from(result == Value::Win)] += u64::from(played.forfeit);
        meeting.add(UnpairedGame { round: played.round, seat, result, is_new });
    }

    /// The meetings, by game and engines.
    pub(crate) fn finish(self) -> Vec<Meeting> {
        let mut meetings: Vec<_> = self.by_engines.into_values().collect();
        sort_by_key(&mut meetings, |meeting| (meeting.game, meeting.engines));
        for meeting in &mut meetings {
            meeting.add_waiting_alone();
            let repeats = meeting.record().games() - meeting.distinct_games;
            let said = meeting.engines.map(|engine| *self.deterministic.get(engine)?);
            meeting.discounted = match said {
                [Some(true), Some(true)] => repeats > 0,
                [Some(false), _] | [_, Some(false)] => false,
                _ => repeats >= TELLING_REPEATS && meeting.distinct_games == meeting.situations,
            };
        }
        meetings
    }
}

/// Whether `key` is new.
fn remember(seen: &mut HashSet<u64>, key: impl Hash) -> bool {
    let hash = FixedState::default().hash_one(key);
    if seen.len() < MEMORY_LIMIT { seen.insert(hash) } else { !seen.contains(&hash) }
}
