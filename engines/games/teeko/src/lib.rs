//! Teeko (John Scarne): drop four pieces each, then slide them, to make a line or a square.

mod bits;
mod encoding;
mod game;
mod playout;
mod ranking;
mod sets;
mod squares;
#[cfg(test)]
mod tests;

use game::{DROPS, PATTERNS, Teeko};
use parlour_catalog::{Binding, GameEntry};
use parlour_rules::Key;

/// Teeko as a catalog lists it.
pub fn entry() -> GameEntry {
    let keys = [
        Key::new(
            "patterns",
            "44",
            "44: lines and 2x2 blocks win; 58: the corners of any square too",
        ),
        Key::new("centre", "true", "the first drop may be c3"),
        Key::new(
            "drops",
            "standard",
            "who chooses each drop: standard, alternate, alternate-K or standard-K (K = 1..3)",
        ),
    ];
    GameEntry::new("teeko", "Drop and slide four pieces into a line or a square", &keys, |params| {
        let teeko = Teeko {
            patterns: params.choice("patterns", &PATTERNS)?,
            centre: params.flag("centre")?,
            opponents_drops: params.choice("drops", &DROPS)?,
        };
        Ok(Binding::new(teeko)
            .symmetric()
            .ranked()
            .encoded()
            .solver(bits::BitParallel)
            .heuristic(Teeko::open_patterns)
            .finish())
    })
}
