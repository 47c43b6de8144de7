//! Games and engines whose code is not in this program: Python's, and programs of their own.

use std::path::Path;

use parlour_rules::{AnyGame, EngineFactory, Error, Limits, Result, Spec};

use crate::BoundGame;

/// The names of the specs that only the Python package can load.
pub(crate) const PYTHON_GAMES: [&str; 2] = ["python", "openspiel"];
pub(crate) const PYTHON_ENGINES: [&str; 2] = ["python", "puct"];

/// What the Python package adds to a catalog: the games of `python:` and `openspiel:` specs, whose keys are
/// their own.
pub trait Loader: Send + Sync {
    /// Runs the code that `spec` names. A path starts at `folder`.
    ///
    /// # Errors
    /// If the spec or the code is wrong.
    fn load(&self, spec: &Spec, folder: &Path) -> Result<BoundGame>;

    /// The game, if it has been loaded by this spec or has it for its full spec.
    fn loaded(&self, spec: &Spec, folder: &Path) -> Option<BoundGame>;

    /// For an engine that has been made of a function: the function's name, and a digest of its code.
    fn engine_source(&self, spec: &Spec) -> Option<(String, String)>;
}

/// Makes an engine of the words after `cmd:`. Paths start at the folder.
pub(crate) type Launcher =
    dyn Fn(&AnyGame, &str, &Path, &Limits) -> Result<EngineFactory> + Send + Sync;

pub(crate) fn needs_python() -> Error {
    Error::input(
        "this needs the Python package: run `pip install .` in Parlour's checkout, and use its `parlour` command or `import parlour`",
    )
}
