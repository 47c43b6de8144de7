use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use parlour_api::CheckRequest;
use parlour_api::rules::{ErrorKind, Result};
use parlour_api::tools::parse_duration;
use serde_json::json;

use crate::context::Context;
use crate::exit::Exit;
use crate::flags::PositionArgs;
use crate::terminal::print_json;

/// Check a table or a certificate, without any solver
#[derive(Args)]
#[command(
    after_help = "Example: parlour check results/published/advanced-teeko.cert --game teeko:patterns=58"
)]
pub(crate) struct Check {
    /// A certificate, a binary table, a whole table as csv or json, or a puzzle's strategy as csv
    file: PathBuf,
    /// Refuse it unless it is for this game and position; a csv table needs this
    #[arg(long)]
    game: Option<String>,
    #[command(flatten)]
    root: PositionArgs,
    /// Give up after this long, such as 30s
    #[arg(long, value_name = "D", value_parser = parse_duration)]
    time_limit: Option<Duration>,
}

impl Check {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let mut request = CheckRequest::new(&self.file);
        (request.game, request.start) = (self.game, self.root.start(None));
        let checked = context.within(self.time_limit).check(&request);
        if let (true, Err(error)) = (context.json, &checked)
            && error.kind() == ErrorKind::Failed
        {
            let (file, reason) = (self.file.to_string_lossy(), error.to_string());
            print_json(&json!({ "file": file, "accepted": false, "reason": reason }))?;
        }
        checked.and_then(|checked| context.show(&checked, &checked))
    }
}
