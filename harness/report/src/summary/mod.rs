//! All that a run's outputs say, apart from the single games.

mod grading;
mod head_to_head;

use std::collections::BTreeMap;

pub(crate) use grading::{EngineGrades, Grading};
pub(crate) use head_to_head::{HeadToHead, SequentialTest};
use parlour_arena::journal::{ChangedFile, Format, GameSetup, Journal, Reason, Setup, Ungraded};
use parlour_rules::Result;
use parlour_stats::{Prior, share_interval};
use serde::Serialize;

use crate::Options;
use crate::numbers::share;
use crate::rated::{Rated, RatedGame};
use crate::standings::{CyclesAndNash, Standings};
use crate::tally::{Forfeit, GameTally, Meeting, Opening, Record, Tally};

/// The version of `summary.json`.
const VERSION: u32 = 1;

/// The standings and statistics of a run. It displays as the text for a terminal, and serialises as
/// `summary.json`.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    version: u32,
    pub(crate) name: String,
    pub(crate) played: u64,
    pub(crate) scheduled: u64,
    pub(crate) finished: bool,
    pub(crate) prior: Prior,
    /// Those that have been played at.
    pub(crate) games: Vec<GameSummary>,
    pub(crate) overall: Standings,
    /// Those of `overall`, where `rate` has them.
    #[serde(flatten)]
    cycles_and_nash: CyclesAndNash,
    pub(crate) sprt: Option<SequentialTest>,
    /// The files of outside engines that did not stay the same.
    pub(crate) changed_files: Vec<ChangedFile>,
    pub(crate) setup: Setup,
    #[serde(skip)]
    pub(crate) warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct GameSummary {
    pub(crate) game: String,
    /// As the journal names it.
    pub(crate) spec: String,
    /// Its place in the tournament's list.
    #[serde(skip)]
    pub(crate) number: usize,
    pub(crate) first_mover: FirstMover,
    #[serde(flatten)]
    pub(crate) standings: Standings,
    /// Where just two engines met.
    #[serde(rename = "match")]
    pub(crate) head_to_head: Option<HeadToHead>,
    pub(crate) plies: Lengths,
    pub(crate) reasons: BTreeMap<Reason, u64>,
    pub(crate) first_forfeits: Vec<Forfeit>,
    /// How many of the games were graded; `None` if none was, or was meant to be.
    pub(crate) graded_games: Option<u64>,
    pub(crate) grading: Option<Grading>,
    /// Why none was, in words.
    pub(crate) ungraded: Option<&'static str>,
    /// As [`GameTally::rescored`].
    #[serde(skip)]
    pub(crate) rescored: u64,
    /// Empty if there is nothing to say: one opening, the start, whose value is unknown.
    #[serde(skip)]
    pub(crate) openings: Vec<Opening>,
}

/// The first mover's results, and a 95% interval for its score.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct FirstMover {
    #[serde(flatten)]
    pub(crate) record: Record,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Lengths {
    pub(crate) least: u32,
    pub(crate) mean: f64,
    pub(crate) most: u32,
    /// Games by their plies.
    pub(crate) histogram: BTreeMap<u32, u64>,
}

impl Summary {
    /// The run's configuration.
    #[doc(hidden)]
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// What [`write`](crate::write) left unwritten, and why.
    #[doc(hidden)]
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Each engine with its Elo over all games, if that is finite, in the order of the standings.
    pub fn ranking(&self) -> Vec<(&str, Option<f64>)> {
        self.overall.ranking()
    }

