use std::fmt::Write;

use anyhow::{Result, ensure};
use parlour_rules::Rng;

use crate::process::{measure, median};
use crate::setup::Setup;
use crate::verdict::at_most;

const PLAYERS: usize = 2_000;
const GAMES: usize = 100_000;

/// `rate`, intervals included, where each player meets any other, and where it meets only its neighbours.
pub(crate) fn large_pools(setup: &Setup) -> Result<()> {
    let (folder, mut rng) = (tempfile::tempdir()?, Rng::seeded(1));
    for (pool, reach) in [("random pairs", PLAYERS - 1), ("a ladder", 1)] {
        let mut results = String::from("first,second,result\n");
        for _ in 0..GAMES {
            let one = rng.below(PLAYERS);
            let mut seats = [one, (one + 1 + rng.below(reach)) % PLAYERS];
            seats.swap(0, rng.below(2));
            // A player's strength is its number.
            let points = usize::from(rng.below(seats[0] + seats[1] + 2) <= seats[0]);
            writeln!(results, "p{},p{},{points}", seats[0], seats[1])?;
        }
        std::fs::write(folder.path().join("results.csv"), results)?;
        let time = |_| {
            let run =
                measure(setup.parlour(&["rate", "results.csv", "--json"]).current_dir(&folder))?;
            ensure!(
                run.json()?["ratings"][PLAYERS - 1]["high"].is_f64(),
                "a rating has no interval"
            );
            Ok(run.cpu_seconds)
        };
        let seconds = median((0..3).map(time).collect::<Result<Vec<_>>>()?);
        at_most(&format!("{pool}: CPU seconds"), seconds, 5.0);
    }
    Ok(())
}
