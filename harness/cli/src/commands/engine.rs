use std::io::{BufReader, stdin, stdout};

use clap::Args;
use parlour_api::rules::Result;
use parlour_api::tools::{self, Protocol};

use crate::context::Context;
use crate::exit::Exit;

/// Serve a built-in engine to other tools, on standard input and output
#[derive(Args)]
#[command(after_help = "Example: parlour engine mcts:time=1s --game hex --protocol gtp")]
pub(crate) struct Engine {
    /// The engine, such as uct:iterations=1000
    engine: String,
    /// The game, such as hex:size=7
    #[arg(long)]
    game: String,
    /// The protocol
    #[arg(long, value_name = "gtp|ugi", default_value = "ugi")]
    protocol: Protocol,
}

impl Engine {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let (specs, input) = ([&*self.game, &*self.engine], &mut BufReader::new(stdin()));
        tools::serve(&context.parlour, self.protocol, specs, input, &mut stdout())
            .map(|()| Exit::Done)
    }
}
