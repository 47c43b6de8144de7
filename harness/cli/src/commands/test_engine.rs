use std::time::Duration;

use clap::Args;
use parlour_api::rules::{Error, Result};
use parlour_api::tools;
use parlour_api::tools::{Finding, Grade, Program, Protocol, parse_duration};

use crate::context::Context;
use crate::exit::Exit;
use crate::terminal::{print, print_json};

/// Try an outside engine against its protocol, and say what it gets wrong
#[derive(Args)]
#[command(
    after_help = "Example: parlour test-engine --game hex:size=5 -- python3 scripts/starter_engine.py"
)]
pub(crate) struct TestEngine {
    /// The game, such as hex:size=5
    #[arg(long)]
    game: String,
    /// The protocol
    #[arg(long, value_name = "ugi|gtp|uci|gomocup", default_value = "ugi")]
    protocol: Protocol,
    /// A line to send after the handshake; may be repeated
    #[arg(long, value_name = "LINE")]
    init: Vec<String>,
    /// How long to wait for each reply
    #[arg(long, value_name = "D", value_parser = parse_duration, default_value = "5s")]
    timeout: Duration,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

impl TestEngine {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let mut program = Program::default();
        (program.command, program.protocol, program.init) =
            (self.command, self.protocol, self.init);
        let mut failed = false;
        let mut show = |finding: Finding| {
            failed |= finding.grade == Grade::Failed;
            if context.json {
                return print_json(&finding);
            }
            let word = match finding.grade {
                Grade::Passed => "ok",
                Grade::Warning => "warning",
                _ => "FAILED",
            };
            let unmet = if finding.grade == Grade::Passed { "" } else { ": it does not" };
            print(format_args!("{word:8}{}{unmet}", finding.check))?;
            finding.details.iter().try_for_each(|line| print(format_args!("{:10}{line}", "")))
        };
        tools::test_engine(&context.parlour, &program, &self.game, self.timeout, &mut show)?;
        if failed {
            return Err(Error::failed("the engine would forfeit games"));
        }
        Ok(Exit::Done)
    }
}
