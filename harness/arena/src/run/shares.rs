//! What each shard of a tournament has yet to play.

use std::path::{Path, PathBuf};

use parlour_rules::{Result, Stop, bail};

use super::{RunOptions, resume};
use crate::journal::{FILE_NAME, Format, Journal};
use crate::shard::{GameRanges, common};
use crate::{Shard, Tournament};

/// How far a run in shards has come.
#[derive(Debug, Default)]
pub struct ShardProgress {
    /// The shards that have work to do.
    pub unfinished: Vec<Shard>,
    /// The folders that have, or will have, games that the whole run lacks.
    pub to_merge: Vec<PathBuf>,
}

impl Tournament {
    /// Looks at the whole run in `out`, and at the folders of its `shards` within that.
    ///
    /// # Errors
    /// If a journal is damaged or contradicts the plan, or the plan cannot have shards.
    pub fn survey(&self, out: &Path, shards: u64, stop: &Stop) -> Result<ShardProgress> {
        let (unmerged, mut survey) = (self.shareable(Some(out), stop)?, ShardProgress::default());
        for shard in Shard::all(shards) {
            let share = common(&shard.games(self.schedule.total()), &unmerged);
            if share.is_empty() {
                continue;
            }
            let folder = out.join(shard.folder_name());
            let (missing, is_current) = self.lacking(&folder, stop)?;
            if !is_current || !common(&missing, &share).is_empty() {
                survey.unfinished.push(shard);
            }
            survey.to_merge.push(folder);
        }
        Ok(survey)
    }

    /// All the games that `shard` is to play, those that it has included.
    pub(super) fn share(&self, shard: Shard, options: &RunOptions) -> Result<GameRanges> {
        let wanted = self.shareable(options.except.as_deref(), &options.stop)?;
        Ok(common(&shard.games(self.schedule.total()), &wanted))
    }

    fn shareable(&self, except: Option<&Path>, stop: &Stop) -> Result<GameRanges> {
        if let Format::Sprt(_) = self.setup.format {
            bail!("an SPRT counts its rounds in order, so it cannot be played in shards");
        }
        match except {
            Some(folder) => Ok(self.lacking(folder, stop)?.0),
            None => resume::missing(self, None, &mut None, stop),
        }
    }

    /// The games that the run in `folder` lacks, and whether it has this very setup.
    fn lacking(&self, folder: &Path, stop: &Stop) -> Result<(GameRanges, bool)> {
        let path = folder.join(FILE_NAME);
        let journal = if path.exists() { Journal::read(&path)? } else { None };
        let missing = resume::missing(self, journal.as_ref(), &mut None, stop)
            .map_err(|error| error.at(folder.display()))?;
        Ok((missing, journal.is_some_and(|journal| journal.setup == self.setup)))
    }
}
