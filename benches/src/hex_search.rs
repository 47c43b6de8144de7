//! How fast the searchers run on 11x11 Hex.

use anyhow::Result;

use crate::process::{measure, median};
use crate::setup::Setup;
use crate::verdict::{at_least, figure};

const RUNS: usize = 7;
const UCT_SIMULATIONS: u32 = 1_000_000;
const MCTS_SIMULATIONS: u32 = 30_000;
const PEER_SIMULATIONS: u32 = 20_000;

/// Simulations a second in one `genmove` on the empty board. The time is that of the whole process,
/// taken from outside.
fn rate(setup: &Setup, engine: &str, simulations: u32, threads: u32) -> Result<f64> {
    let script = tempfile::NamedTempFile::new()?;
    std::fs::write(&script, "genmove b\nquit\n")?;
    let engine = format!("{engine}:iterations={simulations},threads={threads}");
    let mut serve =
        setup.parlour(&["engine", &engine, "--game", "hex:size=11", "--protocol", "gtp"]);
    Ok(f64::from(simulations) / measure(serve.stdin(script.reopen()?))?.wall_seconds)
}

pub(crate) fn uct(setup: &Setup) -> Result<()> {
    let our_rate = || rate(setup, "uct", UCT_SIMULATIONS, 1);
    crate::open_spiel::race_uct(setup, &our_rate, ("hex(board_size=11)", PEER_SIMULATIONS), 100.0)
}

pub(crate) fn threads(setup: &Setup) -> Result<()> {
    for (engine, simulations) in [("mcts", MCTS_SIMULATIONS), ("uct", UCT_SIMULATIONS)] {
        let mut runs = Vec::new();
        for _ in 0..RUNS {
            runs.push([
                rate(setup, engine, simulations, 1)?,
                rate(setup, engine, 2 * simulations, 2)?,
            ]);
        }
        let [one, two] = [0, 1].map(|index| median(runs.iter().map(|run| run[index])));
        figure(&format!("{engine}: simulations a second on one thread, median"), one);
        at_least(&format!("{engine}: two threads over one"), two / one, 1.7);
    }
    Ok(())
}
