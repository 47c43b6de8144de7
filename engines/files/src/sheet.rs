//! Finds the table in a CSV file, whatever its separator and whatever stands above it.

use csv::{Reader, ReaderBuilder, StringRecord};
use parlour_rules::text::quoted;
use parlour_rules::{Error, Result, bail};

/// From the likeliest to stand within a cell to the least likely.
const SEPARATORS: [u8; 4] = *b",|;\t";
/// The header must be among this many lines that are not blank.
const HEADER_WITHIN: usize = 100;

/// `cell` without spaces round it, and without the guards that keep text from being a formula.
pub fn plain(cell: &str) -> &str {
    let cell = cell.trim();
    let unquoted =
        |prefix| cell.strip_prefix(prefix)?.strip_suffix('"').filter(|t| !t.contains('"'));
    let is_formula = |text: &&str| text.trim_start_matches('\'').starts_with(['=', '+', '-', '@']);
    let guarded = cell.strip_prefix('\'').filter(is_formula);
    unquoted("=\"").or_else(|| unquoted("\"")).or(guarded).unwrap_or(cell).trim()
}

/// Whether two titles are the same but for letter case, spaces and punctuation.
pub fn same_title(one: &str, other: &str) -> bool {
    fn letters(title: &str) -> impl Iterator<Item = char> {
        title.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(one).eq(letters(other))
}

fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes())
}

/// The [`plain`] cells of one `line` of a table with no known header. The separator is the one that the
/// table's `sample` line holds: a tab, a semicolon, a bar, a comma or else spaces.
pub fn split_line(line: &str, sample: &str) -> Vec<String> {
    let held =
        SEPARATORS.into_iter().rev().chain([b' ']).find(|byte| sample.as_bytes().contains(byte));
    let record = first_record(line, held.unwrap_or(b',')).unwrap_or_default();
    record
        .iter()
        .map(plain)
        .filter(|cell| held != Some(b' ') || !cell.is_empty())
        .map(String::from)
        .collect()
}

fn first_record(line: &str, separator: u8) -> Option<StringRecord> {
    reader(line, separator).into_records().next()?.ok()
}

/// The rows under a header that has `N` needed columns.
pub struct Sheet<'a, const N: usize> {
    header: StringRecord,
    header_line: u64,
    needed: [usize; N],
    separator: u8,
    body: &'a str,
}

impl<'a, const N: usize> Sheet<'a, N> {
    /// Finds the first line that has all the `titles`. `advice` ends the message if there is none.
    ///
    /// # Errors
    /// If there is no such line, or it has a title twice.
    pub fn find(text: &'a str, titles: [&str; N], advice: &str) -> Result<Self> {
        let mut end = 0;
        let lines = (1..).zip(text.split_inclusive('\n')).map(|(number, line)| {
            end += line.len();
            (number, line, &text[end..])
        });
        // For the message: the line that comes nearest to being the header.
        let mut nearest = None::<(Vec<String>, u64, &str)>;
        for (header_line, line, body) in
            lines.filter(|(_, line, _)| !line.trim().is_empty()).take(HEADER_WITHIN)
        {
            for separator in SEPARATORS {
                let Some(header) = first_record(line, separator) else {
                    continue;
                };
                let places =
                    titles.map(|title| header.iter().position(|cell| same_title(cell, title)));
                let missing = titles.iter().zip(places).filter(|(_, place)| place.is_none());
                let missing: Vec<_> = missing.map(|(title, _)| quoted(title)).collect();
                if missing.is_empty() {
                    let needed = places.map(Option::unwrap_or_default);
                    return Self { header, header_line, needed, separator, body }.without_twins();
                }
                if nearest.as_ref().is_none_or(|(fewest, ..)| missing.len() < fewest.len()) {
                    nearest = Some((missing, header_line, line));
                }
            }
        }
        let (missing, number, line) = nearest.ok_or_else(|| Error::input("the file is empty"))?;
        let (line, missing) = (quoted(line.trim()), missing.join(" or "));
        Err(Error::input(format_args!(
            "line {number}: the header {line} has no column {missing}; {advice}"
        )))
    }

