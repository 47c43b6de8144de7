//! Fits the priors to the visits of searches, by Adam (Kingma and Ba, 2015) on the cross-entropy.

use parlour_rules::Rng;

use super::self_play::Example;
use crate::board::Board;
use crate::mcts::patterns::Patterns;
use crate::mcts::playout::Filling;
use crate::mcts::priors::{Input, PriorNetwork, ROWS, Row, STEPS, WIDTH, add};

const BATCH: usize = 64;
const RATE: f32 = 0.01;
const DECAY: f32 = 0.05;
/// What a stored weight can hold.
const LARGEST: f32 = 127.0 / STEPS;

/// New rows, and their mean loss in the last pass.
pub(super) fn learn(
    patterns: &Patterns,
    examples: &[Example],
    passes: usize,
    rng: &mut Rng,
) -> (Vec<Row>, f32) {
    let mut small = |_| (rng.below(2001) as f32 - 1000.0) / 10_000.0;
    let mut rows: Vec<Row> = (0..ROWS).map(|_| std::array::from_fn(&mut small)).collect();
    let mut gradients = vec![[0.0; WIDTH]; ROWS];
    let mut moments = vec![[0.0; 2]; ROWS * WIDTH];
    let mut networks = Networks::default();

    let mut order: Vec<_> = examples.iter().collect();
    let steps = (passes * order.len().div_ceil(BATCH)) as f32;
    let (mut step, mut loss) = (0.0, 0.0);
    for _ in 0..passes {
        rng.shuffle(&mut order);
        loss = 0.0;
        for batch in order.chunks(BATCH) {
            for &example in batch {
                let example = if rng.chance(0.5) { &example.half_turned() } else { example };
                loss += networks.descend(patterns, example, &rows, &mut gradients);
            }
            step += 1.0;
            let rate = RATE * (step / 50.0f32).min(1.0 - step / steps);
            let weights = rows.as_flattened_mut().iter_mut().zip(gradients.as_flattened_mut());
            for ((weight, gradient), [mean, square]) in weights.zip(&mut moments) {
                let gradient = std::mem::take(gradient);
                *mean += 0.1 * (gradient - *mean);
                *square += 0.01 * (gradient * gradient - *square);
                *weight -= rate * (*mean / (square.sqrt() + 1e-4f32) + DECAY * *weight);
                *weight = weight.clamp(-LARGEST, LARGEST);
            }
        }
    }
    (rows, loss / examples.len() as f32)
}

/// One for each size of board.
#[derive(Default)]
struct Networks(Vec<(Board, PriorNetwork)>);

impl Networks {
    /// Adds the example's gradient to `gradients`, and returns its loss.
    fn descend(
        &mut self,
        patterns: &Patterns,
        example: &Example,
        rows: &[Row],
        gradients: &mut [Row],
    ) -> f32 {
        let grid = example.grid;
        let index = self.0.iter().position(|(board, _)| board.grid == grid).unwrap_or_else(|| {
            let board = Board::new(grid);
            let network = PriorNetwork::new(&board);
            self.0.push((board, network));
            self.0.len() - 1
        });
        let (board, network) = &mut self.0[index];
        let filling = Filling::new(grid, &example.stones);
        let input = Input { filling: &filling, mover: example.mover, recent: example.recent };
        network.evaluate((board, patterns), rows, input);

        let mut loss = 0.0;
        let mut slopes = vec![[0.0; WIDTH]; grid.cells()];
        for &(cell, prior) in &network.priors {
            let share = example.shares[cell];
            loss -= share * libm::logf(prior.max(1e-9));
            for (unit, &sum) in network.sums[cell].iter().enumerate() {
                gradients[ROWS - 1][unit] += (prior - share) * sum.max(0.0);
                slopes[cell][unit] = f32::from(sum > 0.0) * (prior - share) * rows[ROWS - 1][unit];
            }
        }
        let features = &mut network.features;
        features.for_each((board, patterns), input, |cell, row| {
            add(&mut gradients[row], &slopes[cell])
        });
        loss
    }
}
