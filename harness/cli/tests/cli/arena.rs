//! A folder to hold tournaments in, with the mock engines.

use std::collections::HashMap;
use std::fs;
use std::ops::Deref;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{Folder, Run};

pub(crate) const PARLOUR: &str = env!("CARGO_BIN_EXE_parlour");
pub(crate) const MOCK_UGI: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/mock_ugi.sh");
pub(crate) const MOCK_GTP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/mock_gtp.sh");
pub(crate) const RANDOM: &str = "[[engine]]\nspec = 'random'\n";
const RUN: &str = "tournament t.toml --out out";

/// An `[[engine]]` for a command.
pub(crate) fn program(name: &str, command: &[&str]) -> String {
    format!("[[engine]]\nname = '{name}'\ncommand = {command:?}\n")
}

pub(crate) fn mock(name: &str, habit: &[&str]) -> String {
    program(name, &[&["sh", MOCK_UGI], habit].concat())
}

pub(crate) struct Arena(Folder);

impl Deref for Arena {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.0
    }
}

impl Arena {
    /// A folder whose t.toml has these parts.
    pub(crate) fn new(parts: &[&str]) -> Self {
        let arena = Self(Folder::new());
        arena.write("t.toml", parts.join("\n"));
        arena
    }

    /// The file's text, or nothing if there is no file.
    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub(crate) fn play(&self, threads: usize) -> Run {
        self.run(&*format!("{RUN} --threads {threads}"))
    }

    pub(crate) fn start(&self, threads: usize) -> Running {
        let mut command = self.command();
        command
            .args(RUN.split(' '))
            .args(["--threads", &threads.to_string()])
            .stdout(Stdio::null());
        Running(command.stderr(fs::File::create(self.path("stderr")).unwrap()).spawn().unwrap())
    }

    pub(crate) fn games(&self) -> Vec<HashMap<String, String>> {
        self.rows("out/games.csv")
    }

    pub(crate) fn column(&self, name: &str) -> Vec<String> {
        self.games().into_iter().map(|game| game[name].clone()).collect()
    }

    /// The journal's whole game records.
    pub(crate) fn records(&self) -> Vec<Value> {
        let journal = self.read("out/journal.jsonl");
        let lines = journal.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        lines.filter_map(|line| line.get("game").cloned()).collect()
    }

    /// The processes that the mocks listed, and that still run.
    pub(crate) fn survivors(&self) -> usize {
        let runs = |pid: &&str| match fs::read_to_string(format!("/proc/{pid}/stat")) {
            // Where nothing reaps orphans, the dead stay listed.
            Ok(stat) => !stat.contains(") Z "),
            Err(_) => {
                rustix::process::test_kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap())
                    .is_ok()
            }
        };
        self.read("pids").lines().filter(runs).count()
    }
}

/// A run in the background, which does not outlive its test.
pub(crate) struct Running(pub(crate) Child);

impl Running {
    pub(crate) fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
    }

    pub(crate) fn code(mut self) -> Option<i32> {
        self.0.wait().unwrap().code()
    }

    /// The most memory that it has held, where the system tells.
    pub(crate) fn peak_mib(&self) -> Option<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id())).ok()?;
        let kib = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
        Some(kib.parse::<u64>().ok()? >> 10)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

#[track_caller]
pub(crate) fn wait_until(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never came to hold");
        std::thread::sleep(Duration::from_millis(1));
    }
}
