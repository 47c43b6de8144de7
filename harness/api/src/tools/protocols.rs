//! Serving a built-in engine to other tools, and trying an outside one.

use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, Write};
use std::time::Duration;

use parlour_arena::Finding;
use parlour_arena::journal::{Program, Protocol};
use parlour_rules::Result;

use crate::Parlour;

/// `specs` are those of the game and the engine.
pub fn serve(
    parlour: &Parlour,
    protocol: Protocol,
    specs: [&str; 2],
    input: &mut (dyn BufRead + Send),
    output: &mut (dyn Write + Send),
) -> Result<()> {
    // Copies that another tool starts side by side must not all play the same games.
    let seed = parlour.seed.unwrap_or_else(|| RandomState::new().hash_one(0));
    parlour.on_own_threads(|| {
        parlour_arena::serve(&parlour.host("".as_ref()), protocol, specs, seed, input, output)
    })
}

pub fn test_engine(
    parlour: &Parlour,
    program: &Program,
    game: &str,
    timeout: Duration,
    each: &mut (dyn FnMut(Finding) -> Result<()> + Send),
) -> Result<()> {
    let game = parlour.catalog.game(game)?;
    parlour.on_own_threads(|| {
        parlour_arena::examine(program, game.any(), timeout, &parlour.run_options(), each)
    })
}