    pub(crate) fn rated(&self) -> Rated<'_> {
        let games = self.games.iter().map(|GameSummary { game, spec, standings, .. }| RatedGame {
            label: game,
            spec,
            standings,
        });
        let scope = if let [only] = &self.games[..] { &only.game } else { "all games" };
        Rated {
            scope,
            overall: &self.overall,
            games: games.collect(),
            engines: &self.setup.engines,
        }
    }

    pub(crate) fn new(journal: &Journal, mut tally: Tally, options: &Options) -> Result<Self> {
        let setup = &journal.setup;
        let engines: Vec<_> = setup.engines.iter().map(|engine| engine.name.as_str()).collect();
        let labels: Vec<_> = setup.games.iter().map(|game| game.label.as_str()).collect();
        let meetings = tally.meetings.finish();
        let rate = |meetings| Standings::new(meetings, &engines, &labels, options);

        let mut games = Vec::new();
        for meetings in meetings.chunk_by(|a, b| a.game == b.game) {
            let game = meetings[0].game;
            let counts = std::mem::take(&mut tally.games[game]);
            let head_to_head =
                if let [only] = meetings { Some(HeadToHead::new(only, &engines)) } else { None };
            let (game, standings) = (&setup.games[game], rate(meetings)?);
            games.push(GameSummary::new(game, counts, meetings, standings, head_to_head));
        }
        let mut overall = match games.as_slice() {
            [only] => only.standings.clone(),
            _ => rate(&meetings)?,
        };
        if games.len() > 1 {
            for row in &mut overall.rows {
                let own = games.iter().filter_map(|game| game.standings.of(row.number)?.effort);
                own.for_each(|effort| row.effort.get_or_insert_default().add(effort));
            }
        }
        let sprt = match setup.format {
            Format::Sprt(test) => {
                Some(SequentialTest::new(test, meetings.first(), journal.verdict)?)
            }
            _ => None,
        };
        let (played, scheduled) = (journal.played(), journal.schedule.total());
        Ok(Self {
            version: VERSION,
            name: setup.name.clone(),
            played,
            scheduled,
            finished: played == scheduled
                || journal.verdict.is_some_and(|verdict| played / 2 >= verdict.rounds),
            prior: options.prior,
            games,
            cycles_and_nash: overall.comparisons.cycles_and_nash.clone(),
            overall,
            sprt,
            changed_files: journal.files.changed(),
            setup: setup.clone(),
            warnings: Vec::new(),
        })
    }
}

impl GameSummary {
    fn new(
        setup: &GameSetup,
        mut tally: GameTally,
        meetings: &[Meeting],
        mut standings: Standings,
        head_to_head: Option<HeadToHead>,
    ) -> Self {
        for row in &mut standings.rows {
            let margins = tally.margins.get(&row.number);
            row.mean_margin = margins.map(|&(sum, count)| sum as f64 / count as f64);
            row.effort = tally.efforts.get(&row.number).copied();
        }
        // The games of a pair share their opening's bias, so together they make one trial.
        let trials = meetings.iter().map(|meeting| match setup.openings {
            Some(_) => meeting.evidence().counts().samples(),
            None => meeting.evidence().results().iter().sum(),
        });
        let record = tally.first_mover;
        let (low, high) = share_interval(record.score().unwrap_or(0.5), trials.sum());
        if matches!(&tally.openings[..], [only] if only.moves.is_empty() && only.value.is_none()) {
            tally.openings.clear();
        }
        Self {
            game: setup.label.clone(),
            spec: setup.spec.clone(),
            ungraded: (!setup.graded && tally.graded == 0).then(|| why(setup.ungraded)),
            number: meetings[0].game,
            first_mover: FirstMover { record, low, high },
            graded_games: (setup.graded || tally.graded > 0).then_some(tally.graded),
            grading: Grading::new(tally.grades, &standings),
            rescored: tally.rescored,
            standings,
            head_to_head,
            plies: Lengths::new(tally.lengths),
            reasons: tally.reasons,
            first_forfeits: tally.first_forfeits,
            openings: tally.openings,
        }
    }
}

fn why(ungraded: Option<Ungraded>) -> &'static str {
    match ungraded {
        Some(Ungraded::TurnedOff) => "the tournament has grade = false",
        Some(Ungraded::Secrets) => "a position with secrets has no one value",
        Some(Ungraded::Slow) => {
            "the game is too large to solve in a moment; grade = true tries however long it takes, and table = FILE grades from a table"
        }
        None => "the game was too large to solve in a moment, or the tournament had grade = false",
    }
}

impl Lengths {
    fn new(histogram: BTreeMap<u32, u64>) -> Self {
        let plies = histogram.iter().map(|(&plies, games)| u64::from(plies) * games).sum();
        Self {
            least: histogram.keys().next().copied().unwrap_or(0),
            mean: share(plies, histogram.values().sum()).unwrap_or(0.0),
            most: histogram.keys().next_back().copied().unwrap_or(0),
            histogram,
        }
    }
}
