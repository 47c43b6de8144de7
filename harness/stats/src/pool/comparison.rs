//! One engine against another, or against the mean, by the fitted ratings.

use super::{Fit, Prior, Solution};
use crate::elo::{ELO_PER_LOGIT, Estimate};

/// A drift below this is rounding.
pub(super) const LEAST_DRIFT: f64 = 1e-3;

/// The ends of an interval that only the prior keeps finite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OpenEnds {
    /// The games give no lower bound.
    pub low: bool,
    /// The games give no upper bound.
    pub high: bool,
}

impl Fit {
    /// How far `engine` is ahead of `other`. `None` if no chain of games links them.
    pub fn difference(&self, engine: usize, other: usize) -> Option<(Estimate, OpenEnds)> {
        let rating = self.ratings[engine];
        if rating.part != self.ratings[other].part {
            return None;
        }
        if engine == other {
            return Some((Estimate::normal(0.0, 0.0), OpenEnds::default()));
        }
        let Solution { prior, unknowns, covariance, .. } = &self.solution;
        let error = covariance.standard_error(engine, &covariance.baseline(&[other]));
        let lead = unknowns[engine] - unknowns[other];
        let mut estimate = Estimate::normal(ELO_PER_LOGIT * lead, ELO_PER_LOGIT * error);
        let open = self.open_against(engine, &[other]);
        if rating.needs_prior && *prior == Prior::NONE {
            estimate = Estimate {
                elo: None,
                low: estimate.low.filter(|_| open.high && !open.low),
                high: estimate.high.filter(|_| open.low && !open.high),
            };
        }
        Some((estimate, open))
    }

    /// The same ends of an engine's own rating, which is measured from the mean of its part.
    pub fn open_ends(&self, engine: usize) -> OpenEnds {
        let is_linked = |&other: &usize| self.ratings[other].part == self.ratings[engine].part;
        self.open_against(engine, &Vec::from_iter((0..self.ratings.len()).filter(is_linked)))
    }

    /// An engine can rise without limit together with all that scored against it, and against those.
    fn open_against(&self, engine: usize, others: &[usize]) -> OpenEnds {
        let Solution { drift, scorers, .. } = &self.solution;
        let Some(scorers) = scorers.as_ref().filter(|_| self.ratings[engine].needs_prior) else {
            return OpenEnds::default();
        };
        let gaps = others.iter().map(|&other| drift[engine] - drift[other]);
        let gain = gaps.sum::<f64>() / others.len() as f64;
        OpenEnds {
            low: gain < -LEAST_DRIFT || others.iter().any(|&other| !scorers.leads(other, engine)),
            high: gain > LEAST_DRIFT || others.iter().any(|&other| !scorers.leads(engine, other)),
        }
    }
}
