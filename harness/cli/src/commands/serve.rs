use std::time::Duration;

use clap::Args;
use parlour_api::rules::Result;
use parlour_api::tools::{ServeRequest, parse_duration, serve_pages};

use crate::context::Context;
use crate::exit::Exit;
use crate::flags::PositionArgs;
use crate::terminal::{end_progress, remark};

/// Show a game's explorer on a live solver, or the report of a run as it plays, in your browser
#[derive(Args)]
#[command(
    after_help = "Examples:\n  parlour serve teeko --engine mcts:time=1s    # runs until Ctrl-C\n  parlour serve results/ladder    # runs until Ctrl-C"
)]
pub(crate) struct Serve {
    /// A game, such as hex:size=5, or a run's folder
    #[arg(value_name = "GAME|DIR")]
    subject: String,
    /// The port on this machine [default: any that is free]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    port: u16,
    #[command(flatten)]
    from: PositionArgs,
    /// An opponent to offer besides the built-in ones; may be repeated
    #[arg(long = "engine", value_name = "ENGINE")]
    engines: Vec<String>,
    /// How long the solver or an engine may think about a position
    #[arg(long, value_name = "D", default_value = "5s", value_parser = parse_duration)]
    time_limit: Duration,
}

impl Serve {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let Self { subject, port, from, engines, time_limit } = self;
        let request = ServeRequest { subject, port, start: from.start(None), engines };
        serve_pages(&context.within(Some(time_limit)), &request, &|address| {
            end_progress();
            context.show(&serde_json::json!({ "address": address }), address)?;
            remark("Open that address in a browser. Ctrl-C stops the server.");
            Ok(())
        })
        .map(|()| Exit::Done)
    }
}
