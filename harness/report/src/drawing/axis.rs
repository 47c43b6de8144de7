use std::ops::Range;

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use crate::numbers::{fixed, grouped};

/// A range of values, with a title and labelled ticks.
#[derive(Clone, Debug)]
pub struct Axis {
    range: Range<f64>,
    pub(super) title: String,
    pub(super) ticks: Vec<(f64, String)>,
    pub(super) grid: bool,
}

impl Axis {
    /// An axis with the given ticks. A range that falls runs the other way.
    pub fn new(
        range: Range<f64>,
        title: &str,
        ticks: impl IntoIterator<Item = (f64, String)>,
    ) -> Self {
        Self { range, title: title.into(), ticks: ticks.into_iter().collect(), grid: true }
    }

    /// An axis with ticks at round numbers.
    pub fn numbers(range: Range<f64>, title: &str) -> Self {
        Self::labelled(range, title, |_| true, "")
    }

    /// An axis with ticks at round whole numbers.
    pub fn whole(range: Range<f64>, title: &str) -> Self {
        Self::labelled(range, title, |value| (value - value.round()).abs() < 1e-6, "")
    }

    /// An axis whose values are percentages.
    pub fn percent(range: Range<f64>, title: &str) -> Self {
        Self::labelled(range, title, |_| true, "%")
    }

    /// An upright axis with the first of `names` at the top, at 0, the next at 1, and so on.
    pub fn rows(names: impl IntoIterator<Item = String>) -> Self {
        let ticks: Vec<_> = (0..).map(f64::from).zip(names).collect();
        Self::new(ticks.len() as f64 - 0.4..-0.6, "", ticks).without_grid()
    }

    /// The same, with no title.
    #[must_use]
    pub fn untitled(self) -> Self {
        Self { title: String::new(), ..self }
    }

    /// The same, with no lines across the chart.
    #[must_use]
    pub fn without_grid(self) -> Self {
        Self { grid: false, ..self }
    }

    fn labelled(range: Range<f64>, title: &str, keep: fn(f64) -> bool, unit: &str) -> Self {
        let range = if range.is_empty() { range.start - 1.0..range.start + 1.0 } else { range };
        let mut values = RangedCoordf64::from(range.clone()).key_points(9);
        values.retain(|&value| keep(value));
        let exact = |decimals: &usize| {
            let scaled = values.iter().map(|value| value * 10_f64.powi(*decimals as i32));
            scaled.into_iter().all(|value| (value - value.round()).abs() < 1e-6)
        };
        let decimals = (0..6).find(exact).unwrap_or(6);
        let label = |value: f64| match value {
            10_000.0.. => grouped(value.round() as u64) + unit,
            _ => fixed(value, decimals).replace('-', "−") + unit,
        };
        Self::new(range, title, values.iter().map(|&value| (value, label(value))))
    }

    /// How far along the axis `value` lies, from 0 to 1. What lies beyond an end is put at that end.
    pub(super) fn share(&self, value: f64) -> f64 {
        ((value - self.range.start) / (self.range.end - self.range.start)).clamp(0.0, 1.0)
    }
}
