//! The search's constants, and the features that can be switched off to measure them.

use parlour_rules::{Key, Params, Result, unknown_name};

use crate::knowledge;

#[derive(Clone, Copy, Debug)]
pub(super) struct Settings {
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

    pub(super) fn from_params(params: &Params) -> Result<Self> {
        let mut settings = Self::default();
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
