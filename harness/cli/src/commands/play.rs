use std::io::{IsTerminal, Write, stderr, stdin};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use parlour_api::rules::Result;
use parlour_api::tools::{self, PlayRequest, parse_duration};

use crate::context::Context;
use crate::exit::Exit;
use crate::flags::Side;
use crate::terminal::{end_progress, print, remark};

/// Play against an engine in the terminal
#[derive(Args)]
#[command(
    after_help = "Example: parlour play hex:size=7 --engine mcts:time=1s --as second --out mine.sgf"
)]
pub(crate) struct Play {
    /// The game, such as teeko
    game: String,
    /// The opponent
    #[arg(long, default_value = "mcts")]
    engine: String,
    /// Your side
    #[arg(long = "as", value_enum, default_value_t = Side::First)]
    side: Side,
    /// Begin after these moves, separated by spaces
    #[arg(long, value_name = "\"M M\"", default_value = "", hide_default_value = true)]
    moves: String,
    /// Where the record is kept: a line of moves, or the game's own form such as sgf [default: a new file in results/played]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// How long the solver may think about a hint
    #[arg(long, value_name = "D", default_value = "5s", value_parser = parse_duration)]
    time_limit: Duration,
}

impl Play {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let Self { game, engine, moves: opening, .. } = &self;
        let request =
            PlayRequest { game, engine, human: self.side.into(), opening, out: self.out.clone() };
        let say: fn(&str) -> _ = match context.json {
            true => |text| {
                remark(text);
                Ok(())
            },
            false => |text| print(text),
        };
        let played = tools::play(&context.within(Some(self.time_limit)), &request, hear, say)?;
        context.show(&played, format_args!("The record is in {}", played.file))
    }
}

fn hear() -> Result<Option<String>> {
    end_progress();
    if stdin().is_terminal() {
        let _ = write!(stderr(), "> ");
    }
    tools::read_line(&mut stdin().lock())
}
