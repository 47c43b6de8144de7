use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::process::measure;
use crate::setup::{Setup, repository};
use crate::verdict::{at_most, figure, no_peer};

const SIDE: usize = 7;

/// Each cell of the board, and whether it is a winning opening.
fn reference() -> Result<Vec<(String, bool)>> {
    let path = repository().join("engines/games/reference/hex_openings.csv");
    let row = |line: &str| {
        let (cell, wins) = line.strip_prefix(&format!("{SIDE},"))?.split_once(',')?;
        Some((cell.to_owned(), wins == "true"))
    };
    Ok(std::fs::read_to_string(path)?.lines().filter_map(row).collect())
}

/// Every opening from nothing, and then their proof.
pub(crate) fn openings(setup: &Setup) -> Result<()> {
    let (folder, expected) = (tempfile::tempdir()?, reference()?);
    let peer_seconds =
        setup.mohex.as_deref().map(|mohex| time_peer(mohex, &expected)).transpose()?;
    let run = |arguments: &[&str]| measure(setup.parlour(arguments).current_dir(&folder));
    let solve = ["solve", &format!("hex:size={SIDE}"), "--each-move", "--json"];
    let own = run(&solve)?;
    let answer = own.json()?;
    let found = answer["moves"].as_array().context("no moves")?.iter();
    let found = found.map(|entry| (entry["move"].as_str(), entry["value"] == "win"));
    let right = expected.iter().map(|(cell, wins)| (Some(cell.as_str()), *wins));
    ensure!(found.eq(right), "wrong answer: {}", own.stdout);
    figure("CPU seconds", own.cpu_seconds);
    figure("peak MiB", own.peak_mib);

    let certified = run(&[&solve[..], &["--certificate", "proof"]].concat())?;
    figure("CPU seconds with a checked certificate", certified.cpu_seconds);
    figure("MB of certificate", folder.path().join("proof").metadata()?.len() as f64 / 1e6);
    figure("CPU seconds to check it", run(&["check", "proof"])?.cpu_seconds);

    match peer_seconds {
        Some(seconds) => at_most("share of the peer's time", own.cpu_seconds / seconds, 1.0),
        None => no_peer("--mohex"),
    }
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
