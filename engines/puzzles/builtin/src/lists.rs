//! Lists in specs, in notation and in words.

use std::fmt::Display;
use std::ops::RangeInclusive;

use parlour_files::whole_number;
use parlour_rules::{Result, sort_by};

/// Reads numbers such as `24-13-11-5`.
pub(crate) fn numbers(text: &str, range: RangeInclusive<u64>) -> Result<Vec<u32>> {
    text.split('-').map(|part| Ok(whole_number(part, range.clone())? as u32)).collect()
}

pub(crate) fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// Such as `a, b and c`.
pub(crate) fn in_words(items: &[String]) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// In rising order, and none twice.
pub(crate) fn sorted_set<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    sort_by(&mut items, Ord::cmp);
    items.dedup();
    items
}

/// Whether the two hold the same items, in any order.
pub(crate) fn is_rearranged(one: &[u8], other: &[u8]) -> bool {
    let [mut one, mut other] = [one, other].map(<[u8]>::to_vec);
    sort_by(&mut one, Ord::cmp);
    sort_by(&mut other, Ord::cmp);
    one == other
}

/// Whether a user's name for something can stand in notation.
pub(crate) fn check_name(name: &str) -> Result<String> {
    let name = name.split_whitespace().collect::<Vec<_>>().join("_");
    if name.is_empty() || name.contains(|c: char| c.is_control() || "+>/:|=".contains(c)) {
        return Err(parlour_rules::Error::input(
            "a name is not empty, and has none of + > / : | =",
        ));
    }
    Ok(name)
}
