//! The jobs of the smaller commands, and what else only the command line needs. None of it is stable.

mod bench;
mod draw;
mod export;
mod grundy;
mod lean;
pub mod learning;
mod play;
mod protocols;
mod server;
mod slurm;

use std::fs::File;
use std::io::Write;
use std::path::Path;

pub use bench::bench;
pub use draw::{draw, svg_of};
pub use export::export;
pub use grundy::grundy;
pub use lean::export_for_lean;
pub use parlour_arena::journal::{Program, Protocol};
pub use parlour_arena::{Finding, Grade, Shard, guard_if_asked};
pub use parlour_claims::markdown;
pub use parlour_files::read_line;
use parlour_rules::{Error, Key, Result, Workload, bail_if};
pub use parlour_rules::{parse_duration, text};
pub use parlour_stats::Prior;
pub use play::{PlayRequest, play};
pub use protocols::{serve, test_engine};
pub use server::{ServeRequest, serve_pages};
pub use slurm::{submit, submit_claims};

pub use crate::columns::aligned;
use crate::{Parlour, Start};

pub const STARTER_TOURNAMENT: &str = include_str!("starter_tournament.toml");
pub const STARTER_CLAIMS: &str = include_str!("starter_claims.toml");
pub const STARTER_TUNING: &str = include_str!("starter_tuning.toml");

/// A name, a summary and keys.
pub type Entry<'a> = (&'a str, &'a str, &'a [Key]);

/// The games and puzzles, and the engines.
pub fn list(Parlour { catalog, .. }: &Parlour) -> [Vec<Entry<'_>>; 2] {
    let games = catalog.games().iter().map(|one| (one.name, one.summary, &*one.keys));
    let puzzles = catalog.puzzles().iter().map(|one| (one.name, one.summary, &*one.keys));
    let engines = catalog.engines().iter().map(|one| (one.name, one.summary, &*one.keys));
    let hidden = catalog.hidden_engines().iter().map(|one| (one.name, one.summary, &*one.keys));
    [games.chain(puzzles).collect(), engines.chain(hidden).collect()]
}

pub fn perft(parlour: &Parlour, game: &str, start: &Start, depth: u32) -> Result<u64> {
    parlour.on_own_threads(|| {
        let (game, position) = start.resolve(parlour, game)?;
        game.perft(&position, depth, &parlour.timed_limits())
    })
}

/// The full spec, the position, and what a solve in slices would take.
pub fn estimate(
    parlour: &Parlour,
    game: &str,
    start: &Start,
) -> Result<(String, String, Workload)> {
    bail_if!(parlour.catalog.is_puzzle(game), "a puzzle takes no --estimate");
    parlour.on_own_threads(|| {
        let (game, root) = start.resolve(parlour, game)?;
        Ok((game.any().spec(), root.text(), game.workload(&root, &parlour.limits)?))
    })
}

/// Whether `folder` is a shard of claims, and not of a tournament.
pub fn has_verdicts(folder: &Path) -> bool {
    folder.join(crate::verify::shards::FILE_NAME).exists()
}

/// Writes a starter file, unless the file exists.
pub fn init(path: &Path, text: &str) -> Result<()> {
    let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|error| {
        match error.kind() {
            std::io::ErrorKind::AlreadyExists => Error::input("the file exists; name another"),
            _ => error.into(),
        }
        .at(path.display())
    })
}
