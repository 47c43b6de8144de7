//! `name:key=value,key=value`, the way users name a game or an engine.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use crate::text::quoted;
use crate::{Error, Result, bail, bail_if};

/// A key that a game or an engine takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Key {
    /// In lower case.
    pub name: &'static str,
    /// The value when the spec gives none.
    pub default: Option<&'static str>,
    /// One line for `parlour list`.
    pub help: &'static str,
    /// Whether it only sets up the start; see [`for_the_start`](Self::for_the_start).
    #[doc(hidden)]
    pub is_for_the_start: bool,
}

impl Key {
    /// A key with a default.
    pub const fn new(name: &'static str, default: &'static str, help: &'static str) -> Self {
        Self { name, default: Some(default), help, is_for_the_start: false }
    }

    /// A key that may stay unset.
    pub const fn optional(name: &'static str, help: &'static str) -> Self {
        Self { name, default: None, help, is_for_the_start: false }
    }

    /// Marks a key that only sets up the start, so that a claim cannot range over it beside a position.
    ///
    /// ```
    /// # use parlour_rules::Key;
    /// assert_eq!(Key::new("heaps", "3-4-5", "sizes of the heaps").for_the_start().name, "heaps");
    /// ```
    #[must_use]
    pub const fn for_the_start(self) -> Self {
        Self { is_for_the_start: true, ..self }
    }
}

/// A name and its settings. Names and keys ignore case; a key with no value means `true`.
///
/// ```
/// # use parlour_rules::Spec;
/// let spec: Spec = "Nim: HEAPS=3-4, misere".parse()?;
/// assert_eq!(spec.to_string(), "nim:heaps=3-4,misere=true");
/// # Ok::<(), parlour_rules::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec {
    name: String,
    settings: Vec<(String, String)>,
}

impl Spec {
    /// Reads the spec of a game or an engine, as `what` says.
    ///
    /// # Errors
    /// If it is malformed; the message quotes it.
    pub fn of(what: &str, text: &str) -> Result<Self> {
        text.parse().map_err(|error: Error| error.at(format_args!("{what} {}", quoted(text))))
    }

    /// The program and its arguments in the spec of an outside engine, `cmd:PROGRAM ARGS`. It has no keys.
    pub fn command_in(text: &str) -> Option<&str> {
        let (name, command) = text.split_once(':')?;
        name.trim().eq_ignore_ascii_case("cmd").then_some(command)
    }

    /// Passes unless the engine with this spec thinks for a time, and so is no function of the position.
    pub fn check_untimed(text: &str) -> Result<()> {
        let is_timed =
            Self::command_in(text).is_none() && text.parse::<Self>()?.get("time").is_some();
        bail_if!(
            is_timed,
            "an engine that thinks for a time is not deterministic; give it iterations"
        );
        Ok(())
    }

    /// The name, in lower case.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The value that the spec itself gives to `key`.
    pub fn get(&self, key: &str) -> Option<&str> {
        let setting = self.settings.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
        setting.map(|(_, value)| value.as_str())
    }

    /// Each key that it gives, with its value.
    #[doc(hidden)]
    pub fn settings(&self) -> &[(String, String)] {
        &self.settings
    }

    /// The same spec with `key` set to `value`.
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        let (key, value) = (key.to_lowercase(), value.to_string());
        match self.settings.iter_mut().find(|(name, _)| *name == key) {
            Some(setting) => setting.1 = value,
            None => self.settings.push((key, value)),
        }
        self
    }

    /// Checks the settings against `keys` and fills in the defaults.
    ///
    /// # Errors
    /// If a key is unknown; the message lists the valid ones.
    pub fn params(&self, keys: &[Key]) -> Result<Params> {
        let names = || keys.iter().map(|key| key.name);
        if let Some((unknown, _)) =
            self.settings.iter().find(|(key, _)| !names().any(|name| name == key))
        {
            return Err(unknown_name("key", unknown, names()));
        }
        let value = |key: &Key| Some((key.name, self.get(key.name).or(key.default)?.to_owned()));
        Ok(Params { values: keys.iter().filter_map(value).collect(), folder: PathBuf::new() })
    }
}

impl FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, settings) = text.split_once(':').unwrap_or((text, ""));
        let mut spec = Self { name: name.trim().to_lowercase(), settings: Vec::new() };
        if spec.name.is_empty() {
            bail!("the name is missing; write name or name:key=value,key=value");
        }
        for setting in settings.split(',').filter(|setting| !setting.trim().is_empty()) {
            let (key, value) = setting.split_once('=').unwrap_or((setting, "true"));
            let (key, value) = (key.trim(), value.trim());
            bail_if!(key.is_empty() || value.is_empty(), "{} is not key=value", quoted(setting));
            bail_if!(spec.get(key).is_some(), "the key {} is given twice", quoted(key));
            spec = spec.with(key, value);
        }
        Ok(spec)
    }
}

impl Display for Spec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.name)?;
        self.settings.iter().enumerate().try_for_each(|(index, (key, value))| {
            write!(formatter, "{}{key}={value}", if index == 0 { ':' } else { ',' })
        })
    }
}

/// The values of a spec's keys, defaults included. Every getter fails with a message that names the
/// key, the value and what was expected.
#[derive(Clone, Debug)]
pub struct Params {
    values: Vec<(&'static str, String)>,
    folder: PathBuf,
}

impl Params {
    /// Makes paths start at `folder`.
    #[must_use]
    #[doc(hidden)]
    pub fn reading_from(self, folder: &Path) -> Self {
        Self { folder: folder.into(), ..self }
    }

