//! Every solver, checker and table writer, on an input that is too large for it, keeps to the limits.
//!
//! Work is counted as the process's CPU time, against that of a fixed job on the same machine. So neither a
//! slow machine nor a busy one changes the outcome.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use crate::support::Folder;

const TIME_LIMIT: Duration = Duration::from_millis(200);
/// It takes about a second on a recent machine.
const ONE_SECOND_OF_WORK: &str = "perft hex:size=7 5";
const MEMORY_MIB: u64 = 32;
/// The program itself, its threads, and the slack of an estimate.
const OVERHEAD_MIB: u64 = 32;

/// Each command, with the limits that it is too large for: `t`ime, `m`emory or both.
const CASES: &[(&str, &str)] = &[
    ("solve tactix:size=5 --solver retrograde", "tm"),
    ("solve daisy:petals=58,misere=true --solver retrograde", "tm"),
    ("solve teeko --solver retrograde", "tm"),
    ("solve mnk:size=7,k=5", "t"),
    ("solve hex:size=11", "t"),
    ("solve sprouts:spots=40", "t"),
    ("solve sprouts:spots=30,misere=true", "t"),
    ("solve sprouts:spots=7 --solver grundy", "t"),
    ("solve octal:code=0.6,heaps=100000000 --solver sequence", "t"),
    ("solve nim:heaps=1000000 --each-move", "m"),
    ("solve teeko --certificate c", "tm"),
    ("solve mastermind:pegs=5,colours=9 --solver exact", "t"),
    ("solve coincidences:length=16,letters=2", "t"),
    ("solve hanoi:discs=15,places=4", "tm"),
    ("solve weighing:stones=100000", "m"),
    ("solve weighing:stones=100000 --certificate c", "m"),
    ("grundy 0.6 --count 100000000", "t"),
    ("perft octal:heaps=1000000 3", "tm"),
    ("table teeko --out t.csv", "t"),
    ("table teeko --out t.table", "t"),
    ("table teeko --picture distances --out t.svg", "t"),
    ("table hex:size=9 --depth 2 --out t.html", "t"),
    ("table nim:heaps=30-40-50-60-70 --out t.dot", "tm"),
    ("table weighing:stones=100000 --out t.csv", "m"),
    ("table weighing:stones=100000 --out t.txt", "m"),
    ("table hanoi:discs=13 --out t.csv", "tm"),
    ("check nim.csv --game nim:heaps=15-15-15-15", "tm"),
    ("check stones.cert", "tm"),
    ("verify c.toml", "tm"),
];

struct Usage {
    code: Option<i32>,
    cpu: Duration,
    peak_mib: u64,
}

fn measure(folder: &Folder, line: &str) -> Usage {
    let mut command = folder.command();
    command.args(line.split(' ')).args(["--threads", "1"]).env("PARLOUR_CACHE", "");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let read = |name| fs::read_to_string(format!("/proc/{}/{name}", child.id())).unwrap();
    let mut peak_mib = 0;
    // Until it is waited for, an ended process still shows its times.
    let ticks = loop {
        let peak = read("status")
            .split_once("VmHWM:")
            .and_then(|(_, rest)| rest.split_whitespace().next()?.parse::<u64>().ok());
        peak_mib = peak.map_or(peak_mib, |kib| kib >> 10);
        let stat = read("stat");
        let fields: Vec<_> = stat.rsplit_once(") ").unwrap().1.split(' ').collect();
        if fields[0] == "Z" {
            break fields[11..13].iter().map(|ticks| ticks.parse::<u64>().unwrap()).sum::<u64>();
        }
        std::thread::sleep(Duration::from_millis(2));
    };
    Usage { code: child.wait().unwrap().code(), cpu: Duration::from_millis(10 * ticks), peak_mib }
}

#[test]
fn what_is_too_large_ends_undecided_within_the_limits() {
    let folder = Folder::new();
    folder.run("table nim:heaps=15-15-15-15 --out nim.csv").exits(0);
    folder.run("table weighing:stones=30000 --out stones.cert").exits(0);
    folder.write("c.toml", "[[claim]]\ngame = 'teeko'\nwinner = 'draw'");
    let allowed = TIME_LIMIT + measure(&folder, ONE_SECOND_OF_WORK).cpu;

    let mut overruns = Vec::new();
    for (command, limits) in CASES {
        if limits.contains('t') {
            let Usage { code, cpu, .. } =
                measure(&folder, &format!("{command} --time-limit {TIME_LIMIT:?}"));
            // A machine that is fast enough may finish.
            let is_kept = matches!(code, Some(0 | 3)) && cpu <= allowed;
            overruns.extend(
                (!is_kept)
                    .then(|| format!("{command}: exit {code:?} after {cpu:?} of {allowed:?}")),
            );
        }
        if limits.contains('m') {
            let Usage { code, peak_mib, .. } =
                measure(&folder, &format!("{command} --memory {MEMORY_MIB}MiB --time-limit 2s"));
            let is_kept = code == Some(3) && peak_mib <= MEMORY_MIB + OVERHEAD_MIB;
            overruns.extend(
                (!is_kept).then(|| format!("{command}: exit {code:?} with {peak_mib} MiB")),
            );
        }
    }
    assert!(overruns.is_empty(), "{overruns:#?}");
}

#[test]
fn the_default_memory_is_half_of_what_the_process_may_have() {
    let folder = Folder::new();
    let mut command = folder.command();
    command.args(["table", "hex:size=7", "--out", "t.csv"]).env("SLURM_MEM_PER_NODE", "100");
    let run = crate::support::Run::from(command.output().unwrap());
    run.exits(3).remarks("the memory limit is 50.0 MiB");
}
