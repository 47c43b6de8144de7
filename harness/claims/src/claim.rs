//! A claim as it was written, and the cases that it stands for.

use std::path::PathBuf;

use parlour_files::Placed;
use parlour_rules::{Result, Spec};

use crate::range::Range;
use crate::template::{Bindings, fill, mentions};

/// One `[[claim]]` of a claims file.
pub struct Claim {
    pub(crate) name: String,
    pub(crate) source: Option<String>,
    /// The file and the line.
    pub(crate) place: String,
    pub(crate) folder: PathBuf,
    pub(crate) expects_refuted: bool,
    pub(crate) range: Range,
    pub(crate) game: Placed<String>,
    pub(crate) position: Text,
    pub(crate) moves: Text,
    pub(crate) winner: Text,
    pub(crate) margin: Text,
    pub(crate) plies: Text,
    pub(crate) nimber: Text,
    pub(crate) winning_moves: Text,
    pub(crate) shortest: Text,
    pub(crate) longest: Text,
    pub(crate) period: Text,
    pub(crate) preperiod: Text,
    pub(crate) strategy: Text,
    pub(crate) symmetry: bool,
    /// Every assertion, by its key, for a claim about a puzzle.
    pub(crate) assertions: Vec<(&'static str, Placed<String>)>,
}

/// A field that may be absent, and may hold placeholders.
pub(crate) type Text = Option<Placed<String>>;

pub(crate) fn read<T>(
    field: &Text,
    bindings: &Bindings,
    parse: impl FnOnce(&str) -> Result<T>,
) -> Result<Option<T>> {
    let read = |Placed { value, place }: &Placed<String>| {
        fill(value, bindings).and_then(|text| parse(&text)).map_err(|error| error.at(place))
    };
    field.as_ref().map(read).transpose()
}

/// Such as `petals=5`; empty if the claim has no range.
pub(crate) fn label(bindings: &Bindings) -> String {
    bindings.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(", ")
}

impl Claim {
    /// What its file calls it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The game of one case. A variable that no placeholder of the game, the position or the moves
    /// uses is one of the game's keys.
    pub(crate) fn spec(&self, bindings: &Bindings) -> Result<String> {
        let mut spec: Spec = fill(&self.game.value, bindings)?.parse()?;
        let texts = [Some(&self.game), self.position.as_ref(), self.moves.as_ref()];
        for (variable, value) in bindings {
            if !texts.iter().flatten().any(|text| mentions(&text.value, variable)) {
                spec = spec.with(variable, value);
            }
        }
        Ok(spec.to_string())
    }

    /// The variables of each case; for a range with no end, of the first.
    pub(crate) fn bindings(&self) -> Vec<Vec<(String, String)>> {
        match &self.range {
            Range::Finite(cases) => cases.clone(),
            Range::Endless { key, first } => vec![vec![(key.clone(), first.to_string())]],
        }
    }
}

/// The keys that only a claim about a puzzle has. It may also have `strategy` and `winning_moves`.
pub(crate) const PUZZLE_KEYS: [&str; 13] = [
    "steps",
    "within",
    "total",
    "solutions",
    "reachable",
    "best_moves",
    "best_move_count",
    "secret",
    "replies",
    "value",
    "player",
    "guarantee",
    "exploitability",
];
