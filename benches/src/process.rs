//! Timing a whole process.

use std::io::Read;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// What one process took, and what it printed.
pub(crate) struct Measured {
    pub(crate) wall_seconds: f64,
    pub(crate) cpu_seconds: f64,
    pub(crate) peak_mib: f64,
    pub(crate) stdout: String,
}

impl Measured {
    pub(crate) fn json(&self) -> Result<serde_json::Value> {
        serde_json::from_str(&self.stdout).with_context(|| format!("not JSON: {}", self.stdout))
    }
}

/// Runs `command` with an empty cache.
pub(crate) fn measure(command: &mut Command) -> Result<Measured> {
    let (measured, status) = measure_with_cache(command, tempfile::tempdir()?.path())?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(measured)
}

/// Runs `command`, which may fail.
pub(crate) fn measure_with_cache(
    command: &mut Command,
    cache: &Path,
) -> Result<(Measured, ExitStatus)> {
    command.env("PARLOUR_CACHE", cache).stdout(Stdio::piped());
    let started = Instant::now();
    let mut child = command.spawn().with_context(|| format!("starting {command:?}"))?;
    let mut stdout = String::new();
    child.stdout.take().context("no stdout")?.read_to_string(&mut stdout)?;
    let ended = child.wait4()?;
    let wall_seconds = started.elapsed().as_secs_f64();
    let cpu_seconds = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
    let peak_mib = ended.rusage.maxrss as f64 / f64::from(1 << 20);
    Ok((Measured { wall_seconds, cpu_seconds, peak_mib, stdout }, ended.status))
}

/// The middle one of some figures; of an even number, the higher.
pub(crate) fn median(figures: impl IntoIterator<Item = f64>) -> f64 {
    let mut figures: Vec<_> = figures.into_iter().collect();
    figures.sort_by(f64::total_cmp);
    figures.get(figures.len() / 2).copied().unwrap_or(f64::NAN)
}
