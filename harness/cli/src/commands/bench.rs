use std::time::Duration;

use clap::Args;
use parlour_api::rules::Result;
use parlour_api::tools;
use parlour_api::tools::parse_duration;

use crate::context::Context;
use crate::exit::Exit;
use crate::terminal::{print, print_json};

/// Measure how fast engines search the start of each game
#[derive(Args)]
#[command(after_help = "Example: parlour bench hex:size=11 --engine uct --engine mcts:threads=2")]
pub(crate) struct Bench {
    /// The games [default: each one, with its default keys]
    games: Vec<String>,
    /// An engine to measure; may be repeated
    #[arg(long = "engine", value_name = "ENGINE", default_values = ["uct", "mcts"])]
    engines: Vec<String>,
    /// How long to measure each engine on each game
    #[arg(long, value_name = "D", default_value = "500ms", value_parser = parse_duration)]
    time: Duration,
}

impl Bench {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let speeds = tools::bench(&context.parlour, &self.games, &self.engines, self.time)?;
        let mut rows = vec![["game", "engine", "iterations a second"].map(String::from)];
        rows.extend(speeds.iter().map(|one| {
            [one.game.into(), one.engine.into(), format!("{:>19.0}", one.iterations_per_second)]
        }));
        match context.json {
            true => speeds.iter().try_for_each(print_json)?,
            false => print(tools::aligned(&rows))?,
        }
        Ok(Exit::Done)
    }
}
