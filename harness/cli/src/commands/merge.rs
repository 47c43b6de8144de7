use std::path::PathBuf;

use clap::Args;
use parlour_api::ReportRequest;
use parlour_api::rules::Result;
use parlour_api::tools::has_verdicts;

use super::verify::show_verdicts;
use crate::context::Context;
use crate::exit::Exit;
use crate::flags::RatingArgs;

/// Join the shards of a tournament or of claims, and write every output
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
        if self.folders.iter().any(|folder| has_verdicts(folder)) {
            let verdicts = context.parlour.merge_verdicts(&self.folders, &self.out)?;
            return show_verdicts(context, &verdicts, Some(&self.out), false);
        }
        let mut request = ReportRequest::new(self.out);
        (request.shards, request.prior) = (self.folders, Some(self.rating.prior.draws()));
        context.parlour.report(&request).and_then(|summary| context.show(&summary, &summary))
    }
}
