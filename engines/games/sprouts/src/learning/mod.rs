//! Learns the network's weights from nothing. Each round searches with the weights so far, and then
//! fits them to what all the searches have proved.

mod examples;
#[cfg(test)]
mod tests;
mod work;

use std::collections::VecDeque;
use std::sync::Arc;

use examples::{Example, Overrun, explore, random_sum};
use parlour_games_common::arrays::{Aligned, from_fn};
use parlour_games_common::optimiser::Optimiser;
use parlour_rules::Rng;
use parlour_solve::NimberSearch;
use rayon::prelude::*;
use work::{Backup, Target};

use crate::key;
use crate::lands::Lands;
use crate::network::features::FEATURE_ROWS;
use crate::network::tape::{Row, WIDTH};
use crate::network::weights::stored;
use crate::network::{Network, ROWS};

/// The whole run: its rounds, each learner's search in a round, and the steps of descent in a round.
/// A share of it has fewer rounds and less in each, in equal measure.
const ROUNDS: f64 = 50.0;
const WORK: f64 = 3e6;
const STEPS: f64 = 360.0;
/// The most spots of a start grow from the first to the second of these. Beyond that few
/// losses are proved, and the wins alone would teach that a large land is never lost.
const SPOTS: [f64; 2] = [10.0, 26.0];
/// What each learner adds to a step: examples of nimbers, targets of work, overruns, and new targets.
const BATCH: [usize; 4] = [512, 128, 32, 20];
/// Overruns only raise the work, and over a whole run it would drift too high. So this first share has none.
const WITHOUT_OVERRUNS: f64 = 0.8;
/// Adam's and Muon's. They fall to nothing over the last share of the run.
const RATES: [f32; 2] = [0.008, 0.015];
const COOLING: f32 = 0.7;
const MEMORY: u64 = 2 << 30;

/// Hands `save` a line of news and the weights' bytes after each round. They depend only on `seed`
/// and on `share`, which scales the work.
///
/// # Errors
/// As `save`.
pub fn learn_sprouts_weights<E>(
    seed: u64,
    share: f64,
    mut save: impl FnMut(&str, &[u8]) -> Result<(), E>,
) -> Result<(), E> {
    let mut rng = Rng::seeded(seed);
    let [rounds, work, steps] =
        [ROUNDS, WORK, STEPS].map(|all| (all * share.sqrt()).ceil() as usize);
    let mut optimiser = Optimiser::new(random_weights(&mut rng), FEATURE_ROWS, WIDTH);
    // There are two on any number of threads, so that the sums have the same bits.
    let mut learners =
        [false, true].map(|keeps_table| Learner::new(keeps_table, &optimiser.state[0], rng.fork()));
    let (mut examples, mut overruns, mut transposed) =
        (Vec::new(), Vec::new(), vec![Row::ZERO; ROWS]);
    let first_with_overruns = (rounds as f64 * WITHOUT_OVERRUNS) as usize;
    for round in 0..rounds {
        let (weights, [first, last]) = (optimiser.state[0][..].into(), SPOTS);
        let spots =
            (first + (last - first) * (1.4 * round as f64 / rounds as f64).min(1.0)) as usize;
        let found: Vec<_> = learners
            .par_iter_mut()
            .map(|learner| learner.explore(&weights, spots, work as u64, &overruns))
            .collect();
        overruns.drain(..overruns.len() / 8);
        for (new_examples, new_overruns) in found {
            examples.extend(new_examples);
            overruns.extend(new_overruns.into_iter().filter(|_| round >= first_with_overruns));
        }
        for step in (round * steps..(round + 1) * steps).filter(|_| !examples.is_empty()) {
            transpose(&optimiser.state[0], &mut transposed);
            let model = [&optimiser.state[0][..], &transposed];
            learners.par_iter_mut().for_each(|learner| {
                learner.find_gradient(model, &examples, &overruns, spots, step)
            });
            let [one, other] = &mut learners;
            one.gradient.iter_mut().zip(&other.gradient).for_each(|(sum, row)| sum.add(1.0, row));
            let pace = ((step + 1) as f32 / 30.0)
                .min((1.0 - step as f32 / (rounds * steps) as f32) / COOLING);
            optimiser.step(&one.gradient, RATES.map(|rate| rate * pace.min(1.0)));
        }
        let [nimbers, work, overrun] =
            std::mem::take(&mut learners[0].losses).map(|sum| sum / steps as f32);
        let (count, error, shortfall) = (examples.len(), work.sqrt(), overrun.sqrt());
        let news = format!(
            "round {} of {rounds}: {count} examples; cross-entropy {nimbers:.3}; error {error:.2} in the logarithm of the work, and {shortfall:.2} where it overran",
            round + 1
        );
        save(&news, &stored(&optimiser.state[0]))?;
    }
    Ok(())
}

