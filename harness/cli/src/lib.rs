//! A game-AI research and tournament harness.
//!
//! A [`Parlour`] does each job of the command line and returns its result as a value:
//!
//! ```
//! let answer = parlour::Parlour::default().solve(&parlour::SolveRequest::new("hex:size=3"))?;
//! assert_eq!(answer.valuation.to_string(), "win in 5 plies");
//! # Ok::<(), parlour::rules::Error>(())
//! ```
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

mod commands;
mod context;
mod exit;
mod flags;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
pub use parlour_api::*;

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
    if let Some(code) = tools::guard_if_asked() {
        return code;
    }
    let Cli { command, options } = Cli::parse();
    exit::code(command.run(&context::Context::new(catalog, options), Cli::command))
}
