//! Reading a controller's commands.

use std::io::BufRead;

use parlour_rules::{ErrorKind, Result};

/// The next line, or `None` at the end. The inner error is for a line that is too long.
pub(super) fn read_line(input: &mut dyn BufRead) -> Result<Option<Result<String>>> {
    match parlour_files::read_line(input) {
        Err(error) if error.kind() == ErrorKind::Input => {
            Ok(input.skip_until(b'\n').map(|_| Some(Err(error)))?)
        }
        line => line.map(|line| line.map(Ok)),
    }
}
