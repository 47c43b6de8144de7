//! The guard for outputs: before the work starts, each must be writable and none may be an input.

use std::io;
use std::path::Path;

use parlour_rules::{Error, Result, bail_if};

use crate::drafts::remove_abandoned_drafts;
use crate::inputs::is_input;
use crate::reading::has_extension;

/// Passes if the current job may write the file `path`, and could now. It creates nothing.
///
/// # Errors
/// If the job has read that file, or the system would refuse the write.
pub fn check_output(path: &Path) -> Result<()> {
    check_replaceable(path)?;
    // Opening a pipe would wait for its reader.
    if path.exists() && !path.is_file() {
        return Ok(());
    }
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    check_writable(folder_of(&target)).map_err(|error| Error::from(error).at(path.display()))
}

/// The same for a `folder` that will get files with these `names`. `plots/*.svg` stands for any with that
/// extension.
///
/// # Errors
/// As [`check_output`].
pub fn check_output_folder(folder: &Path, names: &[&str]) -> Result<()> {
    let writable =
        |path: &Path| check_writable(path).map_err(|error| Error::from(error).at(path.display()));
    writable(folder)?;
    for name in names {
        let Some((within, extension)) = name.split_once("/*.") else {
            check_replaceable(&folder.join(name))?;
            continue;
        };
        let within = folder.join(within);
        writable(&within)?;
        let files = within.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        files
            .filter(|file| has_extension(file, extension))
            .try_for_each(|file| check_not_input(&file))?;
    }
    Ok(())
}

/// Passes unless the current job has read the file `path`.
///
/// # Errors
/// If it has.
pub fn check_not_input(path: &Path) -> Result<()> {
    let cause =
        "an output would replace this file, which is an input; choose another name or folder";
    bail_if!(is_input(path), Error::input(cause).at(path.display()));
    Ok(())
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn check_replaceable(path: &Path) -> Result<()> {
    check_not_input(path)?;
    let is_folder = path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/");
    match path.metadata() {
        _ if is_folder => Err(Error::input("this is a folder, not a file")),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
        _ => Ok(()),
    }
    .map_err(|error| error.at(path.display()))
}

/// Tries a file in `folder` or, if that is yet to be made, in the nearest one above it.
fn check_writable(folder: &Path) -> io::Result<()> {
    remove_abandoned_drafts(folder);
    let nearest = folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
    // The library's message would name its temporary file.
    let mut trial = tempfile::tempfile_in(nearest).map_err(|error| {
        io::Error::new(error.kind(), format!("it cannot be written: {}", error.kind()))
    })?;
    io::Write::write_all(&mut trial, b"\n")
}
