//! Writing files without ever losing the old one.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use parlour_rules::{ErrorKind, Result};
use serde::Serialize;

/// Writes `text` as [`write_atomically`] would, and fails as it does.
pub fn write_text(path: &Path, text: impl AsRef<[u8]>) -> Result<()> {
    write_atomically(path, |out| Ok(out.write_all(text.as_ref())?))
}

/// Writes indented JSON as [`write_atomically`] would, and fails as it does.
pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write_text(path, serde_json::to_string_pretty(value).map_err(std::io::Error::from)? + "\n")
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
        ErrorKind::Io => error.at(path.display()),
        _ => error,
    })
}

/// Whether both paths lead to one file that exists.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/table.csv");
        write_text(&path, "old").unwrap();
        let failed = write_atomically(&path, |out| -> Result<()> {
            out.write_all(b"new")?;
            Err(parlour_rules::Error::undecided("ran out"))
        });
        assert!(failed.is_err());
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(std::fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }
}
