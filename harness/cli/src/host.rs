//! The catalog, as the arena asks for it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;

use parlour_arena::{Host, RecordedOpenings, RunOptions};
use parlour_catalog::{BoundGame, Catalog};
use parlour_puzzle_rules::{Files, Puzzle};
use parlour_rules::{AnyGame, AnyOracle, EngineFactory, Error, Result, Spec};

use crate::context::Context;

pub(crate) struct CatalogHost<'a> {
    context: &'a Context,
    catalog: Catalog,
    /// By full spec, so that a game is solved once for its engines, its grading and its table.
    games: RefCell<HashMap<String, BoundGame>>,
    files: Files,
}

impl<'a> CatalogHost<'a> {
    pub(crate) fn new(context: &'a Context) -> Self {
        Self {
            context,
            catalog: context.catalog.clone(),
            games: RefCell::default(),
            files: Files::default(),
        }
    }

    /// Makes the paths in specs start at `folder`.
    pub(crate) fn reading_from(self, folder: &Path) -> Self {
        Self {
            files: Files::Folder(folder.into()),
            catalog: self.catalog.reading_from(folder),
            ..self
        }
    }

    fn puzzle(&self, spec: &str) -> Result<Option<Puzzle>> {
        let shelf = self.catalog.shelf();
        shelf.has(spec).then(|| shelf.puzzle(spec, &self.files)).transpose()
    }

    pub(crate) fn bound(&self, spec: &str) -> Result<BoundGame> {
        let game = self.catalog.game(spec)?;
        Ok(self.games.borrow_mut().entry(game.any().spec()).or_insert(game).clone())
    }
}

impl Host for CatalogHost<'_> {
    fn game(&self, spec: &str) -> Result<AnyGame> {
        match self.puzzle(spec)? {
            Some(puzzle) => puzzle.refereed(),
            None => Ok(self.bound(spec)?.any().clone()),
        }
    }

    fn engine(&self, game: &AnyGame, spec: &str) -> Result<EngineFactory> {
        let (catalog, limits) = (&self.catalog, &self.context.limits);
        match self.puzzle(&game.spec())? {
            Some(puzzle) => catalog.shelf().engine(&puzzle, spec, limits),
            None => catalog.engine(&self.bound(&game.spec())?, spec, limits),
        }
    }

    fn engine_takes(&self, spec: &str, key: &str) -> bool {
        let is_named = |name: &str| spec.parse::<Spec>().is_ok_and(|spec| spec.name() == name);
        let entry = self.catalog.engines().iter().find(|entry| is_named(entry.name));
        entry.is_some_and(|entry| entry.keys.iter().any(|known| known.name == key))
    }

    fn has_secrets(&self, game: &AnyGame) -> bool {
        self.catalog.shelf().has(&game.spec())
    }

    fn quick_oracle(&self, game: &AnyGame) -> Result<Option<AnyOracle>> {
        if self.has_secrets(game) {
            return Ok(None);
        }
        self.bound(&game.spec())?.quick_oracle(&self.context.limits)
    }

    fn oracle(&self, game: &AnyGame) -> Result<AnyOracle> {
        if self.has_secrets(game) {
            return Err(Error::undecided("a position with secrets has no one value"));
        }
        self.bound(&game.spec())?.dependable_oracle(&self.context.limits)
    }

    fn openings(
        &self,
        spec: &str,
        source: &str,
        folder: &Path,
        plies: Option<usize>,
    ) -> Result<Option<RecordedOpenings>> {
        if self.catalog.shelf().has(spec) {
            return Ok(None);
        }
        crate::recorded_openings::read(self.context, spec, source, folder, plies)
    }
}

pub(crate) fn run_options(context: &Context) -> RunOptions {
    let mut options = RunOptions::default();
    options.threads = rayon::current_num_threads();
    options.stop = context.limits.stop().clone();
    // Linux's link still works when a new build has replaced the file during a long run.
    let link = std::path::PathBuf::from("/proc/self/exe");
    options.guard = if link.exists() { Some(link) } else { std::env::current_exe().ok() };
    options
}
