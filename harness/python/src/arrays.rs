//! Batches as numpy arrays, and the environments.

use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use parlour::rules::Rng;
use parlour::tools::learning::{self, Batch, Encoding, Snapshot};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::guarded;
use crate::game::{Game, State};

/// The observations and the masks. The arrays take over the memory.
pub(crate) fn of_batch<'py>(
    py: Python<'py>,
    batch: Batch,
    encoding: &Encoding,
) -> PyResult<[Bound<'py, PyAny>; 2]> {
    let observations =
        batch.observations.into_pyarray(py).reshape([&[batch.rows], encoding.shape()].concat())?;
    let masks = batch.masks.into_pyarray(py).reshape([batch.rows, encoding.action_count()])?;
    Ok([observations.into_any(), masks.into_any()])
}

/// The same as `observation` and `legal_mask`.
pub(crate) fn dict_of_batch<'py>(
    py: Python<'py>,
    batch: Batch,
    encoding: &Encoding,
) -> PyResult<Bound<'py, PyDict>> {
    let ([observations, masks], arrays) = (of_batch(py, batch, encoding)?, PyDict::new(py));
    arrays.set_item("observation", observations)?;
    arrays.set_item("legal_mask", masks).map(|()| arrays)
}

/// One game under a referee's limits.
#[pyclass(module = "parlour._native")]
pub(crate) struct Environment {
    game: Py<Game>,
    inner: learning::Environment,
}

#[pymethods]
impl Environment {
    #[new]
    fn new(game: Py<Game>, repetitions: Option<u32>, ply_limit: Option<u32>) -> PyResult<Self> {
        let inner = guarded(|| learning::environment(&game.get().bound, repetitions, ply_limit))?;
        Ok(Self { game, inner })
    }

    fn state(&self, py: Python<'_>) -> State {
        State::new(&self.game, py, self.inner.position().clone())
    }

    fn reset(&mut self) {
        self.inner.reset();
    }

    fn step(&mut self, action: i64) -> PyResult<(f32, bool, bool)> {
        guarded(|| self.inner.step(action))
            .map(|step| (step.reward, step.is_done, step.is_truncated))
    }
}

/// Many copies of one environment.
#[pyclass(module = "parlour._native")]
pub(crate) struct VectorEnvironment {
    game: Py<Game>,
    inner: learning::VectorEnvironment,
}

#[pymethods]
impl VectorEnvironment {
    #[new]
    fn new(py: Python<'_>, first: &Environment, count: usize) -> PyResult<Self> {
        let inner =
            guarded(|| learning::vector_environment(&first.game.get().bound, &first.inner, count))?;
        Ok(Self { game: first.game.clone_ref(py), inner })
    }

    fn states(&self, py: Python<'_>) -> Vec<State> {
        self.inner
            .environments()
            .iter()
            .map(|one| State::new(&self.game, py, one.position().clone()))
            .collect()
    }

    fn random_actions<'py>(&self, py: Python<'py>, seed: u64) -> Bound<'py, PyArray1<i64>> {
        self.inner.random_actions(&mut Rng::seeded(seed)).into_pyarray(py)
    }

    fn reset<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let snapshot = guarded(|| self.inner.reset())?;
        self.arrays(py, snapshot)
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let actions = actions.to_vec()?;
        // A game in Python would only take the lock again for each move.
        let keeps_lock = self.game.get().bound.any().typed::<crate::rules::PythonGame>().is_some();
        let mut step = || guarded(|| self.inner.step(&actions));
        let snapshot = if keeps_lock { step() } else { py.detach(step) }?;
        self.arrays(py, snapshot)
    }
}

impl VectorEnvironment {
    fn arrays<'py>(
        &self,
        py: Python<'py>,
        Snapshot { batch, turns, steps }: Snapshot,
    ) -> PyResult<Bound<'py, PyDict>> {
        let arrays = dict_of_batch(py, batch, &*self.game.get().encoding()?)?;
        arrays.set_item(
            "turn",
            Vec::from_iter(turns.iter().map(|turn| turn.index() as i64)).into_pyarray(py),
        )?;
        arrays.set_item(
            "reward",
            Vec::from_iter(steps.iter().map(|step| step.reward)).into_pyarray(py),
        )?;
        arrays.set_item(
            "done",
            Vec::from_iter(steps.iter().map(|step| step.is_done)).into_pyarray(py),
        )?;
        arrays.set_item(
            "truncated",
            Vec::from_iter(steps.iter().map(|step| step.is_truncated)).into_pyarray(py),
        )?;
        Ok(arrays)
    }
}
