//! The logistic model. Its unknowns are the ratings and then the advantages, in natural log-odds.

use std::collections::BTreeMap;

use parlour_rules::Player;

use super::matrix::Matrix;
use super::pairing::Pairing;
use super::sparse::{self, Forest, Terms};
use crate::counts::scores;
use crate::elo::logistic;

/// The games of one pairing from one seat.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// What each unknown adds to the log-odds of the pairing's engine.
    terms: Terms,
    /// Real and virtual points of the engine, and of its opponent.
    pub(super) points: [f64; 2],
}

impl Cell {
    /// The two seats of a pairing in a pool of `engines`.
    pub(super) fn of(pairing: &Pairing, engines: usize) -> [Self; 2] {
        Player::BOTH.map(|seat| {
            let [losses, draws, wins] = pairing.seat(seat).map(|count| count as f64);
            let advantage = (engines + pairing.game, [1.0, -1.0][seat.index()]);
            let terms = [(pairing.engine, 1.0), (pairing.opponent, -1.0), advantage];
            Self { terms, points: [wins + draws / 2.0, losses + draws / 2.0] }
        })
    }

    pub(super) fn games(&self) -> f64 {
        self.points[0] + self.points[1]
    }

    pub(super) fn logit(&self, unknowns: &[f64]) -> f64 {
        self.terms.iter().map(|&(index, sign)| sign * unknowns[index]).sum()
    }

    /// The points of the pairing's engine beyond those expected.
    pub(super) fn surplus(&self, unknowns: &[f64]) -> f64 {
        let logit = self.logit(unknowns);
        self.points[0] * logistic(-logit) - self.points[1] * logistic(logit)
    }

    /// The variance of one game without draws.
    pub(super) fn variance(&self, unknowns: &[f64]) -> f64 {
        let logit = self.logit(unknowns);
        logistic(logit) * logistic(-logit)
    }
}

/// A likelihood to maximise.
pub(super) struct Model {
    cells: Vec<Cell>,
    /// The unknowns that stay at zero: one rating of each connected part, and each advantage that the
    /// ratings can stand in for.
    pub(super) pinned: Vec<bool>,
    forest: Forest,
}

impl Model {
    /// A model of `cells` that holds the `pinned` unknowns, and any that the rest leave open.
    pub(super) fn new(
        cells: impl IntoIterator<Item = Cell>,
        engines: usize,
        pinned: &[bool],
    ) -> Self {
        let cells: Vec<_> = cells.into_iter().filter(|cell| cell.games() > 0.0).collect();
        let rows = Vec::from_iter(cells.iter().map(|cell| cell.terms));
        let (pinned, forest) = sparse::open_unknowns(&rows, engines, pinned);
        Self { cells, pinned, forest }
    }

    /// The Fisher information matrix, as what each cell adds to it.
    fn information(&self, unknowns: &[f64]) -> Vec<(Terms, f64)> {
        self.cells.iter().map(|cell| (cell.terms, cell.games() * cell.variance(unknowns))).collect()
    }

    fn log_likelihood(&self, unknowns: &[f64]) -> f64 {
        let softplus = |x: f64| x.max(0.0) + (-x.abs()).exp().ln_1p();
        let of_cell = |cell: &Cell| {
            let logit = cell.logit(unknowns);
            -cell.points[0] * softplus(-logit) - cell.points[1] * softplus(logit)
        };
        self.cells.iter().map(of_cell).sum()
    }

    /// Newton's method from zero: the unknowns, and the last step if they had not come to rest.
    fn newton(&self, steps: usize) -> (Vec<f64>, Option<Vec<f64>>) {
        let mut unknowns = vec![0.0; self.pinned.len()];
        let mut last_step = None;
        for _ in 0..steps {
            let mut gradient = vec![0.0; unknowns.len()];
            for cell in &self.cells {
                let surplus = cell.surplus(&unknowns);
                cell.terms.iter().for_each(|&(index, sign)| gradient[index] += sign * surplus);
            }
            let step =
                sparse::solve(&self.information(&unknowns), &self.pinned, &self.forest, gradient);
            // Halve a step that overshoots. The slack is for rounding, next to the maximum.
            let floor = self.log_likelihood(&unknowns) * (1.0 + 1e-12);
            let moved = |halvings: i32| -> Vec<f64> {
                unknowns.iter().zip(&step).map(|(x, dx)| x + dx * 0.5_f64.powi(halvings)).collect()
            };
            match (0..40).map(moved).find(|next| self.log_likelihood(next) >= floor) {
                Some(next) => unknowns = next,
                None => break,
            }
            if step.iter().all(|change| change.abs() < 1e-7) {
                return (unknowns, None);
            }
            last_step = Some(step);
        }
        (unknowns, last_step)
    }

    /// The unknowns at the maximum of the likelihood, which must have one.
    pub(super) fn maximum(&self) -> Vec<f64> {
        self.newton(200).0
    }

