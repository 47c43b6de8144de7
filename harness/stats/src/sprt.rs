//! The generalised sequential probability ratio test.

use parlour_rules::{Result, bail, bail_if};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::counts::{Counts, moments, scores};
use crate::elo::score_of_elo;

/// A number for each result.
type ByResult = SmallVec<[f64; 5]>;

/// Stands in for a count of zero, so that every hypothesis stays possible.
const UNSEEN_COUNT: f64 = 0.001;

/// What the bounds of a test measure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SprtModel {
    /// Plain Elo: a bound fixes the expected score.
    #[default]
    Logistic,
    /// Normalised Elo: a bound fixes the lead in standard deviations.
    Normalised,
}

/// The hypothesis that a test accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hypothesis {
    /// The tested engine is `elo0` ahead, or less.
    H0,
    /// The tested engine is `elo1` ahead, or more.
    H1,
}

/// A sequential test of `elo0` against `elo1`.
///
/// ```
/// # use parlour_stats::{Counts, Hypothesis, Sprt, SprtModel};
/// let test = Sprt::new(SprtModel::Logistic, 0.0, 20.0, 0.05, 0.05)?;
/// assert_eq!(test.verdict(&Counts::Pairs([2, 7, 20, 14, 7])), None);
/// assert_eq!(test.verdict(&Counts::Pairs([40, 0, 380, 0, 80])), Some(Hypothesis::H1));
/// # Ok::<(), parlour_rules::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    model: SprtModel,
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
}

impl Sprt {
    /// The largest size of `elo0` and `elo1`.
    pub const ELO_LIMIT: f64 = 2000.0;

    /// A test that accepts H1 with chance `alpha` at `elo0`, and H0 with chance `beta` at `elo1`.
    ///
    /// # Errors
    /// If the bounds are out of order or over [`Self::ELO_LIMIT`], or an error rate is not between 0
    /// and 0.5.
    pub fn new(model: SprtModel, elo0: f64, elo1: f64, alpha: f64, beta: f64) -> Result<Self> {
        let limit = Self::ELO_LIMIT;
        if !(-limit <= elo0 && elo0 < elo1 && elo1 <= limit) {
            bail!("elo0 ({elo0}) must be below elo1 ({elo1}), and both from -{limit} to {limit}");
        }
        for (name, rate) in [("alpha", alpha), ("beta", beta)] {
            bail_if!(!(0.0 < rate && rate < 0.5), "{name} ({rate}) must be above 0 and below 0.5");
        }
        Ok(Self { model, elo0, elo1, alpha, beta })
    }

    /// The ratios at which the test accepts H0 and H1.
    pub fn thresholds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    /// The log-likelihood ratio of H1 to H0. It is always finite.
    pub fn llr(&self, counts: &Counts) -> f64 {
        if counts.samples() == 0 {
            return 0.0;
        }
        let seen: ByResult =
            counts.categories().iter().map(|&count| (count as f64).max(UNSEEN_COUNT)).collect();
        let [null, alternative] = [self.elo0, self.elo1].map(|elo| match self.model {
            SprtModel::Logistic => likeliest_with_mean(&seen, score_of_elo(elo)),
            SprtModel::Normalised => likeliest_with_lead(&seen, elo / counts.normalised_unit()),
        });
        (0..seen.len()).map(|result| seen[result] * (alternative[result] / null[result]).ln()).sum()
    }

    /// The hypothesis to accept, or `None` to play on.
    pub fn verdict(&self, counts: &Counts) -> Option<Hypothesis> {
        let (llr, (lower, upper)) = (self.llr(counts), self.thresholds());
        (llr <= lower).then_some(Hypothesis::H0).or((llr >= upper).then_some(Hypothesis::H1))
    }
}

/// The likeliest distribution with the given mean score.
fn likeliest_with_mean(seen: &[f64], mean: f64) -> ByResult {
    let excess: ByResult = scores(seen.len()).map(|score| score - mean).collect();
    likeliest(seen, &excess).expect("a bounded Elo puts the mean between the extreme scores")
}

