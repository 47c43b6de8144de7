use parlour_rules::Stop;
use parlour_stats::Prior;

/// How to make a report.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The prior of the ratings.
    pub prior: Prior,
    /// Ends the work early. Each file stays whole.
    pub stop: Stop,
}
