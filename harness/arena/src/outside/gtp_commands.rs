//! One GTP command and its response.

use parlour_rules::text::quoted;

use super::process::{Exchange, LINE_LIMIT};
use crate::entrant::{Attempt, Failure};
use crate::journal::Reason;

/// The text of a success or of a failure.
pub(super) type Response = Result<String, String>;

/// Sends one command and reads its response. Whatever comes before the response is passed over.
pub(super) fn ask(engine: &mut Exchange<'_>, command: &str) -> Attempt<Response> {
    engine.send(&[command, "\n"].concat())?;
    let (succeeded, mut text) = loop {
        let line = engine.line("a response")?;
        if let Some(rest) = line.strip_prefix(['=', '?']) {
            break (line.starts_with('='), rest.to_owned());
        }
    };
    loop {
        let line = engine.line("the empty line that ends a response")?;
        if line.is_empty() {
            text.retain(|c| !c.is_control() || c == '\n' || c == '\t');
            let text = text.trim().into();
            return Ok(if succeeded { Ok(text) } else { Err(text) });
        }
        text.extend(["\n", line]);
        if text.len() > LINE_LIMIT {
            let message = format!("sent a response of over {} MiB", LINE_LIMIT >> 20);
            return Err(Failure::Forfeit(Reason::Illegal, message));
        }
    }
}

/// Like [`ask`], for a command that has to succeed.
pub(super) fn insist(engine: &mut Exchange<'_>, command: &str) -> Attempt<String> {
    ask(engine, command)?.map_err(|cause| {
        Failure::Forfeit(Reason::Crash, format!("refused {}: {}", quoted(command), quoted(&cause)))
    })
}

/// Sends the second command if the first is refused.
pub(super) fn either(engine: &mut Exchange<'_>, [one, other]: [&str; 2]) -> Attempt<()> {
    if ask(engine, one)?.is_err() {
        insist(engine, other)?;
    }
    Ok(())
}
