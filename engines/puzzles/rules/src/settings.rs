//! The keys of a puzzle's spec, and the files that they name.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use parlour_files::read_text;
use parlour_rules::text::{printable, quoted};
use parlour_rules::{Error, Key, Params, Result, Rng, Spec, bail};

use crate::{Aim, Measure, Puzzle};

/// Follows the other keys in the full spec of a puzzle that reads a file.
const DIGEST: &str = "digest";
/// Says what to seek, and is no part of the rules.
const MINIMISE: &str = "minimise";

/// Where the files that a spec names are found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Files {
    /// On the disk, with relative paths starting here.
    Folder(PathBuf),
    /// Here, by name, as in a certificate.
    Held(BTreeMap<String, String>),
}

impl Default for Files {
    fn default() -> Self {
        Self::Folder(PathBuf::new())
    }
}

/// The values of a spec's keys. The full spec is made of those that are read, and a key that is
/// given but never read is an error. Every getter fails with a message that names the key.
pub struct Settings<'a> {
    given: &'a Spec,
    keys: &'a [Key],
    params: Params,
    source: &'a Files,
    values: BTreeMap<String, String>,
    /// By key: the name and the text.
    files: BTreeMap<String, (String, String)>,
}

impl<'a> Settings<'a> {
    /// The keys that [`aim`](Self::aim) reads.
    pub const AIM_KEYS: [Key; 2] = [
        Key::new(MINIMISE, "worst", "worst case, or total over all secrets"),
        Key::optional("limit", "the most steps that any secret may take"),
    ];

    pub(crate) fn new(given: &'a Spec, keys: &'a [Key], source: &'a Files) -> Result<Self> {
        let digest = given.get(DIGEST).map(|_| Key::optional(DIGEST, ""));
        let params = given.params(&keys.iter().copied().chain(digest).collect::<Vec<_>>())?;
        Ok(Self { given, keys, params, source, values: BTreeMap::new(), files: BTreeMap::new() })
    }

    /// Whether the spec itself gives `key` a value.
    pub fn is_given(&self, key: &str) -> bool {
        self.given.get(key).is_some()
    }

    /// The value of `key` in upper case, read by `parse`.
    pub fn parsed<T>(&mut self, key: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let text = self.params.parsed(key, |text| Ok(text.to_uppercase()))?;
        let value = self.params.parsed(key, |_| parse(&text));
        self.values.insert(key.into(), text);
        value
    }

    /// A whole number within `range`.
    pub fn number(&mut self, key: &str, range: RangeInclusive<u32>) -> Result<u32> {
        self.params.number(key, range).map(|number| self.noted(key, number))
    }

    /// The same for a key that counts only if it is given.
    pub fn given_number(&mut self, key: &str, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        self.is_given(key).then(|| self.number(key, range)).transpose()
    }

    /// `true` or `false`.
    pub fn flag(&mut self, key: &str) -> Result<bool> {
        self.params.flag(key).map(|flag| self.noted(key, flag))
    }

    /// One of the named `choices`.
    pub fn choice<T: Clone>(&mut self, key: &str, choices: &[(&str, T)]) -> Result<T> {
        let name = self.params.parsed(key, |text| Ok(text.to_lowercase()))?;
        self.noted(key, name);
        self.params.choice(key, choices)
    }

    /// The name and the text of the file that `key` names.
    pub fn file(&mut self, key: &str) -> Result<(String, String)> {
        let name = self.params.parsed(key, |text| Ok(text.to_owned()))?;
        let missing = || Error::input(format_args!("the text of {} is missing", quoted(&name)));
        let (path, text) = match self.source {
            Files::Folder(folder) => {
                let path = folder.join(&name);
                // A file that cannot be read is a mistake in the spec.
                let text = read_text(&path).map_err(Error::input)?;
                (path, text)
            }
            Files::Held(texts) => {
                (Path::new(&name).into(), texts.get(&name).cloned().ok_or_else(missing)?)
            }
        };
        self.files.insert(key.into(), (name.clone(), text.clone()));
        self.noted(key, name);
        Ok((printable(&path.to_string_lossy()).into(), text))
    }

    /// Reads [`AIM_KEYS`](Self::AIM_KEYS).
    pub fn aim(&mut self) -> Result<Aim> {
        let measures = [("worst", Measure::Worst), ("total", Measure::Total)];
        Ok(Aim::new(self.choice(MINIMISE, &measures)?, self.given_number("limit", 0..=1000)?))
    }

    fn noted<T: Display>(&mut self, key: &str, value: T) -> T {
        self.values.insert(key.into(), value.to_string());
        value
    }

    /// Gives `puzzle` its spec and its files.
    pub(crate) fn finish(self, mut puzzle: Puzzle) -> Result<Puzzle> {
        let bare: Spec = self.given.name().parse()?;
        let (mut full, mut identity) = (bare.clone(), bare);
        for Key { name, .. } in self.keys {
            match self.values.get(*name) {
                Some(value) if self.files.contains_key(*name) || *name == MINIMISE => {
                    full = full.with(name, value)
                }
                Some(value) => {
                    (full, identity) = (full.with(name, value), identity.with(name, value))
                }
                None if self.is_given(name) => {
                    bail!("the key {name} does not go with the others that are given");
                }
                None => {}
            }
        }
        let texts: Vec<_> = self.files.values().map(|(_, text)| text.as_str()).collect();
        let digest = format!("{:016x}", Rng::from_identity(0, &texts).bits());
        if self.given.get(DIGEST).is_some_and(|given| given != digest) {
            bail!("its file is not the one that the digest was made from");
        }
        if !texts.is_empty() {
            (full, identity) = (full.with(DIGEST, &digest), identity.with(DIGEST, &digest));
        }
        (puzzle.spec, puzzle.identity) = (full.to_string(), identity.to_string());
        // One by one, since `collect` would compile a sort.
        puzzle.files = BTreeMap::new();
        puzzle.files.extend(self.files.into_values());
        Ok(puzzle)
    }
}
