use std::path::PathBuf;

use clap::Args;
use parlour_rules::Result;

use super::report::{RatingArgs, show};
use crate::context::{Context, remark};
use crate::exit::Exit;
use crate::host::CatalogHost;
use crate::run_folder;

/// Join the shards of a tournament, and write every output
#[derive(Args)]
#[command(after_help = "Example: parlour merge results/ladder/shard-* --out results/ladder")]
pub(crate) struct Merge {
    /// The folders of the shards
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The folder for the whole run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    rating: RatingArgs,
}

impl Merge {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let merged = parlour_arena::merge(&self.folders, &self.out, context.limits.stop())?;
        if merged.repeated > 0 {
            remark(format_args!(
                "warning: {} games are in more than one shard; the first of each counts",
                merged.repeated
            ));
        }
        let (options, host) = (self.rating.options(context), CatalogHost::new(context));
        show(context, &run_folder::write(&self.out, &options, None, &host, context)?)
    }
}
