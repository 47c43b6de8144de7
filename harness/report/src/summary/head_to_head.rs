//! The statistics of a match between two engines.

use parlour_arena::journal::{SprtSetup, Verdict};
use parlour_rules::Result;
use parlour_stats::{Counts, Estimate, Hypothesis};
use serde::Serialize;

use crate::tally::{Meeting, Record};

/// From the side of `engine`, which the tournament lists first.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct HeadToHead {
    pub(crate) engine: String,
    pub(crate) opponent: String,
    #[serde(flatten)]
    pub(crate) record: Record,
    /// Whole pairs, by half points from 0 to 4.
    pub(crate) pairs: [u64; 5],
    pub(crate) split_pairs: u64,
    #[serde(flatten)]
    pub(crate) lead: Estimate,
    pub(crate) normalised: Estimate,
    /// The likelihood of superiority.
    pub(crate) los: f64,
}

impl HeadToHead {
    pub(super) fn new(meeting: &Meeting, engines: &[&str]) -> Self {
        let [engine, opponent] = meeting.engines.map(|number| engines[number].to_owned());
        let evidence = meeting.evidence().counts();
        Self {
            engine,
            opponent,
            record: meeting.record(),
            pairs: pairs(meeting),
            split_pairs: meeting.split_pairs,
            lead: evidence.elo(),
            normalised: evidence.normalised_elo(),
            los: evidence.likelihood_of_superiority(),
        }
    }
}

fn pairs(meeting: &Meeting) -> [u64; 5] {
    match meeting.all.counts() {
        Counts::Pairs(pairs) => pairs,
        Counts::Games(_) => [0; 5],
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct SequentialTest {
    #[serde(flatten)]
    pub(crate) setup: SprtSetup,
    pub(crate) pairs: u64,
    pub(crate) llr: f64,
    /// The ratio at which H0 is accepted.
    pub(crate) lower: f64,
    /// The ratio at which H1 is accepted.
    pub(crate) upper: f64,
    pub(crate) accepted: Option<Hypothesis>,
    /// Whether deterministic engines repeated games, which the test took for new evidence.
    pub(crate) counts_repeats: bool,
    /// Whether it ended undecided, as the engines only repeated their games.
    pub(crate) out_of_openings: bool,
}

impl SequentialTest {
    pub(super) fn new(
        setup: SprtSetup,
        meeting: Option<&Meeting>,
        verdict: Option<Verdict>,
    ) -> Result<Self> {
        let test = setup.test()?;
        let all = Counts::Pairs(meeting.map_or([0; 5], pairs));
        let distinct = meeting
            .map(|meeting| meeting.evidence().counts())
            .filter(|counts| matches!(counts, Counts::Pairs(_)));
        let distinct = distinct.unwrap_or(all);
        // The first release counted them, and its verdicts stand.
        let counts_repeats = distinct != all
            && verdict.is_some_and(|verdict| (verdict.llr - test.llr(&all)).abs() < 1e-9);
        let counts = if counts_repeats { all } else { distinct };
        let (lower, upper) = test.thresholds();
        Ok(Self {
            setup,
            pairs: counts.samples(),
            llr: verdict.map_or_else(|| test.llr(&counts), |verdict| verdict.llr),
            lower,
            upper,
            accepted: verdict.and_then(|verdict| verdict.accepted),
            counts_repeats,
            out_of_openings: verdict.is_some_and(|verdict| verdict.accepted.is_none()),
        })
    }
}