    /// The direction in which the unknowns run off to infinity; zero if the likelihood has a maximum.
    ///
    /// That depends only on who scored at all in each cell. With the counts cut down to that,
    /// Newton's method either rests within a few steps, or strides on by about a unit for ever.
    pub(super) fn drift(&self) -> Vec<f64> {
        let scored = |cell: &Cell| cell.points.map(|points| f64::from(points > 0.0));
        let cells = self.cells.iter().map(|cell| Cell { points: scored(cell), ..*cell }).collect();
        let model = Self { cells, pinned: self.pinned.clone(), forest: self.forest.clone() };
        model.newton(20).1.unwrap_or_else(|| vec![0.0; self.pinned.len()])
    }

    /// How much the fit at `unknowns` would vary from run to run.
    ///
    /// The model's own variance is too large where there are draws, or pairs that split by the
    /// opening. The observed scatter (the sandwich estimate) is right for those, but collapses when
    /// there is little to observe. So each of the `observed` pairings blends the two, by how well
    /// its expected score is known.
    pub(super) fn covariance(
        &self,
        unknowns: &[f64],
        observed: &[&Pairing],
        engines: usize,
    ) -> Covariance {
        /// The information at which the two weigh the same: that of four even games.
        const EVEN_BLEND: f64 = 1.0;
        let (mut information, mut scatter) = (Matrix::zero(unknowns.len()), Scatter::default());
        for (terms, weight) in self.information(unknowns) {
            information.add_square(weight, &terms);
            scatter.add(weight, &terms, &terms);
        }
        let inverse = information.factor(&self.pinned, 1e-14).inverse();
        for pairing in observed {
            let cells = Cell::of(pairing, engines);
            let variances = cells.map(|cell| inverse.sparse_form(&cell.terms));
            let trust = 1.0 / (1.0 + EVEN_BLEND * variances[0].max(variances[1]));
            let residuals = cells.map(|cell| {
                let expected = logistic(cell.logit(unknowns));
                scores(3).map(|score| score - expected).collect::<Vec<_>>()
            });
            for (seat, (cell, residuals)) in Player::BOTH.iter().zip(cells.iter().zip(&residuals)) {
                let counted = pairing.seat(*seat).into_iter().zip(residuals);
                let squares: f64 = counted.map(|(count, r)| count as f64 * r * r).sum();
                let surplus = squares - cell.games() * cell.variance(unknowns);
                scatter.add(trust * surplus, &cell.terms, &cell.terms);
            }
            let mut products = 0.0;
            for (row, first) in pairing.pairs.iter().zip(&residuals[0]) {
                let counted = row.iter().zip(&residuals[1]);
                products +=
                    counted.map(|(&count, second)| count as f64 * first * second).sum::<f64>();
            }
            scatter.add(2.0 * trust * products, &cells[0].terms, &cells[1].terms);
        }
        Covariance { inverse, scatter: scatter.0.into_iter().collect() }
    }
}

/// A quadratic form. For two engines and a game, it has the weights of `d²`, `d·a` and `a²`, where `d` is
/// the difference of their ratings and `a` the advantage.
#[derive(Default)]
struct Scatter(BTreeMap<[usize; 3], [f64; 3]>);

impl Scatter {
    /// Adds `weight` times the product of two cells of one pairing.
    fn add(&mut self, weight: f64, left: &Terms, right: &Terms) {
        let (sums, signs) =
            (self.0.entry(left.map(|(index, _)| index)).or_default(), (left[2].1, right[2].1));
        for (sum, share) in sums.iter_mut().zip([1.0, signs.0 + signs.1, signs.0 * signs.1]) {
            *sum += weight * share;
        }
    }
}

/// The covariance of the unknowns, as `inverse * scatter * inverse`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Covariance {
    inverse: Matrix,
    scatter: Vec<([usize; 3], [f64; 3])>,
}

impl Covariance {
    /// The part of a score's variance that the fit absorbs, given how the score changes with the unknowns.
    pub(super) fn explained(&self, gradient: &Terms) -> f64 {
        self.inverse.sparse_form(gradient)
    }

    /// The mean of the unknowns at these `indices`, as [`standard_error`](Self::standard_error) takes it.
    pub(super) fn baseline(&self, indices: &[usize]) -> Vec<f64> {
        let mut mean = vec![0.0; self.inverse.row(0).len()];
        for &index in indices {
            mean.iter_mut()
                .zip(self.inverse.row(index))
                .for_each(|(mean, own)| *mean += own / indices.len() as f64);
        }
        mean
    }

    /// The standard error of one unknown less a [`baseline`](Self::baseline).
    pub(super) fn standard_error(&self, index: usize, baseline: &[f64]) -> f64 {
        let x = Vec::from_iter(
            self.inverse.row(index).iter().zip(baseline).map(|(own, mean)| own - mean),
        );
        let term =
            |&([one, other, game], [squares, products, advantages]): &([usize; 3], [f64; 3])| {
                let (lead, advantage) = (x[one] - x[other], x[game]);
                lead * (squares * lead + products * advantage) + advantages * advantage * advantage
            };
        self.scatter.iter().map(term).sum::<f64>().sqrt()
    }
}
