//! Whether one rating for each engine explains the results: Pearson's chi-squared test.

use std::collections::HashSet;

use serde::Serialize;

use super::model::Cell;
use super::{Fit, LEVEL, Pairing, Pool, Prior};

/// The variance of eight even games. With less, a score is too far from normal to weigh in full.
const LEAST_VARIANCE: f64 = 2.0;

/// How far the scores of the pairings lie from what the ratings predict.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct GoodnessOfFit {
    /// The sum of the squared residuals, each over its variance.
    pub chi_squared: f64,
    /// The degrees of freedom.
    pub degrees: u64,
    /// The chance of so large a sum if the ratings are right.
    pub p: f64,
    /// Whether that is at least [`LEVEL`].
    pub fits: bool,
}

impl Pool {
    /// `None` if any results would fit, as between two engines at one game.
    pub fn goodness_of_fit(&self, fit: &Fit) -> Option<GoodnessOfFit> {
        // A strong prior would itself be the misfit.
        if fit.solution.prior.draws() > Prior::default().draws() {
            return self.goodness_of_fit(&self.fit(Prior::default()));
        }
        let meetings = self.informative(fit).map(|pairing| {
            (
                pairing.game,
                pairing.engine.min(pairing.opponent),
                pairing.engine.max(pairing.opponent),
            )
        });
        let parts = fit.ratings.iter().map(|rating| rating.part + 1).max()?;
        if HashSet::<_>::from_iter(meetings).len() <= self.engines - parts {
            return None;
        }
        let (mut chi_squared, mut expected) = (0.0, 0.0);
        for pairing in self.informative(fit) {
            let cells = Cell::of(pairing, self.engines);
            let unknowns = &fit.solution.unknowns;
            let residual: f64 = cells.iter().map(|cell| cell.surplus(unknowns)).sum();
            let [first, second] = cells.map(|cell| cell.games() * cell.variance(unknowns));
            let modelled = first + second;
            let gradient = [
                (pairing.engine, modelled),
                (pairing.opponent, -modelled),
                (self.engines + pairing.game, first - second),
            ];
            let variance = modelled.max(scatter(pairing)).max(LEAST_VARIANCE);
            chi_squared += residual * residual / variance;
            expected += (modelled - fit.solution.covariance.explained(&gradient)) / variance;
        }
        let degrees = (expected.round() as u64).max(1);
        let p = chi_squared_tail(chi_squared, degrees);
        Some(GoodnessOfFit { chi_squared, degrees, p, fits: p >= LEVEL })
    }
}

/// The observed variance of a pairing's points. It exceeds the model's where an opening suits one engine.
fn scatter(pairing: &Pairing) -> f64 {
    let squares = |by_half_points: &[u64]| {
        let moment = |power| -> f64 {
            let counts = (0..).zip(by_half_points);
            counts
                .map(|(halves, &count)| count as f64 * (f64::from(halves) / 2.0).powi(power))
                .sum()
        };
        moment(2) - moment(1).powi(2) / moment(0).max(1.0)
    };
    squares(&pairing.pairs_by_points())
        + squares(&pairing.singles[0])
        + squares(&pairing.singles[1])
}

/// The upper tail, by its finite series.
fn chi_squared_tail(statistic: f64, degrees: u64) -> f64 {
    let (half, offset) = (statistic.max(f64::MIN_POSITIVE) / 2.0, (degrees % 2) as f64 / 2.0);
    let term = |power: f64| (power * half.ln() - half - libm::lgamma(power + 1.0)).exp();
    let series: f64 = (0..degrees / 2).map(|whole| term(whole as f64 + offset)).sum();
    (series + 2.0 * offset * libm::erfc(half.sqrt())).min(1.0)
}

#[test]
fn the_tail_is_five_percent_at_the_tabled_points() {
    for (statistic, degrees) in [(3.841, 1), (5.991, 2), (7.815, 3), (18.307, 10), (124.342, 100)] {
        assert!((chi_squared_tail(statistic, degrees) - 0.05).abs() < 1e-4, "{degrees}");
    }
    assert_eq!([1, 2, 5].map(|degrees| chi_squared_tail(0.0, degrees)), [1.0; 3]);
}
