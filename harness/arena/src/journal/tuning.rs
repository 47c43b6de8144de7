//! The journal of a tuning: what is tuned, and the result of each step.

use serde::{Deserialize, Serialize};

use super::{EngineFiles, Setup};

/// A number that is tuned. The last two fields are SPSA's, as fishtest names them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    /// A key of the spec, an option, or a placeholder.
    pub key: String,
    /// Its first value.
    pub start: f64,
    /// The least that is tried.
    pub min: f64,
    /// The most.
    pub max: f64,
    /// Whether it takes only whole numbers.
    pub whole: bool,
    /// How far each side is moved from the current value, in the last round.
    pub c_end: f64,
    /// What share of that the value then moves for each win. `None` suits it to the number of rounds.
    pub r_end: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TuningSetup {
    /// Its one engine has no value for the parameters.
    #[serde(flatten)]
    pub(crate) setup: Setup,
    pub(crate) parameters: Vec<Parameter>,
    /// The rounds of a step.
    pub(crate) batch: u64,
    #[serde(default, skip_serializing_if = "EngineFiles::is_empty")]
    pub(crate) files: EngineFiles,
}

/// The rounds that were played between one pair of settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Step {
    /// From 1.
    pub(crate) number: u64,
    pub(crate) plus: Vec<f64>,
    pub(crate) minus: Vec<f64>,
    /// These three are the results of `plus`.
    pub(crate) wins: u32,
    pub(crate) draws: u32,
    pub(crate) losses: u32,
    /// The games that either side forfeited.
    pub(crate) forfeits: u32,
}
