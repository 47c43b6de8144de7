//! Putting users' text into messages so that it stays text.

use std::borrow::Cow;

/// `text` in back quotes for a message: cut short if long, with control characters escaped.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 80;
    let shown: String = text.chars().take(LONGEST).collect();
    let rest = if shown.len() < text.len() { "..." } else { "" };
    format!("`{}{rest}`", printable(&shown))
}

/// `text` with its control characters escaped, so that it cannot drive a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let escape =
        |c: char| if c.is_control() { c.escape_default().collect() } else { c.to_string() };
    text.chars().map(escape).collect::<String>().into()
}

/// A number with the form of its noun that suits it.
pub fn counted(count: impl Into<u128>, [one, several]: [&str; 2]) -> String {
    let count = count.into();
    format!("{count} {}", if count == 1 { one } else { several })
}

/// The number of a word such as `12.` or `3...`, and the move that follows it, as in `1.a1`.
#[doc(hidden)]
pub fn split_move_number(word: &str) -> (Option<u64>, &str) {
    let (digits, rest) = word.split_once('.').unwrap_or_default();
    let rest = rest.trim_start_matches('.');
    let is_number = digits.bytes().all(|byte| byte.is_ascii_digit())
        && rest.chars().next().is_none_or(char::is_alphabetic);
    digits.parse().ok().filter(|_| is_number).map_or((None, word), |number| (Some(number), rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoting_is_short_and_harmless() {
        assert_eq!(quoted("a\u{1b}[2J\n"), "`a\\u{1b}[2J\\n`");
        assert_eq!(quoted(&"é".repeat(100)), format!("`{}...`", "é".repeat(80)));
    }
}
