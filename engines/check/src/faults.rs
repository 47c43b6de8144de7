//! How a check fails.

use parlour_rules::{Error, Rank, Result};
use rayon::prelude::*;

pub(crate) fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::failed(fault())) }
}

/// Runs `check` for each number below `count` on all threads, at most `most_in_a_task` in a row. The
/// error is that of the least number that has one. It is not generic, so rayon is compiled once.
pub(crate) fn first_fault(
    count: usize,
    most_in_a_task: usize,
    check: &(dyn Fn(usize) -> Result<()> + Sync),
) -> Result<()> {
    let numbers = (0..count).into_par_iter().with_max_len(most_in_a_task);
    numbers.find_map_first(|number| check(number).err()).map_or(Ok(()), Err)
}

pub(crate) fn move_left_out(child: &str) -> Error {
    Error::failed(format_args!("the move to {child} is left out"))
}

pub(crate) fn row_left_out(position: &str) -> Error {
    Error::failed(format_args!("the table leaves out {position}"))
}

pub(crate) fn no_position(Rank { slice, index }: Rank) -> Error {
    Error::failed(format_args!("slice {slice} has no position at index {index}"))
}

pub(crate) fn no_ranking() -> Error {
    Error::failed("it has ranked blocks, but the game has no ranking")
}
