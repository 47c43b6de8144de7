use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use parlour_rules::{Error, Result};
use serde_json::json;

use crate::context::{Context, print, print_json};
use crate::exit::Exit;

/// Write a tournament or claims file to start from, with comments
#[derive(Args)]
#[command(after_help = "Example: parlour init tournament mine.toml")]
pub(crate) struct Init {
    /// The kind of file
    #[arg(value_enum)]
    kind: Kind,
    /// The file, which must not exist yet [default: tournament.toml or claims.toml]
    file: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Tournament,
    Claims,
}

impl Init {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let (name, command, text) = match self.kind {
            Kind::Tournament => {
                ("tournament.toml", "tournament", include_str!("starter_tournament.toml"))
            }
            Kind::Claims => ("claims.toml", "verify", include_str!("starter_claims.toml")),
        };
        let path = self.file.unwrap_or_else(|| name.into());
        File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())).map_err(
            |error| match error.kind() {
                ErrorKind::AlreadyExists => {
                    Error::input("the file exists; name another").at(path.display())
                }
                _ => Error::from(error).at(path.display()),
            },
        )?;
        match context.json {
            true => print_json(&json!({ "file": path.to_string_lossy() }))?,
            false => print(format_args!(
                "wrote {0}; run it with: parlour {command} {0}",
                path.display()
            ))?,
        }
        Ok(Exit::Done)
    }
}
