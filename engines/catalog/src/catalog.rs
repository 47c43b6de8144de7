use std::path::{Path, PathBuf};
use std::sync::Arc;

use parlour_puzzle_rules::{HiddenEngineEntry, PuzzleEntry, Shelf};
use parlour_rules::text::quoted;
use parlour_rules::{EngineFactory, Error, Key, Limits, Params, Result, Spec, unknown_name};

use crate::BoundGame;
use crate::records::RecordFormat;

type Bind = dyn Fn(&Params) -> Result<BoundGame> + Send + Sync;
type Build = dyn Fn(&BoundGame, &Params, &Limits) -> Result<EngineFactory> + Send + Sync;

/// A game as users name it.
#[derive(Clone)]
pub struct GameEntry {
    /// In lower case.
    pub name: &'static str,
    /// One line for `parlour list`.
    pub summary: &'static str,
    /// The keys of its spec.
    pub keys: Vec<Key>,
    bind: Arc<Bind>,
    records: Option<Arc<dyn RecordFormat>>,
}

impl GameEntry {
    /// `bind` reads the keys' values and makes the game, usually through a [`Binding`](crate::Binding).
    pub fn new(
        name: &'static str,
        summary: &'static str,
        keys: &[Key],
        bind: impl Fn(&Params) -> Result<BoundGame> + Send + Sync + 'static,
    ) -> Self {
        Self { name, summary, keys: keys.to_vec(), bind: Arc::new(bind), records: None }
    }

    /// Lets commands read and write the game's records.
    #[must_use]
    pub fn with_records(self, format: impl RecordFormat + 'static) -> Self {
        Self { records: Some(Arc::new(format)), ..self }
    }

    /// How its records are written, if it has a form of its own.
    pub fn records(&self) -> Option<&dyn RecordFormat> {
        self.records.as_deref()
    }
}

/// An engine as users name it.
#[derive(Clone)]
pub struct EngineEntry {
    /// In lower case.
    pub name: &'static str,
    /// One line for `parlour list`.
    pub summary: &'static str,
    /// The keys of its spec.
    pub keys: Vec<Key>,
    build: Arc<Build>,
}

impl EngineEntry {
    /// `build` reads the keys' values and prepares the engine for one game, or says why it cannot
    /// play that game.
    pub fn new(
        name: &'static str,
        summary: &'static str,
        keys: &[Key],
        build: impl Fn(&BoundGame, &Params, &Limits) -> Result<EngineFactory> + Send + Sync + 'static,
    ) -> Self {
        Self { name, summary, keys: keys.to_vec(), build: Arc::new(build) }
    }
}

/// The games and engines that a program offers. The default has the generic engines and no game.
#[derive(Clone)]
pub struct Catalog {
    games: Vec<GameEntry>,
    engines: Vec<EngineEntry>,
    shelf: Shelf,
    /// Where the paths in specs start.
    folder: PathBuf,
}

impl Default for Catalog {
    fn default() -> Self {
        let (games, shelf, folder) = Default::default();
        Self { games, engines: crate::engines::generic(), shelf, folder }
    }
}

impl Catalog {
    /// Adds a game, in place of any with its name.
    #[must_use]
    pub fn with_game(mut self, entry: GameEntry) -> Self {
        self.games.retain(|known| known.name != entry.name);
        self.shelf.remove(entry.name);
        self.games.push(entry);
        self
    }

    /// Adds an engine, in place of any with its name.
    #[must_use]
    pub fn with_engine(mut self, entry: EngineEntry) -> Self {
        self.engines.retain(|known| known.name != entry.name);
        self.engines.push(entry);
        self
    }

    /// Adds a puzzle or a game of hidden information, in place of any with its name.
    #[must_use]
    pub fn with_puzzle(mut self, entry: PuzzleEntry) -> Self {
        self.games.retain(|known| known.name != entry.name);
        Self { shelf: self.shelf.with_puzzle(entry), ..self }
    }

    /// Adds an engine for a game of hidden information, in place of any with its name there.
    #[must_use]
    pub fn with_hidden_engine(self, entry: HiddenEngineEntry) -> Self {
        Self { shelf: self.shelf.with_engine(entry), ..self }
    }

    /// The same catalog, with the paths in the specs of its games and engines starting at `folder`.
    #[must_use]
    #[doc(hidden)]
    pub fn reading_from(&self, folder: &Path) -> Self {
        Self { folder: folder.into(), ..self.clone() }
    }

    /// The puzzles, the games of hidden information and their engines.
    #[doc(hidden)]
    pub fn shelf(&self) -> &Shelf {
        &self.shelf
    }

    /// The games, in the order they were added.
    pub fn games(&self) -> &[GameEntry] {
        &self.games
    }

    /// How the records of the game that `spec` names are written, if it has a form of its own.
    #[doc(hidden)]
    pub fn records_of(&self, spec: &str) -> Option<&dyn RecordFormat> {
        let spec: Spec = spec.parse().ok()?;
        self.games.iter().find(|entry| entry.name == spec.name())?.records()
    }

    /// The engines, in the order they were added.
    pub fn engines(&self) -> &[EngineEntry] {
        &self.engines
    }

    /// The game that `spec` names.
    ///
    /// # Errors
    /// If the name, a key or a value is wrong; the message quotes the spec.
    pub fn game(&self, spec: &str) -> Result<BoundGame> {
        if self.shelf.has(spec) {
            let cause = "this command is for two players who see everything";
            return Err(Error::input(cause).at(format_args!("game {}", quoted(spec))));
        }
        let puzzles = self.shelf.puzzles().iter().map(|entry| entry.name);
        let (entry, spec) = find("game", spec, &self.games, |entry| entry.name, puzzles)?;
        let bound = self.params(&spec, &entry.keys).and_then(|params| (entry.bind)(&params));
        bound.map_err(|error| error.at(format_args!("game {}", entry.name)))
    }

    /// The engine that `spec` names, ready to play `game`. For `perfect` this solves the game.
    ///
    /// # Errors
    /// If the name, a key or a value is wrong, or the engine cannot play this game.
    pub fn engine(&self, game: &BoundGame, spec: &str, limits: &Limits) -> Result<EngineFactory> {
        let (entry, spec) = find("engine", spec, &self.engines, |entry| entry.name, [])?;
        let built =
            self.params(&spec, &entry.keys).and_then(|params| (entry.build)(game, &params, limits));
        built.map_err(|error| error.at(format_args!("engine {}", entry.name)))
    }

    fn params(&self, spec: &Spec, keys: &[Key]) -> Result<Params> {
        Ok(spec.params(keys)?.reading_from(&self.folder))
    }
}

/// The message for an unknown name also lists `others`.
fn find<'a, E>(
    what: &str,
    text: &str,
    entries: &'a [E],
    name: fn(&E) -> &str,
    others: impl IntoIterator<Item = &'a str>,
) -> Result<(&'a E, Spec)> {
    let spec = Spec::of(what, text)?;
    match entries.iter().find(|entry| name(entry) == spec.name()) {
        Some(entry) => Ok((entry, spec)),
        None => Err(unknown_name(what, spec.name(), entries.iter().map(name).chain(others))),
    }
}
