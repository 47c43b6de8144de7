use parlour_games_common::arrays::Aligned;
use parlour_games_common::bitboard::Cells;
use parlour_rules::Player;

use super::gradient::Model;
use super::optimiser::Optimiser;
use super::*;
use crate::knowledge::tests::BruteForce;
use crate::network::weights::{
    BIASES, CHANNELS, KERNEL_ROWS, KERNELS, POLICY, ROWS, SHIPPED, VALUE, steps_in,
};
use crate::network::{Network, Row};

fn random_example(grid: Grid, plies: usize, rng: &mut Rng) -> Example {
    let mut cells: Vec<_> = (0..grid.cells()).collect();
    rng.shuffle(&mut cells);
    let (mut stones, mut shares) = ([Cells::EMPTY; 2], vec![0.0; grid.cells()]);
    (0..plies).for_each(|ply| stones[ply % 2].insert(cells[ply]));
    shares[cells[plies]] = 1.0;
    Example { grid, stones, mover: Player::BOTH[plies % 2], chance: 1.0, shares }
}

fn gradient_at(rows: &[Row], example: &Example, is_turned: bool) -> Gradient {
    let mut gradient = Gradient::new();
    gradient.add(&Model::new(rows.to_vec()), example, is_turned);
    gradient
}

#[test]
fn the_gradient_is_the_slope_of_the_loss() {
    let mut rng = Rng::seeded(1);
    let rows = Optimiser::new(&mut rng).model().rows;
    let example = random_example(Grid { columns: 5, rows: 3 }, 5, &mut rng);
    let gradient = gradient_at(&rows, &example, true).rows;
    let kernels = (KERNELS..ROWS).step_by(KERNEL_ROWS).map(|first| first..first + KERNEL_ROWS);
    for part in [0..BIASES, BIASES..POLICY, POLICY..POLICY + 1, VALUE].into_iter().chain(kernels) {
        let slope = gradient[part.clone()].iter().map(|row| row.dot(row)).sum::<f32>().sqrt();
        let loss_after = |step: f32| {
            let mut rows = rows.clone();
            part.clone().for_each(|row| rows[row].add(step / slope, &gradient[row]));
            let [policy, value] = gradient_at(&rows, &example, true).losses;
            policy + gradient::VALUE_WEIGHT * value
        };
        let measured = (loss_after(0.002) - loss_after(-0.002)) / 0.004;
        assert!((measured / slope - 1.0).abs() < 0.05, "{part:?}: {measured} is not {slope}");
    }
}

#[test]
fn the_network_in_bytes_agrees_with_that_in_floats() {
    let rows =
        include_bytes!("../network/weights.bin").as_chunks::<CHANNELS>().0.iter().enumerate();
    let real = |row, byte: u8| f32::from(byte.cast_signed()) / steps_in(row);
    let rows: Vec<_> =
        rows.map(|(row, bytes)| Aligned(bytes.map(|byte| real(row, byte)))).collect();
    let mut rng = Rng::seeded(2);
    for (columns, rows_of_board, plies) in [(1, 1, 0), (7, 6, 9), (11, 11, 14), (19, 19, 61)] {
        let grid = Grid { columns, rows: rows_of_board };
        let (example, mut network) = (random_example(grid, plies, &mut rng), Network::new(grid));
        for is_turned in [false, true] {
            let value = network.evaluate(&SHIPPED, (&example.stones, example.mover), is_turned);
            let empty = (0..grid.cells())
                .filter(|&cell| example.stones.iter().all(|own| !own.contains(cell)));
            let odds: f32 = empty.map(|cell| network.logit(cell).exp()).sum();
            let chosen = example.shares.iter().position(|&share| share > 0.0).unwrap();
            let losses = [odds.ln() - network.logit(chosen), (-value).exp().ln_1p()];
            for (own, float) in
                losses.into_iter().zip(gradient_at(&rows, &example, is_turned).losses)
            {
                assert!((own - float).abs() < 0.1 + 0.05 * float, "{grid:?}: {own} is not {float}");
            }
        }
    }
}

#[test]
fn kernels_fit_sums_of_sixteen_bits() {
    let mut optimiser = Optimiser::new(&mut Rng::seeded(4));
    optimiser.0.state[0].iter_mut().for_each(|row| row.0 = row.0.map(|weight| 20.0 * weight));
    optimiser.step(&vec![Row::ZERO; ROWS], 1.0);
    for bytes in [&optimiser.stored()[..], include_bytes!("../network/weights.bin")] {
        for matrix in bytes[KERNELS * CHANNELS..].chunks(CHANNELS * CHANNELS) {
            let mut totals = [[[0; 2]; 2]; CHANNELS];
            for (place, weight) in
                matrix.iter().map(|byte| i32::from(byte.cast_signed())).enumerate()
            {
                totals[place % CHANNELS][place / CHANNELS / 2 % 2][usize::from(weight > 0)] +=
                    weight.abs();
            }
            assert!(
                totals
                    .as_flattened()
                    .as_flattened()
                    .iter()
                    .all(|&total| total <= parlour_machine::MOST_IN_A_GROUP)
            );
        }
    }
}

#[test]
fn a_label_that_is_certain_is_true() {
    let (grid, mut rng) = (Grid::square(4), Rng::seeded(3));
    let mut truth = BruteForce::new(grid);
    let examples = (0..30).flat_map(|_| self_play::play(grid, &SHIPPED, 24, &mut rng));
    let certain: Vec<_> = examples.filter(|one| [0.0, 1.0].contains(&one.chance)).collect();
    for Example { stones, mover, chance, shares, .. } in &certain {
        assert_eq!(truth.winner(*stones, *mover) == *mover, *chance == 1.0);
        let best = shares.iter().position(|&share| share > 0.5);
        assert!(*chance == 0.0 || truth.wins_by(*stones, *mover, best.unwrap()));
    }
    assert!(certain.len() > 20, "{}", certain.len());
}

#[test]
fn a_run_that_is_resumed_on_other_threads_gives_the_same_bytes() {
    let fresh = |seed| Checkpoint::new(seed, 1.0);
    let small =
        |checkpoint| Training { generations: 150, games: 2, ..Training::new(1, 1.0, checkpoint) };
    let run = |training: &mut Training, generations| {
        (0..generations).for_each(|_| drop(training.advance()));
        training.checkpoint.bytes()
    };
    let mut whole = small(fresh(1));
    let (halfway, end) = (run(&mut whole, 2), run(&mut whole, 2));
    let mut restored = fresh(1);
    restored.restore(&halfway).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    assert!(halfway != end && pool.install(|| run(&mut small(restored), 2)) == end);
    assert!(fresh(2).restore(&halfway).is_err());
    assert!(
        [0, 100, halfway.len() - 1].iter().all(|&cut| fresh(1).restore(&halfway[..cut]).is_err())
    );
}

/// A change here means that the shipped weights are no longer those that their command gives. Learn
/// them again, and paste in the new digest.
#[test]
#[ignore = "slow"]
fn learning_is_pinned() {
    let mut digest = 0_u32;
    let learned = learn_hex_weights(1, 0.0002, |_, bytes| {
        digest =
            bytes.iter().fold(digest, |sum, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
        Ok::<_, ()>(())
    });
    assert_eq!((learned, digest), (Ok(()), 311_718_723));
}
