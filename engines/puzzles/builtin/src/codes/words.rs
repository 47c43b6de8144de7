//! A user's list of words.

use parlour_files::content_lines;
use parlour_rules::text::{counted, quoted};
use parlour_rules::{Result, bail};

use super::{LONGEST, MOST_SYMBOLS, Row, row_of, standard};
use crate::lists::sorted_set;

pub(super) struct WordList {
    pub(super) length: usize,
    /// A to Z, and any other letters or digits of the words.
    pub(super) symbols: Vec<char>,
    /// In rising order, and none twice.
    pub(super) rows: Vec<Row>,
    /// What was read and what was skipped, in words.
    pub(super) description: String,
}

/// With a `wanted` length, other words are passed over. Without one, all must be equally long.
pub(super) fn read(text: &str, wanted: Option<usize>) -> Result<WordList> {
    let mut words = Vec::new();
    for (number, line) in content_lines(text) {
        let cells = line.split(|c: char| c.is_whitespace() || ",;\"".contains(c));
        words.extend(cells.filter(|cell| !cell.is_empty()).map(|cell| (number, standard(cell))));
    }
    let mut skipped = [drop_hunspell_marks(&mut words), drop_counts(&mut words)].concat();
    let length_of = |word: &str| word.chars().count();
    let length = wanted.or(words.last().map(|(_, word)| length_of(word))).unwrap_or(0);
    let is_title = |word: &str| ["WORD", "WORDS"].contains(&word) && length_of(word) != length;
    if words.first().is_some_and(|(_, word)| is_title(word)) {
        skipped.push(words.remove(0).1);
    }
    let is_fit = |word: &str| length_of(word) == length && word.chars().all(char::is_alphanumeric);
    if wanted.is_some() {
        skipped.extend(words.extract_if(.., |(_, word)| !is_fit(word)).map(|(_, word)| word));
    }
    if let Some((number, word)) = words.iter().find(|(_, word)| !is_fit(word)) {
        bail!(
            "line {number}: {} is not a word of {length} letters, as the last one is; give length=N to pass over such words",
            quoted(word)
        );
    }
    if words.is_empty() {
        let which = wanted.map(|length| format!(" of {length} letters")).unwrap_or_default();
        bail!("the file has no word{which}");
    }
    let letters = words.iter().flat_map(|(_, word)| word.chars());
    let symbols = sorted_set(letters.chain('A'..='Z').collect());
    if length > LONGEST || symbols.len() > MOST_SYMBOLS {
        bail!("words have at most {LONGEST} letters, from an alphabet of at most {MOST_SYMBOLS}");
    }
    let number = |letter| symbols.partition_point(|&own| own < letter) as u8;
    let rows = words.iter().map(|(_, word)| row_of(word.chars().map(number))).collect();
    let rows = sorted_set(rows);
    let (count, first) = (
        counted(rows.len() as u64, ["word", "words"]),
        first_few(words.iter().map(|(_, word)| word)),
    );
    let mut description = format!("read {count} of {length} letters: {first}");
    if !skipped.is_empty() {
        description += &format!("; skipped {}: {}", skipped.len(), first_few(skipped.iter()));
    }
    Ok(WordList { length, rows, symbols, description })
}

fn first_few<'a>(mut words: impl Iterator<Item = &'a String>) -> String {
    let few = Vec::from_iter(words.by_ref().take(3).map(|word| quoted(word))).join(", ");
    few + words.next().map_or("", |_| " and more")
}

/// A Hunspell dictionary begins with its number of words, and a word may have `/FLAGS`. Returns that number.
fn drop_hunspell_marks(words: &mut Vec<(usize, String)>) -> Vec<String> {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let [(line, count), rest @ ..] = &words[..] else { return Vec::new() };
    let numbers = rest.iter().filter(|(_, word)| is_number(word)).count();
    if !is_number(count)
        || rest.first().is_none_or(|(next, _)| next == line)
        || 10 * numbers > rest.len()
    {
        return Vec::new();
    }
    words.iter_mut().for_each(|(_, word)| word.truncate(word.find('/').unwrap_or(word.len())));
    vec![words.remove(0).1]
}

/// Where words have numbers beside them, such as frequencies, drops and returns those and their titles.
fn drop_counts(words: &mut Vec<(usize, String)>) -> Vec<String> {
    let is_count = |(_, word): &(usize, String)| {
        word.parse::<f64>().is_ok() && word.contains(char::is_numeric)
    };
    let lines: Vec<_> = words.chunk_by(|a, b| a.0 == b.0).collect();
    let is_mixed =
        |line: &&[(usize, String)]| line.iter().any(is_count) && !line.iter().all(is_count);
    if lines.len() < 2 || !lines[1..].iter().all(is_mixed) {
        return Vec::new();
    }
    let titles = if lines[0].len() > 1 && !is_mixed(&lines[0]) { lines[0].len() } else { 0 };
    let mut dropped = Vec::from_iter(words.drain(..titles));
    dropped.extend(words.extract_if(.., |word| is_count(word)));
    dropped.into_iter().map(|(_, word)| word).collect()
}
