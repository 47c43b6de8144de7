//! Turning files and lines into text, as people save them.

use std::fs::File;
use std::io::{BufRead, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use parlour_rules::{Error, Result, bail, bail_if};

/// The largest text file that [`read_text`] accepts, in bytes.
const TEXT_FILE_LIMIT: u64 = 256 << 20;
/// The longest command, in bytes. It has room for the moves of the longest game.
const LINE_LIMIT: usize = 16 << 20;

/// Reads a text file in UTF-8, in UTF-16 with a byte-order mark, or else in Windows-1252. Every
/// line ending becomes a line feed, and no-break spaces become spaces.
///
/// # Errors
/// If the file cannot be read, is binary, or is over 256 MiB; the message names it.
pub fn read_text(path: &Path) -> Result<String> {
    read_text_declaring(path, &|_| None)
}

/// As [`read_text`], for a file that may name its character set, which `charset` finds. Editors save a
/// file as Unicode and leave its declaration, so that counts only for other files.
pub fn read_text_declaring(path: &Path, charset: &dyn Fn(&str) -> Option<&str>) -> Result<String> {
    let read = || {
        let too_large =
            || Error::input(format_args!("the file is over {} MiB", TEXT_FILE_LIMIT >> 20));
        let file = File::open(path)?;
        bail_if!(file.metadata()?.len() > TEXT_FILE_LIMIT, too_large());
        // A pipe or a device has no length to ask for.
        let mut bytes = Vec::new();
        if file.take(TEXT_FILE_LIMIT + 1).read_to_end(&mut bytes)? as u64 > TEXT_FILE_LIMIT {
            return Err(too_large());
        }
        decode(bytes, charset)
    };
    read().map_err(|error| error.at(path.display()))
}

fn decode(bytes: Vec<u8>, charset: &dyn Fn(&str) -> Option<&str>) -> Result<String> {
    let mut text = match Encoding::for_bom(&bytes) {
        Some((encoding, _)) => encoding.decode_with_bom_removal(&bytes).0.into_owned(),
        None => String::from_utf8(bytes).unwrap_or_else(|error| {
            let western = WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0;
            let declared = charset(&western)
                .and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
            let declared = declared.filter(|set| set.output_encoding() != UTF_8);
            declared
                .map_or(western, |set| set.decode_without_bom_handling(error.as_bytes()).0)
                .into_owned()
        }),
    };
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

/// The text of a line that a program or a person has sent.
pub fn line_text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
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
    Ok(Some(line_text(&bytes).into()))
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
            assert_eq!(decode(bytes, &|_| None).unwrap(), "é a\nb");
        }
    }

    #[test]
    fn a_binary_file_is_refused() {
        let error = decode(b"a\nb\0".into(), &|_| None).unwrap_err();
        assert_eq!(error.to_string(), "line 2: this is a binary file, not text");
    }

    #[test]
    fn lines_keep_their_numbers() {
        let lines: Vec<_> = content_lines("# title\n\n a b # why\nc#d\n").collect();
        assert_eq!(lines, [(3, "a b"), (4, "c#d")]);
    }
}
