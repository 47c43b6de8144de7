//! The files that outside engines are made of, by which a change to an engine shows.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parlour_rules::text::quoted;
use parlour_rules::{Result, Stop};
use serde::{Deserialize, Serialize};

use super::{EngineSetup, Setup};

/// For each engine and each file that it names, a digest of every version that has played.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineFiles(BTreeMap<String, BTreeMap<String, BTreeSet<String>>>);

/// A file with more than one version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ChangedFile {
    engine: String,
    file: String,
}

impl std::fmt::Display for ChangedFile {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (engine, file) = (quoted(&self.engine), quoted(&self.file));
        write!(
            formatter,
            "{file}, which {engine} names, changed during the run, so two different engines may be rated as one"
        )
    }
}

impl EngineFiles {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn versions(&mut self, engine: &str, file: &str) -> &mut BTreeSet<String> {
        self.0.entry(engine.into()).or_default().entry(file.into()).or_default()
    }

    fn all(&self) -> impl Iterator<Item = (&String, &String, &BTreeSet<String>)> {
        self.0.iter().flat_map(|(engine, files)| {
            files.iter().map(move |(file, digests)| (engine, file, digests))
        })
    }

    pub(crate) fn add(&mut self, other: &Self) {
        other.all().for_each(|(engine, file, digests)| {
            self.versions(engine, file).extend(digests.iter().cloned())
        });
    }

    /// The files that have had more than one content.
    pub fn changed(&self) -> Vec<ChangedFile> {
        let changed = self.all().filter(|(.., digests)| digests.len() > 1);
        changed
            .map(|(engine, file, _)| ChangedFile { engine: engine.clone(), file: file.clone() })
            .collect()
    }
}

/// Digests by path, length and time of change, so that a large file is read again only if it was written.
#[derive(Default)]
pub(crate) struct Digests(BTreeMap<(PathBuf, u64, Option<SystemTime>), Option<String>>);

impl Digests {
    /// The files of the engines of `setup` as they are now. Paths start at `folder`.
    pub(crate) fn read(
        &mut self,
        setup: &Setup,
        folder: &Path,
        stop: &Stop,
    ) -> Result<EngineFiles> {
        let mut files = EngineFiles::default();
        for engine in &setup.engines {
            for (name, path) in named_files(engine, folder) {
                stop.check()?;
                if let Some(digest) = self.of(path) {
                    files.versions(&engine.name, name).insert(digest);
                }
            }
        }
        Ok(files)
    }

    fn of(&mut self, path: PathBuf) -> Option<String> {
        let metadata = path.metadata().ok()?;
        let digest = |(path, ..): &(PathBuf, _, _)| {
            let hash = blake3::Hasher::new().update_reader(File::open(path).ok()?).ok()?.finalize();
            Some(hash.to_hex()[..16].into())
        };
        self.0
            .entry((path, metadata.len(), metadata.modified().ok()))
            .or_insert_with_key(digest)
            .clone()
    }
}

/// The program, and whatever is a file among its arguments, its options and its `init` lines.
pub(crate) fn named_files<'a>(engine: &'a EngineSetup, folder: &Path) -> Vec<(&'a str, PathBuf)> {
    let Some(program) = &engine.program else { return Vec::new() };
    let whole = program.command.iter().chain(program.options.values()).map(String::as_str);
    let lines = program.command.iter().chain(&program.init);
    let names = whole.chain(lines.flat_map(|line| line.split([' ', '=', ',', ':'])));
    let mut files = Vec::from_iter(names.map(|name| (name, folder.join(name))));
    if let Some(name) = program.command.first().filter(|name| !folder.join(name).is_file()) {
        let folders = std::env::var_os("PATH").unwrap_or_default();
        let found = std::env::split_paths(&folders)
            .map(|folder| folder.join(name))
            .find(|path| path.is_file());
        files.extend(found.map(|path| (name.as_str(), path)));
    }
    files.retain(|(_, path)| path.is_file());
    files
}
