use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::process::{Measured, measure, median};
use crate::setup::{Setup, repository};
use crate::verdict::{at_least, at_most, figure, no_peer};

const SIDE: usize = 7;

/// Each cell of the board, and whether it is a winning opening.
fn reference(side: usize) -> Result<Vec<(String, bool)>> {
    let path = repository().join("engines/games/reference/hex_openings.csv");
    let row = |line: &str| {
        let (cell, wins) = line.strip_prefix(&format!("{side},"))?.split_once(',')?;
        Some((cell.to_owned(), wins == "true"))
    };
    Ok(std::fs::read_to_string(path)?.lines().filter_map(row).collect())
}

/// Solves every opening from nothing with a `command` that lacks its arguments.
fn solve(mut command: Command, side: usize, more: &[&str]) -> Result<Measured> {
    let run = measure(
        command.args(["solve", &format!("hex:size={side}"), "--each-move", "--json"]).args(more),
    )?;
    let (answer, expected) = (run.json()?, reference(side)?);
    let found = answer["moves"].as_array().context("no moves")?.iter();
    let found = found.map(|entry| (entry["move"].as_str(), entry["value"] == "win"));
    let right = expected.iter().map(|(cell, wins)| (Some(cell.as_str()), *wins));
    // The reference lists some boards by row and some by column.
    let (mut found, mut right): (Vec<_>, Vec<_>) = (found.collect(), right.collect());
    found.sort();
    right.sort();
    ensure!(found == right, "wrong answer: {}", run.stdout);
    Ok(run)
}

/// The same with a certificate, which is then checked once more.
fn certify(setup: &Setup, side: usize) -> Result<Measured> {
    let folder = tempfile::tempdir()?;
    let proof = folder.path().join("proof");
    let path = proof.to_str().context("the path is not text")?;
    let run = solve(setup.parlour(&[]), side, &["--time-limit", "4h", "--certificate", path])?;
    figure("CPU seconds with a checked certificate", run.cpu_seconds);
    figure("MB of certificate", proof.metadata()?.len() as f64 / 1e6);
    figure("CPU seconds to check it", setup.measure(&["check", path])?.cpu_seconds);
    Ok(run)
}

pub(crate) fn openings(setup: &Setup) -> Result<()> {
    let on = |threads| solve(setup.parlour(&[]), SIDE, &["--threads", threads]);
    let own = on("1")?;
    figure("CPU seconds on one thread", own.cpu_seconds);
    figure("peak MiB", own.peak_mib);
    // The work on two threads varies from run to run.
    let walls = (0..5).map(|_| Ok(on("2")?.wall_seconds)).collect::<Result<Vec<_>>>()?;
    at_least("times as fast on two, median", own.wall_seconds / median(walls), 1.6);
    certify(setup, SIDE)?;
    match &setup.first_release {
        Some(first) => {
            let seconds = solve(Command::new(first), SIDE, &[])?.cpu_seconds;
            figure("the first release's CPU seconds", seconds);
            at_most("share of its time", own.cpu_seconds / seconds, 1.0 / 3.0);
        }
        None => no_peer("--first-release"),
    }
    match &setup.mohex {
        Some(mohex) => at_most(
            "share of MoHex's time",
            own.cpu_seconds / time_peer(mohex, &reference(SIDE)?)?,
            1.0,
        ),
        None => no_peer("--mohex"),
    }
    Ok(())
}

pub(crate) fn eight_by_eight(setup: &Setup) -> Result<()> {
    let run = certify(setup, 8)?;
    figure("peak MiB", run.peak_mib);
    at_most("wall minutes, certificate and check included", run.wall_seconds / 60.0, 120.0);
    Ok(())
}

/// The peer solves only the openings that differ under the half turn.
fn time_peer(mohex: &Path, expected: &[(String, bool)]) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let distinct = &expected[..expected.len().div_ceil(2)];
    let ask = |(cell, _): &(String, bool)| format!("play b {cell}\ndfpn-solve-state white\nundo\n");
    let questions: String = distinct.iter().map(ask).collect();
    let script = folder.path().join("script");
    std::fs::write(&script, format!("boardsize {SIDE} {SIDE}\n{questions}quit\n"))?;
    let mut peer = Command::new(mohex.canonicalize()?);
    peer.args(["--use-logfile=0", "--quiet"]).current_dir(&folder);
    let peer = measure(peer.stdin(File::open(script)?).stderr(Stdio::null()))?;
    let winners = peer.stdout.split_whitespace().filter(|word| ["black", "white"].contains(word));
    let agrees = winners.map(|winner| winner == "black").eq(distinct.iter().map(|(_, wins)| *wins));
    ensure!(agrees, "the peer's answer differs: {}", peer.stdout);
    figure("the peer's CPU seconds", peer.cpu_seconds);
    Ok(peer.cpu_seconds)
}
