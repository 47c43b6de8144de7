//! The speed targets. Each benchmark runs the release binary as a user would, beside its peer.

mod boards;
mod hex_matches;
mod hex_search;
mod hex_solver;
mod open_spiel;
mod process;
mod proofs;
mod puzzles;
mod sprouts;
mod sprouts_play;
mod teeko;
mod tournaments;
mod verdict;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;

type Benchmark = fn(&Setup) -> Result<()>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("teeko-solve", teeko::own_solver),
    ("teeko-generic", teeko::generic_solver),
    ("teeko-variants", proofs::teeko_variants),
    ("teeko-table", proofs::teeko_table),
    ("teeko-advanced", proofs::advanced_teeko),
    ("hex-openings", hex_solver::openings),
    ("grundy", proofs::grundy_values),
    ("sprouts-race", sprouts::race),
    ("sprouts-ladder", sprouts::ladder),
    ("puzzles", puzzles::targets),
    ("board-tables", boards::whole_tables),
    ("morris-endgames", boards::morris_endgames),
    ("board-uct", boards::uct),
    ("hex-uct", hex_search::uct),
    ("sprouts-play-counts", sprouts_play::on_counts),
    ("sprouts-play-mcts", sprouts_play::timed_mcts),
    ("sprouts-play-uct", sprouts_play::timed_uct),
    ("hex-threads", hex_search::threads),
    ("hex-mohex-11", hex_matches::mohex_11),
    ("hex-mohex-9", hex_matches::mohex_9),
    ("hex-mohex-13", hex_matches::mohex_13),
    ("hex-openspiel", hex_matches::open_spiel),
    ("hex-features", hex_matches::features),
    ("random-play", tournaments::random_play),
    ("outside-engines", tournaments::outside_engines),
    ("two-threads", tournaments::two_threads),
    ("million-games", tournaments::million_games),
];

/// Measures Parlour against its targets. A peer that is not given is left out.
#[derive(Parser)]
struct Setup {
    /// Run only the benchmarks whose names contain one of these
    filters: Vec<String>,
    /// The binary to measure [default: build the release binary]
    #[arg(long)]
    parlour: Option<PathBuf>,
    /// A Python that has the package open_spiel
    #[arg(long)]
    python: Option<PathBuf>,
    /// A Teeko solver to race, run with the one argument 44
    #[arg(long)]
    teeko_peer: Option<PathBuf>,
    /// An installed spots-solver, of SPOTS
    #[arg(long)]
    spots: Option<PathBuf>,
    /// The start at which sprouts-ladder ends, if its hour does not end first
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=62))]
    most_spots: u32,
    /// An installed fastchess
    #[arg(long, requires = "uci_engine")]
    fastchess: Option<PathBuf>,
    /// A chess engine for fastchess to run
    #[arg(long)]
    uci_engine: Option<PathBuf>,
    /// An installed MoHex
    #[arg(long)]
    mohex: Option<PathBuf>,
    /// Keep long matches in this folder, so that one that was stopped goes on where it was
    #[arg(long)]
    matches: Option<PathBuf>,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

impl Setup {
    /// The binary with these arguments.
    fn parlour(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(self.parlour.as_deref().unwrap_or("parlour".as_ref()));
        command.args(arguments);
        command
    }

    fn match_folder(&self, name: &str) -> PathBuf {
        self.matches.clone().unwrap_or_default().join(name)
    }

    /// One of the project's scripts, run by the Python that has OpenSpiel.
    fn open_spiel(&self, script: &str, arguments: &[&str]) -> Option<Command> {
        let mut command = Command::new(self.python.as_ref()?);
        command.arg(repository().join("scripts").join(script)).args(arguments);
        Some(command)
    }
}

fn repository() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn build_release_binary() -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--bin", "parlour"]).current_dir(repository());
    ensure!(cargo.status()?.success(), "the release binary did not build");
    // This program is target/release/deps/targets-HASH.
    let own_path = std::env::current_exe()?;
    Ok(own_path.ancestors().nth(2).context("no target folder")?.join("parlour"))
}

fn main() -> Result<()> {
    let mut setup = Setup::parse();
    if setup.parlour.is_none() {
        setup.parlour = Some(build_release_binary()?);
    }
    let scratch = tempfile::tempdir()?;
    setup.matches.get_or_insert_with(|| scratch.path().into());
    let is_wanted = |name: &str| {
        setup.filters.is_empty() || setup.filters.iter().any(|part| name.contains(part))
    };
    let wanted: Vec<_> = BENCHMARKS.iter().filter(|(name, _)| is_wanted(name)).collect();
    let names: Vec<_> = BENCHMARKS.iter().map(|(name, _)| *name).collect();
    ensure!(!wanted.is_empty(), "no benchmark has such a name; there are: {}", names.join(", "));
    for (name, benchmark) in wanted {
        println!("{name}");
        benchmark(&setup).with_context(|| format!("benchmark {name}"))?;
    }
    Ok(())
}
