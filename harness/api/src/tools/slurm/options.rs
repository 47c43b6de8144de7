//! The user's options for `sbatch`.

use std::ffi::OsString;

use parlour_arena::Shard;
use parlour_rules::text::quoted;
use parlour_rules::{Error, Result};

#[derive(Default)]
pub(super) struct SbatchOptions {
    /// Those that go to `sbatch` as they are.
    pub(super) passed: Vec<OsString>,
    /// The most tasks that may run at once, as in `--array=%4`.
    pub(super) throttle: Option<u64>,
    /// The size of such an array, if it gives one.
    pub(super) shards: Option<u64>,
}

impl SbatchOptions {
    /// Refuses the options that would change what the jobs are.
    pub(super) fn read(options: &[OsString]) -> Result<Self> {
        let (mut read, mut options) = (Self::default(), options.iter());
        while let Some(option) = options.next() {
            let text = option.to_string_lossy();
            let (name, value) = match text.strip_prefix("-a") {
                Some(value) => ("--array", value),
                None => text.split_once('=').unwrap_or((&text, "")),
            };
            // A long option may be cut short.
            let is = |long: &str| name.len() >= 5 && long.starts_with(name);
            let refusal = || {
                Error::input(format_args!(
                    "sbatch cannot be given {}: the array and its script are Parlour's; see --shards, \
                     and --array=%N for at most N tasks at once",
                    quoted(&text)
                ))
            };
            if is("--array") {
                let next = value.is_empty().then(|| options.next()).flatten();
                let value = next.map_or(value.into(), |next| next.to_string_lossy());
                (read.shards, read.throttle) = throttled_array(&value)
                    .map(|(shards, most)| (shards, Some(most)))
                    .ok_or_else(refusal)?;
            } else if name == "--wrap" {
                return Err(refusal());
            } else if !is("--quiet") && name != "-Q" {
                // A quiet sbatch would not print the job's number.
                read.passed.push(option.clone());
            }
        }
        Ok(read)
    }
}

/// Reads `%4` or `1-50%4`.
fn throttled_array(text: &str) -> Option<(Option<u64>, u64)> {
    let positive = |text: &str| text.parse().ok().filter(|&number| number > 0);
    let (range, most) = text.split_once('%')?;
    let shards = if range.is_empty() {
        None
    } else {
        Some(positive(range.strip_prefix("1-")?).filter(|&shards| shards <= Shard::MOST)?)
    };
    Some((shards, positive(most)?))
}
