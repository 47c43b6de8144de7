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
        request.prior = Some(self.rating.prior.draws());
        context.parlour.rate(&request).and_then(|ratings| context.show(&ratings, &ratings))
    }
}