/// The likeliest distribution whose mean lies `lead` standard deviations above a half. That
/// constraint is not linear, so each pass solves its tangent at the last answer.
fn likeliest_with_lead(seen: &[f64], lead: f64) -> ByResult {
    const PASSES: usize = 200;
    const UNDAMPED_PASSES: usize = 10;
    let mut current: ByResult = seen.iter().map(|_| 1.0 / seen.len() as f64).collect();
    for pass in 0..PASSES {
        let (mean, deviation) = moments(&current);
        let tangent = |score: f64| {
            score - 0.5 - lead * (deviation + (score - mean).powi(2) / deviation) / 2.0
        };
        let excess: ByResult = scores(seen.len()).map(tangent).collect();
        let Some(next) = likeliest(seen, &excess) else {
            // A large lead is out of reach from here, but never from near the extreme result.
            current.iter_mut().for_each(|share| *share /= 2.0);
            current[if lead > 0.0 { seen.len() - 1 } else { 0 }] += 0.5;
            continue;
        };
        if current.iter().zip(&next).all(|(old, new)| (old - new).abs() < 1e-10) {
            return next;
        }
        // Full steps may swing between two answers for ever.
        let step = if pass < UNDAMPED_PASSES { 1.0 } else { 0.5 };
        current.iter_mut().zip(&next).for_each(|(old, new)| *old += step * (new - *old));
    }
    current
}

/// The likeliest distribution under which `excess` averages zero, if there is one. It has the form
/// `seen / (1 + x excess)`, and Newton's method finds `x` inside a shrinking bracket.
fn likeliest(seen: &[f64], excess: &[f64]) -> Option<ByResult> {
    let least = excess.iter().copied().fold(f64::INFINITY, f64::min);
    let most = excess.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if least >= 0.0 || most <= 0.0 {
        return None;
    }
    let tilted = |x: f64| seen.iter().zip(excess).map(move |(count, e)| count / (1.0 + x * e));
    let (mut low, mut high, mut x) = (-1.0 / most, -1.0 / least, 0.0);
    for _ in 0..200 {
        let (mut value, mut slope) = (0.0, 0.0);
        for (weight, e) in tilted(x).zip(excess) {
            value += weight * e;
            slope += weight * e * e / (1.0 + x * e);
        }
        *(if value > 0.0 { &mut low } else { &mut high }) = x;
        let newton = x + value / slope;
        if (newton - x).abs() <= 1e-15 * (1.0 + x.abs()) {
            break;
        }
        x = if low < newton && newton < high { newton } else { low.midpoint(high) };
    }
    let total: f64 = tilted(x).sum();
    Some(tilted(x).map(|weight| weight / total).collect())
}

#[cfg(test)]
mod tests {
    use parlour_rules::Rng;

    use super::*;

    #[test]
    fn the_likeliest_distributions_meet_their_constraints() {
        let mut rng = Rng::seeded(1);
        for case in 0..4000 {
            let mut count = || match rng.below(7) {
                0..3 => UNSEEN_COUNT,
                digits => 1.0 + rng.below(10_usize.pow(2 * digits as u32 - 5)) as f64,
            };
            let seen: Vec<f64> = (0..[3, 5][case % 2]).map(|_| count()).collect();
            let elo = (rng.below(4001) as f64 - 2000.0) / [1.0, 10.0, 100.0][case % 3];

            let (mean, _) = moments(&likeliest_with_mean(&seen, score_of_elo(elo)));
            assert!((mean - score_of_elo(elo)).abs() < 1e-4, "{seen:?} at {elo}: {mean}");

            let lead = elo / Counts::Pairs([0; 5]).normalised_unit();
            let (mean, deviation) = moments(&likeliest_with_lead(&seen, lead));
            let reached = (mean - 0.5) / deviation;
            assert!((reached - lead).abs() < 1e-3, "{seen:?} at {lead}: {reached}");
        }
    }
}
