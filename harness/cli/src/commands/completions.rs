use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use clap_complete::Shell;
use parlour_api::rules::Result;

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
    pub(crate) fn run(self, mut interface: clap::Command) -> Result<Exit> {
        // The generator would panic at a closed pipe.
        let mut script = Vec::new();
        // A program with plug-ins has a name of its own.
        let program = PathBuf::from(std::env::args_os().next().unwrap_or_default());
        let name = program.file_name().map_or("parlour".into(), |name| name.to_string_lossy());
        clap_complete::generate(self.shell, &mut interface, name, &mut script);
        std::io::stdout().lock().write_all(&script)?;
        Ok(Exit::Done)
    }
}
