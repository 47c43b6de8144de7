//! The words that score, and the score of a row or a column.

use foldhash::HashSet;
use parlour_files::content_lines;
use parlour_rules::{Result, bail_if};

/// The most cells in a row or a column.
pub(super) const LARGEST: usize = 9;
/// By the length of a word.
pub(super) const POINTS: [u8; 6] = [0, 0, 2, 3, 4, 6];
pub(super) const EMPTY: u8 = b' ';

/// Up to five letters or empty cells, a byte for each.
pub(super) type Pattern = u64;

pub(super) fn pattern(cells: &[u8]) -> Pattern {
    cells.iter().fold(0, |all, &cell| all << 8 | Pattern::from(cell))
}

/// The words of a list that can score, in upper case. Where the list has words in lower case, one with a
/// capital is a proper name or an abbreviation.
pub(super) fn read(text: &str) -> Result<HashSet<Pattern>> {
    let cells = content_lines(text).flat_map(|(_, line)| line.split([' ', '\t', ',', ';', '"']));
    let words = Vec::from_iter(cells.filter_map(|cell| cell.split('/').next()).filter(|word| {
        (2..POINTS.len()).contains(&word.len())
            && word.bytes().all(|byte| byte.is_ascii_alphabetic())
    }));
    bail_if!(words.is_empty(), "the list has no word of 2 to 5 of the letters A to Z");
    let is_lower = |word: &&&str| word.bytes().all(|byte| byte.is_ascii_lowercase());
    // A title in lower case does not make names of a list in capitals.
    let has_names = words.iter().skip(1).any(|word| is_lower(&word));
    let kept = words.iter().filter(|word| !has_names || is_lower(word));
    Ok(kept.map(|word| pattern(word.to_ascii_uppercase().as_bytes())).collect())
}

/// The most that stretches of `line` which share no cell are `worth` together.
pub(super) fn best_division(line: &[u8], worth: impl Fn(&[u8]) -> f32) -> f32 {
    let mut best = [0.0_f32; LARGEST + 1];
    for end in 1..=line.len() {
        let starts = end.saturating_sub(POINTS.len() - 1)..end - 1;
        best[end] = starts
            .fold(best[end - 1], |most, start| most.max(best[start] + worth(&line[start..end])));
    }
    best[line.len()]
}
