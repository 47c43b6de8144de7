//! The harness: its games a second, its cost with outside engines, and how it scales.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use crate::process::{Measured, measure, median};
use crate::setup::Setup;
use crate::verdict::{at_least, at_most, figure, no_peer};

const RUNS: usize = 3;
const HEX: &str = "hex:size=11";

/// A match of `games` games into `out`, its report included.
fn play(setup: &Setup, engine: &str, games: u32, threads: u32, out: &Path) -> Result<Measured> {
    let mut command = setup.parlour(&["match", HEX, engine, engine]);
    command.args(["--rounds", &(games / 2).to_string(), "--threads", &threads.to_string()]);
    let run = measure(command.arg("--out").arg(out))?;
    let rows = BufReader::new(File::open(out.join("games.csv"))?).split(b'\n').count();
    ensure!(rows == games as usize + 1, "games.csv has {rows} lines");
    Ok(run)
}

/// Ours is the whole process on one thread, journal and report included; OpenSpiel's is its loop alone.
pub(crate) fn random_play(setup: &Setup) -> Result<()> {
    const GAMES: u32 = 200_000;
    let (mut ours, mut peers) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        let run = play(setup, "random", GAMES, 1, tempfile::tempdir()?.path())?;
        ours.push(f64::from(GAMES) / run.wall_seconds);
        let script = "time_open_spiel_random.py";
        if let Some(mut peer) = setup.open_spiel(script, &["hex(board_size=11)", "10000"]) {
            peers.push(measure(&mut peer)?.json()?);
        }
    }
    let rate = median(ours);
    figure("games a second on one thread, median", rate);
    if peers.is_empty() {
        no_peer("--python");
        return Ok(());
    }
    for (driver, key) in [("Python", "python_games_per_second"), ("C++", "native_games_per_second")]
    {
        let peer = median(peers.iter().filter_map(|peer| peer[key].as_f64()));
        figure(&format!("OpenSpiel's, driven from {driver}, median"), peer);
        at_least("times that", rate / peer, 3.0);
    }
    Ok(())
}

pub(crate) fn two_threads(setup: &Setup) -> Result<()> {
    for (engine, games) in [("uct:iterations=1000", 100), ("random", 300_000)] {
        // The seconds to the journal's last write, and to the end of the report.
        let seconds = |threads| -> Result<[f64; 2]> {
            let (out, started) = (tempfile::tempdir()?, SystemTime::now());
            let whole = play(setup, engine, games, threads, out.path())?.wall_seconds;
            let written = out.path().join("journal.jsonl").metadata()?.modified()?;
            Ok([written.duration_since(started)?.as_secs_f64(), whole])
        };
        let runs = (0..RUNS).map(|_| Ok((seconds(1)?, seconds(2)?))).collect::<Result<Vec<_>>>()?;
        let gain = |stage: usize| median(runs.iter().map(|(one, two)| one[stage] / two[stage]));
        at_least(&format!("two threads over one, {engine}, median"), gain(0), 1.8);
        figure("the same with the report, which has one thread", gain(1));
    }
    Ok(())
}

/// To resume is to add one round to the finished run.
pub(crate) fn million_games(setup: &Setup) -> Result<()> {
    let stages = |games| -> Result<[Measured; 3]> {
        let out = tempfile::tempdir()?;
        Ok([
            play(setup, "random", games, 2, out.path())?,
            play(setup, "random", games + 2, 2, out.path())?,
            measure(setup.parlour(&["report"]).arg(out.path()))?,
        ])
    };
    let (small, large) = (stages(100_000)?, stages(1_000_000)?);
    for ((stage, small), large) in ["run", "resume", "report"].into_iter().zip(small).zip(large) {
        figure(&format!("{stage}: seconds for a million games"), large.wall_seconds);
        at_most("times those for 100,000", large.wall_seconds / small.wall_seconds, 12.0);
        at_most("peak MiB", large.peak_mib, 256.0);
    }
    Ok(())
}

/// Both engines are our own `random`, served by other processes.
pub(crate) fn outside_engines(setup: &Setup) -> Result<()> {
    for protocol in ["ugi", "gtp"] {
        let folder = tempfile::tempdir()?;
        let parlour = std::path::absolute(setup.parlour(&[]).get_program())?;
        let entry = |name| {
            format!(
                "[[engine]]\nname = '{name}'\nprotocol = '{protocol}'\ncommand = [{parlour:?}, \
                 'engine', 'random', '--game', '{HEX}', '--protocol', '{protocol}']\n"
            )
        };
        let file = folder.path().join("outside.toml");
        fs::write(&file, format!("games = ['{HEX}']\nrounds = 500\n{}{}", entry("a"), entry("b")))?;
        let mut command = setup.parlour(&["tournament", "--threads", "1"]);
        let seconds = own_cpu_seconds(command.arg(file).arg("--out").arg(folder.path()))?;
        let games = fs::read_to_string(folder.path().join("games.csv"))?;
        ensure!(games.matches(",rules,").count() == 1000, "some games were forfeited");
        let plies = sum(games.lines().filter_map(|row| row.split(',').nth(6)));
        let what = format!("microseconds of harness CPU a ply, {protocol}");
        at_most(&what, 1e6 * seconds / plies, 15.0);
    }

    let Some((fastchess, engine)) = setup.fastchess.as_ref().zip(setup.uci_engine.as_ref()) else {
        no_peer("--fastchess and --uci-engine");
        return Ok(());
    };
    let folder = tempfile::tempdir()?;
    let mut command = Command::new(std::path::absolute(fastchess)?);
    command.args(["-engine", "name=a", "-engine", "name=b", "-each", "nodes=1"]);
    command.arg(format!("cmd={}", std::path::absolute(engine)?.display()));
    command.args(["-rounds", "200", "-concurrency", "1", "-pgnout", "file=games.pgn"]);
    let seconds = own_cpu_seconds(command.current_dir(folder.path()))?;
    let games = fs::read_to_string(folder.path().join("games.pgn"))?;
    let plies = sum(games
        .lines()
        .filter_map(|line| line.strip_prefix("[PlyCount \"")?.strip_suffix("\"]")));
    figure("fastchess's, at chess", 1e6 * seconds / plies);
    Ok(())
}

fn sum<'a>(numbers: impl Iterator<Item = &'a str>) -> f64 {
    numbers.filter_map(|number| number.parse::<f64>().ok()).sum()
}

/// The CPU time of a process without its children's, which Linux shows until it is reaped.
fn own_cpu_seconds(command: &mut Command) -> Result<f64> {
    const TICKS_A_SECOND: f64 = 100.0;
    let mut child =
        command.stdout(Stdio::null()).spawn().with_context(|| format!("starting {command:?}"))?;
    let ticks = loop {
        let stat =
            fs::read_to_string(format!("/proc/{}/stat", child.id())).context("this needs Linux")?;
        let fields: Vec<_> =
            stat.rsplit(')').next().unwrap_or_default().split_whitespace().collect();
        if fields[0] == "Z" {
            break sum(fields[11..13].iter().copied());
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    };
    ensure!(child.wait()?.success(), "{command:?} failed");
    Ok(ticks / TICKS_A_SECOND)
}
