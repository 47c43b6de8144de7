//! The order of a tournament's games, computed and never listed.

use std::collections::{HashMap, HashSet};

use parlour_rules::{Error, Result};

use super::{Format, GameRecord, Setup};

/// One game of a schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixture {
    /// Its place in the schedule, from 0. Numbers `2k` and `2k + 1` are one opening from both seats.
    pub number: u64,
    /// An index into [`Setup::games`].
    pub game: usize,
    /// From 1.
    pub round: u64,
    /// Indices into [`Setup::engines`]: the first player, then the second.
    pub seats: [usize; 2],
}

/// Numbers the games of a [`Setup`]: by game, then round, then pair, then seat.
#[derive(Clone, Debug)]
pub struct Schedule {
    sections: Vec<Section>,
    game_by_spec: HashMap<String, usize>,
    engine_by_name: HashMap<String, usize>,
    rounds: u64,
    total: u64,
}

/// The part of the schedule that is played at one game.
#[derive(Clone, Debug)]
struct Section {
    start: u64,
    /// Its engines, challengers first. The rest of this type counts by places in this list.
    entrants: Vec<usize>,
    place_of_engine: Vec<Option<usize>>,
    /// A row for each entrant that meets later ones.
    rows: Vec<Row>,
    pairs: u64,
}

/// An entrant meets all those from `first_opponent` on, in the pairs numbered from `first_pair`.
#[derive(Clone, Copy, Debug)]
struct Row {
    first_pair: u64,
    first_opponent: usize,
}

impl Schedule {
    /// The schedule of `setup`.
    ///
    /// # Errors
    /// If it has more games than can be counted.
    pub fn new(setup: &Setup) -> Result<Self> {
        let mut total = 0u64;
        let mut sections = Vec::new();
        for game in &setup.games {
            let section = Section::new(setup, &game.absent, total);
            let games = (2 * section.pairs).checked_mul(setup.rounds);
            total = games
                .and_then(|games| total.checked_add(games))
                .ok_or_else(|| Error::input("the tournament has too many games to count"))?;
            sections.push(section);
        }
        Ok(Self {
            sections,
            game_by_spec: setup.games.iter().map(|game| game.spec.clone()).zip(0..).collect(),
            engine_by_name: setup.engines.iter().map(|one| one.name.clone()).zip(0..).collect(),
            rounds: setup.rounds,
            total,
        })
    }

    /// How many games there are.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// The number after the last of each of the setup's games.
    pub(crate) fn ends(&self) -> impl Iterator<Item = u64> {
        self.sections.iter().skip(1).map(|section| section.start).chain([self.total])
    }

    /// The game with this number, if there is one.
    pub fn fixture(&self, number: u64) -> Option<Fixture> {
        if number >= self.total {
            return None;
        }
        let game = self.sections.partition_point(|section| section.start <= number) - 1;
        let section = &self.sections[game];
        let meeting = (number - section.start) / 2;
        let pair = meeting % section.pairs;
        let place = section.rows.partition_point(|row| row.first_pair <= pair) - 1;
        let row = section.rows[place];
        let opponent = row.first_opponent + (pair - row.first_pair) as usize;
        let mut seats = [section.entrants[place], section.entrants[opponent]];
        seats.rotate_left((number % 2) as usize);
        Some(Fixture { number, game, round: meeting / section.pairs + 1, seats })
    }

    /// Where `record` belongs, if anywhere.
    pub fn find(&self, record: &GameRecord) -> Option<Fixture> {
        let game = *self.game_by_spec.get(&record.game)?;
        let engine = |name| self.engine_by_name.get(name).copied();
        let seats = [engine(&record.first)?, engine(&record.second)?];
        let section = &self.sections[game];
        let (first, second) =
            (section.place_of_engine[seats[0]]?, section.place_of_engine[seats[1]]?);
        let row = section.rows.get(first.min(second))?;
        let pair = row.first_pair + first.max(second).checked_sub(row.first_opponent)? as u64;
        let round = Some(record.round).filter(|round| (1..=self.rounds).contains(round))?;
        let meeting = (round - 1) * section.pairs + pair;
        let number = section.start + 2 * meeting + u64::from(first > second);
        Some(Fixture { number, game, round, seats })
    }
}

impl Section {
    fn new(setup: &Setup, absent: &[String], start: u64) -> Self {
        let absent: HashSet<_> = absent.iter().collect();
        let engines = &setup.engines;
        let gauntlet = setup.format == Format::Gauntlet;
        let (mut entrants, others): (Vec<_>, Vec<_>) = (0..engines.len())
            .filter(|&engine| !absent.contains(&engines[engine].name))
            .partition(|&engine| !gauntlet || engines[engine].challenger);
        let leaders = entrants.len();
        entrants.extend(others);

        let mut place_of_engine = vec![None; engines.len()];
        for (place, &engine) in entrants.iter().enumerate() {
            place_of_engine[engine] = Some(place);
        }
        let (mut rows, mut pairs) = (Vec::new(), 0);
        for place in 0..leaders {
            let first_opponent = if gauntlet { leaders } else { place + 1 };
            rows.push(Row { first_pair: pairs, first_opponent });
            pairs += (entrants.len() - first_opponent) as u64;
        }
        Self { start, entrants, place_of_engine, rows, pairs }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{EngineSetup, GameResult, GameSetup};
    use super::*;

    /// Four engines and two rounds of three games: `b` misses the last, and only `a` plays the second.
    fn setup(format: Format) -> Setup {
        let mut setup = Setup { format, rounds: 2, ..Setup::default() };
        setup.engines = ["a", "b", "c", "d"].map(EngineSetup::new).into();
        setup.engines[2].challenger = true;
        setup.games = ["x", "y", "z"].map(|game| GameSetup::new(game, game)).into();
        setup.games[1].absent = vec!["b".into(), "c".into(), "d".into()];
        setup.games[2].absent = vec!["b".into()];
        setup
    }

    fn first_rounds(setup: &Setup) -> String {
        let schedule = Schedule::new(setup).unwrap();
        let mut listed = Vec::new();
        for fixture in (0..).map_while(|number| schedule.fixture(number)) {
            let names = fixture.seats.map(|engine| setup.engines[engine].name.as_str());
            let game = &setup.games[fixture.game].spec;
            let record = GameRecord::new(game, fixture.round, names, GameResult::Draw);
            assert_eq!(schedule.find(&record), Some(fixture));
            listed.extend((fixture.round == 1).then(|| names.concat()));
        }
        assert_eq!(schedule.total(), 2 * listed.len() as u64);
        listed.join(" ")
    }

    #[test]
    fn every_pair_plays_both_seats() {
        assert_eq!(
            first_rounds(&setup(Format::RoundRobin)),
            "ab ba ac ca ad da bc cb bd db cd dc ac ca ad da cd dc"
        );
        assert_eq!(first_rounds(&setup(Format::Gauntlet)), "ca ac cb bc cd dc ca ac cd dc");
    }

    #[test]
    fn a_game_outside_the_schedule_is_not_found() {
        let schedule = Schedule::new(&setup(Format::Gauntlet)).unwrap();
        for (game, round, names) in [
            ("x", 0, ["c", "a"]),
            ("x", 3, ["c", "a"]),
            ("x", 1, ["a", "b"]),
            ("x", 1, ["c", "c"]),
            ("x", 1, ["c", "e"]),
            ("z", 1, ["c", "b"]),
            ("w", 1, ["c", "a"]),
        ] {
            assert_eq!(schedule.find(&GameRecord::new(game, round, names, GameResult::Draw)), None);
        }
    }
}
