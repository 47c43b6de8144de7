//! Dense symmetric systems that may be singular.

/// So many right-hand sides are solved together, which keeps their sums in vector registers.
const LANES: usize = 16;

type Lanes = [f64; LANES];

/// A symmetric matrix, stored whole.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Matrix {
    size: usize,
    entries: Vec<f64>,
}

/// A vector with few entries, as indices and values.
pub(super) type Sparse = [(usize, f64)];

impl Matrix {
    pub(super) fn zero(size: usize) -> Self {
        Self { size, entries: vec![0.0; size * size] }
    }

    pub(super) fn row(&self, row: usize) -> &[f64] {
        &self.entries[row * self.size..][..self.size]
    }

    fn set_both(&mut self, row: usize, column: usize, value: f64) {
        self.entries[row * self.size + column] = value;
        self.entries[column * self.size + row] = value;
    }

    /// Adds `weight` times the outer product of `x` with itself.
    pub(super) fn add_square(&mut self, weight: f64, x: &Sparse) {
        for &(row, a) in x {
            for &(column, b) in x {
                self.entries[row * self.size + column] += weight * a * b;
            }
        }
    }

    /// `x' M x`.
    pub(super) fn sparse_form(&self, x: &Sparse) -> f64 {
        let along =
            |row: usize| x.iter().map(|&(column, b)| self.row(row)[column] * b).sum::<f64>();
        x.iter().map(|&(row, a)| a * along(row)).sum()
    }

    /// Cholesky's factorisation. An unknown is held at zero if it is `pinned`, or if the unknowns
    /// before it explain all but the share `tolerance` of it.
    pub(super) fn factor(mut self, pinned: &[bool], tolerance: f64) -> Factor {
        let size = self.size;
        let (mut reciprocals, mut x) = (vec![0.0; size], vec![[0.0; LANES]; size]);
        // Each lane of `x` becomes one row of the factor, by forward substitution.
        for first in (0..size).step_by(LANES) {
            let end = size.min(first + LANES);
            for index in 0..end {
                let mut given = [0.0; LANES];
                given[..end - first].copy_from_slice(&self.row(index)[first..end]);
                let own_lane = index.checked_sub(first);
                if let Some(lane) = own_lane {
                    (0..index)
                        .for_each(|column| self.entries[index * size + column] = x[column][lane]);
                }
                let rest = less_combination(given, &self.row(index)[..index], &x);
                if let Some(lane) =
                    own_lane.filter(|&lane| !pinned[index] && rest[lane] > tolerance * given[lane])
                {
                    reciprocals[index] = rest[lane].sqrt().recip();
                }
                x[index] = rest.map(|value| value * reciprocals[index]);
            }
        }
        for row in 0..size {
            (0..row).for_each(|column| {
                self.entries[column * size + row] = self.entries[row * size + column]
            });
        }
        Factor { triangles: self, reciprocals }
    }
}

/// A factored [`Matrix`].
pub(super) struct Factor {
    /// The factor below the diagonal, and its transpose above.
    triangles: Matrix,
    /// Of the diagonal; zero for an unknown that is held.
    reciprocals: Vec<f64>,
}

impl Factor {
    /// Which unknowns are held at zero.
    pub(super) fn held(&self) -> Vec<bool> {
        self.reciprocals.iter().map(|&reciprocal| reciprocal == 0.0).collect()
    }

    pub(super) fn inverse(&self) -> Matrix {
        let size = self.triangles.size;
        let (mut inverse, mut x) = (Matrix::zero(size), vec![[0.0; LANES]; size]);
        // Each lane solves for one unit vector. Above its 1 there are zeros, and then what symmetry gives.
        for first in (0..size).step_by(LANES) {
            for index in first..size {
                let unit = std::array::from_fn(|lane| f64::from(first + lane == index));
                let rest =
                    less_combination(unit, &self.triangles.row(index)[first..index], &x[first..]);
                x[index] = rest.map(|value| value * self.reciprocals[index]);
            }
            for index in (first..size).rev() {
                let rest = less_combination(
                    x[index],
                    &self.triangles.row(index)[index + 1..],
                    &x[index + 1..],
                );
                x[index] = rest.map(|value| value * self.reciprocals[index]);
                (first..=index)
                    .zip(x[index])
                    .for_each(|(column, value)| inverse.set_both(index, column, value));
            }
        }
        inverse
    }
}

/// `start` less the sum of each weight times its vector.
#[inline]
fn less_combination(mut start: Lanes, weights: &[f64], vectors: &[Lanes]) -> Lanes {
    for (weight, vector) in weights.iter().zip(vectors) {
        for lane in 0..LANES {
            start[lane] -= weight * vector[lane];
        }
    }
    start
}

#[test]
fn the_inverse_of_a_matrix_of_several_blocks_undoes_it() {
    const SIZE: usize = 2 * LANES + 5;
    let mut rng = parlour_rules::Rng::seeded(1);
    let terms: Vec<_> =
        (0..10 * SIZE).map(|_| [1.0, -2.0, 0.5].map(|value| (rng.below(SIZE), value))).collect();
    let build = || {
        let mut matrix = Matrix::zero(SIZE);
        terms.iter().for_each(|terms| matrix.add_square(1.0, terms));
        matrix
    };
    let (matrix, inverse) = (build(), build().factor(&[false; SIZE], 1e-12).inverse());
    for (row, column) in (0..SIZE * SIZE).map(|place| (place / SIZE, place % SIZE)) {
        let product: f64 =
            matrix.row(row).iter().zip(inverse.row(column)).map(|(a, b)| a * b).sum();
        assert!((product - f64::from(row == column)).abs() < 1e-9, "{row}, {column}: {product}");
    }
}
