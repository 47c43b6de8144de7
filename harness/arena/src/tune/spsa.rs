//! Simultaneous perturbation stochastic approximation, with the gains that fishtest uses.

use std::ops::Range;

use parlour_rules::Rng;

use crate::journal::{Parameter, TuningSetup};

/// Spall's exponents for the step size and the perturbation, and his offset as a share of the rounds.
const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
const STABILITY: f64 = 0.1;
/// Over the root of the rounds, this is the default `r_end`. Chance alone then moves a value by about a tenth of
/// its range, however long the run. At 62,500 rounds it gives fishtest's 0.002.
const USUAL_GAIN: f64 = 0.5;

pub(super) struct Spsa<'a> {
    tuning: &'a TuningSetup,
    pub(super) values: Vec<f64>,
}

impl<'a> Spsa<'a> {
    pub(super) fn new(tuning: &'a TuningSetup) -> Self {
        Self { tuning, values: tuning.parameters.iter().map(|parameter| parameter.start).collect() }
    }

    /// The steps in groups that start from the same values, and so can be played at once. The size does not
    /// depend on the threads, so neither does the result.
    pub(super) fn groups(&self) -> impl Iterator<Item = Range<u64>> + use<> {
        let steps = self.tuning.setup.rounds.div_ceil(self.tuning.batch);
        let size = (steps / 50).clamp(2, 64);
        (1..=steps).step_by(size as usize).map(move |first| first..(first + size).min(steps + 1))
    }

    pub(super) fn rounds(&self, step: u64) -> Range<u64> {
        let TuningSetup { setup, batch, .. } = self.tuning;
        (step - 1) * batch + 1..(step * batch).min(setup.rounds) + 1
    }

    /// For each parameter: its signed perturbation, the share of that by which a win moves it, and a
    /// uniform number for rounding.
    fn gains(&self, step: u64) -> Vec<[f64; 3]> {
        let TuningSetup { setup, parameters, .. } = self.tuning;
        let mut rng = Rng::from_identity(setup.seed, &["perturbation", &step.to_string()]);
        let (last, now) = (setup.rounds as f64, self.rounds(step).start as f64);
        let wider = (last / now).powf(GAMMA);
        let longer = ((STABILITY * last + last) / (STABILITY * last + now)).powf(ALPHA);
        let gains = |parameter: &Parameter| {
            let sign = if rng.chance(0.5) { 1.0 } else { -1.0 };
            let r_end = parameter.r_end.unwrap_or(USUAL_GAIN / last.sqrt());
            let uniform = rng.below(1 << 20) as f64 / f64::from(1 << 20);
            [sign * parameter.c_end * wider, r_end * longer / (wider * wider), uniform]
        };
        parameters.iter().map(gains).collect()
    }

    /// The values of the two sides of `step`.
    pub(super) fn sides(&self, step: u64) -> [Vec<f64>; 2] {
        let gains = self.gains(step);
        [1.0, -1.0].map(|side| {
            let all = self.tuning.parameters.iter().zip(&self.values).zip(&gains);
            all.map(|((parameter, value), [shift, _, uniform])| {
                rounded(parameter, value + side * shift, *uniform)
            })
            .collect()
        })
    }

    /// `lead` is the wins less the losses of the first side.
    pub(super) fn update(&mut self, step: u64, lead: i64) {
        let gains = self.gains(step);
        let all = self.tuning.parameters.iter().zip(&mut self.values).zip(gains);
        for ((parameter, value), [shift, rate, _]) in all {
            *value = (*value + rate * shift * lead as f64).clamp(parameter.min, parameter.max);
        }
    }
}

/// A value that an engine is given: whole, or to about a ten-thousandth of the range. It is rounded up
/// with a chance that equals its fraction, if `threshold` is uniform.
pub(super) fn rounded(parameter: &Parameter, value: f64, threshold: f64) -> f64 {
    let digits = 4.0 - (parameter.max - parameter.min).log10().floor();
    let scale = if parameter.whole { 1.0 } else { 10_f64.powf(digits.max(1.0)) };
    ((value * scale + threshold).floor() / scale).clamp(parameter.min, parameter.max) + 0.0
}
