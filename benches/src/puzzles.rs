use anyhow::{Result, ensure};

use crate::process::{measure, median};
use crate::setup::{Setup, repository};
use crate::verdict::at_most;

const RUNS: usize = 3;

/// The work, its arguments to `solve`, a field of the answer and its value, and the seconds allowed.
const TARGETS: [(&str, &str, &str, u64, f64); 4] = [
    ("Mastermind 4x6, least total", "mastermind:minimise=total --solver=exact", "total", 5625, 5.0),
    ("Knuth's rule on 5x8", "mastermind:pegs=5,colours=8 --solver=knuth", "total", 183_966, 10.0),
    ("120 stones", "weighing:stones=120", "steps", 5, 1.0),
    ("Strand Patience", "strand", "steps", 56, 2.0),
];

/// Each is solved, and its certificate written and checked, in one process.
pub(crate) fn targets(setup: &Setup) -> Result<()> {
    let folder = tempfile::tempdir()?;
    for (work, arguments, field, value, target) in TARGETS {
        let time = |_| {
            let mut command = setup.parlour(&["solve", "--json", "--certificate=proof.cert"]);
            let run = measure(command.args(arguments.split(' ')).current_dir(&folder))?;
            ensure!(run.json()?[field] == value, "wrong answer: {}", run.stdout);
            Ok(run.wall_seconds)
        };
        let seconds = median((0..RUNS).map(time).collect::<Result<Vec<_>>>()?);
        at_most(&format!("{work}: wall seconds"), seconds, target);
    }
    Ok(())
}

/// Every published arrangement, and the pentominoes.
pub(crate) fn arrangements(setup: &Setup) -> Result<()> {
    let mut specs = vec!["tiling:board=10x6,pieces=pentominoes,symmetry".to_owned()];
    let folder = repository().join("results/published/arrangements");
    for file in folder.read_dir()? {
        specs.push(format!("arrangement:file={}", file?.file_name().display()));
    }
    specs.sort();
    for spec in specs {
        let time = |_| {
            let run = measure(setup.parlour(&["solve", "--json", &spec]).current_dir(&folder))?;
            ensure!(run.json()?["exact"] == true, "no answer: {}", run.stdout);
            Ok(run.wall_seconds)
        };
        let seconds = median((0..RUNS).map(time).collect::<Result<Vec<_>>>()?);
        let target = if spec.contains("domino-frame") { 60.0 } else { 1.0 };
        at_most(&format!("{spec}: wall seconds"), seconds, target);
    }
    Ok(())
}
