//! Faults that any kind of proof can have.

use parlour_rules::{Error, Result};

pub(crate) fn other_kind() -> Error {
    Error::failed("the proof is for another kind of puzzle")
}

/// Passes if a number that a proof states, if it states one, is what the checker found.
pub(crate) fn agree<T: PartialEq + std::fmt::Display>(
    what: &str,
    stated: Option<T>,
    found: T,
) -> Result<()> {
    match stated {
        Some(stated) if stated != found => {
            Err(Error::failed(format_args!("{what} is given as {stated}, but it is {found}")))
        }
        _ => Ok(()),
    }
}