    /// The path that `key` names, if it is set.
    pub fn path(&self, key: &str) -> Option<PathBuf> {
        self.parsed(key, |path| Ok(self.folder.join(path))).ok()
    }

    /// The keys that have a value.
    #[doc(hidden)]
    pub fn keys(&self) -> impl Iterator<Item = &'static str> {
        self.values.iter().map(|(name, _)| *name)
    }

    /// Whether `key` has a value, given or default.
    pub fn is_set(&self, key: &str) -> bool {
        self.values.iter().any(|(name, _)| *name == key)
    }

    /// The value of `key`, read by `parse`.
    pub fn parsed<T>(&self, key: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let Some((_, value)) = self.values.iter().find(|(name, _)| *name == key) else {
            bail!("the key {key} needs a value")
        };
        parse(value).map_err(|error| error.at(quoted(&format!("{key}={value}"))))
    }

    /// A number within `range`.
    pub fn number<T: FromStr + PartialOrd + Display>(
        &self,
        key: &str,
        range: RangeInclusive<T>,
    ) -> Result<T> {
        self.parsed(key, |value| {
            value.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
                Error::input(format_args!(
                    "expected a number from {} to {}",
                    range.start(),
                    range.end()
                ))
            })
        })
    }

    /// The same, or `usual` if the key is not set.
    #[doc(hidden)]
    pub fn number_or<T: FromStr + PartialOrd + Display>(
        &self,
        key: &str,
        range: RangeInclusive<T>,
        usual: T,
    ) -> Result<T> {
        if self.is_set(key) { self.number(key, range) } else { Ok(usual) }
    }

    /// `true` or `false`.
    pub fn flag(&self, key: &str) -> Result<bool> {
        self.choice(key, &[("true", true), ("false", false)])
    }

    /// One of the named `choices`, in any letter case.
    pub fn choice<T: Clone>(&self, key: &str, choices: &[(&str, T)]) -> Result<T> {
        self.parsed(key, |value| {
            let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(value));
            let names = choices.iter().map(|(name, _)| *name);
            found
                .map(|(_, choice)| choice.clone())
                .ok_or_else(|| unknown_name("value", value, names))
        })
    }

    /// A duration such as `250ms`.
    pub fn duration(&self, key: &str) -> Result<Duration> {
        self.parsed(key, parse_duration)
    }
}

/// Reads a duration such as `250ms`, `1.5s` or `5m`.
///
/// # Errors
/// If it has no unit, is zero, or is over a year.
pub fn parse_duration(text: &str) -> Result<Duration> {
    const YEAR: Duration = Duration::from_secs(366 * 24 * 3600);
    // Lower case first: `5M` must not be five months.
    match humantime::parse_duration(&text.trim().to_lowercase()) {
        Ok(duration) if !duration.is_zero() && duration <= YEAR => Ok(duration),
        Ok(_) => Err(Error::input("a duration must be above zero and at most a year")),
        Err(_) => Err(Error::input("expected a duration such as 250ms, 2s or 5m")),
    }
}

/// The error for a `given` name that is none of the `valid` ones: it lists them and suggests the
/// nearest. `what` is a noun such as `game` or `key`.
pub fn unknown_name<'a>(
    what: &str,
    given: &str,
    valid: impl IntoIterator<Item = &'a str>,
) -> Error {
    let valid: Vec<_> = valid.into_iter().collect();
    let short: String = given.to_lowercase().chars().take(64).collect();
    let scored = valid.iter().map(|name| (strsim::jaro_winkler(&short, name), name));
    let nearest = scored.filter(|(score, _)| *score > 0.7).max_by(|a, b| a.0.total_cmp(&b.0));
    let hint = nearest.map_or(String::new(), |(_, name)| format!(" (did you mean `{name}`?)"));
    let list = match valid.as_slice() {
        [] => format!("it takes no {what}s"),
        names => format!("valid {what}s: {}", names.join(", ")),
    };
    Error::input(format_args!("unknown {what} {}{hint}; {list}", quoted(given)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEYS: [Key; 3] =
        [Key::new("size", "11", ""), Key::new("swap", "false", ""), Key::optional("time", "")];

    fn params(text: &str) -> Result<Params> {
        text.parse::<Spec>()?.params(&KEYS)
    }

    #[test]
    fn defaults_fill_what_the_spec_leaves_out() {
        let params = params("HEX:Swap=TRUE").unwrap();
        assert_eq!(params.number("size", 1..=19), Ok(11));
        assert_eq!(params.flag("swap"), Ok(true));
        assert!(!params.is_set("time"));
    }

    #[test]
    fn errors_name_the_cause() {
        let message =
            |text| params(text).and_then(|p| p.number("size", 1..=19)).unwrap_err().to_string();
        assert_eq!(
            message("hex:szie=3"),
            "unknown key `szie` (did you mean `size`?); valid keys: size, swap, time"
        );
        assert_eq!(message("hex:size=20"), "`size=20`: expected a number from 1 to 19");
        assert_eq!(message("hex:size=3,SIZE=4"), "the key `SIZE` is given twice");
        assert_eq!(message("hex:size="), "`size=` is not key=value");
    }

    #[test]
    fn durations_need_a_unit() {
        assert_eq!(parse_duration("250ms"), Ok(Duration::from_millis(250)));
        assert_eq!(parse_duration("1.5s"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_duration("5M"), Ok(Duration::from_secs(300)));
        for bad in ["5", "0s", "-1s", "", "99999999999999999999s"] {
            assert!(parse_duration(bad).is_err(), "{bad}");
        }
    }
}
