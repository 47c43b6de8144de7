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

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
#[doc(hidden)]
pub use context::parse_size;
pub use parlour_api::*;
#[doc(hidden)]
pub use terminal::{end_progress, show as show_progress};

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
    // Linux's link still works when a new build has replaced the file during a long run.
    let link = Some(PathBuf::from("/proc/self/exe")).filter(|link| link.exists());
    let parlour = Parlour::new(catalog).with_guard(link.or_else(|| std::env::current_exe().ok()));
    run_with(parlour, std::env::args_os().collect()).into()
}

/// Runs the command that `arguments` name, after the program's own name, and returns the exit code.
#[doc(hidden)]
pub fn run_with(parlour: Parlour, arguments: Vec<OsString>) -> u8 {
    let Cli { command, options } = Cli::parse_from(arguments);
    let context = context::Context::new(parlour, options);
    exit::code(tools::learning::catch_abandoned(|| command.run(&context, Cli::command)))
}
