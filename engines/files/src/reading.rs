//! Turning files and lines into text, as people save them.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufRead, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use parlour_rules::text::split_move_number;
use parlour_rules::{Error, Limits, Result, bail, bail_if};

use crate::inputs::record_input;

/// The largest text file that [`read_text`] accepts, in bytes.
const TEXT_FILE_LIMIT: u64 = 256 << 20;
/// The longest command, in bytes. It has room for the moves of the longest game.
const LINE_LIMIT: usize = 16 << 20;

/// Reads a text file in UTF-8, in UTF-16 with a byte-order mark, or else in Windows-1252. Every
/// line ending becomes a line feed, and no-break spaces become spaces. `-` is the standard input.
///
/// # Errors
/// If the file cannot be read, is binary, or is over 256 MiB; the message names it.
pub fn read_text(path: &Path) -> Result<String> {
    read_text_declaring(path, &|_| None)
}

/// As [`read_text`], for a file of which each byte will take about `factor` bytes of memory. If those
/// do not fit the `limits`, it is `Undecided`.
pub fn read_text_within(path: &Path, factor: u64, limits: &Limits) -> Result<String> {
    let check = |bytes: u64| {
        let need = bytes.min(TEXT_FILE_LIMIT) * factor;
        limits.check_memory(need as f64, "it needs").map_err(|error| error.at(path.display()))
    };
    check(path.metadata().map_or(0, |file| file.len()))?;
    let text = read_text(path)?;
    check(text.len() as u64).map(|()| text)
}

/// As [`read_text`], for a file that may name its character set, which `charset` finds. Editors save a
/// file as Unicode and leave its declaration, so that counts only for other files.
pub fn read_text_declaring(path: &Path, charset: &dyn Fn(&str) -> Option<&str>) -> Result<String> {
    let read = || {
        let too_large =
            || Error::input(format_args!("the file is over {} MiB", TEXT_FILE_LIMIT >> 20));
        let is_stdin = path == "-" && !path.exists();
        let path = if is_stdin { Path::new("/dev/stdin") } else { path };
        let file = File::open(path)?;
        record_input(path);
        bail_if!(file.metadata()?.len() > TEXT_FILE_LIMIT, too_large());
        // A pipe or a device has no length to ask for.
        let mut bytes = Vec::new();
        if file.take(TEXT_FILE_LIMIT + 1).read_to_end(&mut bytes)? as u64 > TEXT_FILE_LIMIT {
            return Err(too_large());
        }
        let text = decode_declaring(&bytes, charset).into_owned();
        drop(bytes);
        tidied(text)
    };
    read().map_err(|error| error.at(path.display()))
}

/// The text in `bytes`, whether they come from a file, a program or a person.
#[inline]
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    decode_declaring(bytes, &|_| None)
}

fn decode_declaring<'a>(bytes: &'a [u8], charset: &dyn Fn(&str) -> Option<&str>) -> Cow<'a, str> {
    match str::from_utf8(bytes) {
        Ok(text) => text.strip_prefix('\u{feff}').unwrap_or(text).into(),
        Err(_) => {
            // Each of these obeys a byte-order mark before its own character set.
            let western = WINDOWS_1252.decode(bytes).0;
            let declared = charset(&western)
                .and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
            declared
                .filter(|set| set.output_encoding() != UTF_8)
                .map_or(western, |set| set.decode(bytes).0)
        }
    }
}

fn tidied(mut text: String) -> Result<String> {
    for (odd, plain) in [("\r\n", "\n"), ("\r", "\n"), ("\u{a0}", " "), ("\u{feff}", "")] {
        if text.contains(odd) {
            text = text.replace(odd, plain);
        }
    }
    // Old DOS tools end a file with Ctrl-Z.
    text.truncate(text.trim_end_matches('\u{1a}').len());
    match text.bytes().position(|byte| byte < 9) {
        Some(offset) => {
            let line = text[..offset].matches('\n').count() + 1;
            Err(Error::input(format_args!("line {line}: this is a binary file, not text")))
        }
        None => Ok(text),
    }
}

