//! Serving a built-in engine to other tools.

mod gtp;
mod input;
mod limits;
mod ugi;

use std::io::{BufRead, Write};

use parlour_rules::{Result, Rng, Spec, bail, bail_if};
pub(crate) use ugi::ugi_query;

use crate::Host;
use crate::journal::Protocol;

/// Answers the commands on `input` until it ends or says `quit`, as the built-in `engine` at `game`.
///
/// # Errors
/// If a spec is wrong, the protocol cannot describe the game, or a read or write fails. A bad
/// command is answered within the protocol.
pub fn serve(
    host: &dyn Host,
    protocol: Protocol,
    [game, engine]: [&str; 2],
    seed: u64,
    input: &mut dyn BufRead,
    output: &mut (dyn Write + Send),
) -> Result<()> {
    bail_if!(
        Spec::command_in(engine).is_some(),
        "an outside engine needs no serving; start it yourself"
    );
    let (game, rng) = (host.game(game)?, Rng::seeded(seed));
    match protocol {
        Protocol::Ugi => ugi::serve(host, game, engine, rng, input, output),
        Protocol::Gtp => gtp::serve(host, &game, engine, rng, input, output),
        other => bail!("Parlour's engines are served over UGI or GTP, not over {other}"),
    }
}
