//! What every command has: the catalog, the global flags, Ctrl-C and the output streams.

use std::fmt::Display;
use std::io::Write;
use std::time::Duration;

use bytesize::ByteSize;
use clap::Args;
use parlour_catalog::Catalog;
use parlour_rules::{Error, ErrorKind, Limits, Result, Stop};
use serde::Serialize;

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
    /// Memory that a solver may use, such as 512MiB or 8GB [default: half the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
}

fn parse_size(text: &str) -> Result<u64, &'static str> {
    let size = text.parse::<ByteSize>().ok().filter(|size| size.0 > 0);
    size.map(|size| size.0).ok_or("expected a size such as 512MiB or 8GB")
}

pub(crate) struct Context {
    pub(crate) catalog: Catalog,
    pub(crate) json: bool,
    pub(crate) seed: Option<u64>,
    /// `--threads` and `--memory` as they were given, for handing on.
    pub(crate) threads: Option<u16>,
    pub(crate) memory: Option<u64>,
    /// `--memory`, and the stop that Ctrl-C requests.
    pub(crate) limits: Limits,
}

impl Context {
    /// Also sizes rayon's global pool by `--threads`.
    pub(crate) fn new(catalog: Catalog, options: GlobalOptions) -> Result<Self> {
        let GlobalOptions { json, threads, seed, memory } = options;
        if let Some(threads) = threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
            pool.map_err(|error| Error::new(ErrorKind::Io, error).at("--threads"))?;
        }
        // Past a limit on file size, a write then fails with a message instead of killing us.
        let _ =
            signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
        let limits = Limits::default().with_stop(stop_on_ctrl_c()).with_cache(cache_folder());
        let limits = memory
            .into_iter()
            .fold(limits, Limits::with_memory)
            .with_observer(crate::progress::observer());
        Ok(Self { catalog, json, seed, threads, memory, limits })
    }

    /// The limits, with a `--time-limit` that starts now.
    pub(crate) fn limits_within(&self, time: Option<Duration>) -> Limits {
        time.into_iter().fold(self.limits.clone(), Limits::with_time)
    }
}

/// `$PARLOUR_CACHE`, else the platform's cache folder. An empty variable turns the cache off.
fn cache_folder() -> Option<std::path::PathBuf> {
    match std::env::var_os("PARLOUR_CACHE") {
        Some(folder) => (!folder.is_empty()).then(|| folder.into()),
        None => dirs::cache_dir().map(|folder| folder.join("parlour")),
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

/// Prints a line of results. Unlike `println!`, it reports a closed pipe and does not panic.
pub(crate) fn print(line: impl Display) -> Result<()> {
    Ok(writeln!(std::io::stdout().lock(), "{line}")?)
}

/// Prints one line of JSON.
pub(crate) fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string(value).map_err(std::io::Error::from)?)
}

/// Prints a remark that is not a result.
pub(crate) fn remark(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}
