use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::process::{Measured, measure, measure_with_cache};
use crate::setup::Setup;
use crate::verdict::{at_least, at_most, figure, no_peer, unfinished};

/// Each with the search that SPOTS is to use. Its best-first one is the faster on 12 and 13 spots.
const RACED: [(u32, &str); 5] =
    [(12, "pns"), (13, "pns"), (14, "dfpn"), (16, "dfpn"), (17, "dfpn")];
const TWO_HOURS: Duration = Duration::from_secs(7_200);
/// Each with its target in minutes, at which it is stopped.
const LARGE: [(u32, u32); 4] = [(27, 10), (31, 10), (35, 10), (47, 20)];
const UNDECIDED: i32 = 3;

/// As published: by Cizek, Balko and Schmid to 62 spots, and for misere play in OEIS A164950 to 20.
fn published_value(spots: u32, misere: bool) -> &'static str {
    let is_won = match misere {
        false => spots % 6 >= 3,
        true => spots == 1 || spots > 4 && matches!(spots % 6, 0 | 4 | 5),
    };
    if is_won { "win" } else { "loss" }
}

/// A process and an empty store for each start.
pub(crate) fn race(setup: &Setup) -> Result<()> {
    let (mut ours, mut peak, mut peers) = (0.0, 0.0_f64, 0.0);
    let folder = tempfile::tempdir()?;
    for (spots, algorithm) in RACED {
        let spec = format!("sprouts:spots={spots}");
        let run = setup.measure(&["solve", &spec, "--threads", "1", "--json"])?;
        ensure!(run.json()?["value"] == published_value(spots, false), "wrong: {}", run.stdout);
        figure(&format!("CPU seconds for {spots} spots"), run.cpu_seconds);
        (ours, peak) = (ours + run.cpu_seconds, peak.max(run.peak_mib));
        if let Some(spots_solver) = &setup.spots {
            let mut peer = Command::new(std::path::absolute(spots_solver)?);
            peer.arg(format!("0*{spots}")).args(["--algorithm", algorithm]);
            let seconds = measure(peer.current_dir(folder.path()))?.cpu_seconds;
            figure("  SPOTS's", seconds);
            peers += seconds;
        }
    }
    figure("CPU seconds in all", ours);
    at_most("peak MiB", peak, 1024.0);
    if setup.spots.is_none() {
        no_peer("--spots");
    } else {
        figure("SPOTS's CPU seconds in all", peers);
        at_most("share of SPOTS's time", ours / peers, 0.1);
    }
    Ok(())
}

/// Runs a solve that may reach its time limit, and says whether it ended before, with `value`.
fn attempt(solve: &mut Command, cache: &Path, value: &str) -> Result<(Measured, bool)> {
    let (run, status) = measure_with_cache(solve, cache)?;
    if status.code() == Some(UNDECIDED) {
        return Ok((run, false));
    }
    ensure!(status.success(), "{solve:?} ended with {status}");
    ensure!(run.json()?["value"] == value, "wrong: {}", run.stdout);
    Ok((run, true))
}

/// A process and an empty store for each start.
pub(crate) fn large(setup: &Setup) -> Result<()> {
    for (spots, minutes) in LARGE {
        let spec = format!("sprouts:spots={spots}");
        let mut solve = setup.parlour(&["solve", &spec, "--threads", "2", "--memory", "8GiB"]);
        solve.args(["--json", "--time-limit", &format!("{minutes}m")]);
        let value = published_value(spots, false);
        let (run, is_solved) = attempt(&mut solve, tempfile::tempdir()?.path(), value)?;
        let what = format!("minutes for {spots} spots");
        if is_solved {
            at_most(&what, run.wall_seconds / 60.0, minutes.into());
        } else {
            unfinished(&what, run.wall_seconds / 60.0);
        }
        at_most("  peak MiB", run.peak_mib, 8192.0);
    }
    Ok(())
}

/// Solves, certifies and checks one start after another, with one store that begins empty.
pub(crate) fn ladder(setup: &Setup) -> Result<()> {
    let (folder, started) = (tempfile::tempdir()?, Instant::now());
    let climb = |highest: u32, misere: bool| -> Result<f64> {
        for spots in 1..=highest {
            let spec = format!("sprouts:spots={spots},misere={misere}");
            let left =
                format!("{}ms", TWO_HOURS.saturating_sub(started.elapsed()).as_millis().max(1));
            let certificate = folder.path().join("start.cert");
            let mut solve =
                setup.parlour(&["solve", &spec, "--solver", "couples", "--threads", "2"]);
            solve.args(["--json", "--time-limit", &left, "--certificate"]).arg(&certificate);
            let value = published_value(spots, misere);
            let (run, is_solved) = attempt(&mut solve, folder.path(), value)?;
            if !is_solved {
                println!("  {spec}: {}, but {}", run.json()?["value"], run.json()?["reason"]);
                return Ok((spots - 1).into());
            }
            println!(
                "  {spec}: {value}; {:.1} s, {:.1} CPU seconds, {:.0} MiB; certificate of {} bytes",
                run.wall_seconds,
                run.cpu_seconds,
                run.peak_mib,
                certificate.metadata()?.len()
            );
        }
        Ok(highest.into())
    };
    at_least("misere: every start to", climb(15, true)?, 15.0);
    at_least("normal play: every start to", climb(setup.most_spots, false)?, 32.0);
    figure("wall seconds in all", started.elapsed().as_secs_f64());
    Ok(())
}
