//! What the protocols have in common.

use parlour_rules::AnyGame;

use super::process::Exchange;
use super::search_info::SearchInfo;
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

    /// As [`Entrant::doubts`](crate::entrant::Entrant::doubts).
    fn doubts(
        &mut self,
        engine: &mut Exchange<'_>,
        program: &Program,
        game: &AnyGame,
        time: TimeControl,
    ) -> Attempt<Vec<String>>;

    fn has_own_budget(&self) -> bool {
        false
    }

    /// Writes a move, or `resign`, to `text`. The exchange is restarted when the engine's own time starts.
    fn choose(
        &mut self,
        engine: &mut Exchange<'_>,
        request: Request<'_>,
        text: &mut String,
    ) -> Attempt<()>;

    /// What the engine said of its last move.
    fn info(&self) -> Option<&SearchInfo> {
        None
    }
}
