//! A state's text: its Python literal without white space. Equal states have equal texts in every process, so the
//! text is also the key of a state. `parlour._notation` reads it.

use std::fmt::Write;

use parlour::rules::{Error, Result};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyFloat, PyFrozenSet, PyInt, PyString, PyTuple};

const LONGEST_TEXT: usize = 16 << 10;
const DEEPEST_NESTING: usize = 64;

/// Appends the text of `state`.
pub(super) fn write(state: &Bound<'_, PyAny>, text: &mut String) -> Result<()> {
    write_part(state, text, 0)?;
    match text.len() {
        ..=LONGEST_TEXT => Ok(()),
        _ => Err(Error::input(format_args!(
            "a state of over {LONGEST_TEXT} characters; do states grow without end?"
        ))),
    }
}

#[inline]
fn write_part(part: &Bound<'_, PyAny>, text: &mut String, depth: usize) -> Result<()> {
    if part.is_exact_instance_of::<PyInt>()
        && let Ok(number) = part.extract::<i64>()
    {
        match number {
            0..=9 => text.push(char::from(b'0' + number as u8)),
            -1 => text.push_str("-1"),
            _ => {
                let _ = write!(text, "{number}");
            }
        }
        return Ok(());
    }
    write_other(part, text, depth)
}

fn write_other(part: &Bound<'_, PyAny>, text: &mut String, depth: usize) -> Result<()> {
    let failed = |exception: PyErr| {
        Error::input(format_args!("a state that cannot be written: {exception}"))
    };
    if depth > DEEPEST_NESTING {
        return Err(Error::input(format_args!(
            "a state nested over {DEEPEST_NESTING} deep; do states grow without end?"
        )));
    }
    if let Ok(tuple) = part.cast::<PyTuple>() {
        if !part.is_exact_instance_of::<PyTuple>()
            && part.hasattr(intern!(part.py(), "_fields")).map_err(failed)?
        {
            text.push_str(part.get_type().name().map_err(failed)?.to_str().map_err(failed)?);
        }
        text.push('(');
        let mut count = 0;
        for item in tuple.iter_borrowed() {
            write_part(&item, text, depth + 1)?;
            text.push(',');
            count += 1;
        }
        text.truncate(text.len() - usize::from(count > 1));
        text.push(')');
    } else if let Ok(string) = part.cast::<PyString>() {
        write_string(string.to_str().map_err(failed)?, text);
    } else if part.is_none() {
        text.push_str("None");
    } else if let Ok(flag) = part.cast::<PyBool>() {
        text.push_str(if flag.is_true() { "True" } else { "False" });
    } else if let Some(number) =
        part.cast::<PyFloat>().ok().map(|number| number.value()).filter(|number| number.is_finite())
    {
        let _ = write!(text, "{number:?}");
    } else if let Ok(set) = part.cast::<PyFrozenSet>() {
        let own_text = |item| {
            let mut text = String::new();
            write_part(&item, &mut text, depth + 1).map(|()| text)
        };
        let mut items = set.iter().map(own_text).collect::<Result<Vec<_>>>()?;
        items.sort_unstable();
        text.extend(["{", &items.join(","), "}"]);
    } else if let Ok(bytes) = part.cast::<PyBytes>() {
        text.extend([
            "b'",
            &bytes.as_bytes().escape_ascii().to_string().replace(' ', "\\x20"),
            "'",
        ]);
    } else if let Some(number) =
        part.hash().ok().and_then(|_| part.call_method0(intern!(part.py(), "__index__")).ok())
    {
        // Large integers, numpy's, and the members of an `IntEnum`.
        let _ = write!(text, "{number}");
    } else {
        let kind = part.get_type().name().map_err(failed)?;
        let fault = if part.hash().is_err() { "is unhashable" } else { "has no text" };
        return Err(Error::input(format_args!(
            "a state with a {kind}, which {fault}; make states of tuples, numbers and text"
        )));
    }
    Ok(())
}

fn write_string(string: &str, text: &mut String) {
    text.push('\'');
    if string.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\'' && byte != b'\\') {
        text.push_str(string);
    } else {
        for letter in string.chars() {
            match letter {
                ' ' => text.push_str("\\x20"),
                '\'' | '\\' => text.extend(['\\', letter]),
                _ if letter.is_whitespace() || letter.is_control() => {
                    text.push_str(&format!("\\u{:04x}", u32::from(letter)))
                }
                _ => text.push(letter),
            }
        }
    }
    text.push('\'');
}
