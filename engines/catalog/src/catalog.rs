use std::path::{Path, PathBuf};
use std::sync::Arc;

use parlour_puzzle_rules::{Files, HiddenEngineEntry, Puzzle, PuzzleEntry};
use parlour_rules::text::quoted;
use parlour_rules::{
    AnyGame, EngineFactory, Error, Key, Limits, Params, Result, Spec, unknown_name,
};

use crate::outside::{Launcher, PYTHON_ENGINES, PYTHON_GAMES, needs_python};
use crate::records::RecordFormat;
use crate::{BoundGame, EngineEntry, GameEntry, Loader};

/// What a spec names.
#[derive(Clone)]
pub enum Subject {
    /// A game for two who see everything.
    Game(BoundGame),
    /// A puzzle, a game of hidden information, or both.
    Puzzle(Puzzle),
}

/// The games, puzzles and engines that a program offers. The default has the generic engines and no game.
#[derive(Clone)]
pub struct Catalog {
    games: Vec<GameEntry>,
    engines: Vec<EngineEntry>,
    puzzles: Vec<PuzzleEntry>,
    hidden_engines: Vec<HiddenEngineEntry>,
    /// Where the paths in specs start.
    folder: PathBuf,
    loader: Option<Arc<dyn Loader>>,
    /// Whether specs come from a stored file, and so may not have code run.
    is_for_stored_specs: bool,
    launcher: Option<Arc<Launcher>>,
}

impl Default for Catalog {
    fn default() -> Self {
        let (games, puzzles, hidden_engines, folder, loader, is_for_stored_specs, launcher) =
            Default::default();
        let engines = crate::engines::generic();
        Self {
            games,
            engines,
            puzzles,
            hidden_engines,
            folder,
            loader,
            is_for_stored_specs,
            launcher,
        }
    }
}

impl Catalog {
    /// Adds a game, in place of any with its name.
    #[must_use]
    pub fn with_game(mut self, entry: GameEntry) -> Self {
        self.games.retain(|known| known.name != entry.name);
        self.puzzles.retain(|known| known.name != entry.name);
        for mcts in self.engines.iter_mut().filter(|engine| engine.name == "mcts") {
            let new = entry.mcts_keys.iter().filter(|key| !mcts.keys.contains(key));
            mcts.keys.append(&mut new.copied().collect());
        }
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
        self.puzzles.retain(|known| known.name != entry.name);
        self.puzzles.push(entry);
        self
    }

    /// Adds an engine for a game of hidden information, in place of any with its name there.
    #[must_use]
    pub fn with_hidden_engine(mut self, entry: HiddenEngineEntry) -> Self {
        self.hidden_engines.retain(|known| !entry.replaces(known));
        self.hidden_engines.push(entry);
        self
    }

    /// The same catalog, with the paths in the specs of its games and engines starting at `folder`.
    #[must_use]
    #[doc(hidden)]
    pub fn reading_from(&self, folder: &Path) -> Self {
        Self { folder: folder.into(), ..self.clone() }
    }

    /// Lets it load the games that are written in Python.
    #[must_use]
    #[doc(hidden)]
    pub fn with_loader(self, loader: Arc<dyn Loader>) -> Self {
        Self { loader: Some(loader), ..self }
    }

    /// Lets `launch` make an engine of the words after `cmd:`, with paths that start at a folder.
    #[must_use]
    #[doc(hidden)]
    pub fn with_launcher(
        self,
        launch: impl Fn(&AnyGame, &str, &Path, &Limits) -> Result<EngineFactory> + Send + Sync + 'static,
    ) -> Self {
        Self { launcher: Some(Arc::new(launch)), ..self }
    }

    /// The same catalog for the specs in a certificate or a journal. It runs no code that they name, so a
    /// game in Python is found only once the user has named it too.
    #[must_use]
    #[doc(hidden)]
    pub fn for_stored_specs(&self) -> Self {
        Self { is_for_stored_specs: true, ..self.clone() }
    }

    /// See [`Loader::engine_source`].
    #[doc(hidden)]
    pub fn engine_source(&self, spec: &str) -> Option<(String, String)> {
        self.loader.as_ref()?.engine_source(&spec.parse().ok()?)
    }

    /// Whether the name in `spec` is that of a game.
    #[doc(hidden)]
    pub fn is_game(&self, spec: &str) -> bool {
        let mut names = self.games.iter().map(|entry| entry.name).chain(PYTHON_GAMES);
        names.any(|name| has_name(spec, name))
    }

    /// Whether the name in `spec` is that of an engine.
    #[doc(hidden)]
    pub fn is_engine(&self, spec: &str) -> bool {
        let mut names = self.engines.iter().map(|entry| entry.name).chain(PYTHON_ENGINES);
        names.any(|name| has_name(spec, name)) || Spec::command_in(spec).is_some()
    }

