//! The simplex method in whole numbers, so that nothing is ever rounded.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};
use parlour_puzzle_rules::{Fraction, Matrix};
use parlour_rules::{Error, Limits, Player, Result};
use rayon::prelude::*;

/// The solution of a matrix game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Equilibrium {
    /// What the first player wins on average.
    pub value: Fraction,
    /// For each player, a probability for each move that makes sure of the value.
    pub mixes: [Vec<Fraction>; 2],
}

/// Solves `matrix`. With its payoffs made positive, the second player's mix is the y >= 0 of the
/// greatest sum for which no row pays over 1, scaled; the first player's is the dual solution.
///
/// # Errors
/// If the limits run out.
pub fn equilibrium(matrix: &Matrix, limits: &Limits) -> Result<Equilibrium> {
    let [rows, columns] = Player::BOTH.map(|player| matrix.moves(player).len());
    let payoffs: Vec<_> = (0..rows * columns)
        .map(|at| matrix.payoff(Player::First, at / columns, at % columns))
        .collect();
    let mut scale = BigInt::one();
    for payoff in &payoffs {
        limits.check()?;
        scale = scale.lcm(payoff.denom());
    }
    let digits =
        payoffs.iter().map(|payoff| payoff.numer().bits()).max().unwrap_or(0) + scale.bits();
    let bytes = digits as f64 / 8.0 * (rows.min(columns) * rows * columns) as f64;
    limits.check_memory(bytes, "the exact numbers need")?;
    let whole: Vec<_> =
        payoffs.iter().map(|payoff| payoff.numer() * (&scale / payoff.denom())).collect();
    let shift = BigInt::one() - whole.iter().min().cloned().unwrap_or_default();

    let constraint =
        |row: &[BigInt]| row.iter().map(|cell| cell + &shift).chain([BigInt::one()]).collect();
    let objective = (0..columns).map(|_| -BigInt::one()).chain([BigInt::zero()]).collect();
    let mut tableau = Tableau {
        cells: whole.chunks(columns).map(constraint).chain([objective]).collect(),
        divisor: BigInt::one(),
        basic: (0..rows).map(|row| (Player::First, row)).collect(),
        free: (0..columns).map(|column| (Player::Second, column)).collect(),
    };
    tableau.optimise(limits)?;

    let Tableau { cells, divisor, basic, free } = tableau;
    let sum = &cells[rows][columns];
    let mut mixes = [rows, columns].map(|count| vec![Fraction::zero(); count]);
    let duals = free.iter().zip(&cells[rows]).filter(|((player, _), _)| *player == Player::First);
    let primals = basic.iter().zip(cells.iter().map(|row| &row[columns]));
    for (&(player, own), share) in duals.chain(primals.filter(|((p, _), _)| *p == Player::Second)) {
        mixes[player.index()][own] = Fraction::new(share.clone(), sum.clone());
    }
    Ok(Equilibrium { value: (Fraction::new(divisor, sum.clone()) - shift) / scale, mixes })
}

/// The constraints and under them the objective, each with its right-hand side last. Every cell is
/// to be divided by `divisor`. A variable is named by its move.
struct Tableau {
    cells: Vec<Vec<BigInt>>,
    divisor: BigInt,
    basic: Vec<(Player, usize)>,
    free: Vec<(Player, usize)>,
}

impl Tableau {
    fn optimise(&mut self, limits: &Limits) -> Result<()> {
        let (rows, columns) = (self.basic.len(), self.free.len());
        let mut is_stalled = false;
        loop {
            limits.check()?;
            let objective = &self.cells[rows];
            let gainful = (0..columns).filter(|&column| objective[column].is_negative());
            // The steepest column is faster, but only Bland's rule cannot cycle.
            let entering = match is_stalled {
                true => gainful.min_by_key(|&column| self.free[column]),
                false => gainful.min_by_key(|&column| &objective[column]),
            };
            let Some(column) = entering else { return Ok(()) };
            let cross =
                |one: usize, other: usize| &self.cells[one][columns] * &self.cells[other][column];
            let row = (0..rows)
                .filter(|&row| self.cells[row][column].is_positive())
                .min_by(|&a, &b| (cross(a, b), self.basic[a]).cmp(&(cross(b, a), self.basic[b])))
                .ok_or_else(|| Error::failed("positive payoffs left the programme unbounded"))?;
            is_stalled = self.cells[row][columns].is_zero();
            self.pivot(row, column);
        }
    }

    /// Each cell is a minor of the first tableau, so every division is exact (Bareiss, 1968).
    fn pivot(&mut self, row: usize, column: usize) {
        let pivot_row = self.cells[row].clone();
        let (pivot, divisor) = (&pivot_row[column], &self.divisor);
        self.cells.par_iter_mut().enumerate().filter(|(own, _)| *own != row).for_each(
            |(_, cells)| {
                let factor = cells[column].clone();
                for (cell, beside) in cells.iter_mut().zip(&pivot_row) {
                    *cell = (&*cell * pivot - &factor * beside) / divisor;
                }
                cells[column] = -factor;
            },
        );
        self.cells[row][column] = std::mem::replace(&mut self.divisor, pivot.clone());
        std::mem::swap(&mut self.basic[row], &mut self.free[column]);
    }
}
