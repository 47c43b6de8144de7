//! How likely each empty cell is to be the best move, before any search.
//!
//! It is a network with one hidden layer. Every feature of a cell's surroundings, such as a stone within
//! three steps, has a learned row of weights. The rows are summed, and after a ReLU weighed into a logit.

use parlour_games_common::arrays::from_fn;
use parlour_rules::Player;

use super::frame::{place_of, seen_by};
use super::patterns::Patterns;
use super::playout::{Filling, NOWHERE};
use super::two_distance::{Distances, TwoDistance, UNREACHED};
use crate::board::Board;

pub(super) const WIDTH: usize = 32;
pub(super) type Row = [f32; WIDTH];
/// Stored weights are in whole steps of one over this.
pub(super) const STEPS: f32 = 64.0;

const RADIUS: isize = 3;
const NEARBY: usize = 36;
/// A stone is own or opposing, and joined to its first edge, its second or neither. The last move
/// and the one before count once more.
const STONE_KINDS: usize = 8;
/// Each measure of a cell is cut off at this many levels.
const LEVELS: usize = 10;
const MEASURES: usize = 13;
const FIRST_MEASURE: usize = STONE_KINDS * NEARBY;
/// The last row is not for a feature: it is the output layer.
pub(super) const ROWS: usize = FIRST_MEASURE + MEASURES * LEVELS + 1;

/// A position, with the places of the last move and the one before, or [`NOWHERE`].
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub(super) filling: &'a Filling,
    pub(super) mover: Player,
    pub(super) recent: [usize; 2],
}

/// Finds the features of each empty cell of a board.
pub(super) struct Features {
    two_distance: TwoDistance,
    /// By the mover's colour and a stone's cell: the cells near it, each with the number of the step.
    nearby: [Vec<Vec<(u16, u8)>>; 2],
}

impl Features {
    pub(super) fn new(board: &Board) -> Self {
        let grid = board.grid;
        let square = (-RADIUS..=RADIUS).flat_map(|x| (-RADIUS..=RADIUS).map(move |y| (x, y)));
        let steps: Vec<_> =
            square.filter(|&(x, y)| (x + y).abs() <= RADIUS && (x, y) != (0, 0)).collect();
        let near = |colour: Player, stone: usize| {
            let cells = steps.iter().enumerate().filter_map(|(number, &step)| {
                Some((grid.step(stone, seen_by(colour, step))? as u16, number as u8))
            });
            cells.collect()
        };
        let nearby =
            Player::BOTH.map(|colour| (0..grid.cells()).map(|stone| near(colour, stone)).collect());
        Self { two_distance: TwoDistance::new(board), nearby }
    }

    /// Tells `feature` each cell and row that apply. It may name cells that are not empty.
    #[inline]
    pub(super) fn for_each(
        &mut self,
        (board, patterns): (&Board, &Patterns),
        Input { filling, mover, recent }: Input<'_>,
        mut feature: impl FnMut(usize, usize),
    ) {
        let (grid, empty) = (board.grid, board.empty(&filling.stones));
        let sides = [mover, !mover];
        let ways =
            sides.map(|side| self.two_distance.measure(side, filling.stones[side.index()], empty));
        let mut stone = |cell: usize, kind: usize| {
            for &(near, step) in &self.nearby[mover.index()][cell] {
                feature(near.into(), kind * NEARBY + usize::from(step));
            }
        };
        for (side, Distances { anchored: [near, far], .. }) in ways.iter().enumerate() {
            filling.stones[sides[side].index()].for_each(|cell| {
                let anchor =
                    if near.contains(cell) { 1 } else { 2 * usize::from(far.contains(cell)) };
                stone(cell, 3 * side + anchor);
            });
        }
        for (age, place) in recent.into_iter().enumerate().filter(|&(_, place)| place != NOWHERE) {
            stone(filling.cell_at(place), 6 + age);
        }

        let (columns, rows) = seen_by(mover, (grid.columns as isize, grid.rows as isize));
        empty.for_each(|cell| {
            let (x, y) =
                seen_by(mover, ((cell % grid.columns) as isize, (cell / grid.columns) as isize));
            let [own, other] = ways.each_ref().map(|ways| {
                let [near, far] = [0, 1].map(|edge| ways.from_edge[edge][cell]);
                let is_cut_off = near.max(far) == UNREACHED;
                let detour = if is_cut_off { 9 } else { (near + far - ways.shortest).min(8) };
                [detour, near, far].map(usize::from)
            });
            let place = place_of(grid, cell);
            let weights = sides.map(|side| patterns.weight(filling.code(place, side)));
            let measures: [usize; MEASURES] = [
                x as usize,
                y as usize,
                (columns - 1 - x) as usize,
                (rows - 1 - y) as usize,
                own[0],
                own[1],
                own[2],
                other[0],
                other[1],
                other[2],
                usize::from(weights[0].acceptance) / 26,
                usize::from(weights[1].acceptance) / 26,
                usize::from(weights[0].urgency.saturating_sub(68)) / 12,
            ];
            for (measure, level) in measures.into_iter().enumerate() {
                feature(cell, FIRST_MEASURE + measure * LEVELS + level.min(LEVELS - 1));
            }
        });
    }
}

/// Turns features into probabilities.
pub(super) struct PriorNetwork {
    pub(super) features: Features,
    /// By cell.
    pub(super) sums: Vec<Row>,
    /// Each empty cell and its probability.
    pub(super) priors: Vec<(usize, f32)>,
}

impl PriorNetwork {
    pub(super) fn new(board: &Board) -> Self {
        let sums = vec![[0.0; WIDTH]; board.grid.cells()];
        Self { features: Features::new(board), sums, priors: Vec::new() }
    }

    /// Fills [`priors`](Self::priors).
    pub(super) fn evaluate(&mut self, rules: (&Board, &Patterns), rows: &[Row], input: Input<'_>) {
        let Self { features, sums, priors } = self;
        sums.fill([0.0; WIDTH]);
        features.for_each(rules, input, |cell, row| add(&mut sums[cell], &rows[row]));

        priors.clear();
        let empty = rules.0.empty(&input.filling.stones);
        empty.for_each(|cell| priors.push((cell, logit(&sums[cell], &rows[ROWS - 1]))));
        let highest = priors.iter().map(|&(_, logit)| logit).fold(f32::MIN, f32::max);
        priors.iter_mut().for_each(|(_, prior)| *prior = libm::expf(*prior - highest));
        let total: f32 = priors.iter().map(|&(_, prior)| prior).sum();
        priors.iter_mut().for_each(|(_, prior)| *prior /= total);
    }
}

#[inline]
pub(super) fn add(sum: &mut Row, row: &Row) {
    *sum = from_fn(|unit| sum[unit] + row[unit]);
}

#[inline]
fn logit(sum: &Row, weights: &Row) -> f32 {
    // Four running totals compile to vector code; one would not.
    let mut totals = [0.0; 4];
    for (sum, weights) in sum.as_chunks::<4>().0.iter().zip(weights.as_chunks::<4>().0) {
        let positive = sum.map(|sum| if sum > 0.0 { sum } else { 0.0 });
        totals = from_fn(|lane| totals[lane] + positive[lane] * weights[lane]);
    }
    totals.iter().sum()
}
