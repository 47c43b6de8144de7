use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use parlour_api::CheckRequest;
use parlour_api::rules::{ErrorKind, Result};
use parlour_api::tools::parse_duration;
use parlour_api::tools::text::printable;
use serde_json::json;

use crate::context::Context;
use crate::exit::Exit;
use crate::flags::PositionArgs;
use crate::terminal::{print, print_json, remark};

/// Check a table or a certificate, without any solver
#[derive(Args)]
#[command(
    after_help = "Example: parlour check results/published/advanced-teeko.cert --game teeko:patterns=58"
)]
pub(crate) struct Check {
    /// A certificate, a binary table, a whole table as csv or json, a puzzle's strategy as csv, or a folder of certificates
    file: PathBuf,
    /// Refuse it unless it is for this game and position; a csv table needs this
    #[arg(long)]
    game: Option<String>,
    #[command(flatten)]
    root: PositionArgs,
    /// Give up after this long, such as 30s
    #[arg(long, value_name = "D", value_parser = parse_duration)]
    time_limit: Option<Duration>,
}

impl Check {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let mut request = CheckRequest::new(&self.file);
        (request.game, request.start) = (self.game, self.root.start(None));
        let (is_folder, mut counts) = (self.file.is_dir(), [0; 3]);
        let printed = context.within(self.time_limit).check_each(&request, |file, checked| {
            let (file, error) = match checked {
                Ok(checked) if is_folder => {
                    counts[Exit::Done as usize] += 1;
                    let text = format_args!("file:     {}\n{checked}\n", printable(&checked.file));
                    return if context.json { print_json(&checked) } else { print(text) };
                }
                Ok(checked) => return context.show(&checked, &checked).map(drop),
                Err(error) => (file.to_string_lossy(), error),
            };
            let exit =
                if error.kind() == ErrorKind::Undecided { Exit::Undecided } else { Exit::Failed };
            counts[exit as usize] += 1;
            if context.json && (is_folder || error.kind() == ErrorKind::Failed) {
                print_json(
                    &json!({ "file": file, "accepted": false, "reason": error.to_string() }),
                )?;
            }
            is_folder.then(|| remark(format_args!("error: {error}"))).ok_or(error)
        });
        let [accepted, undecided, refused] = counts;
        let exit = match (refused, undecided) {
            (0, 0) => Exit::Done,
            (0, _) => Exit::Undecided,
            _ => Exit::Failed,
        };
        let summary = format!("{accepted} accepted, {refused} refused, {undecided} undecided");
        match printed
            .and_then(|()| if is_folder && !context.json { print(summary) } else { Ok(()) })
        {
            // A folder must not pass for checked because its reader has gone.
            Err(error) if is_folder && error.kind() == ErrorKind::ClosedPipe => {
                Ok(exit.max(Exit::Undecided))
            }
            printed => printed.map(|()| exit),
        }
    }
}
