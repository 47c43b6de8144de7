//! A rough count of the classes that can be reached from a position.

use super::key;
use super::survey::{Kind, Survey};

/// Fitted to the starts of 2 to 6 spots: a region of `n` lives leads to `SCALE * GROWTH^n` classes.
const GROWTH: f64 = 2.4;
const SCALE: f64 = 0.031;
/// A life outside a land's largest region has fewer partners, and counts this much.
const OUTLYING_LIFE: f64 = 0.75;

/// The estimate for the position with this key.
pub(super) fn classes(key: &[u8]) -> f64 {
    let lands: Vec<_> = key::lands(key).collect();
    let of_copies = |copies: &[&[u8]]| {
        let each = land_classes(&Survey::of(&key::layout(copies[0])));
        // Equal lands have no order, so this counts multisets.
        (1..=copies.len()).map(|copy| (each + copy as f64 - 1.0) / copy as f64).product::<f64>()
    };
    lands.chunk_by(|a, b| a == b).map(of_copies).product()
}

fn land_classes(land: &Survey) -> f64 {
    let region_lives = land.regions.iter().map(|region| region.lives);
    let shared = land.sites.iter().filter(|site| site.kind == Kind::Eye).count() / 2;
    let lives = (region_lives.clone().sum::<usize>() - shared) as f64;
    let largest = region_lives.max().unwrap_or(0) as f64;
    lives + SCALE * GROWTH.powf(largest + OUTLYING_LIFE * (lives - largest))
}
