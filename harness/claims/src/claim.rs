//! A claim as it was written, and the cases that it stands for.

use std::path::PathBuf;

use parlour_files::Placed;
use parlour_rules::{Error, Result, Spec};

use crate::range::{Cases, Range};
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
    pub(crate) symmetry: Option<Placed<bool>>,
    /// One for each case, or none.
    pub(crate) nimbers: Vec<u64>,
    /// What it says, in words.
    pub(crate) statement: String,
    /// The position, the moves and every assertion, by key. They may hold placeholders.
    pub(crate) texts: Vec<(&'static str, Placed<String>)>,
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

    /// What it says, in words.
    pub fn statement(&self) -> &str {
        &self.statement
    }

    pub(crate) fn text(&self, key: &str) -> Option<&Placed<String>> {
        self.texts.iter().find(|(own, _)| *own == key).map(|(_, text)| text)
    }

    /// Parses the text of `key`, if there is one, with its placeholders filled.
    pub(crate) fn read<T>(
        &self,
        key: &str,
        bindings: &Bindings,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(Placed { value, place }) = self.text(key) else { return Ok(None) };
        fill(value, bindings)
            .and_then(|text| parse(&text).map(Some))
            .map_err(|error| error.at(place))
    }

    /// If the claim has any of these keys, refuses the first of them. Spaces separate the keys.
    pub(crate) fn refuse(&self, keys: &str, message: &str) -> Result<()> {
        let found = keys.split(' ').find_map(|key| self.text(key));
        found.map_or(Ok(()), |text| Err(Error::input(message).at(&text.place)))
    }

    pub(crate) fn has_symmetry(&self) -> bool {
        self.symmetry.as_ref().is_some_and(|symmetry| symmetry.value)
    }

    /// A variable that no placeholder of the game, the position or the moves uses is one of the game's keys.
    pub(crate) fn sets_key(&self, variable: &str) -> bool {
        let texts = [Some(&self.game), self.text("position"), self.text("moves")];
        !texts.iter().flatten().any(|text| mentions(&text.value, variable))
    }

    /// The game of one case.
    pub(crate) fn spec(&self, bindings: &Bindings) -> Result<String> {
        let spec: Spec = fill(&self.game.value, bindings)?.parse()?;
        let keys = bindings.iter().filter(|(variable, _)| self.sets_key(variable));
        Ok(keys.fold(spec, |spec, (key, value)| spec.with(key, value)).to_string())
    }

    /// The variables of each case; for a range with no end, of the first.
    pub(crate) fn bindings(&self) -> Vec<Vec<(String, String)>> {
        match &self.range.cases {
            Cases::Finite(cases) => cases.clone(),
            Cases::Endless { key, first } => vec![vec![(key.clone(), first.to_string())]],
        }
    }
}

/// The keys that only a claim about a puzzle has. It may also have `strategy`, `winning_moves`, `within` and `player`.
pub(crate) const PUZZLE_KEYS: &str = "steps total solutions solution optimum reachable best_moves \
    best_move_count secret replies value guarantee exploitability";
