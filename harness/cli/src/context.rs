//! What every command has: the library set up by the global flags, and Ctrl-C.

use std::fmt::Display;
use std::time::Duration;

use bytesize::ByteSize;
use clap::Args;
use parlour_api::rules::{Result, Stop};
use parlour_api::{Parlour, usual_cache};
use serde::Serialize;

use crate::exit::Exit;
use crate::terminal::{self, print, print_json};

/// After Ctrl-C a command has this long to finish by itself.
const GRACE: Duration = Duration::from_millis(1800);

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub(crate) struct GlobalOptions {
    /// Print only the results, as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Threads to use [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Seed for everything random
    #[arg(long, global = true, value_name = "N")]
    seed: Option<u64>,
    /// Memory that a solver may use, such as 512MiB or 8GB [default: half of what the process may have]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
}

/// Reads a size such as `512MiB`.
pub fn parse_size(text: &str) -> Result<u64, &'static str> {
    let size = text.parse::<ByteSize>().ok().filter(|size| size.0 > 0);
    size.map(|size| size.0).ok_or("expected a size such as 512MiB or 8GB")
}

pub(crate) struct Context {
    pub(crate) parlour: Parlour,
    pub(crate) json: bool,
    pub(crate) seed: Option<u64>,
}

impl Context {
    pub(crate) fn new(parlour: Parlour, options: GlobalOptions) -> Self {
        let GlobalOptions { json, threads, seed, memory } = options;
        // Past a limit on file size, a write then fails with a message instead of killing us.
        let _ =
            signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
        let parlour = parlour
            .with_threads(threads.map(usize::from))
            .with_seed(seed)
            .with_memory(memory)
            .with_cache(usual_cache())
            .with_stop(stop_on_ctrl_c())
            .with_progress(terminal::show);
        Self { parlour, json, seed }
    }

    /// The library, with a `--time-limit`.
    pub(crate) fn within(&self, time: Option<Duration>) -> Parlour {
        self.parlour.clone().with_time_limit(time)
    }

    /// Prints a result as JSON or as text.
    pub(crate) fn show(&self, value: &impl Serialize, text: impl Display) -> Result<Exit> {
        match self.json {
            true => print_json(value),
            false => print(text.to_string().trim_end()),
        }
        .map(|()| Exit::Done)
    }
}

fn stop_on_ctrl_c() -> Stop {
    let stop = Stop::default();
    let shared = stop.clone();
    // A program that has set its own handler keeps it.
    let _ = ctrlc::set_handler(move || {
        shared.request();
        std::thread::sleep(GRACE);
        std::process::exit(crate::exit::INTERRUPTED.into());
    });
    stop
}