fn random_weights(rng: &mut Rng) -> Vec<Row> {
    let range = |row| if row < FEATURE_ROWS { 0.03 } else { 0.1 };
    (0..ROWS)
        .map(|row| Aligned(from_fn(|_| range(row) * (rng.below(2001) as f32 / 1000.0 - 1.0))))
        .collect()
}

fn transpose(weights: &[Row], transposed: &mut [Row]) {
    for (row, transposed) in transposed.iter_mut().enumerate().skip(FEATURE_ROWS) {
        transposed.0 = from_fn(|unit| weights[row / WIDTH * WIDTH + unit].0[row % WIDTH]);
    }
}

struct Learner {
    /// A table that is kept reaches large parts. A new one shows what a search meets first.
    keeps_table: bool,
    search: NimberSearch<Lands>,
    backup: Backup,
    targets: VecDeque<Target>,
    network: Network,
    gradient: Vec<Row>,
    losses: [f32; 3],
    rng: Rng,
}

impl Learner {
    fn new(keeps_table: bool, weights: &[Row], rng: Rng) -> Self {
        let (search, backup, gradient) =
            (NimberSearch::new(MEMORY), Backup::new(weights.into()), vec![Row::ZERO; ROWS]);
        let (targets, network, losses) = Default::default();
        Self { keeps_table, search, backup, targets, network, gradient, losses, rng }
    }

    fn explore(
        &mut self,
        weights: &Arc<[Row]>,
        most_spots: usize,
        work: u64,
        overruns: &[Overrun],
    ) -> (Vec<Example>, Vec<Overrun>) {
        if !self.keeps_table {
            self.search = NimberSearch::new(MEMORY);
        }
        let spots = if self.keeps_table { most_spots } else { most_spots * 3 / 4 };
        explore(&mut self.search, weights, spots, work, overruns, &mut self.rng)
    }

    fn find_gradient(
        &mut self,
        [weights, transposed]: [&[Row]; 2],
        examples: &[Example],
        overruns: &[Overrun],
        spots: usize,
        step: usize,
    ) {
        let Self { backup, targets, network, gradient, losses, rng, .. } = self;
        // The later come from better searches.
        let draw =
            |rng: &mut Rng| &examples[rng.below(examples.len()).max(rng.below(examples.len()))];
        if step.is_multiple_of(16) {
            backup.recent.clear();
        }
        let mut next = None;
        for _ in 0..BATCH[3] {
            let part =
                next.take().filter(|_| rng.chance(0.6)).unwrap_or_else(|| match rng.chance(0.25) {
                    // Work can be learned where no search ends.
                    true => {
                        let sum = random_sum(spots + spots / 2, rng);
                        key::lands(&sum).max_by_key(|part| part.len()).unwrap_or_default().to_vec()
                    }
                    false if !overruns.is_empty() && rng.chance(0.3) => {
                        overruns[rng.below(overruns.len())].part.to_vec()
                    }
                    false => draw(rng).part.to_vec(),
                });
            if let Some((target, part)) = backup.target(weights, part, rng) {
                targets.push_back(target);
                next = Some(part);
            }
        }
        targets.drain(..targets.len().saturating_sub(300 + 2 * step));
        gradient.fill(Row::ZERO);
        for (kind, count) in [examples.len(), targets.len(), overruns.len()].into_iter().enumerate()
        {
            for _ in (0..BATCH[kind]).filter(|_| count > 0) {
                let evaluate = |part: &[u8]| network.evaluate(weights, part);
                let (loss, slope) = match kind {
                    0 => draw(rng).loss(evaluate),
                    1 => targets[rng.below(count)].loss(evaluate),
                    _ => overruns[rng.below(count)].loss(evaluate),
                };
                losses[kind] += loss / BATCH[kind] as f32;
                network.tape.backward(transposed, slope, gradient);
            }
        }
    }
}
