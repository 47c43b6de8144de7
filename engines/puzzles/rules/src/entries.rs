//! Puzzles and hidden engines as users name them.

use std::any::{Any, TypeId};
use std::sync::Arc;

use parlour_rules::{EngineFactory, Error, Key, Limits, Params, Result, Spec};

use crate::hidden::engine_factory;
use crate::{Files, HiddenEngine, HiddenGame, Puzzle, Settings};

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

    /// The puzzle that `spec` names.
    #[doc(hidden)]
    pub fn bind(&self, spec: &Spec, files: &Files) -> Result<Puzzle> {
        let mut settings = Settings::new(spec, &self.keys, files)?;
        let puzzle = (self.bind)(&mut settings)?;
        settings.finish(puzzle)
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
            Ok(engine_factory(game, move || engine.clone()))
        };
        Self { name, summary, keys: keys.to_vec(), game: TypeId::of::<G>(), build: Arc::new(build) }
    }

    /// Whether the two have one name for one game.
    #[doc(hidden)]
    pub fn replaces(&self, other: &Self) -> bool {
        (self.name, self.game) == (other.name, other.game)
    }

    /// Those of `entries` that play the hidden game of `puzzle`, after the `random` that plays them all.
    #[doc(hidden)]
    pub fn for_puzzle(entries: &[Self], puzzle: &Puzzle) -> Result<Vec<Self>> {
        let hidden_game = puzzle.any_hidden_game()?;
        let game = (&*hidden_game as &dyn Any).type_id();
        let build: Arc<Build> = Arc::new(move |_, _, _| Ok(hidden_game.clone().random()));
        let random = Self { name: "random", summary: "", keys: Vec::new(), game, build };
        let own: Vec<_> = entries.iter().filter(|entry| entry.game == game).cloned().collect();
        let is_replaced = own.iter().any(|entry| entry.replaces(&random));
        Ok((!is_replaced).then_some(random).into_iter().chain(own).collect())
    }

    /// The engine, ready to play the hidden game of `puzzle`.
    #[doc(hidden)]
    pub fn build(
        &self,
        puzzle: &Puzzle,
        params: &Params,
        limits: &Limits,
    ) -> Result<EngineFactory> {
        (self.build)(puzzle.any_hidden_game()?, params, limits)
            .map_err(|error| error.as_refusal_of(puzzle.spec()))
    }
}
