//! The scripts of the two jobs. Slurm runs copies of them from elsewhere, so all paths are absolute.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use parlour_arena::Shard;
use parlour_files::write_atomically;
use parlour_rules::{Error, Result};

use crate::{Parlour, TournamentRequest};

/// The folder within a run's for scripts, logs and the numbers of jobs.
pub(super) const FOLDER: &str = "slurm";

pub(super) struct Script {
    pub(super) path: PathBuf,
    /// Its name and its log, for `sbatch`. A shard that is submitted again adds to its log.
    pub(super) options: [OsString; 3],
}

pub(super) struct Scripts<'a> {
    request: &'a TournamentRequest,
    parlour: &'a Parlour,
    out: &'a Path,
    shards: u64,
    program: PathBuf,
}

/// A line for the shell.
#[derive(Default)]
struct Line(Vec<u8>);

impl Line {
    /// Adds a word that stays as it is.
    fn word(self, word: impl AsRef<OsStr>) -> Self {
        // No argument or path has a zero byte, which alone cannot be quoted.
        let quoted = shlex::bytes::try_quote(word.as_ref().as_bytes()).unwrap_or_default();
        self.syntax(" ").syntax(quoted)
    }

    /// Adds what the shell is to interpret.
    fn syntax(mut self, text: impl AsRef<[u8]>) -> Self {
        self.0.extend(text.as_ref());
        self
    }

    fn flag(self, name: &str, value: Option<u64>) -> Self {
        value.into_iter().fold(self, |line, value| line.word(name).word(value.to_string()))
    }
}

impl<'a> Scripts<'a> {
    pub(super) fn new(
        request: &'a TournamentRequest,
        out: &'a Path,
        shards: u64,
        parlour: &'a Parlour,
    ) -> Result<Self> {
        if out.as_os_str().as_bytes().contains(&b'\\') {
            let error = Error::input("Slurm cannot write logs to a path with a backslash");
            return Err(error.at(out.display()));
        }
        let program = parlour.command.clone().map_or_else(std::env::current_exe, Ok)?;
        Ok(Self { request, parlour, out, shards, program })
    }

    pub(super) fn shards(&self) -> Result<Script> {
        const TASK: &str = "\"$SLURM_ARRAY_TASK_ID\"";
        let file = self.request.file.as_ref().map(std::path::absolute).transpose()?;
        let line = file.iter().fold(self.command("tournament")?, Line::word);
        let line = line.syntax(format!(" --shard {TASK}/{}", self.shards));
        let line = line
            .word("--out")
            .word(self.out)
            .syntax("/")
            .syntax(Shard::folder_of(TASK, self.shards));
        let line = line
            .word("--except")
            .word(self.out)
            .flag("--seed", self.parlour.seed)
            .flag("--rounds", self.request.rounds);
        self.save("shard", "%a", if self.request.log { line.word("--log") } else { line })
    }

    /// With no `folders`, it only writes the outputs again.
    pub(super) fn merge(&self, folders: &[PathBuf]) -> Result<Script> {
        let line = match folders {
            [] => self.command("report")?,
            _ => folders.iter().fold(self.command("merge")?, Line::word).word("--out"),
        };
        self.save("merge", "%j", line.word(self.out))
    }

    /// With `exec`, the signal of `scancel` reaches the program.
    fn command(&self, name: &str) -> Result<Line> {
        let line = Line::default().syntax("#!/bin/sh\ncd").word(std::env::current_dir()?);
        Ok(line.syntax(" || exit 2\nexec").word(&self.program).word(name))
    }

    fn save(&self, name: &str, number: &str, line: Line) -> Result<Script> {
        // A task sees every core of its node, whatever it was given.
        let line = line.flag("--memory", self.parlour.memory);
        let line = line.syntax(" --threads \"${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}\"\n");
        let folder = self.out.join(FOLDER);
        let path = folder.join(format!("{name}.sh"));
        write_atomically(&path, |out| Ok(out.write_all(&line.0)?))?;

        // In the name of a log, Slurm takes % for the start of a pattern.
        let parts: Vec<_> = folder.as_os_str().as_bytes().split(|&byte| byte == b'%').collect();
        let log = format!("/{name}-{number}.log");
        let log = [b"--output=", &parts.join(&b"%%"[..])[..], log.as_bytes()].concat();
        Ok(Script {
            path,
            options: [
                format!("--job-name=parlour-{name}").into(),
                OsString::from_vec(log),
                "--open-mode=append".into(),
            ],
        })
    }
}
