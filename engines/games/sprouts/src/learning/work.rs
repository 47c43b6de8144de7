//! Targets for the work that proofs take, by fitted value iteration: a part's follow from what the
//! network says of its options.
//!
//! The work that a search did is only a lower bound. It depends on what the table had, and of the large
//! parts only the lucky ones are finished.

use std::ops::ControlFlow;
use std::sync::Arc;

use foldhash::HashMap;
use libm::{exp, log};
use parlour_games_common::arrays::from_fn;
use parlour_rules::{Rng, sort_by_key};
use parlour_solve::{Impartial, NimberSearch};

use crate::key;
use crate::lands::Lands;
use crate::network::tape::Row;
use crate::network::{NIMBERS, Network, Outputs, exponential};

/// A part of up to so many lives is solved, and counts as no work: a long search has them all.
const FREE_LIVES: usize = 9;
const MOST_OPTIONS: usize = 1_500;
/// The proofs of a part's options share much, so their work adds as in the norm of this power.
const NORM: f64 = 1.5;
/// To find a nimber of 8 or more counts as this many times the work for 7.
const LARGE_NIMBER: f32 = 2.0;
/// A proof that tries nearly everything meets few new positions. So the logarithm of its work is at most
/// the first of these plus the second for each life, and at most this far above that for a small nimber.
const MOST_BY_LIVES: [f32; 2] = [2.0, 0.6];
const MOST_SPREAD: f32 = 7.0;
/// The weight of a target of work beside a nimber.
pub(super) const WEIGHT: f32 = 0.3;

/// The chance that a couple is lost, and the work to prove a win and a loss.
#[derive(Clone, Copy, Default)]
pub(super) struct Couple {
    chance: f32,
    win: f32,
    loss: f32,
}

/// By heap.
type Couples = [Couple; NIMBERS];

fn of_nimber(nimber: usize) -> Couples {
    from_fn(|heap| Couple { chance: f32::from(heap == nimber), ..Couple::default() })
}

/// The geometric mean of works, each with its weight. An arithmetic one would be ruled by what is
/// unlikely and ill known.
fn mean(works: impl Iterator<Item = (f32, f32)>) -> f32 {
    let works = works.filter(|&(weight, _)| weight > 1e-6);
    let add = |(sum, total), (weight, work): (f32, f32)| {
        (sum + weight * libm::logf(work + 1.0), total + weight)
    };
    let (sum, total) = works.fold((0.0, 1e-9), add);
    (exponential(sum / total) - 1.0).max(0.0)
}

/// The chance of a nimber of 8 or more, and the work to find it.
fn large_nimber(couples: &Couples) -> (f32, f32) {
    (
        1.0 - couples.iter().map(|couple| couple.chance).sum::<f32>(),
        LARGE_NIMBER * couples[NIMBERS - 1].loss,
    )
}

fn work_for_nimber(couples: &Couples) -> f32 {
    mean(couples.iter().map(|couple| (couple.chance, couple.loss)).chain([large_nimber(couples)]))
}

/// The search finds the nimber of the easier, and then searches the other.
fn of_both([one, other]: [Couples; 2]) -> Couples {
    let (side, main) =
        if work_for_nimber(&one) < work_for_nimber(&other) { (one, other) } else { (other, one) };
    from_fn(|heap| {
        let cases = || side.iter().enumerate().map(|(nimber, side)| (side, main[heap ^ nimber]));
        let wins =
            cases().map(|(side, main)| (side.chance * (1.0 - main.chance), side.loss + main.win));
        let losses =
            || cases().map(|(side, main)| (side.chance * main.chance, side.loss + main.loss));
        let chance = losses().map(|(chance, _)| chance).sum::<f32>().min(1.0);
        Couple { chance, win: mean(wins.chain([large_nimber(&side)])), loss: mean(losses()) }
    })
}

/// The logarithms of the work for a win and for a loss, against these `options`. To win, it tries the
/// most promising until one is lost.
fn backed_up(mut options: Vec<Couple>, listing: f32) -> [f32; 2] {
    let raised = |work: f32| exp(NORM * log(work.into()));
    let loss = (log(options.iter().fold(raised(listing), |sum, option| sum + raised(option.win)))
        / NORM) as f32;
    options.retain(|option| option.chance > 1e-4);
    sort_by_key(&mut options, |option| ((option.loss + 1.0) / option.chance).to_bits());
    let (mut unfound, mut spent, mut sum, mut found) = (1.0, listing, 1e-3 * loss, 1e-3);
    for Couple { chance, win, loss } in options {
        (sum, found) =
            (sum + unfound * chance * libm::logf(spent + loss), found + unfound * chance);
        (unfound, spent) = (unfound * (1.0 - chance), spent + win.min(loss));
        if unfound < 0.003 {
            break;
        }
    }
    [sum / found, loss]
}

