use std::time::Duration;

use clap::Args;
use parlour_api::rules::Result;
use parlour_api::tools;
use parlour_api::tools::parse_duration;
use serde_json::json;

use crate::context::Context;
use crate::exit::Exit;
use crate::flags::PositionArgs;

/// Count the paths of exactly DEPTH moves
#[derive(Args)]
#[command(after_help = "Example: parlour perft hex:size=4 5")]
pub(crate) struct Perft {
    /// The game, such as hex:size=4
    game: String,
    /// Moves in each path
    depth: u32,
    #[command(flatten)]
    from: PositionArgs,
    /// Give up after this long, such as 30s
    #[arg(long, value_name = "D", value_parser = parse_duration)]
    time_limit: Option<Duration>,
}

impl Perft {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let (parlour, start) = (context.within(self.time_limit), self.from.start(None));
        let nodes = tools::perft(&parlour, &self.game, &start, self.depth)?;
        context.show(&json!({ "nodes": nodes }), nodes)
    }
}
