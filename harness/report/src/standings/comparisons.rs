//! What a column of ratings does not show: their differences, and whether they describe the results.

use parlour_stats::{Cycle, Estimate, Fit, GoodnessOfFit, Pool};
use serde::Serialize;

use super::Standing;
use crate::numbers::{grouped, p_value};

/// Differences are given among so many engines from the top of the standings.
const MOST_COMPARED: usize = 60;
/// A note names so many cycles, and so many engines of each beyond its circle.
const MOST_NAMED: usize = 5;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Comparisons {
    pub(crate) differences: Vec<Difference>,
    pub(crate) goodness_of_fit: Option<GoodnessOfFit>,
    #[serde(flatten)]
    pub(crate) cycles_and_nash: CyclesAndNash,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct CyclesAndNash {
    pub(crate) cycles: Vec<Vec<String>>,
    /// In the order of the standings.
    pub(crate) nash: Vec<Nash>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Nash {
    pub(crate) engine: String,
    pub(crate) weight: f64,
    pub(crate) score: f64,
}

/// The lead of `engine` over an `opponent` that stands below it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Difference {
    pub(crate) engine: String,
    pub(crate) opponent: String,
    #[serde(flatten)]
    pub(crate) lead: Estimate,
    pub(crate) needs_prior: bool,
    #[serde(skip)]
    pub(crate) is_between_neighbours: bool,
}

impl Comparisons {
    /// With the notes that they call for.
    pub(super) fn new(
        pool: &Pool,
        fit: &Fit,
        rows: &[Standing],
        engines: &[&str],
    ) -> (Self, Vec<String>) {
        let (cycles, goodness_of_fit) = (pool.cycles(fit), pool.goodness_of_fit(fit));
        let mut notes =
            Vec::from_iter(cycles.iter().take(MOST_NAMED).map(|one| in_words(one, engines)));
        notes
            .extend((cycles.len() > MOST_NAMED).then(|| {
                format!("There are {} such groups in all.", grouped(cycles.len() as u64))
            }));
        notes.extend(goodness_of_fit.filter(|test| !test.fits).map(|test| {
            format!(
                "One rating for each engine does not fit the results ({}), so the ratings depend on \
                 who else played. The cross table shows where.",
                p_value(test.p)
            )
        }));
        let names = |cycle: &Cycle| cycle.engines.iter().map(|&one| engines[one].into()).collect();
        let nash = |row: &Standing| {
            row.nash.map(|own| Nash {
                engine: row.engine.clone(),
                weight: own.weight,
                score: own.score,
            })
        };
        let cycles_and_nash = CyclesAndNash {
            cycles: cycles.iter().map(names).collect(),
            nash: rows.iter().filter_map(nash).collect(),
        };
        (Self { differences: differences(fit, rows), goodness_of_fit, cycles_and_nash }, notes)
    }

    /// Whether the Nash average says more than the ratings do. A mix of three or more needs a circle.
    pub(crate) fn needs_nash(&self, parts: usize) -> bool {
        let CyclesAndNash { cycles, nash } = &self.cycles_and_nash;
        let is_mixed = nash.iter().filter(|one| one.weight > 0.0).count() >= parts + 2;
        let misfits = self.goodness_of_fit.is_some_and(|test| !test.fits);
        !nash.is_empty() && (is_mixed || misfits || !cycles.is_empty())
    }
}

fn differences(fit: &Fit, rows: &[Standing]) -> Vec<Difference> {
    let (rows, mut differences) = (&rows[..rows.len().min(MOST_COMPARED)], Vec::new());
    for (place, row) in rows.iter().enumerate() {
        for (between, below) in rows[place + 1..].iter().enumerate() {
            differences.extend(fit.difference(row.number, below.number).map(|(lead, open)| {
                Difference {
                    engine: row.engine.clone(),
                    opponent: below.engine.clone(),
                    lead,
                    needs_prior: open.low || open.high,
                    is_between_neighbours: between == 0,
                }
            }));
        }
    }
    differences
}

fn in_words(cycle: &Cycle, engines: &[&str]) -> String {
    let names = Vec::from_iter(cycle.engines.iter().map(|&engine| engines[engine]));
    let (circle, rest) = names.split_at(cycle.circle);
    let chain = [&circle[1..], &circle[..1]].concat().join(", which beats ");
    let others = match rest.len() {
        0 => String::new(),
        1..=MOST_NAMED => format!(" The same group also has {}.", rest.join(", ")),
        count => format!(" The same group has {count} more engines."),
    };
    format!("Beyond chance, {} beats {chain}: ratings cannot show such a cycle.{others}", circle[0])
}
