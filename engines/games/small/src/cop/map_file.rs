//! The streets in a user's file: a list of pairs, or a table with a heading.

use parlour_files::{content_lines, same_title, split_line};
use parlour_rules::text::quoted;
use parlour_rules::{Result, bail};

const MOST_TITLES: usize = 5;
const HEADINGS: [[&str; 2]; 4] =
    [["from", "to"], ["source", "target"], ["start", "end"], ["node1", "node2"]];

pub(super) struct StreetList {
    /// The number of each line, and the names on it, which should be two.
    pub(super) lines: Vec<(usize, Vec<String>)>,
    /// What was not taken for a street, in words.
    pub(super) skipped: Vec<String>,
}

/// `text` is in lower case.
pub(super) fn read(text: &str) -> Result<StreetList> {
    let is_content =
        |(_, line): &(usize, &str)| !line.starts_with("sep=") && !words_in(line).is_empty();
    let all = Vec::from_iter(content_lines(text).filter(is_content));
    let listed = Vec::from_iter(all.iter().map(|&(number, line)| (number, names_in(line))));
    // Words that recur are places, not a heading.
    let is_unique =
        |name: &String| listed.iter().filter(|(_, names)| names.contains(name)).count() == 1;
    let heading = all.iter().zip(&listed).take(MOST_TITLES + 1).enumerate().find_map(
        |(place, ((_, line), (_, names)))| {
            // A table's first column may have no title.
            let is_pair = names.len() == 2 && !line.starts_with([',', ';']);
            let cells = if is_pair { names.clone() } else { split_line(line, line) };
            let column =
                |title| cells.iter().position(|cell| same_title(cell, title) && is_unique(cell));
            let [one, other] =
                HEADINGS.iter().find_map(|&[from, to]| Some([column(from)?, column(to)?]))?;
            Some((place, cells, [one.min(other), one.max(other)]))
        },
    );
    let mut skipped = Vec::new();
    let (above, lines) = match heading {
        Some((place, titles, ends)) if titles.len() > 2 => {
            let others = titles
                .iter()
                .enumerate()
                .filter(|(column, title)| !ends.contains(column) && !title.is_empty());
            skipped.extend(others.map(|(_, title)| format!("the column {}", quoted(title))));
            let names = |&(number, line): &(usize, &str)| {
                let cells = split_line(line, all[place].1);
                let names =
                    ends.iter().filter_map(|&column| cells.get(column)).map(|cell| one_word(cell));
                (number, names.filter(|name| !name.is_empty()).collect())
            };
            (place + 1, all[place + 1..].iter().map(names).collect())
        }
        Some((place, ..)) => (place + 1, listed[place + 1..].to_vec()),
        None => {
            let titles = titles_above_numbers(&listed);
            if let [(number, names), _, ..] = &listed[titles..]
                && names.len() == 2
                && names.iter().all(is_unique)
            {
                bail!(
                    "line {number}: {} may be a heading, as neither place is on another street; put a # before it \
                     or, if it is a street, move it further down",
                    quoted(all[titles].1)
                );
            }
            (titles, listed[titles..].to_vec())
        }
    };
    skipped.splice(
        ..0,
        all[..above].iter().map(|(number, line)| format!("line {number}, {}", quoted(line))),
    );
    Ok(StreetList { lines, skipped })
}

/// How many lines of words stand above two or more streets whose places are all numbers.
fn titles_above_numbers(lines: &[(usize, Vec<String>)]) -> usize {
    let is_number = |name: &String| name.bytes().all(|byte| byte.is_ascii_digit());
    let titles = lines
        .iter()
        .take(MOST_TITLES)
        .take_while(|(_, names)| !names.iter().any(is_number))
        .count();
    let is_plain = lines.len() > titles + 1
        && lines[titles..].iter().all(|(_, names)| names.iter().all(is_number));
    if is_plain { titles } else { 0 }
}

/// Two words; or else the cells, since a name may have spaces.
fn names_in(line: &str) -> Vec<String> {
    let words = words_in(line);
    if words.len() == 2 {
        return words.into_iter().map(String::from).collect();
    }
    let cells = split_line(line, line).into_iter().map(|cell| one_word(&cell));
    cells.filter(|name| !name.is_empty()).collect()
}

/// A position has no spaces or hyphens within a name.
pub(super) fn one_word(name: &str) -> String {
    words_in(name).join("_")
}

pub(super) fn words_in(line: &str) -> Vec<&str> {
    let is_gap = |sign: char| {
        sign.is_whitespace() || ",;-\u{2013}\u{2014}\"'\u{201c}\u{201d}{}".contains(sign)
    };
    let names = line.split(is_gap).map(|name| name.trim_end_matches('.'));
    names.filter(|name| !name.is_empty()).collect()
}
