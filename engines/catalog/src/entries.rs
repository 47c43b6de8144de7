//! Games and engines as users name them.

use std::sync::Arc;

use parlour_rules::{EngineFactory, Key, Limits, Params, Result};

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
    pub(crate) bind: Arc<Bind>,
    records: Option<Arc<dyn RecordFormat>>,
    pub(crate) mcts_keys: &'static [Key],
}

impl GameEntry {
    /// `bind` reads the keys' values and makes the game, usually through a [`Binding`](crate::Binding).
    pub fn new(
        name: &'static str,
        summary: &'static str,
        keys: &[Key],
        bind: impl Fn(&Params) -> Result<BoundGame> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            summary,
            keys: keys.to_vec(),
            bind: Arc::new(bind),
            records: None,
            mcts_keys: &[],
        }
    }

    /// Lets commands read and write the game's records.
    #[must_use]
    pub fn with_records(self, format: impl RecordFormat + 'static) -> Self {
        Self { records: Some(Arc::new(format)), ..self }
    }

    /// Adds the keys of the game's own MCTS to those of `mcts`.
    #[must_use]
    #[doc(hidden)]
    pub fn with_mcts_keys(self, mcts_keys: &'static [Key]) -> Self {
        Self { mcts_keys, ..self }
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
    pub(crate) build: Arc<Build>,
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