    fn without_twins(self) -> Result<Self> {
        let is_twice = |&&place: &&usize| {
            self.header.iter().filter(|cell| same_title(cell, &self.header[place])).count() > 1
                || self.needed.iter().filter(|&&other| other == place).count() > 1
        };
        match self.needed.iter().find(is_twice) {
            Some(&place) => {
                let (line, title) = (self.header_line, quoted(&self.header[place]));
                Err(Error::input(format_args!("line {line}: the column {title} is named twice")))
            }
            None => Ok(self),
        }
    }

    /// The place of another column, if there is one with this title.
    pub fn column(&self, title: &str) -> Option<usize> {
        self.header.iter().position(|cell| same_title(cell, title))
    }

    /// Shows `each` the rows. One that it fails on is passed over if it is empty, a comment, or the
    /// header again, as where files were joined.
    ///
    /// # Errors
    /// At the first other row that is malformed or that `each` fails on; the message has its line.
    pub fn for_each_row(&self, mut each: impl FnMut(&Row<'_, N>) -> Result<()>) -> Result<()> {
        self.visit_rows(&mut each)
    }

    /// Compiled once for all closures.
    fn visit_rows(&self, each: &mut dyn FnMut(&Row<'_, N>) -> Result<()>) -> Result<()> {
        let (mut reader, mut record) = (reader(self.body, self.separator), StringRecord::new());
        let mut start = reader.position().clone();
        while reader.read_record(&mut record).map_err(Error::input)? {
            // The reader passes over blank lines, and counts them with the record that follows.
            let raw = &self.body[start.byte() as usize..reader.position().byte() as usize];
            let blank_lines = raw.len() - raw.trim_start_matches('\n').len();
            let line = self.header_line + start.line() + blank_lines as u64;
            start = reader.position().clone();
            let mut read = || {
                if raw.trim_matches('\n').contains('\n') && raw.matches('"').count() % 2 == 1 {
                    bail!("a quotation mark is never closed");
                }
                if raw.trim_start().starts_with("# ") {
                    return Ok(());
                }
                let read = self.row(&record, line).and_then(|row| each(&row));
                if read.is_err() && self.is_filler(&record) { Ok(()) } else { read }
            };
            read().map_err(|error| error.at(format_args!("line {line}")))?;
        }
        Ok(())
    }

    fn is_filler(&self, record: &StringRecord) -> bool {
        let is_title = |&place: &usize| {
            record.get(place).is_some_and(|cell| same_title(cell, &self.header[place]))
        };
        record.iter().all(|cell| plain(cell).is_empty())
            || record[0].trim_start().starts_with('#')
            || self.needed.iter().all(is_title)
    }

    fn row<'r>(&self, record: &'r StringRecord, line: u64) -> Result<Row<'r, N>> {
        if record.iter().skip(self.header.len()).any(|cell| !plain(cell).is_empty()) {
            bail!(
                "there are more cells than in the header; put a cell that holds the separator in quotes"
            );
        }
        let needed = self.needed.map(|place| record.get(place).map_or("", plain));
        match needed.iter().zip(self.needed).find(|(cell, _)| cell.is_empty()) {
            Some((_, place)) => Err(Error::input(format_args!(
                "the column {} is empty",
                quoted(plain(&self.header[place]))
            ))),
            None => Ok(Row { line, needed, record }),
        }
    }
}

/// One row of a [`Sheet`].
pub struct Row<'a, const N: usize> {
    /// Its line in the file.
    pub line: u64,
    /// The cells of the needed columns, none of them empty.
    pub needed: [&'a str; N],
    record: &'a StringRecord,
}

impl<'a, const N: usize> Row<'a, N> {
    /// The cell in another column; empty if there is none.
    pub fn cell(&self, column: Option<usize>) -> &'a str {
        column.and_then(|column| self.record.get(column)).map_or("", plain)
    }
}
