use std::process::Command;

use anyhow::{Result, ensure};

use crate::process::{Measured, measure, median};
use crate::setup::Setup;
use crate::verdict::{at_most, figure, no_peer};

const RUNS: usize = 15;

fn solve(setup: &Setup, options: &[&str]) -> Result<Measured> {
    let run = measure(setup.parlour(&["solve", "teeko", "--json"]).args(options))?;
    ensure!(run.json()?["value"] == "draw", "wrong answer: {}", run.stdout);
    Ok(run)
}

/// Ours and the peer's take turns, so that both meet the same noise.
pub(crate) fn own_solver(setup: &Setup) -> Result<()> {
    let (mut ours, mut peers) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        ours.push(solve(setup, &[])?);
        if let Some(peer) = &setup.teeko_peer {
            peers.push(measure(Command::new(peer).arg("44"))?.wall_seconds);
        }
    }
    let wall = median(ours.iter().map(|run| run.wall_seconds));
    figure("wall seconds, median", wall);
    figure("CPU seconds, median", median(ours.iter().map(|run| run.cpu_seconds)));
    at_most("peak MiB", ours.iter().map(|run| run.peak_mib).fold(0.0, f64::max), 128.0);
    if peers.is_empty() {
        no_peer("--teeko-peer");
    } else {
        let peer = median(peers);
        figure("peer's wall seconds, median", peer);
        at_most("share of the peer's time", wall / peer, 0.6);
    }
    Ok(())
}

pub(crate) fn generic_solver(setup: &Setup) -> Result<()> {
    let run = solve(setup, &["--solver", "retrograde"])?;
    figure("wall seconds", run.wall_seconds);
    at_most("CPU seconds", run.cpu_seconds, 20.0);
    at_most("peak MiB", run.peak_mib, 1024.0);
    Ok(())
}
