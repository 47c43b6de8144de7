//! Finding the files below a folder.

use std::path::{Path, PathBuf};

use parlour_rules::Result;

const DEEPEST_FOLDER: usize = 32;

/// In the order of their paths. Hidden files and folders are left out.
///
/// # Errors
/// If a folder cannot be listed.
pub fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    add_files(folder, 0, &mut files).map(|()| files)
}

fn add_files(folder: &Path, depth: usize, files: &mut Vec<PathBuf>) -> Result<()> {
    let list = || folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>();
    let mut entries = list().map_err(|error| error.at(folder.display()))?;
    entries.retain(|entry| {
        entry.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
    });
    entries.sort();
    for entry in entries {
        if entry.is_file() {
            files.push(entry);
        // A link to a folder may lead round in a circle.
        } else if entry.is_dir() && !entry.is_symlink() && depth < DEEPEST_FOLDER {
            add_files(&entry, depth + 1, files)?;
        }
    }
    Ok(())
}
