use anyhow::{Result, ensure};

use crate::process::{measure, median};
use crate::setup::Setup;
use crate::verdict::{at_most, figure};

const RUNS: usize = 5;
const DROPS: [&str; 8] = [
    "standard",
    "alternate",
    "alternate-1",
    "alternate-2",
    "alternate-3",
    "standard-1",
    "standard-2",
    "standard-3",
];

/// One process a variant, one after another.
pub(crate) fn teeko_variants(setup: &Setup) -> Result<()> {
    let (mut seconds, mut wins) = (0.0, 0);
    for (patterns, drops) in
        [44, 58].into_iter().flat_map(|patterns| DROPS.map(|drops| (patterns, drops)))
    {
        let spec = format!("teeko:patterns={patterns},drops={drops}");
        let run = setup.measure(&["solve", &spec, "--json"])?;
        seconds += run.wall_seconds;
        wins += u32::from(run.json()?["value"] == "win");
    }
    ensure!(wins == 2, "{wins} variants are wins");
    at_most("wall seconds for all 16", seconds, 3.0);
    Ok(())
}

pub(crate) fn teeko_table(setup: &Setup) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("teeko.table");
    let solved = measure(setup.parlour(&["table", "teeko", "--out"]).arg(&path))?;
    figure("wall seconds to solve and write", solved.wall_seconds);
    at_most("MB", path.metadata()?.len() as f64 / 1e6, 10.0);
    let check = measure(setup.parlour(&["check"]).arg(&path))?;
    at_most("wall seconds to check", check.wall_seconds, 60.0);
    figure("peak MiB to check", check.peak_mib);
    std::fs::write(folder.path().join("c.toml"), "[[claim]]\ngame = 'teeko'\nwinner = 'draw'")?;
    let verify =
        |_| Ok(measure(setup.parlour(&["verify", "c.toml"]).current_dir(&folder))?.wall_seconds);
    let seconds = (0..RUNS).map(verify).collect::<Result<Vec<_>>>()?;
    at_most("wall seconds to verify the draw, median", median(seconds), 5.0);
    Ok(())
}

/// The win within 13 plies, and then also that nothing is faster.
pub(crate) fn advanced_teeko(setup: &Setup) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let run = |arguments: &[&str]| measure(setup.parlour(arguments).current_dir(&folder));
    let time_to_check = |file: &str| -> Result<f64> {
        let seconds = (0..RUNS).map(|_| Ok(run(&["check", file])?.wall_seconds));
        Ok(median(seconds.collect::<Result<Vec<_>>>()?))
    };
    run(&["solve", "teeko:patterns=58", "--certificate", "win.cert"])?;
    at_most("wall seconds to check the win, median", time_to_check("win.cert")?, 1.0);
    let claim = "[[claim]]\ngame = 'teeko:patterns=58'\nplies = 13";
    std::fs::write(folder.path().join("c.toml"), claim)?;
    let verdict = run(&["verify", "c.toml", "--json"])?.json()?;
    let exact = verdict["certificates"][0].as_str().unwrap_or_default();
    at_most("the same with the exact distance", time_to_check(exact)?, 1.0);
    Ok(())
}

pub(crate) fn grundy_values(setup: &Setup) -> Result<()> {
    let run = setup.measure(&["grundy", "0.16", "--count", "1000000", "--json"])?;
    ensure!(run.json()?["period"] == 149_459, "wrong answer: {}", run.stdout);
    at_most("wall seconds for a million of 0.16", run.wall_seconds, 5.0);
    Ok(())
}

/// Each is found, written as a certificate and checked.
pub(crate) fn periods(setup: &Setup) -> Result<()> {
    let folder = tempfile::tempdir()?;
    for (game, keys, target) in [
        ("0.77,misere=true", "quotient_order = 40", 10.0),
        ("0.16", "period = 149459", 60.0),
        ("0.56", "period = 144", 60.0),
    ] {
        let claim = format!("[[claim]]\ngame = 'octal:code={game}'\n{keys}");
        std::fs::write(folder.path().join("c.toml"), claim)?;
        let run = measure(setup.parlour(&["verify", "c.toml"]).current_dir(&folder))?;
        at_most(&format!("wall seconds for {game}"), run.wall_seconds, target);
    }
    Ok(())
}
