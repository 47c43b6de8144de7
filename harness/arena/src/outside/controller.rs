//! What GTP and UGI have in common.

use parlour_rules::AnyGame;

use super::process::Exchange;
use crate::entrant::{Attempt, Request};
use crate::journal::{Program, TimeControl};

/// The controller's side of a protocol. A value serves one process.
pub(super) trait Controller: Send {
    fn handshake(&mut self, engine: &mut Exchange<'_>, program: &Program) -> Attempt<()>;

    fn begin(
        &mut self,
        engine: &mut Exchange<'_>,
        game: &AnyGame,
        time: TimeControl,
        seed: u32,
    ) -> Attempt<()>;

    /// As [`Entrant::supports`](crate::entrant::Entrant::supports).
    fn supports(&self, _time: TimeControl) -> bool {
        true
    }

    /// As [`Entrant::undeclared_options`](crate::entrant::Entrant::undeclared_options).
    fn undeclared_options(&self) -> &[String] {
        &[]
    }

    /// Writes a move, or `resign`, to `text`. The exchange is restarted when the engine's own time starts.
    fn choose(
        &mut self,
        engine: &mut Exchange<'_>,
        request: Request<'_>,
        text: &mut String,
    ) -> Attempt<()>;
}
