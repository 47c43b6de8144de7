//! Talking to `sbatch` and `squeue`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::process::{Command, Output, Stdio};

use parlour_files::decode;
use parlour_rules::text::printable;
use parlour_rules::{Error, Result};
use serde::{Deserialize, Serialize};

use super::scripts::Script;
use crate::Parlour;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Job {
    pub(super) id: u64,
    /// Where there are several.
    cluster: Option<String>,
}

/// A job that waits or runs, or one task of an array.
pub(super) struct Task {
    pub(super) job: u64,
    pub(super) index: Option<u64>,
}

/// The `options` of the user may replace the script's name and log, but not our `own`.
pub(super) fn sbatch(
    parlour: &Parlour,
    script: &Script,
    options: &[OsString],
    own: &[String],
) -> Result<Job> {
    let mut command = Command::new("sbatch");
    command.arg("--parsable").args(&script.options).args(options).args(own).arg(&script.path);
    let output = run(&mut command)?;
    // A site's wrapper may print lines of its own, and with --wait a failure is the job's.
    let job = decode(&output.stdout).lines().rev().find_map(|line| {
        let mut parts = line.trim().splitn(2, ';');
        Some(Job { id: parts.next()?.parse().ok()?, cluster: parts.next().map(String::from) })
    });
    let job = job.ok_or_else(|| failure("sbatch submitted no job", &output))?;
    decode(&output.stderr).lines().for_each(|line| parlour.note(printable(line)));
    Ok(job)
}

/// What is left in the queue of `jobs`.
pub(super) fn tasks_of(jobs: &[Job]) -> Result<Vec<Task>> {
    let mut tasks = Vec::new();
    for cluster in BTreeSet::from_iter(jobs.iter().map(|job| &job.cluster)) {
        // Asking by number fails once Slurm has forgotten a job.
        let mut command = Command::new("squeue");
        command.args(["--me", "--all", "--array", "--noheader", "--format=%F %K"]);
        command.args(cluster.iter().map(|name| format!("--clusters={name}")));
        // These would hide jobs from the list.
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"SQUEUE_"))
        {
            command.env_remove(name);
        }
        let output = run(&mut command)?;
        if !output.status.success() {
            return Err(failure("squeue cannot tell which jobs are still to run", &output));
        }
        tasks.extend(decode(&output.stdout).lines().filter_map(|line| {
            let (job, index) = line.trim().split_once(' ')?;
            let task = Task { job: job.parse().ok()?, index: index.parse().ok() };
            jobs.iter().any(|job| job.id == task.job && job.cluster == *cluster).then_some(task)
        }));
    }
    Ok(tasks)
}

fn run(command: &mut Command) -> Result<Output> {
    command.stdin(Stdio::null()).output().map_err(|error| {
        let program = command.get_program().to_string_lossy();
        Error::input(format_args!("{program} cannot be run: {error}; --slurm needs it on the path"))
    })
}

fn failure(what: &str, output: &Output) -> Error {
    let said = decode(&output.stderr);
    let lines: Vec<_> = said.lines().map(printable).collect();
    Error::input(format_args!("{what} ({}): {}", output.status, lines.join("; ")))
}
