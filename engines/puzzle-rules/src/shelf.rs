//! Puzzles and hidden engines as users name them.

use std::any::{Any, TypeId};
use std::sync::Arc;

use parlour_rules::{EngineFactory, Error, Key, Limits, Params, Result, Spec, unknown_name};

use crate::hidden::screened;
use crate::{Files, HiddenEngine, HiddenGame, Puzzle, Settings};

/// The engine that plays every hidden game.
const RANDOM: &str = "random";

type Bind = dyn Fn(&mut Settings<'_>) -> Result<Puzzle> + Send + Sync;
type Build =
    dyn Fn(Arc<dyn Any + Send + Sync>, &Params, &Limits) -> Result<EngineFactory> + Send + Sync;

/// A puzzle or a hidden game as users name it.
#[derive(Clone)]
pub struct PuzzleEntry {
    /// In lower case.
    pub name: &'static str,
    /// One line for `parlour list`.
    pub summary: &'static str,
    /// The keys of its spec.
    pub keys: Vec<Key>,
    bind: Arc<Bind>,
}

impl PuzzleEntry {
    /// `bind` reads the keys' values and makes the puzzle.
    pub fn new(
        name: &'static str,
        summary: &'static str,
        keys: &[Key],
        bind: impl Fn(&mut Settings<'_>) -> Result<Puzzle> + Send + Sync + 'static,
    ) -> Self {
        Self { name, summary, keys: keys.to_vec(), bind: Arc::new(bind) }
    }
}

/// An engine for one type of hidden game, as users name it.
#[derive(Clone)]
pub struct HiddenEngineEntry {
    /// In lower case. Engines for different games may share a name.
    pub name: &'static str,
    /// One line for `parlour list`.
    pub summary: &'static str,
    /// The keys of its spec.
    pub keys: Vec<Key>,
    game: TypeId,
    build: Arc<Build>,
}

impl HiddenEngineEntry {
    /// `build` reads the keys' values and makes the engine, of which each thread gets a clone.
    pub fn new<G: HiddenGame, E: HiddenEngine<G> + Clone + Sync + 'static>(
        name: &'static str,
        summary: &'static str,
        keys: &[Key],
        build: impl Fn(&G, &Params, &Limits) -> Result<E> + Send + Sync + 'static,
    ) -> Self {
        let build = move |game: Arc<dyn Any + Send + Sync>, params: &Params, limits: &Limits| {
            let game = game.downcast::<G>().map_err(|_| Error::input("it plays another game"))?;
            let engine = build(&game, params, limits)?;
            Ok(screened(game, move || engine.clone()))
        };
        Self { name, summary, keys: keys.to_vec(), game: TypeId::of::<G>(), build: Arc::new(build) }
    }
}

/// The puzzles and hidden engines that a program offers.
#[derive(Clone, Default)]
pub struct Shelf {
    puzzles: Vec<PuzzleEntry>,
    engines: Vec<HiddenEngineEntry>,
}

impl Shelf {
    /// Adds a puzzle, in place of any with its name.
    #[must_use]
    pub fn with_puzzle(mut self, entry: PuzzleEntry) -> Self {
        self.remove(entry.name);
        self.puzzles.push(entry);
        self
    }

    /// Takes away the puzzle with this name, if there is one.
    pub fn remove(&mut self, name: &str) {
        self.puzzles.retain(|known| known.name != name);
    }

    /// Adds an engine, in place of any with its name for its game.
    #[must_use]
    pub fn with_engine(mut self, entry: HiddenEngineEntry) -> Self {
        self.engines.retain(|known| (known.name, known.game) != (entry.name, entry.game));
        self.engines.push(entry);
        self
    }

    /// The puzzles, in the order they were added.
    pub fn puzzles(&self) -> &[PuzzleEntry] {
        &self.puzzles
    }

    /// The engines, in the order they were added.
    pub fn engines(&self) -> &[HiddenEngineEntry] {
        &self.engines
    }

    /// Whether the name in `spec` is a puzzle's.
    pub fn has(&self, spec: &str) -> bool {
        let name = spec.split(':').next().unwrap_or_default().trim();
        self.puzzles.iter().any(|entry| entry.name.eq_ignore_ascii_case(name))
    }

    /// The puzzle that `spec` names.
    ///
    /// # Errors
    /// If the name, a key, a value or a file is wrong.
    pub fn puzzle(&self, spec: &str, files: &Files) -> Result<Puzzle> {
        let spec = Spec::of("game", spec)?;
        let names = self.puzzles.iter().map(|entry| entry.name);
        let entry = self.puzzles.iter().find(|entry| entry.name == spec.name());
        let entry = entry.ok_or_else(|| unknown_name("game", spec.name(), names))?;
        let bound = Settings::new(&spec, &entry.keys, files).and_then(|mut settings| {
            let puzzle = (entry.bind)(&mut settings)?;
            settings.finish(puzzle)
        });
        bound.map_err(|error| error.at(format_args!("game {}", entry.name)))
    }

    /// The engine that `spec` names, ready to play the hidden game of `puzzle`.
    ///
    /// # Errors
    /// If the name, a key or a value is wrong, or the engine cannot play this game.
    pub fn engine(&self, puzzle: &Puzzle, spec: &str, limits: &Limits) -> Result<EngineFactory> {
        let (contest, spec) = (puzzle.any_contest()?, Spec::of("engine", spec)?);
        let game: Arc<dyn Any + Send + Sync> = contest.clone();
        let own = self.engines.iter().filter(|entry| entry.game == (*game).type_id());
        let built = match own.clone().find(|entry| entry.name == spec.name()) {
            Some(entry) => spec
                .params(&entry.keys)
                .and_then(|params| (entry.build)(game.clone(), &params, limits)),
            None if spec.name() == RANDOM => spec.params(&[]).map(|_| contest.random()),
            None => {
                let names = [RANDOM].into_iter().chain(own.map(|entry| entry.name));
                let error = unknown_name("engine", spec.name(), names);
                return Err(error.at(format_args!("at {}", puzzle.spec())));
            }
        };
        let built = built.map_err(|error| error.as_refusal_of(puzzle.spec()));
        built.map_err(|error| error.at(format_args!("engine {}", spec.name())))
    }
}
