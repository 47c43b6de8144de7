//! The module `parlour._native`: the library's jobs and types for Python, and Python's games and engines for the
//! library. The package around it is in `package/parlour`.

#![cfg(feature = "extension")]

mod arrays;
mod engines;
mod errors;
mod game;
mod jobs;
mod rules;
mod session;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::arrays::{Environment, VectorEnvironment};
    #[pymodule_export]
    use crate::game::{Game, State};
    #[pymodule_export]
    use crate::jobs::{Jobs, main};
}
