use std::path::PathBuf;

use clap::Args;
use parlour_api::TuneRequest;
use parlour_api::rules::Result;

use crate::context::Context;
use crate::exit::Exit;

/// Tune several numbers of one engine together, by SPSA
#[derive(Args)]
#[command(
    after_help = "`parlour init tuning` writes a file to start from.\nExample: parlour tune tuning.toml"
)]
pub(crate) struct Tune {
    /// A tournament file of one game and one engine, which has a `tune` table
    file: PathBuf,
    /// The folder for the results [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play this many rounds, in place of the file's
    #[arg(long, value_name = "N")]
    rounds: Option<u64>,
    /// Then play the SPRT of the tuned values against the first ones
    #[arg(long)]
    confirm: bool,
}

impl Tune {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let mut request = TuneRequest::new(self.file);
        (request.out, request.rounds, request.confirm) = (self.out, self.rounds, self.confirm);
        context.parlour.tune(&request).and_then(|tuning| context.show(&tuning, &tuning))
    }
}
