use std::path::PathBuf;

use clap::Args;
use parlour_api::rules::Result;
use parlour_api::tools;
use parlour_api::tools::text::counted;
use serde_json::json;

use crate::context::Context;
use crate::exit::Exit;
use crate::flags::RecordArgs;
use crate::terminal::remark;

/// Write games in the form that their players use, such as SGF; or a certificate for Lean
#[derive(Args)]
#[command(
    after_help = "Examples:\n  parlour export results/ladder --out ladder-games\n  parlour export results/ladder --number 7 --out seventh.sgf"
)]
pub(crate) struct Export {
    #[command(flatten)]
    games: RecordArgs,
    /// One file for all the games, such as games.sgf, or a folder for a file each
    #[arg(long, value_name = "FILE|DIR")]
    out: PathBuf,
    /// The argument is a certificate: write its win for the checker in Lean
    #[arg(long, conflicts_with_all = ["source", "position", "record", "ply", "moves"])]
    lean: bool,
}

impl Export {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let ((game, start), out) = (self.games.game_and_start(), self.out.to_string_lossy());
        if self.lean {
            let positions =
                tools::export_for_lean(&context.parlour, game.as_ref(), start.number, &self.out)?;
            let text =
                format!("wrote {} to {out}", counted(positions as u64, ["position", "positions"]));
            return context.show(&json!({ "out": out, "positions": positions }), text);
        }
        let (written, skipped) = tools::export(&context.parlour, (&game, &start), &self.out)?;
        if skipped > 0 && !context.json {
            remark(format_args!("warning: games left out, as they have no such form: {skipped}"));
        }
        let text = format!("wrote {} to {out}", counted(written, ["game", "games"]));
        context.show(&json!({ "out": out, "games": written, "skipped": skipped }), text)
    }
}
