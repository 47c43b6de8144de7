//! Learns the network's weights from nothing, by self-play.

mod checkpoint;
mod gradient;
mod optimiser;
mod self_play;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::Path;

use checkpoint::Checkpoint;
use gradient::Gradient;
use parlour_files::write_text;
use parlour_games_common::grid::Grid;
use parlour_rules::{Error, Rng};
use rayon::prelude::*;
use self_play::Example;

use crate::network::weights::Weights;

/// The whole run. A share of it has fewer generations and fewer games in each, in equal measure.
const GENERATIONS: f64 = 120.0;
const GAMES: f64 = 220.0;
/// The examples are those of up to so many generations, and each is drawn this often in all.
const MOST_WINDOW: usize = 16;
const USES: usize = 3;
/// A batch is cut up in the same way on any number of threads, so that its sum has the same bits.
const PARTS: usize = 4;
const PART: usize = 64;
/// The learning rates fall to nothing over this last share of the run.
const COOLING: f32 = 0.6;

/// Hands `save` a line of news and the bytes of `weights.bin` after each generation. They depend only
/// on `seed` and on `share`, which scales the work.
///
/// # Errors
/// As `save`.
pub fn learn_hex_weights<E>(
    seed: u64,
    share: f64,
    mut save: impl FnMut(&str, &[u8]) -> Result<(), E>,
) -> Result<(), E> {
    let mut training = Training::new(seed, share, Checkpoint::new(seed, share));
    while let Some(news) = training.advance() {
        save(&news, &training.checkpoint.optimiser.stored())?;
    }
    Ok(())
}

/// As [`learn_hex_weights`], but it writes `weights.bin` and a checkpoint in `folder`, and goes on
/// from the checkpoint that it finds there.
///
/// # Errors
/// If the folder cannot be used, or its checkpoint is of another run.
#[doc(hidden)]
pub fn learn_hex_weights_in(
    folder: &Path,
    seed: u64,
    share: f64,
    tell: &mut dyn FnMut(&str),
) -> Result<(), Error> {
    let (mut checkpoint, path) = (Checkpoint::new(seed, share), folder.join("checkpoint"));
    if path.exists() {
        let restored =
            fs::read(&path).map_err(Error::from).and_then(|bytes| checkpoint.restore(&bytes));
        restored.map_err(|error| error.at(path.display()))?;
    }
    let mut training = Training::new(seed, share, checkpoint);
    while let Some(news) = training.advance() {
        write_text(&folder.join("weights.bin"), training.checkpoint.optimiser.stored())?;
        write_text(&path, training.checkpoint.bytes())?;
        tell(&news);
    }
    Ok(())
}

struct Training {
    seed: u64,
    generations: usize,
    games: usize,
    checkpoint: Checkpoint,
    /// The examples of the checkpoint's players.
    window: Vec<Vec<Example>>,
}

impl Training {
    fn new(seed: u64, share: f64, checkpoint: Checkpoint) -> Self {
        let [generations, games] =
            [GENERATIONS, GAMES].map(|all| (all * share.sqrt()).ceil() as usize);
        Self { seed, generations, games, checkpoint, window: Vec::new() }
    }

    fn rng(&self, generation: usize, job: &str) -> Rng {
        Rng::from_identity(self.seed, &[&generation.to_string(), job])
    }

    /// Plays a generation and learns from it, unless all are done.
    fn advance(&mut self) -> Option<String> {
        let generation =
            Some(self.checkpoint.generations).filter(|&done| done < self.generations)?;
        let players = &mut self.checkpoint.players;
        players.push(self.checkpoint.optimiser.stored());
        if players.len() > MOST_WINDOW.min(2 + generation / 6) {
            players.remove(0);
            self.window.drain(..self.window.len().min(1));
        }
        let first = generation + 1 - players.len();
        for (number, player) in self.checkpoint.players.iter().enumerate().skip(self.window.len()) {
            self.window.push(self.play(first + number, &Weights::new(player)));
        }
        let [policy, value] = self.learn(generation);
        self.checkpoint.generations += 1;
        Some(format!(
            "generation {} of {}: {} positions; cross-entropy {policy:.3} of the policy, {value:.3} of the value",
            generation + 1,
            self.generations,
            self.window.last()?.len(),
        ))
    }

    fn play(&self, generation: usize, weights: &Weights) -> Vec<Example> {
        let progress = generation as f32 / self.generations as f32;
        let (mut rng, iterations) =
            (self.rng(generation, "play"), if progress < 0.4 { 48 } else { 72 });
        let rngs: Vec<_> = (0..self.games).map(|_| rng.fork()).collect();
        let games = rngs.into_par_iter().with_max_len(1).map(|mut rng| {
            self_play::play(random_grid(progress, &mut rng), weights, iterations, &mut rng)
        });
        games.collect::<Vec<_>>().into_iter().flatten().collect()
    }

    /// Returns the mean losses.
    fn learn(&mut self, generation: usize) -> [f32; 2] {
        let (mut rng, mut losses) = (self.rng(generation, "learn"), [0.0; 2]);
        let examples: Vec<_> = self.window.iter().flatten().collect();
        let steps = (USES * self.window.last().map_or(0, Vec::len)).div_ceil(PARTS * PART);
        let mut parts: Vec<_> = (0..PARTS).map(|_| (Gradient::new(), rng.fork())).collect();
        for step in 0..steps {
            let model = self.checkpoint.optimiser.model();
            parts.par_iter_mut().for_each(|(gradient, rng)| {
                gradient.rows.fill(Default::default());
                for _ in 0..PART {
                    gradient.add(&model, examples[rng.below(examples.len())], rng.chance(0.5));
                }
            });
            let ((sum, _), others) = parts.split_first_mut().expect("there are parts");
            for (other, _) in others {
                sum.rows.iter_mut().zip(&other.rows).for_each(|(sum, row)| sum.add(1.0, row));
            }
            let done = generation as f32 + step as f32 / steps as f32;
            let pace = done.min((1.0 - done / self.generations as f32) / COOLING).min(1.0);
            self.checkpoint.optimiser.step(&sum.rows, pace);
        }
        for (part, _) in &parts {
            losses =
                [0, 1].map(|head| losses[head] + part.losses[head] / (steps * PARTS * PART) as f32);
        }
        losses
    }
}

/// Small boards teach the most for their cost, so they come first.
fn random_grid(progress: f32, rng: &mut Rng) -> Grid {
    let sides: &[usize] = match progress {
        ..0.045 => &[5, 6, 7],
        ..0.21 => &[6, 7, 8, 9, 9, 11],
        _ if rng.chance(0.02) => &[4, 5, 14, 15, 17, 19],
        _ => &[6, 7, 7, 8, 8, 8, 9, 9, 10, 11, 11, 11, 11, 11, 11, 11, 12, 13],
    };
    let side = sides[rng.below(sides.len())];
    let other = if side > 4 && rng.chance(0.02) { side - 1 } else { side };
    if rng.chance(0.5) {
        Grid { columns: side, rows: other }
    } else {
        Grid { columns: other, rows: side }
    }
}
