//! A game-AI research and tournament harness.
//!
//! [`run`] is the whole command line. A program of your own passes it a [`Catalog`] with more games
//! or engines, and they get every command:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     parlour::run(parlour::builtin())
//! }
//! ```
//!
//! [`rules`] has the traits that a game and an engine implement, and [`Binding`] adds what a game offers
//! beyond its rules. What these pages show keeps working in later versions. The `parlour-*` crates
//! behind this one, and items that are hidden here, may change.

mod analysis;
mod columns;
mod commands;
mod context;
mod exit;
mod host;
mod picture_file;
mod position_args;
mod progress;
mod puzzle_commands;
pub mod puzzles;
mod record_args;
mod record_source;
mod recorded_openings;
pub mod records;
pub mod rules;
mod run_folder;
mod sitting;
mod slurm;
mod worth;

use std::process::ExitCode;

use clap::Parser;

pub use parlour_catalog::{
    Binding, BoundGame, Catalog, EngineEntry, GameEntry, Pace, TableOptions, TableSize,
};

/// Every built-in game, puzzle and engine.
pub fn builtin() -> Catalog {
    let shelf = parlour_puzzles::builtin();
    let games =
        shelf.puzzles().iter().cloned().fold(parlour_games::builtin(), Catalog::with_puzzle);
    shelf.engines().iter().cloned().fold(games, Catalog::with_hidden_engine)
}

/// Tournaments, solvers and strategy tables for games.
#[derive(Parser)]
#[command(name = "parlour", version, after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    options: context::GlobalOptions,
}

/// Runs the command that the process's arguments name, with the games and engines of `catalog`.
pub fn run(catalog: Catalog) -> ExitCode {
    if let Some(code) = parlour_arena::guard_if_asked() {
        return code;
    }
    let Cli { command, options } = Cli::parse();
    exit::code(context::Context::new(catalog, options).and_then(|context| command.run(&context)))
}
