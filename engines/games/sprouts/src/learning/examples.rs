//! Parts that a search has met, with what it proved of their nimbers and what they cost.

use std::iter::repeat_n;
use std::sync::Arc;

use parlour_games_common::arrays::from_fn;
use parlour_rules::Rng;
use parlour_solve::NimberSearch;

use super::work::WEIGHT;
use crate::key;
use crate::lands::Lands;
use crate::layout::Layout;
use crate::move_generator::MoveGenerator;
use crate::network::tape::Row;
use crate::network::{NIMBERS, Network, Outputs};

/// A part of so many lives is kept if the search had a fair hope of it; smaller ones are too many.
const KEPT_LIVES: usize = 16;
/// What a nimber counts for that is not ruled out, but not proved either: below 4, and from there on.
/// Otherwise those that are never tried would seem likely.
const UNPROVED: [f32; 2] = [0.99, 0.95];
/// A nimber counts once more for each so much work that it took, up to a limit.
const WORK_PER_COPY: u64 = 1_000;
const MOST_COPIES: u64 = 100;
/// The least work that counts as an overrun, and the share of searches that start from one.
const LEAST_OVERRUN: u64 = 2_000;
const OVERRUN_SHARE: f64 = 0.4;

#[derive(Clone)]
pub(super) struct Example {
    pub(super) part: Box<[u8]>,
    /// A bit for each nimber that it may have, and one for all larger ones.
    pub(super) possible: u16,
}

impl Example {
    /// The cross-entropy of the outputs, and its slope.
    pub(super) fn loss(&self, evaluate: impl FnOnce(&[u8]) -> Outputs) -> (f32, Row) {
        let outputs = &evaluate(&self.part);
        let rest = (1.0 - outputs.chances.iter().sum::<f32>()).max(1e-7);
        let chances: [_; NIMBERS + 1] =
            from_fn(|class| outputs.chances.get(class).map_or(rest, |&chance| chance));
        let likelihoods: [_; NIMBERS + 1] = from_fn(|class| match self.possible >> class & 1 {
            0 => 0.0,
            _ if self.possible.count_ones() == 1 || class == NIMBERS => chances[class],
            _ => chances[class] * UNPROVED[class / 4],
        });
        let (likelihood, mut slope) = (likelihoods.iter().sum::<f32>(), Row::ZERO);
        for class in 0..=NIMBERS {
            let unit = if class < NIMBERS { outputs.chance_unit(class) } else { class };
            // A slope this small would only make subnormal numbers, which are slow.
            slope.0[unit] = Some(chances[class] - likelihoods[class] / likelihood)
                .filter(|slope| slope.abs() > 1e-6)
                .unwrap_or(0.0);
        }
        (-libm::logf(likelihood), slope)
    }
}

/// A couple that took more work than the network expected: a lower bound for what it should say.
pub(super) struct Overrun {
    pub(super) part: Box<[u8]>,
    heap: u8,
    /// The logarithm of the work spent.
    spent: f32,
    /// If it was settled.
    is_lost: Option<bool>,
}

impl Overrun {
    /// By outcome: how far the logarithm of the work in the `outputs` falls short.
    fn shortfalls(&self, outputs: &Outputs) -> [f32; 2] {
        from_fn(|outcome| match self.is_lost {
            Some(is_lost) if outcome != usize::from(is_lost) => 0.0,
            _ => (self.spent - outputs.work[outcome][usize::from(self.heap)]).max(0.0),
        })
    }

    /// The square of the shortfall, and a slope.
    pub(super) fn loss(&self, evaluate: impl FnOnce(&[u8]) -> Outputs) -> (f32, Row) {
        let outputs = &evaluate(&self.part);
        let (shortfalls, mut slope) = (self.shortfalls(outputs), Row::ZERO);
        for (outcome, shortfall) in shortfalls.into_iter().enumerate() {
            slope.0[outputs.work_unit(outcome, self.heap.into())] = -WEIGHT * shortfall.min(3.0);
        }
        (shortfalls[0].max(shortfalls[1]).powi(2), slope)
    }
}

