//! Reading files as people save them, and writing files without ever losing the old one.

use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::Path;

use encoding_rs::{Encoding, WINDOWS_1252};

use crate::{Error, Result};

/// The largest text file that [`read_text`] accepts, in bytes.
pub const TEXT_FILE_LIMIT: u64 = 256 << 20;

/// Reads a text file in UTF-8, in UTF-16 with a byte-order mark, or else in Windows-1252. Every
/// line ending becomes a line feed, and no-break spaces become spaces.
///
/// # Errors
/// If the file cannot be read, is binary, or is over [`TEXT_FILE_LIMIT`]; the message names it.
pub fn read_text(path: &Path) -> Result<String> {
    let read = || {
        let too_large =
            || Error::input(format_args!("the file is over {} MiB", TEXT_FILE_LIMIT >> 20));
        let file = File::open(path)?;
        if file.metadata()?.len() > TEXT_FILE_LIMIT {
            return Err(too_large());
        }
        // A pipe or a device has no length to ask for.
        let mut bytes = Vec::new();
        if file.take(TEXT_FILE_LIMIT + 1).read_to_end(&mut bytes)? as u64 > TEXT_FILE_LIMIT {
            return Err(too_large());
        }
        decode(bytes)
    };
    read().map_err(|error| error.at(path.display()))
}

fn decode(bytes: Vec<u8>) -> Result<String> {
    let mut text = match Encoding::for_bom(&bytes) {
        Some((encoding, _)) => encoding.decode_with_bom_removal(&bytes).0.into_owned(),
        None => String::from_utf8(bytes).unwrap_or_else(|error| {
            WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned()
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

/// Writes a file through `write`, creating its folder. The file appears whole or not at all, and an
/// older one stays until then. A device or a pipe is written in place.
///
/// # Errors
/// If `write` or the system fails; the system's errors name the file.
pub fn write_atomically<T>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<T>,
) -> Result<T> {
    let mut written = None;
    replace_file(path, Box::new(|out| write(out).map(|value| written = Some(value))))?;
    Ok(written.expect("a file is replaced only once it is written"))
}

type Filler<'a> = Box<dyn FnOnce(&mut BufWriter<&File>) -> Result<()> + 'a>;

fn replace_file(path: &Path, write: Filler<'_>) -> Result<()> {
    let fill = |file: &File| -> Result<()> {
        let mut writer = BufWriter::with_capacity(1 << 16, file);
        write(&mut writer)?;
        Ok(writer.flush()?)
    };
    let attempt = || {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return fill(&File::options().write(true).open(path)?);
        }
        // Replace what a link points to, not the link.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        // `create_new` gives the usual permissions, where a plain temporary file would be private.
        let draft = tempfile::Builder::new()
            .prefix(".parlour-")
            .make_in(folder, |path| File::create_new(path))?;
        fill(draft.as_file())?;
        draft.persist(&target).map_err(|error| error.error)?;
        Ok(())
    };
    attempt().map_err(|error| match error.kind() {
        crate::ErrorKind::Io => error.at(path.display()),
        _ => error,
    })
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
            assert_eq!(decode(bytes).unwrap(), "é a\nb");
        }
    }

    #[test]
    fn a_binary_file_is_refused() {
        let error = decode(b"a\nb\0".into()).unwrap_err();
        assert_eq!(error.to_string(), "line 2: this is a binary file, not text");
    }

    #[test]
    fn lines_keep_their_numbers() {
        let lines: Vec<_> = content_lines("# title\n\n a b # why\nc#d\n").collect();
        assert_eq!(lines, [(3, "a b"), (4, "c#d")]);
    }

    #[test]
    fn a_failed_write_leaves_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/table.csv");
        write_atomically(&path, |out| Ok(out.write_all(b"old")?)).unwrap();
        let failed = write_atomically(&path, |out| -> Result<()> {
            out.write_all(b"new")?;
            Err(Error::undecided("ran out"))
        });
        assert!(failed.is_err());
        assert_eq!(read_text(&path).unwrap(), "old");
        assert_eq!(std::fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }
}
