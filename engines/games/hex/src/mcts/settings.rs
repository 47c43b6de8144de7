//! The search's constants, and the features that can be switched off to measure them.

use parlour_catalog::EXPLORATION_KEY;
use parlour_rules::{Key, Params, Result, unknown_name};

use crate::knowledge;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    /// A move gets a node once it has this many visits.
    pub(super) expansion_visits: f32,
    /// A node is given to the knowledge once it has this many visits.
    pub(super) analysis_visits: u32,
    /// Every move starts with this many RAVE games.
    pub(super) first_games: f32,
    /// Four times the squared bias of RAVE, which sets how fast a move's own results take over.
    pub(super) rave_bias: f32,
    /// Progressive bias: how much a move's prior adds to its score, before any visit.
    pub(super) prior_weight: f32,
    /// Progressive widening: a new node looks at this many blocks of moves, and at one more for each
    /// `visits_a_block`.
    pub(super) first_blocks: usize,
    pub(super) visits_a_block: u32,
    /// The largest tree.
    pub(super) most_bytes: usize,
    pub(super) knowledge: knowledge::Settings,
    pub(super) patterns: bool,
    pub(super) pacing: bool,
    pub(super) priors: bool,
    pub(super) reuse: bool,
    pub(super) transpositions: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            expansion_visits: 3.0,
            analysis_visits: 64,
            first_games: 8.0,
            rave_bias: 0.002,
            prior_weight: 3.0,
            first_blocks: 3,
            visits_a_block: 16,
            most_bytes: 256 << 20,
            knowledge: knowledge::Settings::default(),
            patterns: true,
            pacing: true,
            priors: true,
            reuse: true,
            transpositions: true,
        }
    }
}

type Switch = fn(&mut Settings) -> &mut bool;

const FEATURES: [(&str, Switch); 7] = [
    ("patterns", |settings| &mut settings.patterns),
    ("priors", |settings| &mut settings.priors),
    ("connections", |settings| &mut settings.knowledge.connections),
    ("inferior", |settings| &mut settings.knowledge.inferior_cells),
    ("reuse", |settings| &mut settings.reuse),
    ("transpositions", |settings| &mut settings.transpositions),
    ("pacing", |settings| &mut settings.pacing),
];

impl Settings {
    pub(super) const WITHOUT: Key = Key::optional(
        "without",
        "any of patterns-priors-connections-inferior-reuse-transpositions-pacing",
    );

    pub(crate) const KEYS: [Key; 7] = [
        EXPLORATION_KEY,
        Key::optional("expand", "Hex: the visits at which a move gets a node (3)"),
        Key::optional(
            "analyse",
            "Hex: the visits at which a node's virtual connections are found (64)",
        ),
        Key::optional("rave_games", "Hex: the RAVE games that every move starts with (8)"),
        Key::optional(
            "rave_bias",
            "Hex: how fast a move's own results take over from RAVE (0.002)",
        ),
        Key::optional("blocks", "Hex: the blocks of eight moves that a new node looks at (3)"),
        Key::optional("widen", "Hex: the visits for each further block (16)"),
    ];

    pub(crate) fn from_params(params: &Params) -> Result<Self> {
        let usual = Self::default();
        let mut settings = Self {
            prior_weight: params.number_or("c", 0.0..=100.0, usual.prior_weight)?,
            expansion_visits: params.number_or("expand", 1.0..=1e6, usual.expansion_visits)?,
            analysis_visits: params.number_or(
                "analyse",
                1..=1_000_000_000,
                usual.analysis_visits,
            )?,
            first_games: params.number_or("rave_games", 0.1..=1e6, usual.first_games)?,
            rave_bias: params.number_or("rave_bias", 0.0..=100.0, usual.rave_bias)?,
            first_blocks: params.number_or("blocks", 1..=100, usual.first_blocks)?,
            visits_a_block: params.number_or("widen", 1..=1_000_000, usual.visits_a_block)?,
            ..usual
        };
        if params.is_set("without") {
            params.parsed("without", |list| {
                list.split('-').try_for_each(|name| settings.switch_off(name))
            })?;
        }
        Ok(settings)
    }

    pub(super) fn switch_off(&mut self, name: &str) -> Result<()> {
        let feature = FEATURES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let names = FEATURES.map(|(known, _)| known);
        *feature.ok_or_else(|| unknown_name("feature", name, names))?.1(self) = false;
        Ok(())
    }

    pub(super) fn uses_knowledge(&self) -> bool {
        self.knowledge.connections || self.knowledge.inferior_cells
    }
}
