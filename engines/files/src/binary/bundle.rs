//! Several certificates in one file: each whole, after its length.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use parlour_rules::{Error, Result};
use tempfile::NamedTempFile;

use super::part::{SIGNATURE, VERSION};
use crate::drafts::{COMPANION, new_draft};
use crate::outputs::folder_of;
use crate::write_if_accepted;

/// Gathers certificates into a file that appears whole or not at all.
pub struct BundleWriter {
    path: PathBuf,
    draft: NamedTempFile,
    /// Where the latest certificate waits.
    latest: PathBuf,
}

impl BundleWriter {
    /// For a bundle at `path`.
    ///
    /// # Errors
    /// If its folder cannot be written.
    pub fn new(path: &Path) -> Result<Self> {
        let draft =
            new_draft(folder_of(path)).map_err(|error| Error::from(error).at(path.display()))?;
        let latest = draft.path().with_added_extension(COMPANION);
        Ok(Self { path: path.into(), draft, latest })
    }

    /// Where to write the next certificate, if there is one.
    ///
    /// # Errors
    /// If the system fails.
    pub fn next_path(&mut self) -> Result<PathBuf> {
        self.take_latest().map_err(|error| Error::from(error).at(self.path.display()))?;
        Ok(self.latest.clone())
    }

    fn take_latest(&mut self) -> io::Result<()> {
        if !self.latest.exists() {
            return Ok(());
        }
        let (mut latest, out) = (File::open(&self.latest)?, self.draft.as_file_mut());
        if out.seek(SeekFrom::End(0))? == 0 {
            out.write_all(&[SIGNATURE, &[VERSION]].concat())?;
        }
        let length = latest.metadata()?.len();
        out.write_all(&length.to_le_bytes())?;
        io::copy(&mut Read::take(&mut latest, length), out)?;
        fs::remove_file(&self.latest)
    }

    /// Writes the file, and returns whether there is one. A single certificate stays as it is.
    ///
    /// # Errors
    /// As [`write_if_accepted`].
    pub fn finish(mut self) -> Result<bool> {
        let (path, has_parts) = (self.path.clone(), self.draft.as_file().metadata()?.len() > 0);
        if !has_parts && !self.latest.exists() {
            return Ok(false);
        }
        let mut put_at = |target: &Path| {
            if !has_parts {
                return fs::rename(&self.latest, target);
            }
            self.take_latest()?;
            self.draft.as_file().write_all(&0_u64.to_le_bytes())?;
            self.draft.as_file().sync_all()?;
            fs::rename(self.draft.path(), target)
        };
        let here = |error: io::Error| Error::from(error).at(path.display());
        write_if_accepted(&path, |target| put_at(target).map_err(here)).map(|()| true)
    }
}

impl Drop for BundleWriter {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.latest);
    }
}

#[test]
fn a_bundle_gives_back_its_parts_unless_its_length_is_changed() {
    use super::part::Part;

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("range.cert");
    let read = |texts: &[&str]| {
        let mut writer = BundleWriter::new(&path).unwrap();
        texts.iter().for_each(|text| fs::write(writer.next_path().unwrap(), text).unwrap());
        writer.next_path().unwrap();
        assert!(writer.finish().unwrap());
        Vec::from_iter(Part::all_in(&path).unwrap().iter().map(|part| part.head(99)))
    };
    assert_eq!(read(&["one", "three"]), [&b"one"[..], b"three"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    let bytes = fs::read(&path).unwrap();
    for length in (SIGNATURE.len() + 1..bytes.len() + 9).filter(|&length| length != bytes.len()) {
        fs::write(&path, &[&bytes[..], &[0; 9]].concat()[..length]).unwrap();
        assert!(Part::all_in(&path).unwrap_err().to_string().contains("damaged"), "{length}");
    }
}
