//! The arrays of a game in Python that has `actions` and `observation`.

use numpy::PyReadonlyArrayDyn;
use parlour::rules::{Error, Game, Result};
use parlour::tools::learning::Encoded;
use pyo3::prelude::*;

use super::asking::{PythonGame, ask};
use super::memo::State;
use crate::errors::shown;

impl PythonGame {
    fn ask_observation<'py>(
        &self,
        py: Python<'py>,
        state: &State,
    ) -> Result<PyReadonlyArrayDyn<'py, f32>> {
        let missing = || {
            Error::input(format_args!(
                "{} has actions, but arrays need the method observation too",
                self.class_name
            ))
        };
        let call = self.call(self.methods.observation.as_ref().ok_or_else(missing)?, &state.text);
        let answer = call.make(py, (&state.object,))?;
        let array = py
            .import("numpy")
            .and_then(|numpy| numpy.call_method1("ascontiguousarray", (&answer, "float32")));
        let array = array.ok().and_then(|array| array.extract().ok());
        array.ok_or_else(|| {
            call.gave(format_args!("{}, which is no array of numbers", shown(&answer)))
        })
    }
}

impl Encoded for PythonGame {
    fn actions(&self) -> Box<dyn Iterator<Item = String> + '_> {
        Box::new(self.methods.actions.iter().flat_map(|method| {
            ask(|py| {
                let (call, mut seen) = (self.call(method, ""), std::collections::HashSet::new());
                let text = |item: Bound<'_, PyAny>| {
                    let text =
                        item.extract::<String>().ok().filter(|text| seen.insert(text.clone()));
                    text.ok_or_else(|| {
                        call.gave(format_args!(
                            "{}, which is not text or is there twice",
                            shown(&item)
                        ))
                    })
                };
                call.items(call.make(py, ())?)?.into_iter().map(text).collect::<Result<Vec<_>>>()
            })
        }))
    }

    fn observation_shape(&self) -> Vec<usize> {
        ask(|py| Ok(self.ask_observation(py, &self.start())?.as_array().shape().to_vec()))
    }

    fn observe(&self, state: &State, out: &mut [f32]) -> Result<()> {
        Python::attach(|py| {
            let array = self.ask_observation(py, state)?;
            let numbers =
                array.as_slice().ok().filter(|numbers| numbers.len() == out.len()).ok_or_else(
                    || {
                        Error::input(format_args!(
                            "{}.observation({}) has another shape than at the start",
                            self.class_name, state.text
                        ))
                    },
                )?;
            out.copy_from_slice(numbers);
            Ok(())
        })
    }
}
