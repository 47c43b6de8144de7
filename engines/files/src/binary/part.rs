//! Finding the certificates within a bundle.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use parlour_rules::{Error, Result, bail_if};

/// A bundle's. The byte of the version follows it.
pub(super) const SIGNATURE: &[u8] = b"PARLOURS";
pub(super) const VERSION: u8 = 1;

/// A file, or one of the certificates of a bundle.
#[derive(Clone, Debug)]
pub struct Part {
    path: PathBuf,
    /// Its number, from 1, and its bytes.
    within: Option<(usize, Range<u64>)>,
}

impl Part {
    /// A whole file.
    pub fn whole(path: &Path) -> Self {
        Self { path: path.into(), within: None }
    }

    /// The certificates of a bundle; or else the whole file.
    ///
    /// # Errors
    /// `Failed` if the bundle is damaged; `Input` if it is of a later version.
    pub fn all_in(path: &Path) -> Result<Vec<Self>> {
        let head = Self::whole(path).head(SIGNATURE.len() as u64 + 1);
        match head.strip_prefix(SIGNATURE) {
            None => Ok(vec![Self::whole(path)]),
            Some([VERSION]) => Self::of_bundle(path, head.len() as u64),
            Some(_) => Err(Error::input("the file is damaged, or is from a later Parlour")),
        }
        .map_err(|error| error.at(path.display()))
    }

    fn of_bundle(path: &Path, mut offset: u64) -> Result<Vec<Self>> {
        let (file, mut parts) = (File::open(path)?, Vec::new());
        let (size, fault) =
            (file.metadata()?.len(), || damaged("its parts do not add up to its size"));
        loop {
            let length = read_at(&file, offset, 8)?.try_into().map_err(|_| fault())?;
            let bytes = offset + 8..(offset + 8).saturating_add(u64::from_le_bytes(length));
            if bytes.is_empty() && bytes.end == size && !parts.is_empty() {
                return Ok(parts);
            }
            bail_if!(bytes.is_empty() || bytes.end > size, fault());
            offset = bytes.end;
            parts.push(Self { path: path.into(), within: Some((parts.len() + 1, bytes)) });
        }
    }

    /// The file that holds it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where it is in its bundle, if it is in one.
    pub fn bytes(&self) -> Option<Range<u64>> {
        self.within.clone().map(|(_, bytes)| bytes)
    }

    /// Its first bytes, at most so many; none if it cannot be read. A pipe has none, as reading would use it up.
    pub fn head(&self, most: u64) -> Vec<u8> {
        let bytes = self.bytes().unwrap_or(0..u64::MAX);
        let file = self.path.is_file().then(|| File::open(&self.path).ok()).flatten();
        let read = |file| read_at(&file, bytes.start, most.min(bytes.end - bytes.start)).ok();
        file.and_then(read).unwrap_or_default()
    }
}

impl Display for Part {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.display().fmt(formatter)?;
        self.within.iter().try_for_each(|(number, _)| write!(formatter, ", certificate {number}"))
    }
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::failed(format_args!("the file is damaged: {cause}"))
}

pub(super) fn read_at(mut file: &File, offset: u64, length: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
