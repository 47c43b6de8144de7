//! How a command's result becomes an exit code.

use parlour_api::rules::{ErrorKind, Result};

pub(crate) const HELP: &str = "Exit codes: 0 done; 1 a claim or check failed; \
    2 bad input, or the run could not go on; 3 undecided within the limits; 130 interrupted.";

pub(crate) const INTERRUPTED: u8 = 130;

/// How a command that ran to its end went. Of several results, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Done,
    Undecided,
    Failed,
}

pub(crate) fn code(result: Result<Exit>) -> u8 {
    crate::terminal::end_progress();
    match result {
        Ok(Exit::Done) => 0,
        Ok(Exit::Failed) => 1,
        Ok(Exit::Undecided) => 3,
        Err(error) if error.kind() == ErrorKind::ClosedPipe => 0,
        Err(error) => {
            crate::terminal::remark(format_args!("error: {error}"));
            match error.kind() {
                ErrorKind::Failed => 1,
                ErrorKind::Undecided => 3,
                ErrorKind::Interrupted => INTERRUPTED,
                _ => 2,
            }
        }
    }
}
