use std::path::PathBuf;

use clap::Args;
use parlour_api::ReportRequest;
use parlour_api::rules::Result;

use crate::context::Context;
use crate::exit::Exit;
use crate::flags::RatingArgs;

/// Rebuild the tables, plots and page of a run from its journal
#[derive(Args)]
#[command(after_help = "Example: parlour report results/ladder")]
pub(crate) struct Report {
    /// The run's folder, which holds journal.jsonl
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    rating: RatingArgs,
}

impl Report {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let mut request = ReportRequest::new(self.folder);
        let RatingArgs { prior, anchor, bare, latex } = self.rating;
        (request.prior, request.anchor) = (Some(prior.draws()), anchor);
        (request.bare, request.latex) = (bare, latex);
        context.parlour.report(&request).and_then(|summary| context.show(&summary, &summary))
    }
}
