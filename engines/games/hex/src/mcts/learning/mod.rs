//! Learns the weights from nothing, by self-play.

mod playouts;
mod priors;
mod self_play;

use parlour_rules::Rng;
use rayon::prelude::*;
use self_play::Example;

use super::patterns::{Patterns, TERMS};
use super::priors::{ROWS, STEPS, WIDTH};
use super::weights::Weights;

/// Games are played on these boards in turn.
const SIDES: [usize; 6] = [11, 9, 11, 13, 11, 9];
const FIRST_STEPS: usize = 80;
const FIRST_TEMPERATURE: f32 = 0.004;
const TEMPERATURE: f32 = 0.002;
const PASSES: usize = 12;

/// A round of self-play, and then of learning from it and from the round before.
struct Generation {
    games: usize,
    iterations: usize,
    playout_steps: usize,
}

const GENERATIONS: [Generation; 3] = [
    Generation { games: 100, iterations: 1500, playout_steps: 100 },
    Generation { games: 360, iterations: 2000, playout_steps: 300 },
    Generation { games: 420, iterations: 4000, playout_steps: 0 },
];

/// Hands `save` a line of news and the bytes of `weights.bin` after each generation. They depend only
/// on `seed` and on `share`, which scales the work; the shipped weights have 1 for both.
///
/// # Errors
/// As `save`.
pub fn learn_hex_weights<E>(
    seed: u64,
    share: f64,
    mut save: impl FnMut(&str, &[u8]) -> Result<(), E>,
) -> Result<(), E> {
    let scaled = |count: usize| (count as f64 * share).ceil() as usize;
    let mut rng = Rng::seeded(seed);
    let mut terms = vec![0.0; TERMS];
    let openings: Vec<_> = (0..2000).map(|_| Example::opening(9, &mut rng)).collect();
    playouts::learn(&mut terms, &openings, (scaled(FIRST_STEPS), FIRST_TEMPERATURE), &mut rng);

    let mut bytes = stored(&terms, &[0.0; ROWS * WIDTH]);
    let mut earlier = Vec::new();
    for (number, generation) in (1..).zip(GENERATIONS) {
        let (weights, settings) = (Weights::new(&bytes), self_play::settings(number > 1));
        let rngs: Vec<_> = (0..scaled(generation.games)).map(|_| rng.fork()).collect();
        let games = rngs.into_par_iter().enumerate().flat_map_iter(|(game, mut rng)| {
            let side = SIDES[game % SIDES.len()];
            self_play::play(side, (&weights, &settings), generation.iterations, &mut rng)
        });
        let latest: Vec<_> = games.collect();
        let examples = [&earlier[..], &latest[..]].concat();
        let steps = scaled(generation.playout_steps);
        playouts::learn(&mut terms, &examples, (steps, TEMPERATURE), &mut rng);
        let patterns = Patterns::new(&playouts::rounded(&terms));
        let (rows, loss) = priors::learn(&patterns, &examples, PASSES, &mut rng);
        bytes = stored(&terms, rows.as_flattened());
        let size = examples.len();
        save(&format!("generation {number}: {size} positions, cross-entropy {loss:.3}"), &bytes)?;
        earlier = latest;
    }
    Ok(())
}

fn stored(terms: &[f32], rows: &[f32]) -> Vec<u8> {
    let rows = rows.iter().map(|weight| (weight * STEPS).round() as i8);
    playouts::rounded(terms).into_iter().chain(rows).map(i8::cast_unsigned).collect()
}