/// The trimmed lines of `text` with their numbers from 1, less blank lines and `#` comments.
pub fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let numbered = (1..).zip(text.lines().map(|line| without_comment(line).trim()));
    numbered.filter(|(_, line)| !line.is_empty())
}

fn without_comment(line: &str) -> &str {
    let begins_a_word = |&(offset, _): &(usize, &str)| {
        line[..offset].chars().next_back().is_none_or(char::is_whitespace)
    };
    line.match_indices('#').find(begins_a_word).map_or(line, |(offset, _)| &line[..offset])
}

/// `text` with each game on one line. A line that goes on with the numbering of the moves above it, as
/// `2. d1 d7` does, joins them and leaves a blank line.
pub fn join_numbered_lines(text: &str) -> String {
    let numbers =
        |line: &str| Vec::from_iter(line.split_whitespace().map(|word| split_move_number(word).0));
    let (mut lines, mut game) = (Vec::<String>::new(), None::<(usize, u64)>);
    for whole in text.lines() {
        let line = without_comment(whole);
        let numbers = numbers(line);
        match (numbers.first().copied(), game) {
            (Some(Some(first)), Some((place, last))) if first > 1 && first.abs_diff(last) <= 1 => {
                lines[place].extend([" ", line]);
                lines.push(String::new());
            }
            (Some(Some(first)), _) => {
                game = Some((lines.len(), first));
                lines.push(line.into());
            }
            (first, _) => {
                game = game.filter(|_| first.is_none());
                lines.push(whole.into());
            }
        }
        game =
            game.map(|(place, last)| (place, numbers.into_iter().flatten().last().unwrap_or(last)));
    }
    lines.join("\n")
}

/// The next line of `input` without its control characters, or `None` at the end.
///
/// # Errors
/// If it cannot be read; `Input` if it is too long, and its line feed is then left unread.
pub fn read_line(input: &mut dyn BufRead) -> Result<Option<String>> {
    let mut bytes = Vec::new();
    if input.take(LINE_LIMIT as u64).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    if bytes.len() == LINE_LIMIT && !bytes.ends_with(b"\n") {
        bail!("the line is over {} MiB", LINE_LIMIT >> 20);
    }
    bytes.retain(|&byte| !byte.is_ascii_control() || byte == b'\t');
    Ok(Some(decode(&bytes).into()))
}

/// Whether `path` ends with this extension, in any letter case.
pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_reads_alike() {
        let utf16 = "\u{feff}é a\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved: [Vec<u8>; 4] =
            ["é a\nb".into(), "\u{feff}é\u{a0}a\rb".into(), b"\xe9 a\r\nb\x1a".into(), utf16];
        for bytes in saved {
            assert_eq!(tidied(decode(&bytes).into()).unwrap(), "é a\nb");
        }
    }

    #[test]
    fn a_binary_file_is_refused() {
        let error = tidied("a\nb\0".into()).unwrap_err();
        assert_eq!(error.to_string(), "line 2: this is a binary file, not text");
    }

    #[test]
    fn lines_keep_their_numbers() {
        let lines: Vec<_> = content_lines("# title\n\n a b # why\nc#d\n").collect();
        assert_eq!(lines, [(3, "a b"), (4, "c#d")]);
    }

    #[test]
    fn a_numbered_game_may_run_over_lines() {
        let text = "1. a b # first\n\n2. c d 3. e\n3... f\n1. g\nh i\n2. j";
        let joined = join_numbered_lines(text);
        let lines: Vec<_> = content_lines(&joined).collect();
        assert_eq!(
            lines,
            [(1, "1. a b  2. c d 3. e 3... f"), (5, "1. g"), (6, "h i"), (7, "2. j")]
        );
    }
}
