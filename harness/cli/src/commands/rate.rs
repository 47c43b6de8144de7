use std::path::PathBuf;

use clap::Args;
use parlour_api::RateRequest;
use parlour_api::rules::Result;

use crate::context::Context;
use crate::exit::Exit;
use crate::flags::RatingArgs;

/// Rate the results in a CSV or PGN file from any tool
#[derive(Args)]
#[command(after_help = "Example: parlour rate chess.csv --first White --second Black")]
pub(crate) struct Rate {
    /// A CSV file with a row for each game, or a PGN file
    file: PathBuf,
    /// Also write the tables, the plots and the page into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    rating: RatingArgs,
    /// The column of the engine that moved first
    #[arg(long, value_name = "COLUMN", default_value_t = RateRequest::new("").first)]
    first: String,
    /// The column of the other engine
    #[arg(long, value_name = "COLUMN", default_value_t = RateRequest::new("").second)]
    second: String,
    /// The column of the result: 1-0, 0-1, 1/2-1/2, the first mover's points, or the winner
    #[arg(long, value_name = "COLUMN", default_value_t = RateRequest::new("").result)]
    result: String,
}

impl Rate {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let mut request = RateRequest::new(self.file);
        (request.first, request.second, request.result) = (self.first, self.second, self.result);
        let RatingArgs { prior, anchor, bare, latex } = self.rating;
        (request.prior, request.anchor) = (Some(prior.draws()), anchor);
        (request.out, request.bare, request.latex) = (self.out, bare, latex);
        context.parlour.rate(&request).and_then(|ratings| context.show(&ratings, &ratings))
    }
}
