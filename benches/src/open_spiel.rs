//! `uct` beside OpenSpiel's C++ MCTS.

use anyhow::{Context, Result};

use crate::process::{measure, median};
use crate::setup::Setup;
use crate::verdict::{at_least, figure, no_peer};

const RUNS: usize = 3;

/// Takes turns between `our_rate` and so many simulations of OpenSpiel at its `game`. OpenSpiel's time
/// is that of its search alone.
pub(crate) fn race_uct(
    setup: &Setup,
    our_rate: &dyn Fn() -> Result<f64>,
    (game, simulations): (&str, u32),
    target: f64,
) -> Result<()> {
    let (mut ours, mut peers) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        ours.push(our_rate()?);
        let arguments = [game, &simulations.to_string()];
        if let Some(mut peer) = setup.open_spiel("time_open_spiel_mcts.py", &arguments) {
            let answer = measure(&mut peer)?.json()?;
            peers.push(answer["simulations_per_second"].as_f64().context("no rate")?);
        }
    }
    let rate = median(ours);
    figure("simulations a second, median", rate);
    if peers.is_empty() {
        no_peer("--python");
    } else {
        let peer = median(peers);
        figure("OpenSpiel's, median", peer);
        at_least("times OpenSpiel's", rate / peer, target);
    }
    Ok(())
}
