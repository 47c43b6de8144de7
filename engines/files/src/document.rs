//! TOML tables whose keys ignore case, and whose values know their place for an error message.

use std::fmt::Display;
use std::ops::RangeInclusive;

use parlour_rules::text::{printable, quoted};
use parlour_rules::{Error, Result, bail_if, sort_by_key, unknown_name};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// A value, with where the user wrote it.
#[derive(Clone, Debug)]
pub struct Placed<T> {
    /// The value.
    pub value: T,
    /// The file, the line and the key.
    pub place: String,
}

/// A parsed file.
pub struct Document<'a> {
    /// `None` if the text was made from flags, so that its lines mean nothing to the user.
    file: Option<&'a str>,
    line_ends: Vec<usize>,
    root: Spanned<DeValue<'a>>,
}

impl<'a> Document<'a> {
    /// Parses the `text` of `file`.
    pub fn parse(text: &'a str, file: Option<&'a str>) -> Result<Self> {
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let root = Spanned::new(0..0, DeValue::Boolean(false));
        let blank = Self { file, line_ends, root };
        match DeTable::parse(text) {
            Ok(table) => {
                Ok(Self { root: Spanned::new(0..0, DeValue::Table(table.into_inner())), ..blank })
            }
            Err(error) => {
                let offset = error.span().map_or(0, |span| span.start);
                let line = text.lines().nth(blank.line(offset) - 1).unwrap_or_default();
                let cause = printable(error.message());
                let place = blank.place(offset, &quoted(line.trim()));
                Err(Error::input(format_args!("this is not TOML: {cause}")).at(place))
            }
        }
    }

    /// The table at the top.
    pub fn root(&self) -> Field<'_> {
        Field { document: self, key: "", value: &self.root }
    }

    fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    fn place(&self, offset: usize, key: &str) -> String {
        match (self.file, key) {
            (Some(file), "") => format!("{file} line {}", self.line(offset)),
            (Some(file), key) => format!("{file} line {}: {key}", self.line(offset)),
            (None, key) => key.into(),
        }
    }
}

