//! The learned weights, as stored and as used.

use std::sync::LazyLock;

use super::patterns::{Patterns, TERMS};
use super::priors::{ROWS, Row, STEPS, WIDTH};

/// One signed byte for each of the playouts' terms, and then for each of the priors' weights.
/// [`learning`](super::learning) writes it.
const SHIPPED_BYTES: &[u8; TERMS + ROWS * WIDTH] = include_bytes!("weights.bin");

pub(super) static SHIPPED: LazyLock<Weights> = LazyLock::new(|| Weights::new(SHIPPED_BYTES));

/// Playouts that know no pattern.
pub(super) static UNTRAINED: LazyLock<Patterns> = LazyLock::new(|| Patterns::new(&[0; TERMS]));

pub(super) struct Weights {
    pub(super) patterns: Patterns,
    pub(super) rows: Vec<Row>,
}

impl Weights {
    pub(super) fn new(bytes: &[u8]) -> Self {
        let signed: Vec<_> = bytes.iter().map(|byte| byte.cast_signed()).collect();
        let (terms, rows) = signed.split_at(TERMS);
        let rows = rows.as_chunks().0.iter().map(|row| row.map(|steps| f32::from(steps) / STEPS));
        Self { patterns: Patterns::new(terms), rows: rows.collect() }
    }
}
