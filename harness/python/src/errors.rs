//! Errors across the boundary. A user's exception travels through the library as a tag on an error.

use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::Mutex;

use parlour::rules::{Error, ErrorKind, Result};
use parlour::tools::learning::catch_abandoned;
use pyo3::exceptions::{PyException, PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

pyo3::import_exception!(parlour._errors, FileError);
pyo3::import_exception!(parlour._errors, Undecided);

/// A forfeit's exception is never asked for again, so only the latest are kept.
const KEPT: usize = 16;

static RAISED: Mutex<(u32, VecDeque<(u32, PyErr)>)> = Mutex::new((0, VecDeque::new()));

/// The error for an `exception` in a user's code: the headline, and then the traceback.
pub(crate) fn raised(
    py: Python<'_>,
    exception: PyErr,
    kind: ErrorKind,
    place: impl Display,
) -> Error {
    let describe = || -> PyResult<String> {
        let arguments = (exception.clone_ref(py).into_value(py), place.to_string());
        py.import("parlour._errors")?.call_method1("describe", arguments)?.extract()
    };
    let text = describe().unwrap_or_else(|_| format!("raised {exception} {place}"));
    let kind =
        if exception.is_instance_of::<PyException>(py) { kind } else { ErrorKind::Interrupted };
    tagged(py, exception, Error::new(kind, text))
}

/// The error for an exception from the package's own Python. A `ValueError` there has said all there is to say.
pub(crate) fn refused(py: Python<'_>, exception: PyErr) -> Error {
    match exception.value(py).getattr("is_parlours") {
        Ok(_) => Error::input(exception.value(py)),
        Err(_) => raised(py, exception, ErrorKind::Input, "while it was loaded"),
    }
}

fn tagged(py: Python<'_>, exception: PyErr, error: Error) -> Error {
    let Ok(mut raised) = RAISED.lock_py_attached(py) else { return error };
    let tag = raised.0 % u32::MAX + 1;
    raised.0 = tag;
    raised.1.push_front((tag, exception));
    let forgotten = (raised.1.len() > KEPT).then(|| raised.1.pop_back());
    // Dropping an exception may run Python code.
    drop((raised, forgotten));
    error.with_tag(tag)
}

/// The user's own exception if there was one, and else the one for the error's kind.
pub(crate) fn exception(error: Error) -> PyErr {
    let original = RAISED.lock().ok().and_then(|mut raised| {
        let place = raised.1.iter().position(|(tag, _)| *tag == error.tag())?;
        raised.1.remove(place)
    });
    let text = error.to_string();
    original.map(|(_, exception)| exception).unwrap_or_else(|| match error.kind() {
        ErrorKind::Io | ErrorKind::ClosedPipe => FileError::new_err(text),
        ErrorKind::Undecided => Undecided::new_err(text),
        ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(text),
        _ => PyValueError::new_err(text),
    })
}

/// Runs short `work` that may call a game's Python methods.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T>) -> PyResult<T> {
    catch_abandoned(work).map_err(exception)
}

/// A value's `repr`, cut short, for a message.
pub(crate) fn shown(value: &Bound<'_, PyAny>) -> String {
    parlour::tools::text::quoted(&value.repr().map_or_else(|_| "?".into(), |text| text.to_string()))
}
