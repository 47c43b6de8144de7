//! The hidden files in which outputs grow. A draft is locked while it is in use, so one that a killed
//! process left behind can be told apart.

use std::fs::File;
use std::io;
use std::path::Path;

use tempfile::NamedTempFile;

const PREFIX: &str = ".parlour-";
const RANDOM_LETTERS: usize = 6;
/// A file with a draft's name and this extension shares that draft's lock.
pub(crate) const COMPANION: &str = "new";

/// A new draft in `folder`, which is created if need be.
pub(crate) fn new_draft(folder: &Path) -> io::Result<NamedTempFile> {
    std::fs::create_dir_all(folder)?;
    tempfile::Builder::new().prefix(PREFIX).rand_bytes(RANDOM_LETTERS).make_in(folder, |path| {
        // `create_new` gives the usual permissions, where a plain temporary file would be private.
        let file = File::create_new(path)?;
        // Where there are no locks, no draft is removed either.
        let _ = file.lock();
        // If it was removed before we held the lock, this error has another name tried.
        if path.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
    })
}

/// Removes the drafts in `folder` that no process is writing.
pub fn remove_abandoned_drafts(folder: &Path) {
    let is_draft = |name: &str| {
        name.strip_prefix(PREFIX).is_some_and(|rest| {
            rest.len() == RANDOM_LETTERS && rest.bytes().all(|byte| byte.is_ascii_alphanumeric())
        })
    };
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_draft)
            && let path = entry.path()
            && path.is_file()
            && let Ok(file) = File::options().write(true).open(&path)
            && file.try_lock().is_ok()
        {
            let _ = std::fs::remove_file(path.with_added_extension(COMPANION));
            let _ = std::fs::remove_file(path);
        }
    }
}

#[test]
fn only_a_draft_that_nobody_holds_is_removed() {
    let folder = tempfile::tempdir().unwrap();
    let held = new_draft(folder.path()).unwrap();
    let names = [".parlour-aB3xyz", ".parlour-aB3xyz.new", ".parlour-settings"];
    let paths = names.map(|name| folder.path().join(name));
    paths.iter().for_each(|path| std::fs::write(path, "half").unwrap());
    remove_abandoned_drafts(folder.path());
    assert!(held.path().exists());
    assert_eq!(paths.map(|path| path.exists()), [false, false, true]);
}
