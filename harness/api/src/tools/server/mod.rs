//! The explorer and the report, live: `parlour serve`.

mod game;
mod http;
mod run;

use std::path::Path;

use game::LiveGame;
use http::Server;
use parlour_arena::journal::FILE_NAME;
use parlour_rules::{Result, bail_if};
use run::LiveRun;

use crate::{Parlour, Start};

pub struct ServeRequest {
    /// A game, or a run's folder.
    pub subject: String,
    /// 0 for any that is free.
    pub port: u16,
    pub start: Start,
    /// Opponents, besides the built-in ones.
    pub engines: Vec<String>,
}

/// Serves until it is stopped. `on_ready` hears the address.
pub fn serve_pages(
    parlour: &Parlour,
    request: &ServeRequest,
    on_ready: &dyn Fn(&str) -> Result<()>,
) -> Result<()> {
    let ServeRequest { subject, port, start, engines } = request;
    let (server, folder, stop) = (Server::bind(*port)?, Path::new(subject), parlour.limits.stop());
    let is_run =
        folder.join(FILE_NAME).exists() || folder.is_dir() && !parlour.catalog.is_game(subject);
    if is_run && start.number.is_none() {
        bail_if!(
            start.is_given() || start.ply.is_some() || !engines.is_empty(),
            "a run's report takes no position or engine; --number opens one of its games in the explorer"
        );
        let run = LiveRun::new(parlour, folder)?;
        on_ready(&server.address())?;
        server.run(stop, &|request| run.answer(request))
    } else {
        let game = LiveGame::new(parlour, subject, start, engines)?;
        on_ready(&server.address())?;
        server.run(stop, &|request| game.answer(request))
    }
}
