//! The certificates in a folder, by what they are about. Their names count for nothing.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use parlour_catalog::Catalog;
use parlour_check::{Checked, check};
use parlour_files::binary::{FileReader, Header, Part};
use parlour_files::{files_below, has_extension, record_input};
use parlour_puzzle_check::Certificate;
use parlour_puzzle_rules::{Files, Puzzle};
use parlour_rules::{AnyGame, Error, ErrorKind, Limits, Result};

/// The files below `folder` that are named as certificates, or begin as one.
///
/// # Errors
/// If it cannot be listed.
pub fn certificates_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_proof = |file: &FileReader| !file.header().claims.is_empty() && !file.has_only_values();
    let is_certificate = |path: &PathBuf| {
        has_extension(path, "cert")
            || Certificate::is_at(&Part::whole(path))
            || FileReader::open(path)
                .map_or_else(|error| error.kind() == ErrorKind::Failed, |file| is_proof(&file))
            || Part::all_in(path).is_ok_and(|parts| parts.len() > 1)
    };
    Ok(files_below(folder)?.into_iter().filter(is_certificate).collect())
}

pub(crate) struct StoredGame {
    pub(crate) part: Part,
    pub(crate) header: Header,
    checked: OnceCell<Result<Checked>>,
}

impl StoredGame {
    /// The checker reads it once, unless it runs out of time.
    pub(crate) fn checked(&self, game: &AnyGame, limits: &Limits) -> Result<&Checked> {
        if let Some(checked) = self.checked.get() {
            return checked.as_ref().map_err(Clone::clone);
        }
        match FileReader::open_part(&self.part).and_then(|file| check(&file, game, limits)) {
            Err(error) if error.kind() != ErrorKind::Failed => Err(error),
            checked => self.checked.get_or_init(|| checked).as_ref().map_err(Clone::clone),
        }
    }
}

/// The certificates from which claims are to be decided.
#[derive(Default)]
pub struct StoredCertificates {
    /// By the game's spec.
    games: HashMap<String, Vec<StoredGame>>,
    /// By the position.
    puzzles: HashMap<String, Vec<(Puzzle, Part)>>,
    /// Why the first file that cannot be read cannot.
    unread: Option<Error>,
}

impl StoredCertificates {
    /// Reads what each certificate below `path` says that it proves. `path` may be one file too.
    ///
    /// # Errors
    /// If there is no such folder, or the work is stopped.
    pub fn at(catalog: &Catalog, path: &Path, limits: &Limits) -> Result<Self> {
        let mut stored = Self::default();
        for file in if path.is_file() { vec![path.into()] } else { certificates_below(path)? } {
            record_input(&file);
            let parts = Part::all_in(&file).map_err(|error| stored.unread.get_or_insert(error));
            for part in parts.unwrap_or_default() {
                limits.check()?;
                if let Err(error) = stored.add(catalog, part, limits) {
                    stored.unread.get_or_insert(error);
                }
            }
        }
        Ok(stored)
    }

    fn add(&mut self, catalog: &Catalog, part: Part, limits: &Limits) -> Result<()> {
        if Certificate::is_at(&part) {
            let Certificate { game, files, position, .. } = Certificate::read(&part, limits)?;
            let puzzle =
                catalog.puzzle(&game, &Files::Held(files)).map_err(|error| error.at(&part))?;
            self.puzzles.entry(position).or_default().push((puzzle, part));
        } else {
            let header = FileReader::open_part(&part)?.header().clone();
            let of_game = self.games.entry(header.game.clone()).or_default();
            of_game.push(StoredGame { part, header, checked: OnceCell::new() });
        }
        Ok(())
    }

    pub(crate) fn of_game(&self, game: &AnyGame) -> &[StoredGame] {
        self.games.get(&game.spec()).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn of_puzzle(&self, puzzle: &Puzzle, position: &str) -> impl Iterator<Item = &Part> {
        let same_position = self.puzzles.get(position).into_iter().flatten();
        same_position.filter(|(own, _)| own.is_same(puzzle)).map(|(_, part)| part)
    }

    /// Why a case is undecided, when nothing that fits it was refused.
    pub(crate) fn none_fits(&self) -> Error {
        let unread = self.unread.iter().map(|error| format!("; one cannot be read: {error}"));
        Error::undecided(String::from("no certificate decides it") + &String::from_iter(unread))
    }
}
