use std::path::PathBuf;

use clap::{Args, ValueEnum};
use parlour_api::rules::Result;
use parlour_api::tools;
use serde_json::json;

use crate::context::Context;
use crate::exit::Exit;

/// Write a tournament, claims or tuning file to start from, with comments
#[derive(Args)]
#[command(after_help = "Example: parlour init tournament mine.toml")]
pub(crate) struct Init {
    /// The kind of file
    #[arg(value_enum)]
    kind: Kind,
    /// The file, which must not exist yet [default: KIND.toml]
    file: Option<PathBuf>,
}

impl Init {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let (name, command, text) = match self.kind {
            Kind::Tournament => ("tournament.toml", "tournament", tools::STARTER_TOURNAMENT),
            Kind::Claims => ("claims.toml", "verify", tools::STARTER_CLAIMS),
            Kind::Tuning => ("tuning.toml", "tune", tools::STARTER_TUNING),
        };
        let path = self.file.unwrap_or_else(|| name.into());
        tools::init(&path, text)?;
        let file = path.to_string_lossy();
        context.show(
            &json!({ "file": file }),
            format_args!("wrote {file}; run it with: parlour {command} {file}"),
        )
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Tournament,
    Claims,
    Tuning,
}
