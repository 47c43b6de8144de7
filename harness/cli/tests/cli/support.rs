use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

/// What one run of the binary did.
pub(crate) struct Run {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// The binary, to be run in `folder`, which also holds its cache.
pub(crate) fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_parlour"));
    command.current_dir(folder).env("PARLOUR_CACHE", folder.join("cache"));
    command
}

pub(crate) fn run_in(folder: &Path, arguments: &[&str]) -> Run {
    command(folder).args(arguments).output().unwrap().into()
}

/// Puts a shell script into the `bin` of `folder`.
pub(crate) fn add_program(folder: &Path, name: &str, script: &str) {
    // Another thread's child could inherit a file that this process writes, and keep it from running.
    let write = r#"mkdir -p bin && printf '#!/bin/sh\n%s\n' "$1" >"bin/$0" && chmod +x "bin/$0""#;
    assert!(
        Command::new("sh")
            .args(["-c", write, name, script])
            .current_dir(folder)
            .status()
            .unwrap()
            .success()
    );
}

/// A `PATH` that begins with the `bin` of `folder`.
pub(crate) fn path_with_programs(folder: &Path) -> String {
    format!("{}:{}", folder.join("bin").display(), std::env::var("PATH").unwrap())
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

/// The names of the commands that `--help` lists.
pub(crate) fn command_names() -> Vec<String> {
    let help = run(&["--help"]).exits(0).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names =
        listed.map_while(|line| line.split_whitespace().next()).filter(|&name| name != "help");
    let names: Vec<_> = names.map(String::from).collect();
    assert!(names.contains(&"solve".into()), "{help}");
    names
}

/// Runs in an empty folder of its own.
pub(crate) fn run(arguments: &[&str]) -> Run {
    run_in(tempfile::tempdir().unwrap().path(), arguments)
}

impl Run {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stdout: {}\nstderr: {}", self.stdout, self.stderr);
        self
    }

    /// Each line of stdout.
    pub(crate) fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Asserts exit code 2 and a message with each of these parts.
    #[track_caller]
    pub(crate) fn refuses(self, parts: &[&str]) {
        let run = self.exits(2);
        assert!(parts.iter().all(|part| run.stderr.contains(part)), "{parts:?} in {}", run.stderr);
    }
}