/// One value of a document.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    document: &'a Document<'a>,
    /// The key that it stands under.
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Field<'a> {
    /// `value`, with this field's place.
    pub fn placed<T>(self, value: T) -> Placed<T> {
        Placed { value, place: self.place() }
    }

    /// The file, the line and the key.
    pub fn place(self) -> String {
        self.document.place(self.value.span().start, &printable(self.key))
    }

    /// Bad input at this place.
    pub fn error(self, message: impl Display) -> Error {
        Error::input(message).at(self.place())
    }

    /// Whether it is a table.
    pub fn is_table(self) -> bool {
        self.value.get_ref().is_table()
    }

    /// Text in quotes.
    pub fn text(self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.error("expected text in quotes"))
    }

    /// Text, a number or a truth value, as text.
    pub fn scalar(self) -> Result<String> {
        match self.value.get_ref() {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(number) => Ok(number.to_string()),
            DeValue::Float(number) => Ok(number.to_string()),
            DeValue::Boolean(truth) => Ok(truth.to_string()),
            _ => Err(self.error("expected text, a number, true or false")),
        }
    }

    /// Text that is fit for a name or for one line to an engine.
    pub fn line(self) -> Result<String> {
        let line = self.line_or_empty()?;
        if line.is_empty() { Err(self.error("this must not be empty")) } else { Ok(line) }
    }

    /// The same, or nothing.
    pub fn line_or_empty(self) -> Result<String> {
        match self.scalar()?.trim() {
            line if line.contains(char::is_control) => {
                Err(self.error(format_args!("{} holds a control character", quoted(line))))
            }
            line => Ok(line.into()),
        }
    }

    /// A [`scalar`](Self::scalar), read by `parse`.
    pub fn parsed<T>(self, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        parse(&self.scalar()?).map_err(|error| error.at(self.place()))
    }

    /// A whole number within `range`.
    pub fn number(self, range: RangeInclusive<u64>) -> Result<u64> {
        self.parsed(|text| whole_number(text, range))
    }

    /// Any number.
    pub fn real(self) -> Result<f64> {
        self.parsed(|text| text.parse().map_err(|_| Error::input("expected a number")))
    }

    /// `true` or `false`.
    pub fn flag(self) -> Result<bool> {
        self.choice(&[("true", true), ("false", false)])
    }

    /// One of the named `choices`.
    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        self.parsed(|text| {
            let found = choices.iter().find(|(name, _)| same_word(name, text.trim()));
            let names = choices.iter().map(|(name, _)| *name);
            found.map(|(_, choice)| *choice).ok_or_else(|| unknown_name("value", text, names))
        })
    }

    /// The items of a list. A lone value is a list of one.
    pub fn list(self) -> Vec<Self> {
        match self.value.get_ref().as_array() {
            Some(items) => items.iter().map(|value| Self { value, ..self }).collect(),
            None => vec![self],
        }
    }

    /// The entries of a table, whatever their keys.
    pub fn entries(self) -> Result<Vec<Self>> {
        let table = self.value.get_ref().as_table();
        let table = table.ok_or_else(|| self.error("expected a table, as in { key = value }"))?;
        Ok(table.iter().map(|(key, value)| Self { key: key.get_ref(), value, ..self }).collect())
    }

    /// The same, in the order of the file.
    pub fn entries_as_written(self) -> Result<Vec<Self>> {
        let mut entries = self.entries()?;
        sort_by_key(&mut entries, |field| field.value.span().start);
        Ok(entries)
    }

    /// A table that may hold only `keys`.
    pub fn table(self, keys: &[&[&'static str]]) -> Result<Table<'a>> {
        let keys = keys.concat();
        let mut table = Table(Vec::new());
        for field in self.entries()? {
            let Some(key) = keys.iter().find(|key| same_word(key, field.key)) else {
                let table_key = if self.document.file.is_none() { self.key } else { "" };
                let place = self.document.place(field.value.span().start, table_key);
                let error = unknown_name("key", field.key, keys);
                return Err(if place.is_empty() { error } else { error.at(place) });
            };
            bail_if!(table.get(key).is_some(), field.error("the key is given twice"));
            table.0.push(Self { key, ..field });
        }
        Ok(table)
    }
}

/// The fields of a table whose keys are all known.
pub struct Table<'a>(Vec<Field<'a>>);

impl<'a> Table<'a> {
    /// The field under `key`.
    pub fn get(&self, key: &str) -> Option<Field<'a>> {
        self.0.iter().copied().find(|field| field.key == key)
    }

    /// The value of `key` through `read`, if it is there.
    pub fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(Field<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// The items of the list `key`: none if it is absent.
    pub fn list(&self, key: &str) -> Vec<Field<'a>> {
        self.get(key).map(Field::list).unwrap_or_default()
    }

    /// Whichever of `keys` is there. They exclude each other.
    pub fn one_of(&self, keys: &[&str]) -> Result<Option<Field<'a>>> {
        let mut given = keys.iter().filter_map(|key| self.get(key));
        match (given.next(), given.next()) {
            (Some(one), Some(other)) => {
                Err(other.error(format_args!("give {} or {}, not both", one.key, other.key)))
            }
            (one, _) => Ok(one),
        }
    }
}

/// Reads a whole number of any type. pandas writes `9.0` in a column that has gaps.
pub fn integer<T: std::str::FromStr>(text: &str) -> Option<T> {
    text.trim().strip_suffix(".0").unwrap_or(text.trim()).parse().ok()
}

/// Reads a whole number within `range`.
pub fn whole_number(text: &str, range: RangeInclusive<u64>) -> Result<u64> {
    integer(text).filter(|number| range.contains(number)).ok_or_else(|| {
        let (least, most) = range.into_inner();
        Error::input(format_args!("expected a whole number from {least} to {most}"))
    })
}

fn same_word(one: &str, other: &str) -> bool {
    let plain = |byte: u8| if b"- ".contains(&byte) { b'_' } else { byte.to_ascii_lowercase() };
    one.bytes().map(plain).eq(other.bytes().map(plain))
}
