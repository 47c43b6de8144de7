//! What one pass over the games adds up, in memory that does not grow with their number.

mod grades;
mod meetings;

use std::collections::BTreeMap;

use foldhash::HashMap;
use grades::loser;
pub(crate) use grades::{DISTANCE_LIMIT, Grades, MistakeCount, losing_move};
pub(crate) use meetings::{Meeting, Meetings, Played, Record};
use parlour_arena::journal::{Effort, Fixture, GameRecord, GameResult, Reason, Setup};
use parlour_rules::Player;
use serde::Serialize;

/// The reasons that are the loser's fault.
pub(crate) const FORFEITS: [Reason; 3] = [Reason::Time, Reason::Illegal, Reason::Crash];
/// The most openings of a game that get a line of their own.
pub(crate) const OPENING_LIMIT: usize = 100_000;
/// The most forfeits of a game that are described.
const FORFEIT_LIMIT: usize = 10;

pub(crate) struct Tally {
    pub(crate) meetings: Meetings,
    pub(crate) games: Vec<GameTally>,
}

/// The counts of one of a tournament's games.
#[derive(Default)]
pub(crate) struct GameTally {
    /// From the first mover's side.
    pub(crate) first_mover: Record,
    /// Games by their plies.
    pub(crate) lengths: BTreeMap<u32, u64>,
    pub(crate) reasons: BTreeMap<Reason, u64>,
    /// In the order of their first games.
    pub(crate) openings: Vec<Opening>,
    opening_places: HashMap<Box<str>, usize>,
    /// The games whose records carry a grading.
    pub(crate) graded: u64,
    /// Those of them that the referee stopped with another margin than best play would have given.
    pub(crate) rescored: u64,
    /// By engine.
    pub(crate) grades: BTreeMap<usize, Grades>,
    /// By engine: the sum of its final leads, and how many there are.
    pub(crate) margins: BTreeMap<usize, (i64, u64)>,
    pub(crate) first_forfeits: Vec<Forfeit>,
    /// By engine.
    pub(crate) efforts: BTreeMap<usize, Effort>,
}

#[derive(Clone, Debug)]
pub(crate) struct Opening {
    pub(crate) moves: Box<str>,
    /// The result of best play.
    pub(crate) value: Option<GameResult>,
    pub(crate) first_mover: Record,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Forfeit {
    pub(crate) round: u64,
    pub(crate) engine: String,
    pub(crate) opponent: String,
    pub(crate) reason: Reason,
    pub(crate) message: String,
}

impl Tally {
    pub(crate) fn new(setup: &Setup) -> Self {
        let deterministic = setup.engines.iter().map(|engine| engine.deterministic).collect();
        let games = setup.games.iter().map(|_| GameTally::default()).collect();
        Self { meetings: Meetings::new(deterministic), games }
    }

    pub(crate) fn add(&mut self, fixture: Fixture, record: &GameRecord) {
        let (opening, result) = (record.opening(), record.result);
        let forfeiter = forfeiter(record);
        self.meetings.add(&Played {
            game: fixture.game,
            seats: fixture.seats,
            result,
            forfeit: forfeiter.is_some(),
            round: Some(fixture.round),
            line: Some((opening, &record.moves)),
        });

        let game = &mut self.games[fixture.game];
        game.first_mover.add(result.value_for(Player::First));
        *game.lengths.entry(record.plies).or_default() += 1;
        *game.reasons.entry(record.reason).or_default() += 1;
        game.add_opening(opening, record);
        for (engine, effort) in fixture.seats.into_iter().zip(record.effort.into_iter().flatten()) {
            game.efforts.entry(engine).or_default().add(effort);
        }
        if let Some(margin) = record.margin.map(i64::from) {
            for (engine, margin) in fixture.seats.into_iter().zip([margin, -margin]) {
                let (sum, count) = game.margins.entry(engine).or_default();
                (*sum, *count) = (*sum + margin, *count + 1);
            }
        }
        if let Some(grading) = &record.grading {
            game.graded += 1;
            let margins = record.margin.zip(grading.last_margin());
            game.rescored += u64::from(margins.is_some_and(|(scored, best)| scored != best));
            for player in Player::BOTH {
                let grades = game.grades.entry(fixture.seats[player.index()]).or_default();
                grades.add(grading, player, record, forfeiter == Some(player));
            }
        }
        if let Some(loser) = forfeiter.filter(|_| game.first_forfeits.len() < FORFEIT_LIMIT) {
            let name = |player: Player| [&record.first, &record.second][player.index()].clone();
            game.first_forfeits.push(Forfeit {
                round: record.round,
                engine: name(loser),
                opponent: name(!loser),
                reason: record.reason,
                message: record.fault.as_ref().map(|f| f.message.clone()).unwrap_or_default(),
            });
        }
    }
}

impl GameTally {
    fn add_opening(&mut self, moves: &str, record: &GameRecord) {
        let place = match self.opening_places.get(moves) {
            Some(&place) => place,
            None if self.openings.len() == OPENING_LIMIT => return,
            None => {
                let first_mover = Record::default();
                self.opening_places.insert(moves.into(), self.openings.len());
                self.openings.push(Opening { moves: moves.into(), value: None, first_mover });
                self.openings.len() - 1
            }
        };
        let opening = &mut self.openings[place];
        opening.first_mover.add(record.result.value_for(Player::First));
        opening.value = opening.value.or_else(|| record.grading.as_ref()?.opening_value());
    }
}

fn forfeiter(record: &GameRecord) -> Option<Player> {
    loser(record.result).filter(|_| FORFEITS.contains(&record.reason))
}
