//! Learns the playouts' terms by policy gradient (REINFORCE; Williams, 1992).
//!
//! The policy plays itself, and each choice is made likelier if its side then did better than usual.
//! A bonus for entropy keeps the playouts varied: a logit settles at its choice's gain in winning
//! chance, divided by the temperature.

use parlour_rules::{Player, Rng};

use super::self_play::Example;
use crate::board::Board;
use crate::mcts::patterns::{
    CODES, ELSEWHERE, Inner, Outer, Patterns, RING_SHIFT, RINGS, STEPS, TERMS, intrusion_term,
    urgency_term,
};
use crate::mcts::playout::{Filling, Observer, Replies};

/// Playouts from one position, whose mean is the baseline for each.
const SIBLINGS: usize = 8;
const POSITIONS_A_STEP: usize = 1500;
/// Steadies the terms that a step has seen little of.
const DAMPING: f32 = 1000.0;
const RATE: f32 = 15.0;

/// The gradient of one logit, and how much has been seen of it (its Fisher information).
#[derive(Clone, Copy, Default)]
struct Slope {
    gradient: f32,
    information: f32,
}

impl Slope {
    fn add(&mut self, other: Self) {
        self.gradient += other.gradient;
        self.information += other.information;
    }
}

/// One logit's part in one choice.
struct Part {
    /// An index into the slopes: the acceptances by code, the urgencies by code, then the intrusions.
    logit: u32,
    mover: Player,
    /// Whether it was chosen, less its probability.
    surprise: f32,
    entropy_slope: f32,
    information: f32,
}

struct Recorder<'a> {
    patterns: &'a Patterns,
    /// The logit of each acceptance.
    logits: [f32; 256],
    parts: Vec<Part>,
}

impl Observer for Recorder<'_> {
    fn reply(&mut self, mover: Player, (ring, codes, odds): Replies, chosen: usize) {
        let total = (ELSEWHERE + odds.iter().sum::<u32>()) as f32;
        let chances = odds.map(|odds| odds as f32 / total);
        let logits: [f32; 6] = std::array::from_fn(|direction| {
            let urgency = f32::from(self.patterns.weight(codes[direction]).urgency);
            (urgency + f32::from(self.patterns.intrusions[ring][direction]) - 512.0) / STEPS
        });
        let mean: f32 = chances.iter().zip(logits).map(|(chance, logit)| chance * logit).sum();
        for direction in (0..6).filter(|&direction| odds[direction] > 0) {
            let chance = chances[direction];
            let part = |logit: usize| Part {
                logit: logit as u32,
                mover,
                surprise: f32::from(direction == chosen) - chance,
                entropy_slope: chance * (mean - logits[direction]),
                information: chance * (1.0 - chance),
            };
            self.parts.push(part(CODES + codes[direction] as usize));
            self.parts.push(part(2 * CODES + 6 * ring + direction));
        }
    }

    fn draw(&mut self, mover: Player, code: u32, is_accepted: bool) {
        let acceptance = self.patterns.weight(code).acceptance;
        let chance = f32::from(acceptance) / 256.0;
        let information = chance * (1.0 - chance);
        self.parts.push(Part {
            logit: code,
            mover,
            surprise: f32::from(is_accepted) - chance,
            entropy_slope: -information * self.logits[usize::from(acceptance)],
            information,
        });
    }
}

/// Improves `terms`, which are logits, by `steps` steps of playouts from the `examples`.
pub(super) fn learn(
    terms: &mut [f32],
    examples: &[Example],
    (steps, temperature): (usize, f32),
    rng: &mut Rng,
) {
    let mut slopes = vec![Slope::default(); 2 * CODES + 6 * RINGS];
    for step in 0..steps {
        let patterns = Patterns::new(&rounded(terms));
        let logits =
            std::array::from_fn(|of_256| libm::logf(of_256 as f32 / (256 - of_256) as f32));
        let mut recorder = Recorder { patterns: &patterns, logits, parts: Vec::new() };
        for _ in 0..POSITIONS_A_STEP {
            let example = &examples[rng.below(examples.len())];
            play_siblings(example, &mut recorder, temperature, &mut slopes, rng);
        }
        let rate = RATE * (1.0 - step as f32 / steps as f32);
        for (term, slope) in terms.iter_mut().zip(gather(&mut slopes)) {
            *term += rate * slope.gradient / (slope.information + DAMPING);
        }
    }
}

pub(super) fn rounded(terms: &[f32]) -> Vec<i8> {
    terms.iter().map(|term| (term * STEPS).round() as i8).collect()
}

fn play_siblings(
    example: &Example,
    recorder: &mut Recorder<'_>,
    temperature: f32,
    slopes: &mut [Slope],
    rng: &mut Rng,
) {
    let board = Board::new(example.grid);
    let start = Filling::new(example.grid, &example.stones);
    let mut filling = start.clone();
    recorder.parts.clear();
    let playouts = [(); SIBLINGS].map(|()| {
        let first_part = recorder.parts.len();
        filling.reset(&start);
        let rules = (&board, recorder.patterns);
        let winner = filling.finish(rules, example.mover, example.recent[0], rng, recorder);
        (first_part..recorder.parts.len(), f32::from(winner == Player::First))
    });
    let first_wins: f32 = playouts.iter().map(|(_, won)| won).sum();
    for (parts, won) in playouts {
        let gain = won - (first_wins - won) / (SIBLINGS - 1) as f32;
        for part in &recorder.parts[parts] {
            let gain = [gain, -gain][part.mover.index()];
            slopes[part.logit as usize].add(Slope {
                gradient: gain * part.surprise + temperature * part.entropy_slope,
                information: part.information,
            });
        }
    }
}

/// The slope of each term, from those of the logits that it is part of, which are cleared.
fn gather(slopes: &mut [Slope]) -> Vec<Slope> {
    let mut terms = vec![Slope::default(); TERMS];
    let outers: Vec<_> = (0..RINGS).map(Outer::new).collect();
    for ring in 0..RINGS {
        let inner = Inner::new(ring);
        for (code, outer) in (ring << RING_SHIFT..).zip(&outers) {
            let [acceptance, urgency] =
                [code, CODES + code].map(|at| std::mem::take(&mut slopes[at]));
            if acceptance.information + urgency.information > 0.0 {
                for term in inner.terms_with(outer) {
                    terms[term].add(acceptance);
                    terms[urgency_term(term)].add(urgency);
                }
            }
        }
        for direction in 0..6 {
            let slope = std::mem::take(&mut slopes[2 * CODES + 6 * ring + direction]);
            terms[intrusion_term(ring, direction)].add(slope);
        }
    }
    terms
}