/// The sum after a few random moves from a start of 4 to `most_spots` spots.
pub(super) fn random_sum(most_spots: usize, rng: &mut Rng) -> Vec<u8> {
    let spots = 4 + rng.below(most_spots - 3).max(rng.below(most_spots - 3));
    let (mut layout, mut generator) = (Layout::start(spots as u16), MoveGenerator::default());
    for _ in 0..=rng.below(4) {
        layout = generator.draw(&layout, rng).played_on(&layout);
    }
    Lands::default().key(&layout).to_vec()
}

/// Searches random positions, each for a while, until it has done the `work`.
pub(super) fn explore(
    search: &mut NimberSearch<Lands>,
    weights: &Arc<[Row]>,
    most_spots: usize,
    work: u64,
    earlier: &[Overrun],
    rng: &mut Rng,
) -> (Vec<Example>, Vec<Overrun>) {
    search.rules().estimator.learn_with(weights.clone());
    let mut left = work;
    while left > 0 {
        let (sum, before) = (random_sum(most_spots, rng), search.work());
        let heap = if rng.chance(0.3) { rng.below(4) } else { 0 };
        // A long search spends its time far from the start, where the network was wrong.
        let (sum, heap) = match earlier {
            [_, ..] if rng.chance(OVERRUN_SHARE) => {
                let overrun = &earlier[rng.below(earlier.len())];
                (&overrun.part[..], overrun.heap)
            }
            _ => (&sum[..], heap as u8),
        };
        search.has_nimber_within(sum, heap, (work / [30, 10, 10, 3][rng.below(4)]).min(left));
        left = left.saturating_sub(search.work() - before + 1);
    }
    let visited =
        search.rules().estimator.learning.take().into_iter().flat_map(|(_, visited)| visited);
    let (mut visited, mut network) = (Vec::from_iter(visited), Network::default());
    visited.sort_unstable();
    let overrun = |(part, (heap, spent)): &(Vec<u8>, (u8, u64))| {
        let (part, heap, spent) = (&part[..], *heap, libm::logf(*spent as f32));
        let is_lost = search.is_known_to_have(part, heap);
        let overrun = Overrun { part: part.into(), heap, spent, is_lost };
        (overrun.shortfalls(&network.evaluate(weights, part)) != [0.0; 2]).then_some(overrun)
    };
    let long = visited
        .iter()
        .filter(|(_, (heap, spent))| usize::from(*heap) < NIMBERS && *spent >= LEAST_OVERRUN);
    let overruns = long.filter_map(overrun).collect();
    let example = |(part, (heap, spent)): (Vec<u8>, (u8, u64))| {
        // Which parts are kept must not depend on what was proved of them.
        let (size, luck) = (
            (key::lives(&part).pow(3) as f32 / KEPT_LIVES.pow(3) as f32),
            rng.below(1 << 16) as f32 / 65_536.0,
        );
        let chances = (luck < size).then(|| network.evaluate(weights, &part).chances)?;
        let hope =
            chances.get(usize::from(heap)).map_or(0.0, |chance| 5.0 * chance).clamp(0.12, 1.0);
        let is_possible = |&heap: &usize| search.is_known_to_have(&part, heap as u8).is_none();
        let possible: u16 = match search.known(&part) {
            Some(nimber) => 1 << usize::from(nimber).min(NIMBERS),
            None => {
                (0..NIMBERS).filter(is_possible).fold(1 << NIMBERS, |all, heap| all | 1 << heap)
            }
        };
        let is_kept = luck < size * hope && possible != (2 << NIMBERS) - 1;
        // Large lands are few but decide the most, and it is easier to rule out a nimber than to prove one.
        let extra =
            if possible.count_ones() == 1 { (spent / WORK_PER_COPY).min(MOST_COPIES) } else { 0 };
        Some(repeat_n(
            Example { part: part.into(), possible },
            usize::from(is_kept) + extra as usize,
        ))
    };
    (visited.into_iter().filter_map(example).flatten().collect(), overruns)
}
