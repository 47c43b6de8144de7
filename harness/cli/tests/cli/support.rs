use std::collections::HashMap;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

/// What one run of the binary did.
pub(crate) struct Run {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// A command line as a shell would split it, or its words.
pub(crate) trait Arguments {
    fn words(&self) -> Vec<String>;
}

impl Arguments for str {
    fn words(&self) -> Vec<String> {
        shlex::split(self).unwrap()
    }
}

impl Arguments for [&str] {
    fn words(&self) -> Vec<String> {
        self.iter().map(|&word| word.into()).collect()
    }
}

impl<const N: usize> Arguments for [&str; N] {
    fn words(&self) -> Vec<String> {
        self[..].words()
    }
}

impl Arguments for Vec<&str> {
    fn words(&self) -> Vec<String> {
        self[..].words()
    }
}

/// An empty folder to run the binary in. It also holds the cache.
pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The rows of a CSV file.
    pub(crate) fn rows(&self, name: &str) -> Vec<HashMap<String, String>> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    /// `program`, with the folder's `bin` first on its path.
    pub(crate) fn program(&self, program: &str) -> Command {
        let path = format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap());
        let mut command = Command::new(program);
        command.current_dir(&self.0).env("PARLOUR_CACHE", self.path("cache")).env("PATH", path);
        command
    }

    pub(crate) fn command(&self) -> Command {
        self.program(env!("CARGO_BIN_EXE_parlour"))
    }

    pub(crate) fn run(&self, arguments: &(impl Arguments + ?Sized)) -> Run {
        self.command().args(arguments.words()).output().unwrap().into()
    }

    /// Puts a shell script into its `bin`.
    pub(crate) fn add_program(&self, name: &str, script: &str) {
        // Another thread's child could inherit a file that this process writes, and keep it from running.
        let write =
            r#"mkdir -p bin && printf '#!/bin/sh\n%s\n' "$1" >"bin/$0" && chmod +x "bin/$0""#;
        assert!(self.program("sh").args(["-c", write, name, script]).status().unwrap().success());
    }
}

/// Runs in an empty folder of its own.
pub(crate) fn run(arguments: &(impl Arguments + ?Sized)) -> Run {
    Folder::new().run(arguments)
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
    let help = run("--help").exits(0).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names =
        listed.map_while(|line| line.split_whitespace().next()).filter(|&name| name != "help");
    let names: Vec<_> = names.map(String::from).collect();
    assert!(names.contains(&"solve".into()), "{help}");
    names
}

impl Run {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stdout: {}\nstderr: {}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn prints(&self, part: &str) -> &Self {
        assert!(self.stdout.contains(part), "{part:?} in {}", self.stdout);
        self
    }

    #[track_caller]
    pub(crate) fn remarks(&self, part: &str) -> &Self {
        assert!(self.stderr.contains(part), "{part:?} in {}", self.stderr);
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
        parts.iter().fold(&self.exits(2), |run, part| run.remarks(part));
    }
}
