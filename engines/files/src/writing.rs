//! Writing files without ever losing the old one.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use parlour_rules::{Error, ErrorKind, Result, bail_if};
use serde::Serialize;

use crate::drafts::{COMPANION, new_draft};
use crate::outputs::{check_not_input, folder_of};

/// A smaller output is quick to make again, and a sync takes milliseconds.
const LEAST_SYNCED_BYTES: u64 = 1 << 20;

/// Writes `text` as [`write_atomically`] would, and fails as it does.
pub fn write_text(path: &Path, text: impl AsRef<[u8]>) -> Result<()> {
    write_atomically(path, |out| Ok(out.write_all(text.as_ref())?))
}

/// Writes indented JSON as [`write_atomically`] would, and fails as it does.
pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write_text(path, serde_json::to_string_pretty(value).map_err(std::io::Error::from)? + "\n")
}

/// Writes what cannot be made again, as [`write_text`] does, and waits until the disk has it.
pub fn write_durably(path: &Path, text: impl AsRef<[u8]>) -> Result<()> {
    replace_file(path, 0, Box::new(|out| Ok(out.write_all(text.as_ref())?)))
}

/// Writes a file through `write`, creating its folder. The file appears whole or not at all, and an
/// older one stays until then. A device or a pipe is written in place.
///
/// # Errors
/// If the current job has read the file, or `write` or the system fails; the system's errors name the file.
pub fn write_atomically<T>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<T>,
) -> Result<T> {
    let mut written = None;
    let fill = Box::new(|out: &mut BufWriter<&File>| write(out).map(|value| written = Some(value)));
    replace_file(path, LEAST_SYNCED_BYTES, fill)?;
    Ok(written.expect("a file is replaced only once it is written"))
}

/// Has `make` write a file under another name, and read it back. Only if that succeeds does it become `path`.
///
/// # Errors
/// As [`write_atomically`].
pub fn write_if_accepted<T>(path: &Path, make: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    check_not_input(path)?;
    let here = |error: std::io::Error| Error::from(error).at(path.display());
    bail_if!(is_special(path), Error::input("this is not a file").at(path.display()));
    let target = target_of(path);
    let lock = new_draft(folder_of(&target)).map_err(here)?;
    let candidate = lock.path().with_added_extension(COMPANION);
    let made = make(&candidate);
    let made = made.and_then(|made| fs::rename(&candidate, target).map(|()| made).map_err(here));
    made.inspect_err(|_| drop(fs::remove_file(&candidate)))
}

type Filler<'a> = Box<dyn FnOnce(&mut BufWriter<&File>) -> Result<()> + 'a>;

fn is_special(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file())
}

/// What a link points to is replaced, not the link.
fn target_of(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn replace_file(path: &Path, least_synced_bytes: u64, write: Filler<'_>) -> Result<()> {
    check_not_input(path)?;
    let fill = |file: &File| -> Result<()> {
        let mut writer = BufWriter::with_capacity(1 << 16, file);
        write(&mut writer)?;
        Ok(writer.flush()?)
    };
    let attempt = || {
        if is_special(path) {
            return fill(&File::options().write(true).open(path)?);
        }
        let target = target_of(path);
        let draft = new_draft(folder_of(&target))?;
        fill(draft.as_file())?;
        // The writing may itself have read the file.
        check_not_input(path)?;
        let is_synced = draft.as_file().metadata()?.len() >= least_synced_bytes;
        if is_synced {
            draft.as_file().sync_all()?;
        }
        draft.persist(&target).map_err(|error| error.error)?;
        if is_synced {
            // Some file systems cannot sync a folder. The name then lags, but the file is whole.
            let _ = File::open(folder_of(&target)).and_then(|folder| folder.sync_all());
        }
        Ok(())
    };
    attempt().map_err(|error| match error.kind() {
        ErrorKind::Io => error.at(path.display()),
        _ => error,
    })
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
            Err(Error::undecided("ran out"))
        });
        let refused = write_if_accepted(&path, |candidate| -> Result<()> {
            write_text(candidate, "new")?;
            Err(Error::failed("it is wrong"))
        });
        assert!(failed.is_err() && refused.is_err());
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(std::fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }
}
