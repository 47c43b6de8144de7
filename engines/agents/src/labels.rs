//! Positions as arrays, with their true values.

use parlour_rules::{AnyOracle, Encoding, Limits, Result};

use crate::{Batch, Sampler};

/// A position's text and its numbers, at a guess.
const BYTES_PER_POSITION: f64 = 200.0;

/// A row for each position, from the view of its side to move.
#[derive(Default)]
pub struct Labels {
    /// Their observations and legal actions.
    pub batch: Batch,
    /// 1, 0 or -1.
    pub values: Vec<f32>,
    /// To the end of best play, or -1 if that is not known or has no end.
    pub plies: Vec<i64>,
    /// For each action its value, or NaN if it is illegal.
    pub move_values: Vec<f32>,
    /// In the game's notation, a line each.
    pub positions: String,
}

impl Labels {
    /// Passes if so many rows fit the `limits`.
    ///
    /// # Errors
    /// `Undecided` if they do not.
    pub fn check_room(encoding: &Encoding, count: usize, limits: &Limits) -> Result<()> {
        let row =
            Batch::row_bytes(encoding) + 4.0 * encoding.action_count() as f64 + BYTES_PER_POSITION;
        limits.check_memory(row * count as f64, format_args!("{count} labelled positions need"))
    }
}

/// Draws `count` positions, and values every move of each.
///
/// # Errors
/// If the limits run out.
pub fn label(
    sampler: &mut Sampler<'_>,
    count: usize,
    (encoding, oracle): (&Encoding, &AnyOracle),
    limits: &Limits,
) -> Result<Labels> {
    let (width, mut actions) = (encoding.action_count(), Vec::new());
    let mut labels = Labels { batch: Batch::zeros(encoding, count), ..Labels::default() };
    labels.move_values.reserve_exact(count * width);
    for row in 0..count {
        limits.check()?;
        let (position, _) = sampler.draw(false)?;
        let (truth, length) = (oracle.evaluate(&position)?, encoding.observation_len());
        encoding.observe(&position, &mut labels.batch.observations[row * length..][..length])?;
        labels.values.push(truth.value.sign().into());
        labels.plies.push(truth.plies.map_or(-1, |plies| plies.try_into().unwrap_or(-1)));
        labels.positions.extend([&position.text(), "\n"]);
        labels.move_values.resize((row + 1) * width, f32::NAN);
        encoding.list_actions(&position, &mut actions)?;
        for (action, value) in actions.iter().zip(oracle.move_values(&position)?) {
            labels.batch.masks[row * width + action] = true;
            labels.move_values[row * width + action] = value.sign().into();
        }
    }
    Ok(labels)
}
