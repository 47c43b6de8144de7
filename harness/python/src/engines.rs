//! Python functions as engines.

use std::sync::Arc;

use numpy::{PyArrayMethods, PyReadonlyArray1};
use parlour::rules::{
    AnyEngine, EngineFactory, Error, ErrorKind, Key, Limits, Position, Reply, Result, Turn,
};
use parlour::tools::learning::{
    Batch, Encoding, MoveDistribution, Network, NetworkPolicy, Prediction, Puct, PuctSettings,
};
use parlour::{BoundGame, Catalog, EngineEntry};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping, PyString};

use crate::arrays;
use crate::errors::{raised, shown};
use crate::game::{Game, State};
use crate::session::{FUNCTION_KEYS, Session};

const BATCHED: Key =
    Key::optional("batched", "it takes observations and masks (true if it has two arguments)");

/// The session's catalog, with the engines `python` and `puct`.
pub(crate) fn catalog(session: &Session) -> Catalog {
    let (own, summary) =
        (session.clone(), "A Python function of a state, or of observations and masks");
    let policy = EngineEntry::new(
        "python",
        summary,
        &[&FUNCTION_KEYS[..], &[BATCHED]].concat(),
        move |game, params, _| {
            let (function, has_two_arguments) = Python::attach(|py| own.function(py, params))?;
            match if params.is_set(BATCHED.name) {
                params.flag(BATCHED.name)?
            } else {
                has_two_arguments
            } {
                true => of_network(function, game, None),
                false => Python::attach(|py| of_policy(py, function, game)),
            }
        },
    );
    let (own, keys) = (session.clone(), [&FUNCTION_KEYS[..], &PuctSettings::KEYS].concat());
    let puct = EngineEntry::new(
        "puct",
        "AlphaZero's search, on a Python network",
        &keys,
        move |game, params, _| {
            let settings = PuctSettings::from_params(params)?;
            of_network(Python::attach(|py| own.function(py, params))?.0, game, Some(settings))
        },
    );
    session.catalog().with_engine(policy).with_engine(puct)
}

/// A function of one state, which returns a move or the probabilities of moves.
fn of_policy(py: Python<'_>, function: Py<PyAny>, game: &BoundGame) -> Result<EngineFactory> {
    let policy =
        Policy(Arc::new((function, Py::new(py, Game::of(game.clone())).map_err(Error::input)?)));
    Ok(Arc::new(move || Box::new(policy.clone())))
}

/// A function of observations and masks, which plays by itself or within `puct`.
fn of_network(
    function: Py<PyAny>,
    game: &BoundGame,
    puct: Option<PuctSettings>,
) -> Result<EngineFactory> {
    let encoding = game.encoding()?;
    let own = encoding.clone();
    let network: Network =
        Arc::new(move |batch| Python::attach(|py| predict(function.bind(py), batch, &own)));
    Ok(Arc::new(move || match puct {
        Some(settings) => Box::new(Puct::new(settings, encoding.clone(), network.clone())),
        None => Box::new(NetworkPolicy { encoding: encoding.clone(), network: network.clone() }),
    }))
}

fn predict(function: &Bound<'_, PyAny>, batch: Batch, encoding: &Encoding) -> Result<Prediction> {
    let (py, rows) = (function.py(), batch.rows);
    let [observations, masks] = arrays::of_batch(py, batch, encoding).map_err(Error::input)?;
    let answer = function.call1((observations, masks));
    let answer = answer.map_err(|exception| {
        raised(py, exception, ErrorKind::Crashed, format_args!("on a batch of {rows}"))
    })?;
    let read = || -> PyResult<Prediction> {
        let arrays = py
            .import("parlour._engines")?
            .call_method1("read_prediction", (answer, rows, encoding.action_count()))?;
        let (probabilities, values): (
            PyReadonlyArray1<'_, f64>,
            Option<PyReadonlyArray1<'_, f64>>,
        ) = arrays.extract()?;
        Ok(Prediction {
            probabilities: probabilities.to_vec()?,
            values: values.map(|values| values.to_vec()).transpose()?,
        })
    };
    read().map_err(|exception| {
        Error::new(ErrorKind::Crashed, format_args!("gave a wrong answer: {}", exception.value(py)))
    })
}

#[derive(Clone)]
struct Policy(Arc<(Py<PyAny>, Py<Game>)>);

impl Policy {
    fn ask(&self, py: Python<'_>, position: &Position) -> Result<MoveDistribution> {
        let (function, game) = &*self.0;
        let answer = function.bind(py).call1((State::new(game, py, position.clone()),));
        let answer = answer.map_err(|exception| {
            raised(py, exception, ErrorKind::Crashed, format_args!("in {}", position.text()))
        })?;
        let read = || match answer.cast::<PyString>() {
            Ok(text) => Some(vec![(text.to_str().ok()?.to_owned(), 1.0)]),
            Err(_) if let Ok(moves) = answer.cast::<PyDict>() => moves
                .iter()
                .map(|(text, chance)| Some((text.extract().ok()?, chance.extract().ok()?)))
                .collect(),
            Err(_) => answer.cast::<PyMapping>().ok()?.items().ok()?.extract().ok(),
        };
        let wrong = || Error::input("a policy returns a move as text, or {move: probability}");
        read().ok_or_else(wrong).and_then(MoveDistribution::checked).map_err(|error| {
            Error::new(
                ErrorKind::Crashed,
                format_args!("returned {} in {}: {error}", shown(&answer), position.text()),
            )
        })
    }
}

impl AnyEngine for Policy {
    fn choose(
        &mut self,
        position: &Position,
        turn: &mut Turn<'_>,
        text: &mut String,
    ) -> Result<Reply> {
        text.push_str(&Python::attach(|py| self.ask(py, position))?.draw(position, turn.rng)?);
        Ok(Reply::Moved)
    }

    fn distributions(
        &mut self,
        positions: &[&Position],
        limits: &Limits,
    ) -> Option<Result<Vec<MoveDistribution>>> {
        Some(Python::attach(|py| {
            positions
                .iter()
                .map(|position| limits.check().and_then(|()| self.ask(py, position)))
                .collect()
        }))
    }
}
