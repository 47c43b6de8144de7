//! The search's constants.

use parlour_catalog::EXPLORATION_KEY;
use parlour_rules::{Key, Params, Result};

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub(super) exploration: f32,
    /// The exact search gets so many iterations for each of the tree's, while it has something to do.
    pub(super) exact_share: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { exploration: 0.6, exact_share: 7 }
    }
}

impl Settings {
    pub(crate) const KEYS: [Key; 2] = [
        EXPLORATION_KEY,
        Key::optional("exact", "Sprouts: the exact search's iterations for each of the tree's (7)"),
    ];

    pub(crate) fn from_params(params: &Params) -> Result<Self> {
        let Self { exploration, exact_share } = Self::default();
        Ok(Self {
            exploration: params.number_or("c", 0.0..=100.0, exploration)?,
            exact_share: params.number_or("exact", 1..=1_000_000, exact_share)?,
        })
    }
}
