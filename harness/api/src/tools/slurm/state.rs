//! What one submission tells the next: the number of shards, and the jobs that may still run.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use parlour_arena::Shard;
use parlour_files::{read_text, write_durably};
use parlour_rules::text::quoted;
use parlour_rules::{Error, Result};
use serde::{Deserialize, Serialize};

use super::queue::Job;

const VERSION: u32 = 1;
const DEFAULT_SHARDS: u64 = 16;

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    version: u32,
    pub(super) shards: u64,
    pub(super) jobs: Vec<Job>,
    #[serde(skip)]
    path: PathBuf,
    /// Two submissions at once would each submit all that is missing.
    #[serde(skip)]
    _lock: Option<File>,
}

impl State {
    pub(super) fn open(folder: &Path, shards: Option<u64>) -> Result<Self> {
        let lock = std::fs::create_dir_all(folder).and_then(|()| File::create(folder.join("lock")));
        let lock = lock.map_err(|error| Error::from(error).at(folder.display()))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(
                Error::input("another submission is using this folder").at(folder.display())
            );
        }
        let path = folder.join("jobs.json");
        if !path.exists() {
            let shards = shards.unwrap_or(DEFAULT_SHARDS);
            return Ok(Self {
                version: VERSION,
                shards,
                jobs: Vec::new(),
                path,
                _lock: Some(lock),
            });
        }
        let refusal = |cause: String| Error::input(cause).at(path.display());
        let stored: Self = serde_json::from_str(&read_text(&path)?).map_err(|error| {
            refusal(format!("the file is damaged: {}", quoted(&error.to_string())))
        })?;
        if stored.version != VERSION || !(1..=Shard::MOST).contains(&stored.shards) {
            return Err(refusal("the file is damaged, or is from a later Parlour".into()));
        }
        if let Some(shards) = shards.filter(|&shards| shards != stored.shards) {
            return Err(refusal(format!(
                "this run has {} shards, not {shards}; leave out --shards",
                stored.shards
            )));
        }
        Ok(Self { path, _lock: Some(lock), ..stored })
    }

    /// Records a job at once, since the next one may be refused, and returns its number.
    pub(super) fn add(&mut self, job: Job) -> Result<u64> {
        self.jobs.push(job.clone());
        let text = serde_json::to_string_pretty(self).map_err(std::io::Error::from)?;
        write_durably(&self.path, text + "\n").map(|()| job.id)
    }
}
