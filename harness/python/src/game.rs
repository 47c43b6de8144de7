//! `Game` and `State`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1, PyArrayDyn, PyArrayMethods};
use parlour::BoundGame;
use parlour::rules::{Error, Position, Result};
use parlour::tools;
use parlour::tools::learning::{Batch, Encoding};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::errors::{guarded, shown};
use crate::rules::PythonGame;
use crate::session::Session;

/// A game for two who see everything: from a spec such as "hex:size=5", or from `Rules`.
#[pyclass(frozen, module = "parlour")]
pub(crate) struct Game {
    pub(crate) bound: BoundGame,
    /// The spec, with every key.
    #[pyo3(get)]
    spec: String,
}

impl Game {
    pub(crate) fn of(bound: BoundGame) -> Self {
        Self { spec: bound.any().spec(), bound }
    }

    pub(crate) fn encoding(&self) -> PyResult<Arc<Encoding>> {
        guarded(|| self.bound.encoding())
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(game: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(game) = game.cast::<Self>() {
            return Ok(Self::of(game.get().bound.clone()));
        }
        let bound = guarded(|| match game.extract::<&str>() {
            Ok(spec) => Session::default().catalog().game(spec),
            Err(_) => PythonGame::bind(game, false),
        });
        bound.map(Self::of)
    }

    /// The state before the first move.
    fn start(game: &Bound<'_, Self>) -> PyResult<State> {
        Ok(State::new(
            game.as_unbound(),
            game.py(),
            guarded(|| Ok(game.get().bound.any().start()))?,
        ))
    }

    /// The state that `position` describes, in the game's notation.
    fn state(game: &Bound<'_, Self>, position: &str) -> PyResult<State> {
        let position = guarded(|| game.get().bound.any().parse_position(position))?;
        Ok(State::new(game.as_unbound(), game.py(), position))
    }

    /// How many actions there are. An action is the number of a move.
    #[getter]
    fn num_actions(&self) -> PyResult<usize> {
        Ok(self.encoding()?.action_count())
    }

    /// The shape of one observation.
    #[getter]
    fn observation_shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.encoding()?.shape())
    }

    /// The action of a move.
    #[pyo3(signature = (text, /))]
    fn action(&self, text: &str) -> PyResult<usize> {
        guarded(|| self.bound.encoding()?.action(text))
    }

    /// The move of an action.
    #[pyo3(name = "move")]
    fn move_text(&self, action: i64) -> PyResult<String> {
        guarded(|| Ok(self.bound.encoding()?.move_text(action)?.into()))
    }

    /// The `Rules` that it was made of, or None for a built-in game.
    #[getter]
    fn rules(&self, py: Python<'_>) -> Option<Py<PyAny>> {
        self.bound.any().typed::<PythonGame>().map(|game| game.rules.clone_ref(py))
    }

    fn __reduce__<'py>(game: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        game.py().import("parlour._loading")?.call_method1("reduce_game", (game,))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.spec == other.spec
    }

    fn __hash__(&self) -> u64 {
        hash_of(&self.spec)
    }

    fn __str__(&self) -> &str {
        &self.spec
    }

    fn __repr__(&self) -> String {
        format!("parlour.Game({:?})", self.spec)
    }
}

fn hash_of(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A position of a game. It is immutable, hashable and picklable.
#[pyclass(frozen, module = "parlour")]
pub(crate) struct State {
    /// Its game.
    #[pyo3(get)]
    pub(crate) game: Py<Game>,
    pub(crate) position: Position,
}

impl State {
    pub(crate) fn new(game: &Py<Game>, py: Python<'_>, position: Position) -> Self {
        Self { game: game.clone_ref(py), position }
    }

    fn identity(&self) -> (String, usize) {
        (self.position.exact_text(), self.turn())
    }

    fn batch(&self) -> PyResult<Batch> {
        guarded(|| Batch::of(&*self.game.get().bound.encoding()?, &[&self.position]))
    }

    /// A text that reads back with the right side to move, which some notations leave out.
    fn full_text(&self) -> Result<String> {
        let text = self.position.exact_text();
        let read = self.game.get().bound.any().parse_position(&text)?;
        Ok(if read.turn() == self.position.turn() { text } else { text + ":o" })
    }
}

#[pymethods]
impl State {
    /// The legal moves: none, once the game is over.
    fn moves(&self) -> PyResult<Vec<String>> {
        guarded(|| self.position.moves())
    }

    /// The state after a move. This one stays as it is.
    #[pyo3(signature = (text, /))]
    fn play(&self, text: &Bound<'_, PyAny>) -> PyResult<Self> {
        let not_text = |_| {
            Error::input(format_args!(
                "a move is text, not {}; game.move(action) gives an action's",
                shown(text)
            ))
        };
        let after = guarded(|| self.position.after(text.extract().map_err(not_text)?))?;
        Ok(Self::new(&self.game, text.py(), after))
    }

    /// Who is to move: 0 or 1.
    #[getter]
    fn turn(&self) -> usize {
        self.position.turn().index()
    }

    /// None while the game goes on; then "first", "second" or "draw".
    #[getter]
    fn outcome(&self) -> Option<String> {
        Some(self.position.outcome()?.winner().map_or("draw".into(), |winner| winner.to_string()))
    }

    /// The value that a game's own `Rules` have for this state, or None in a built-in game.
    #[getter]
    fn value(&self, py: Python<'_>) -> Option<Py<PyAny>> {
        self.position.state::<PythonGame>().ok().map(|state| state.object.clone_ref(py))
    }

    /// The position as the side to move sees it, as float32.
    fn observation<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<f32>>> {
        self.batch()?.observations.into_pyarray(py).reshape(self.game.get().encoding()?.shape())
    }

    /// For each action, whether it is legal.
    fn legal_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        Ok(self.batch()?.masks.into_pyarray(py))
    }

    /// The board as lines of text.
    fn diagram(&self) -> PyResult<String> {
        guarded(|| Ok(self.position.diagram()))
    }

    fn _full_text(&self) -> PyResult<String> {
        guarded(|| self.full_text())
    }

    /// A notebook shows this.
    fn _repr_svg_(&self) -> PyResult<String> {
        guarded(|| tools::svg_of(&self.position))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (py.get_type::<Game>().getattr("state")?, (&self.game, self._full_text()?))
            .into_pyobject(py)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.game.get().spec == other.game.get().spec && self.identity() == other.identity()
    }

    fn __hash__(&self) -> u64 {
        hash_of(&self.identity())
    }

    fn __str__(&self) -> String {
        self.position.text()
    }

    fn __repr__(&self) -> String {
        format!("<parlour.State {} of {}>", self.position.text(), self.game.get().spec)
    }
}
