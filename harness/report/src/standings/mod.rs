//! The ranked and rated engines of one game, or of all.

mod comparisons;
mod row;

use std::collections::BTreeMap;

use comparisons::Comparisons;
pub(crate) use comparisons::{CyclesAndNash, Difference};
use parlour_rules::{Result, sort_by};
use parlour_stats::{AdvantageKind, Estimate, Fit, Pool, Prior};
pub(crate) use row::Standing;
use serde::Serialize;

use crate::Options;
use crate::numbers::{counted, elo_in_words, grouped};
use crate::tally::{Meeting, Record};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Standings {
    /// Part by part, the best first. Only engines that have played.
    #[serde(rename = "ratings")]
    pub(crate) rows: Vec<Standing>,
    /// One for each game.
    pub(crate) first_moves: Vec<FirstMove>,
    pub(crate) distinct_games: u64,
    /// What a reader must know before trusting the ratings.
    pub(crate) notes: Vec<String>,
    /// The engine that the ratings of its part are measured from.
    pub(crate) anchor: Option<String>,
    #[serde(flatten)]
    pub(crate) comparisons: Comparisons,
    #[serde(skip)]
    pub(crate) prior: Prior,
    /// By the rows of an engine and of its opponent, both ways round.
    #[serde(skip)]
    pub(crate) crosstable: BTreeMap<(usize, usize), Record>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct FirstMove {
    pub(crate) game: String,
    #[serde(flatten)]
    pub(crate) advantage: Estimate,
    pub(crate) kind: AdvantageKind,
}

impl FirstMove {
    pub(crate) fn in_words(&self) -> String {
        let (elo, useless) =
            (elo_in_words(self.advantage), "these games do not tell the engines apart");
        match self.kind {
            AdvantageKind::Fitted => elo,
            AdvantageKind::NeedsPrior if self.advantage.elo.is_none() => "no finite fit".into(),
            AdvantageKind::NeedsPrior => format!("{elo}, kept finite only by the prior"),
            AdvantageKind::FirstAlwaysWins => {
                format!("{elo}; the first mover always won, so {useless}")
            }
            AdvantageKind::SecondAlwaysWins => {
                format!("{elo}; the second mover always won, so {useless}")
            }
            AdvantageKind::Unknown => {
                "unknown; the seats were not varied enough, so the ratings take it to be 0".into()
            }
        }
    }
}

impl Standings {
    pub(crate) fn ranking(&self) -> Vec<(&str, Option<f64>)> {
        self.rows.iter().map(|row| (row.engine.as_str(), row.rating.elo)).collect()
    }

    /// Rates `meetings`. The two lists name all the engines and games that they number.
    pub(crate) fn new(
        meetings: &[Meeting],
        engines: &[&str],
        games: &[&str],
        options: &Options,
    ) -> Result<Self> {
        let evidence = meetings.iter().map(|meeting| meeting.evidence().clone()).collect();
        let (pool, prior) = (Pool::new(engines.len(), games.len(), evidence)?, options.prior);
        let fit = pool.fit(prior);
        let nash = pool.nash_averages(&fit);

        let mut totals = vec![(Record::default(), 0); engines.len()];
        for meeting in meetings {
            for (side, record) in [meeting.record(), meeting.record().reversed()].iter().enumerate()
            {
                let (total, forfeits) = &mut totals[meeting.engines[side]];
                *total += *record;
                *forfeits += meeting.forfeits[side];
            }
        }
        let standing = |(number, &(record, forfeits)): (usize, &(Record, u64))| {
            let rating = fit.ratings[number];
            (record.games() > 0).then(|| Standing {
                rank: 0,
                engine: engines[number].into(),
                number,
                rating: rating.estimate,
                record,
                forfeits,
                mean_margin: None,
                part: rating.part,
                needs_prior: rating.needs_prior,
                open: fit.open_ends(number),
                nash: nash[number],
                effort: None,
            })
        };
        let mut rows = ranked(totals.iter().enumerate().filter_map(standing).collect());
        let mut notes = rating_notes(&rows, prior);
        let wanted = options.anchor_among(engines)?;
        let anchor = wanted.filter(|&anchor| totals[anchor].0.games() > 0);
        notes.extend(
            wanted.and_then(|anchor| measure_from(anchor, engines[anchor], &fit, &mut rows)),
        );
        let (comparisons, more_notes) = Comparisons::new(&pool, &fit, &rows, engines);
        notes.extend(repeat_note(meetings).into_iter().chain(more_notes));

        let first_move = |of_game: &[Meeting]| {
            let (game, advantage) = (games[of_game[0].game], fit.advantages[of_game[0].game]);
            FirstMove { game: game.into(), advantage: advantage.estimate, kind: advantage.kind }
        };
        Ok(Self {
            first_moves: meetings.chunk_by(|a, b| a.game == b.game).map(first_move).collect(),
            distinct_games: meetings.iter().map(|meeting| meeting.distinct_games).sum(),
            notes,
            anchor: anchor.map(|anchor| engines[anchor].into()),
            comparisons,
            prior,
            crosstable: crosstable(&rows, meetings, engines.len()),
            rows,
        })
    }

    pub(crate) fn games(&self) -> u64 {
        self.rows.iter().map(|row| row.record.games()).sum::<u64>() / 2
    }

    pub(crate) fn has_parts(&self) -> bool {
        parts(&self.rows).is_some()
    }

    pub(crate) fn needs_nash(&self) -> bool {
        self.comparisons.needs_nash(parts(&self.rows).unwrap_or(1))
    }

    /// The row of the engine with this number, if it played.
    pub(crate) fn of(&self, number: usize) -> Option<&Standing> {
        self.rows.iter().find(|row| row.number == number)
    }
}

/// Makes each rating the difference from the `anchor`, and returns a note if some cannot be.
fn measure_from(anchor: usize, name: &str, fit: &Fit, rows: &mut [Standing]) -> Option<String> {
    let mut unlinked = 0;
    for row in rows.iter_mut() {
        match fit.difference(row.number, anchor) {
            Some((lead, open)) => {
                (row.rating, row.open, row.needs_prior) = (lead, open, open.low || open.high);
            }
            None => unlinked += 1,
        }
    }
    (unlinked > 0).then(|| match unlinked == rows.len() {
        true => format!("The anchor, {name}, did not play here, so these ratings have mean 0."),
        false => format!("The parts that no games link to the anchor, {name}, have mean 0."),
    })
}

/// Sorts `rows`, and numbers their parts and ranks from 1.
fn ranked(mut rows: Vec<Standing>) -> Vec<Standing> {
    // Rounded, so that equals stay equal. A part without finite ratings goes by score.
    let merit = |row: &Standing| {
        (row.rating.elo.or(row.record.score()).unwrap_or(0.0) * 1e4).round() as i64
    };
    sort_by(&mut rows, |a, b| (a.part, -merit(a)).cmp(&(b.part, -merit(b))));
    for (part, members) in (1..).zip(rows.chunk_by_mut(|a, b| a.part == b.part)) {
        for place in 0..members.len() {
            let tied = place > 0 && merit(&members[place - 1]) == merit(&members[place]);
            members[place].rank = if tied { members[place - 1].rank } else { place + 1 };
            members[place].part = part;
        }
    }
    rows
}

fn crosstable(
    rows: &[Standing],
    meetings: &[Meeting],
    engines: usize,
) -> BTreeMap<(usize, usize), Record> {
    let mut places = vec![0; engines];
    rows.iter().enumerate().for_each(|(place, row)| places[row.number] = place);
    let mut cells = BTreeMap::<_, Record>::new();
    for meeting in meetings {
        let [one, other] = meeting.engines.map(|engine| places[engine]);
        *cells.entry((one, other)).or_default() += meeting.record();
        *cells.entry((other, one)).or_default() += meeting.record().reversed();
    }
    cells
}

/// The number of parts, if there are several. Engines that all stand alone have no ratings to part.
fn parts(rows: &[Standing]) -> Option<usize> {
    rows.last().map(|row| row.part).filter(|parts| (2..rows.len()).contains(parts))
}

fn rating_notes(rows: &[Standing], prior: Prior) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(parts) = parts(rows) {
        notes.push(format!(
            "The engines fall into {parts} unconnected parts. Each is rated apart, and ratings \
             from different parts cannot be compared."
        ));
    }
    if rows.iter().any(|row| row.needs_prior) {
        let swept = |(score, verb)| {
            let row =
                rows.iter().find(|row| row.needs_prior && row.record.score() == Some(score))?;
            Some(format!("{} {verb} every game", row.engine))
        };
        let cause = [(1.0, "won"), (0.0, "lost")].into_iter().find_map(swept);
        let cause = cause.unwrap_or("Some results are wholly one-sided".into());
        notes.push(if prior == Prior::NONE {
            format!("{cause}, so the ratings are unbounded and there is no finite fit without a prior.")
        } else {
            format!("{cause}, so only the prior keeps the ratings finite; the widest gaps may be far larger.")
        });
    }
    notes
}

fn repeat_note(meetings: &[Meeting]) -> Option<String> {
    let count = |only_discounted: bool| {
        let chosen = meetings.iter().filter(|meeting| meeting.discounted || !only_discounted);
        chosen.fold((0, 0), |(games, distinct), meeting| {
            (games + meeting.record().games(), distinct + meeting.distinct_games)
        })
    };
    match (count(true), count(false)) {
        ((games @ 1.., distinct), _) => Some(format!(
            "Deterministic engines repeated themselves: {} between them hold only {}, on which \
             the ratings and intervals are based. Openings would vary the games.",
            counted(games, "game"),
            counted(distinct, "distinct game"),
        )),
        (_, (games, distinct)) if 2 * distinct < games => Some(format!(
            "{} of the {} games are distinct. The repeats are taken to be chance, and count in full.",
            grouped(distinct),
            grouped(games),
        )),
        _ => None,
    }
}