pub(super) struct Target {
    part: Vec<u8>,
    /// By heap: the logarithms for a win and for a loss.
    work: [[f32; 2]; NIMBERS],
}

impl Target {
    /// The mean square of the errors of the outputs, and a slope that large errors do not rule.
    pub(super) fn loss(&self, evaluate: impl FnOnce(&[u8]) -> Outputs) -> (f32, Row) {
        let outputs = &evaluate(&self.part);
        let (mut squares, mut weights, mut slope) = (0.0, 0.0, Row::ZERO);
        for (heap, (chance, work)) in outputs.chances.into_iter().zip(&self.work).enumerate() {
            let of_win = (1.05 - chance) * if heap < 4 { 0.25 } else { 0.08 };
            for (outcome, weight) in [of_win, 0.04 + chance].into_iter().enumerate() {
                let error = outputs.work[outcome][heap] - work[outcome];
                slope.0[outputs.work_unit(outcome, heap)] =
                    WEIGHT * weight * error.clamp(-3.0, 3.0);
                (squares, weights) = (squares + weight * error * error, weights + weight);
            }
        }
        (squares / weights, slope)
    }
}

pub(super) struct Backup {
    search: NimberSearch<Lands>,
    network: Network,
    /// What recent weights said.
    pub(super) recent: HashMap<Vec<u8>, Couples>,
}

impl Backup {
    pub(super) fn new(weights: Arc<[Row]>) -> Self {
        let mut search = NimberSearch::<Lands>::new(256 << 20);
        search.rules().estimator.learn_with(weights);
        Self { search, network: Network::default(), recent: HashMap::default() }
    }

    fn of_part(&mut self, weights: &[Row], part: &[u8]) -> Couples {
        if let Some(&couples) = self.recent.get(part) {
            return couples;
        }
        let nimber =
            (key::lives(part) <= FREE_LIVES).then(|| self.search.nimber_within(part, u64::MAX));
        let couples = nimber.flatten().map_or_else(
            || {
                let Outputs { chances, work, .. } = self.network.evaluate(weights, part);
                let [wins, losses] = work.map(|work| work.map(exponential));
                from_fn(|heap| Couple {
                    chance: chances[heap],
                    win: wins[heap],
                    loss: losses[heap],
                })
            },
            |nimber| of_nimber(nimber.into()),
        );
        *self.recent.entry(part.to_vec()).or_insert(couples)
    }

    fn of_sum(&mut self, weights: &[Row], sum: &[u8]) -> Couples {
        let parts = Vec::from_iter(key::lands(sum));
        let unpaired = parts.chunk_by(|a, b| a == b).filter(|copies| copies.len() % 2 == 1);
        let all = unpaired.map(|copies| self.of_part(weights, copies[0]));
        all.reduce(|one, other| of_both([one, other])).unwrap_or_else(|| of_nimber(0))
    }

    /// Also returns a part to go on with, from an option that looks easy: if it is not, that matters most.
    pub(super) fn target(
        &mut self,
        weights: &[Row],
        part: Vec<u8>,
        rng: &mut Rng,
    ) -> Option<(Target, Vec<u8>)> {
        if key::lives(&part) <= FREE_LIVES {
            return None;
        }
        let mut sums = Vec::new();
        let listing = self.search.rules().for_each_option(&part, |sum| {
            sums.push(sum.to_vec());
            if sums.len() > MOST_OPTIONS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        if listing.is_break() {
            return None;
        }
        let listing = sums.len() as f32;
        sums.sort_unstable();
        sums.dedup();
        let options: Vec<_> = sums.iter().map(|sum| self.of_sum(weights, sum)).collect();
        let (mut own, mut work) = (self.of_part(weights, &part), [[0.0; 2]; NIMBERS]);
        let mut most = MOST_BY_LIVES[0] + MOST_BY_LIVES[1] * key::lives(&part) as f32;
        for heap in 0..NIMBERS {
            let all =
                options.iter().map(|couples| couples[heap]).chain(own[..heap].iter().copied());
            let [win, loss] = backed_up(all.collect(), listing).map(|work| work.min(most));
            most = most.min(loss + MOST_SPREAD);
            work[heap] = [win, loss];
            (own[heap].win, own[heap].loss) = (exponential(win), exponential(loss));
        }
        let draws = (0..=rng.below(8)).map(|_| rng.below(sums.len()));
        let easiest = draws.min_by_key(|&option| options[option][0].loss.to_bits())?;
        Some((
            Target { part, work },
            key::lands(&sums[easiest]).max_by_key(|part| part.len())?.to_vec(),
        ))
    }
}
