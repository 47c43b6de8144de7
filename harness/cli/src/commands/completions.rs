use std::io::Write;

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use parlour_rules::Result;

use crate::exit::Exit;

/// Print a script that lets a shell complete commands and flags
#[derive(Args)]
#[command(after_help = "Example: parlour completions bash > parlour.bash")]
pub(crate) struct Completions {
    /// The shell
    #[arg(value_enum)]
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self) -> Result<Exit> {
        // The generator would panic at a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "parlour", &mut script);
        std::io::stdout().lock().write_all(&script)?;
        Ok(Exit::Done)
    }
}
