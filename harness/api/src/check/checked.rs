//! The result of a check.

use std::fmt::{self, Display};
use std::path::Path;

use parlour_rules::text::{counted, printable};
use serde::Serialize;

/// What a checker has accepted. It serialises as the JSON of `parlour check`.
///
/// ```
/// # use parlour_api as parlour;
/// # let folder = tempfile::tempdir()?;
/// # let (parlour, file) = (parlour::Parlour::default(), folder.path().join("hanoi.json"));
/// parlour.table(&parlour::TableRequest::new("hanoi:discs=2", &file))?;
/// let checked = parlour.check(&parlour::CheckRequest::new(file))?;
/// assert_eq!((checked.game.as_str(), checked.facts), ("hanoi:discs=2,places=3", 9));
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// The file.
    pub file: String,
    /// Always true, as a refusal is an error.
    pub(super) accepted: bool,
    /// The spec, with every key.
    pub game: String,
    /// The position that the proof is about.
    pub position: String,
    /// What is proved, in words.
    pub statement: String,
    /// The same in numbers, whose names differ between games and puzzles.
    #[serde(flatten)]
    pub(super) numbers: serde_json::Value,
    /// How many facts the checker went through.
    pub facts: u64,
    /// What it took on trust.
    pub lemmas: Vec<&'static str>,
    /// Of a folder, or of the file of a range: each certificate. The game and the position are then the first's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Checked>,
}

impl Checked {
    /// A number is given only if all `parts` agree on it. There is at least one.
    pub(super) fn of_all(file: &Path, parts: Vec<Self>) -> Self {
        let Self { game, position, statement, mut numbers, .. } = parts[0].clone();
        for (name, number) in numbers.as_object_mut().into_iter().flatten() {
            if parts.iter().any(|part| part.numbers[name] != *number) {
                number.take();
            }
        }
        let mut lemmas = Vec::new();
        for lemma in parts.iter().flat_map(|part| &part.lemmas) {
            lemmas.extend((!lemmas.contains(lemma)).then_some(*lemma));
        }
        let statement = format!(
            "{}; in the first, {statement}",
            counted(parts.len() as u64, ["certificate", "certificates"])
        );
        let (file, facts) =
            (file.to_string_lossy().into(), parts.iter().map(|part| part.facts).sum());
        Self { file, accepted: true, game, position, statement, numbers, facts, lemmas, parts }
    }
}

impl Display for Checked {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((last, others)) = self.parts.split_last() {
            others.iter().try_for_each(|part| writeln!(formatter, "{part}\n"))?;
            return last.fmt(formatter);
        }
        let [statement, game, position] =
            [&self.statement, &self.game, &self.position].map(|text| printable(text));
        let lemmas = if self.lemmas.is_empty() { "nothing".into() } else { self.lemmas.join("; ") };
        writeln!(formatter, "accepted: {statement}\ngame:     {game}\nposition: {position}")?;
        write!(formatter, "checked:  {} facts\ntrusted:  {lemmas}", self.facts)
    }
}