    /// The puzzles and the games of hidden information, in the order they were added.
    #[doc(hidden)]
    pub fn puzzles(&self) -> &[PuzzleEntry] {
        &self.puzzles
    }

    /// The engines for those games.
    #[doc(hidden)]
    pub fn hidden_engines(&self) -> &[HiddenEngineEntry] {
        &self.hidden_engines
    }

    /// Whether the name in `spec` is that of one of the [`puzzles`](Self::puzzles).
    #[doc(hidden)]
    pub fn is_puzzle(&self, spec: &str) -> bool {
        self.puzzles.iter().any(|entry| has_name(spec, entry.name))
    }

    /// The puzzle or the game that `spec` names. It fails as [`game`](Self::game) does.
    #[doc(hidden)]
    pub fn subject(&self, spec: &str) -> Result<Subject> {
        match self.is_puzzle(spec) {
            true => self.puzzle(spec, &Files::Folder(self.folder.clone())).map(Subject::Puzzle),
            false => self.game(spec).map(Subject::Game),
        }
    }

    /// The puzzle that `spec` names, made from `files`.
    #[doc(hidden)]
    pub fn puzzle(&self, spec: &str, files: &Files) -> Result<Puzzle> {
        let (entry, spec) = find("game", spec, &self.puzzles, |entry| entry.name, [])?;
        entry.bind(&spec, files).map_err(|error| error.at(format_args!("game {}", entry.name)))
    }

    /// As [`engine`](Self::engine), for a game with or without secrets.
    #[doc(hidden)]
    pub fn engine_for(
        &self,
        subject: &Subject,
        spec: &str,
        limits: &Limits,
    ) -> Result<EngineFactory> {
        let puzzle = match subject {
            Subject::Game(game) => return self.engine(game, spec, limits),
            Subject::Puzzle(puzzle) => puzzle,
        };
        let entries = HiddenEngineEntry::for_puzzle(&self.hidden_engines, puzzle)?;
        let (entry, spec) = find("engine", spec, &entries, |entry| entry.name, [])
            .map_err(|error| error.at(format_args!("at {}", puzzle.spec())))?;
        let built =
            spec.params(&entry.keys).and_then(|params| entry.build(puzzle, &params, limits));
        built.map_err(|error| error.at(format_args!("engine {}", entry.name)))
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
        if self.is_puzzle(spec) {
            let cause = "this command is for two players who see everything";
            return Err(Error::input(cause).at(format_args!("game {}", quoted(spec))));
        }
        if self.is_game(spec) && !self.games.iter().any(|entry| has_name(spec, entry.name)) {
            return self
                .python_game(&Spec::of("game", spec)?)
                .map_err(|error| error.at(format_args!("game {}", quoted(spec))));
        }
        let puzzles = self.puzzles.iter().map(|entry| entry.name);
        let (entry, spec) = find("game", spec, &self.games, |entry| entry.name, puzzles)?;
        let bound = self.params(&spec, &entry.keys).and_then(|params| (entry.bind)(&params));
        bound.map_err(|error| error.at(format_args!("game {}", entry.name)))
    }

    fn python_game(&self, spec: &Spec) -> Result<BoundGame> {
        let loader = self.loader.as_ref().ok_or_else(needs_python)?;
        match loader.loaded(spec, &self.folder) {
            Some(game) => Ok(game),
            None if self.is_for_stored_specs => Err(Error::input(
                "Parlour runs no code that a stored file names, so name these very rules yourself, as with --game",
            )),
            None => loader.load(spec, &self.folder),
        }
    }

    /// The engine that `spec` names, ready to play `game`. For `perfect` this solves the game.
    ///
    /// # Errors
    /// If the name, a key or a value is wrong, or the engine cannot play this game.
    pub fn engine(&self, game: &BoundGame, spec: &str, limits: &Limits) -> Result<EngineFactory> {
        if self.is_engine(spec) && !self.engines.iter().any(|entry| has_name(spec, entry.name)) {
            let built = match (Spec::command_in(spec), &self.launcher) {
                (Some(command), Some(launch)) => launch(game.any(), command, &self.folder, limits),
                (Some(_), None) => Err(Error::input("only a job can start an outside engine")),
                (None, _) => Err(needs_python()),
            };
            return built.map_err(|error| error.at(format_args!("engine {}", quoted(spec))));
        }
        let (entry, spec) = find("engine", spec, &self.engines, |entry| entry.name, [])?;
        let built =
            self.params(&spec, &entry.keys).and_then(|params| (entry.build)(game, &params, limits));
        built.map_err(|error| error.at(format_args!("engine {}", entry.name)))
    }

    fn params(&self, spec: &Spec, keys: &[Key]) -> Result<Params> {
        Ok(spec.params(keys)?.reading_from(&self.folder))
    }
}

fn has_name(spec: &str, name: &str) -> bool {
    spec.split(':').next().unwrap_or_default().trim().eq_ignore_ascii_case(name)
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
