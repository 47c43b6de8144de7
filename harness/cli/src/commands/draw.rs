use std::path::PathBuf;

use clap::Args;
use parlour_api::rules::Result;
use parlour_api::tools;
use serde_json::json;

use crate::context::Context;
use crate::exit::Exit;
use crate::flags::RecordArgs;

/// Draw a game move by move, as SVG or PNG
#[derive(Args)]
#[command(
    after_help = "Examples:\n  parlour draw hex:size=5 --moves 'c3 b4 d2' --out game.svg\n  parlour draw results/ladder --number 7 --frames last --out end.png"
)]
pub(crate) struct Draw {
    #[command(flatten)]
    games: RecordArgs,
    /// The picture: a .svg or .png file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Show only the positions after so many moves, such as 0,4-6,last [default: all]
    #[arg(long, value_name = "LIST")]
    frames: Option<String>,
    /// Write a file for each position, with its number after the name: game-000.svg and so on
    #[arg(long)]
    separate: bool,
}

impl Draw {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let ((game, start), frames) = (self.games.game_and_start(), self.frames.as_deref());
        let (files, frames) =
            tools::draw(&context.parlour, (&game, &start), &self.out, frames, self.separate)?;
        let text = match &files[..] {
            [first, .., last] => format!("wrote {first} to {last}"),
            _ => format!("wrote {}", files.concat()),
        };
        context.show(&json!({ "files": files, "frames": frames }), text)
    }
}
