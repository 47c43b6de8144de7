//! The Nash average of Balduzzi and others (2018): each engine's score against the maximum-entropy
//! equilibrium of the game in which two players each pick an engine.

use super::model::Cell;
use super::{Fit, Pool};
use crate::elo::logistic;

/// The logit equilibrium tends to the maximum-entropy one, and is followed through so many doublings
/// of its precision.
const DOUBLINGS: i32 = 29;
const NEWTON_STEPS: usize = 50;
/// An engine with a smaller weight does not move the others.
const NEGLIGIBLE: f64 = 1e-30;

/// One engine's share in the equilibrium of its part, and how it fares against that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NashAverage {
    /// The weights of a part add up to 1.
    pub weight: f64,
    /// At most 0.5, which is what every engine with a weight gets.
    pub score: f64,
}

impl Pool {
    /// The most engines of a part that gets Nash averages.
    pub const NASH_LIMIT: usize = 200;

    /// By engine; `None` for one that has met nobody, or whose part is too large.
    pub fn nash_averages(&self, fit: &Fit) -> Vec<Option<NashAverage>> {
        let mut averages = vec![None; self.engines];
        let mut parts = vec![Vec::new(); self.engines];
        (0..self.engines).for_each(|engine| parts[fit.ratings[engine].part].push(engine));
        for members in
            parts.iter().filter(|members| (2..=Self::NASH_LIMIT).contains(&members.len()))
        {
            let payoffs = self.payoffs(fit, members);
            let weights = equilibrium(&payoffs);
            let rounded = |number: f64| (number * 1e6).round() / 1e6 + 0.0;
            for ((&engine, row), &weight) in members.iter().zip(&payoffs).zip(&weights) {
                let score = rounded(0.5 + dot(row, &weights));
                averages[engine] = Some(NashAverage { weight: rounded(weight), score });
            }
        }
        averages
    }

    /// Each member's score against each other, less a half. Both seats count the same, and the ratings
    /// stand in for what was not played.
    fn payoffs(&self, fit: &Fit, members: &[usize]) -> Vec<Vec<f64>> {
        let unknowns = &fit.solution.unknowns;
        let mut sums = vec![vec![(0.0, 0.0); members.len()]; members.len()];
        for pairing in self.informative(fit) {
            let places = [pairing.engine, pairing.opponent].map(|one| members.binary_search(&one));
            let [Ok(one), Ok(other)] = places else { continue };
            let cells = Cell::of(pairing, self.engines);
            let [first, second] = cells.map(|cell| match cell.games() {
                0.0 => logistic(cell.logit(unknowns)),
                games => cell.points[0] / games,
            });
            let (lead, games) = (first.midpoint(second) - 0.5, cells[0].games() + cells[1].games());
            for (row, column, lead) in [(one, other, lead), (other, one, -lead)] {
                let (leads, count) = &mut sums[row][column];
                (*leads, *count) = (*leads + games * lead, *count + games);
            }
        }
        let row = |(&engine, sums): (&usize, Vec<(f64, f64)>)| {
            let payoff = |(&other, (leads, games)): (&usize, (f64, f64))| match games {
                0.0 => logistic(unknowns[engine] - unknowns[other]) - 0.5,
                games => leads / games,
            };
            members.iter().zip(sums).map(payoff).collect()
        };
        members.iter().zip(sums).map(row).collect()
    }
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

fn softmax(logits: &[f64]) -> Vec<f64> {
    let top = logits.iter().copied().fold(f64::MIN, f64::max);
    let total: f64 = logits.iter().map(|logit| (logit - top).exp()).sum();
    logits.iter().map(|logit| (logit - top).exp() / total).collect()
}

/// Solves `logits = precision * payoffs * softmax(logits)` by Newton's method, for a growing precision.
fn equilibrium(payoffs: &[Vec<f64>]) -> Vec<f64> {
    let mut logits = vec![0.0; payoffs.len()];
    for precision in (0..=DOUBLINGS).map(|power| 2_f64.powi(power)) {
        let residuals = |logits: &[f64]| {
            let weights = softmax(logits);
            let rows = payoffs.iter().zip(logits);
            Vec::from_iter(rows.map(|(row, logit)| precision * dot(row, &weights) - logit))
        };
        let size = |residuals: &[f64]| dot(residuals, residuals).sqrt();
        for _ in 0..NEWTON_STEPS {
            let left = residuals(&logits);
            if size(&left) < 1e-6 {
                break;
            }
            let step = newton_step(payoffs, precision, &softmax(&logits), &left);
            let moved = |halvings: i32| {
                let pairs = logits.iter().zip(&step);
                Vec::from_iter(pairs.map(|(logit, step)| logit + step * 0.5_f64.powi(halvings)))
            };
            match (0..30).map(moved).find(|next| size(&residuals(next)) < size(&left)) {
                Some(next) => logits = next,
                None => break,
            }
        }
    }
    softmax(&logits)
}

/// Gauss-Jordan elimination, in which the column of a negligible engine is already done.
fn newton_step(
    payoffs: &[Vec<f64>],
    precision: f64,
    weights: &[f64],
    residuals: &[f64],
) -> Vec<f64> {
    let live = Vec::from_iter((0..weights.len()).filter(|&engine| weights[engine] > NEGLIGIBLE));
    let equation = |(engine, row): (usize, &Vec<f64>)| {
        let mean = dot(row, weights);
        let slope = |&other: &usize| {
            f64::from(engine == other) - precision * weights[other] * (row[other] - mean)
        };
        Vec::from_iter(live.iter().map(slope).chain([residuals[engine]]))
    };
    let mut rows = Vec::from_iter(payoffs.iter().enumerate().map(equation));
    for (column, &engine) in live.iter().enumerate() {
        let by_size =
            |&&a: &&usize, &&b: &&usize| rows[a][column].abs().total_cmp(&rows[b][column].abs());
        let largest = *live[column..].iter().max_by(by_size).unwrap_or(&engine);
        rows.swap(engine, largest);
        let pivot = Vec::from_iter(rows[engine].iter().map(|entry| entry / rows[engine][column]));
        for row in &mut rows {
            let factor = row[column];
            row.iter_mut().zip(&pivot).skip(column).for_each(|(entry, by)| *entry -= factor * by);
        }
        rows[engine] = pivot;
    }
    rows.iter().map(|row| row[live.len()]).collect()
}
