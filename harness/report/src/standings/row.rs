//! One engine's line of the standings.

use parlour_arena::journal::Effort;
use parlour_stats::{Estimate, NashAverage, OpenEnds};
use serde::Serialize;

use crate::tally::Record;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Standing {
    /// Within its part; equals share one.
    pub(crate) rank: usize,
    pub(crate) engine: String,
    /// The engine's place in the tournament's list.
    #[serde(skip)]
    pub(crate) number: usize,
    #[serde(flatten)]
    pub(crate) rating: Estimate,
    #[serde(flatten)]
    pub(crate) record: Record,
    pub(crate) forfeits: u64,
    /// Its final lead on average, at a game that is won on points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) mean_margin: Option<f64>,
    /// From 1.
    pub(crate) part: usize,
    pub(crate) needs_prior: bool,
    #[serde(skip)]
    pub(crate) open: OpenEnds,
    #[serde(skip)]
    pub(crate) nash: Option<NashAverage>,
    #[serde(skip)]
    pub(crate) effort: Option<Effort>,
}
