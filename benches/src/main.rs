//! The speed targets. Each benchmark runs the release binary as a user would, beside its peer.

mod boards;
mod hex_matches;
mod hex_search;
mod hex_solver;
mod large_solves;
mod morris;
mod open_spiel;
mod process;
mod proofs;
mod puzzles;
mod ratings;
mod setup;
mod sprouts;
mod sprouts_play;
mod teeko;
mod tournaments;
mod verdict;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use setup::{Setup, repository};

type Benchmark = fn(&Setup) -> Result<()>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("teeko-solve", teeko::own_solver),
    ("teeko-generic", teeko::generic_solver),
    ("teeko-variants", proofs::teeko_variants),
    ("teeko-table", proofs::teeko_table),
    ("teeko-advanced", proofs::advanced_teeko),
    ("hex-openings", hex_solver::openings),
    ("hex-eight", hex_solver::eight_by_eight),
    ("grundy", proofs::grundy_values),
    ("periods", proofs::periods),
    ("sprouts-race", sprouts::race),
    ("sprouts-large", sprouts::large),
    ("sprouts-ladder", sprouts::ladder),
    ("puzzles", puzzles::targets),
    ("arrangements", puzzles::arrangements),
    ("board-tables", boards::whole_tables),
    ("tactix-6", large_solves::tactix),
    ("teeko-6", large_solves::teeko),
    ("boxes", large_solves::boxes),
    ("mnk", large_solves::stones_in_a_row),
    ("morris-endgames", morris::endgames),
    ("morris-whole", morris::whole_game),
    ("morris-tempting", morris::tempting),
    ("board-uct", boards::uct),
    ("hex-uct", hex_search::uct),
    ("sprouts-play-counts", sprouts_play::on_counts),
    ("sprouts-play-mcts", sprouts_play::timed_mcts),
    ("sprouts-play-large", sprouts_play::on_large_starts),
    ("sprouts-play-uct", sprouts_play::timed_uct),
    ("hex-threads", hex_search::threads),
    ("hex-mohex-11", hex_matches::mohex_11),
    ("hex-mohex-odds", hex_matches::mohex_at_odds),
    ("hex-mohex-9", hex_matches::mohex_9),
    ("hex-mohex-13", hex_matches::mohex_13),
    ("hex-openspiel", hex_matches::open_spiel),
    ("hex-network", hex_matches::network),
    ("hex-features", hex_matches::features),
    ("random-play", tournaments::random_play),
    ("outside-engines", tournaments::outside_engines),
    ("two-threads", tournaments::two_threads),
    ("million-games", tournaments::million_games),
    ("ratings", ratings::large_pools),
];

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
