//! The catalog of one job: the built-in one, with the games and functions that Python has given or named.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use parlour::rules::{Error, Key, Params, Result};
use parlour::tools::learning::{Loader, Spec};
use parlour::{BoundGame, Catalog};
use pyo3::prelude::*;

use crate::errors::refused;
use crate::rules::PythonGame;

pub(crate) const FUNCTION_KEYS: [Key; 2] = [
    Key::optional("file", "the Python file"),
    Key::new("function", "policy", "the name of the function in it"),
];

type BySource<T> = HashMap<(Option<PathBuf>, String), T>;

#[derive(Clone, Default)]
pub(crate) struct Session(Arc<Shared>);

#[derive(Default)]
struct Shared {
    /// By full spec with no folder, and by each spec that a game was loaded with.
    games: Mutex<BySource<BoundGame>>,
    /// The caller's functions, by the names that specs have for them.
    functions: HashMap<String, Py<PyAny>>,
    /// Each function that has become an engine, by its file as written and its name.
    engines: Mutex<BySource<Arc<Py<PyAny>>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    pub(crate) fn new(
        games: impl IntoIterator<Item = BoundGame>,
        functions: HashMap<String, Py<PyAny>>,
    ) -> Self {
        let games = games.into_iter().map(|game| ((None, game.any().spec()), game)).collect();
        Self(Arc::new(Shared { games: Mutex::new(games), functions, ..Shared::default() }))
    }

    /// With no engine in Python.
    pub(crate) fn catalog(&self) -> Catalog {
        parlour::builtin().with_loader(Arc::new(self.clone()))
    }

    /// The function that the keys name, and whether it has two arguments.
    pub(crate) fn function(&self, py: Python<'_>, params: &Params) -> Result<(Py<PyAny>, bool)> {
        let (file, name) =
            (params.path("file"), params.parsed("function", |name| Ok(name.to_owned()))?);
        let given = self.0.functions.get(&name).filter(|_| file.is_none());
        let found = py
            .import("parlour._engines")
            .and_then(|module| module.call_method1("find", (given, &file, &name))?.extract());
        let (function, has_two_arguments): (Py<PyAny>, _) =
            found.map_err(|exception| refused(py, exception))?;
        let written = file.map(|_| params.parsed("file", |file| Ok(file.into()))).transpose()?;
        let replaced =
            lock(&self.0.engines).insert((written, name), Arc::new(function.clone_ref(py)));
        // Dropping it may run Python code, so the lock is let go first.
        drop(replaced);
        Ok((function, has_two_arguments))
    }
}

impl Loader for Session {
    fn load(&self, spec: &Spec, folder: &Path) -> Result<BoundGame> {
        let game = Python::attach(|py| {
            let arguments = (spec.name(), spec.settings().to_vec(), folder);
            let rules = py
                .import("parlour._loading")
                .and_then(|module| module.call_method1("load_rules", arguments));
            PythonGame::bind(&rules.map_err(|exception| refused(py, exception))?, false)
        })?;
        let full = game.any().spec();
        if spec.get("source").is_some_and(|source| {
            full.parse::<Spec>().is_ok_and(|full| full.get("source") != Some(source))
        }) {
            return Err(Error::input(format_args!("the rules have changed, and are now {full}")));
        }
        let mut games = lock(&self.0.games);
        let game = games.entry((None, full)).or_insert(game).clone();
        games.insert((Some(folder.into()), spec.to_string()), game.clone());
        Ok(game)
    }

    fn loaded(&self, spec: &Spec, folder: &Path) -> Option<BoundGame> {
        let games = lock(&self.0.games);
        [None, Some(folder.into())]
            .into_iter()
            .find_map(|folder| games.get(&(folder, spec.to_string())))
            .cloned()
    }

    fn engine_source(&self, spec: &Spec) -> Option<(String, String)> {
        let (file, name) = (spec.get("file"), spec.get("function").or(FUNCTION_KEYS[1].default)?);
        ["python", "puct"].contains(&spec.name()).then_some(())?;
        let function = lock(&self.0.engines).get(&(file.map(PathBuf::from), name.into()))?.clone();
        let digest = Python::attach(|py| {
            py.import("parlour._source")?.call_method1("code_digest", (&*function,))?.extract()
        });
        Some((file.unwrap_or(name).into(), digest.ok()?))
    }
}
