use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use parlour_arena::journal::GameRecord;
use parlour_arena::{Event, Plan, RunOptions, Shard};
use parlour_rules::text::quoted;
use parlour_rules::{Error, ErrorKind, Player, Result, Value};

use crate::context::{Context, print, remark};
use crate::exit::Exit;
use crate::host::{CatalogHost, run_options};
use crate::progress::spinner;
use crate::{run_folder, slurm};

/// Later forfeits are only counted.
const FORFEITS_SHOWN: u64 = 5;

/// Run, resume or extend a tournament
#[derive(Args)]
#[command(
    after_help = "Examples:\n  parlour tournament ladder.toml --out results/trial\n  parlour tournament ladder.toml --slurm --shards 50 -- --time=2:00:00"
)]
pub(crate) struct Tournament {
    /// The tournament file [default: the built-in round robin on five games]
    file: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    /// Submit the shards that are missing to Slurm, with a job that merges them
    #[arg(long, conflicts_with = "shard")]
    slurm: bool,
    /// How many shards Slurm gets [default: as before, else 16]
    #[arg(long, value_name = "N", requires = "slurm", value_parser = clap::value_parser!(u64).range(1..=Shard::MOST))]
    shards: Option<u64>,
    /// Options for sbatch, after --
    #[arg(last = true, requires = "slurm", value_name = "SBATCH_OPTION")]
    sbatch: Vec<OsString>,
}

impl Tournament {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let plan = match &self.file {
            Some(file) => Plan::read(file)?,
            None => Plan::parse(include_str!("five_games.toml"))?,
        };
        if !self.slurm {
            return self.output.play(plan, context);
        }
        let out = self.output.folder(&plan);
        let host = CatalogHost::new(context).reading_from(plan.folder());
        let tournament = prepare(self.output.adjust(plan, context), &out, &host, context)?;
        let (file, log) = (self.file.as_deref(), self.output.log);
        let request =
            slurm::Request { file, out: &out, log, shards: self.shards, options: &self.sbatch };
        let submitted = slurm::submit(&request, &tournament, context)?;
        super::report::show(context, &submitted)
    }
}

/// Where a run's results go.
#[derive(Args)]
pub(super) struct Output {
    /// The folder for the results [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Keep all that outside engines say, in DIR/logs
    #[arg(long)]
    log: bool,
    /// Play only part I of N, by default into results/NAME/shard-I-of-N; `merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Leave out of the shard the games that the merged run in this folder has
    #[arg(long, value_name = "DIR", requires = "shard")]
    except: Option<PathBuf>,
}

impl Output {
    fn folder(&self, plan: &Plan) -> PathBuf {
        let mut usual = Path::new("results").join(plan.folder_name());
        usual.extend(self.shard.map(Shard::folder_name));
        self.out.clone().unwrap_or(usual)
    }

    /// The plan with the flags that change it.
    fn adjust(&self, plan: Plan, context: &Context) -> Plan {
        let plan = context.seed.into_iter().fold(plan, Plan::with_seed);
        if self.log { plan.with_log() } else { plan }
    }

    /// Plays what is left of `plan`, writes every output and prints the standings.
    pub(super) fn play(self, plan: Plan, context: &Context) -> Result<Exit> {
        let (out, plan) = (self.folder(&plan), self.adjust(plan, context));
        let mut options = run_options(context);
        (options.shard, options.except) = (self.shard, self.except);
        let (summary, kept) =
            play_and_report(plan, &options, &out, context).map_err(|error| match error.kind() {
                ErrorKind::Interrupted => {
                    with_advice(&error, "run the same command again to resume")
                }
                ErrorKind::Io => with_advice(&error, "mend that, and the same command will resume"),
                _ => error,
            })?;
        super::report::show(context, &summary)?;
        if !context.json {
            print("")?;
            if kept > 0 {
                print(format_args!(
                    "Games kept from an earlier run: {kept}. To play afresh, choose another --out."
                ))?;
            }
            print(format_args!("The results are in {}", out.display()))?;
        }
        Ok(Exit::Done)
    }
}

fn with_advice(error: &Error, advice: &str) -> Error {
    Error::new(error.kind(), format_args!("{error}; {advice}"))
}

fn prepare(
    plan: Plan,
    out: &Path,
    host: &CatalogHost<'_>,
    context: &Context,
) -> Result<parlour_arena::Tournament> {
    run_folder::spare_inputs(&plan, out)?;
    let _spinner = spinner("Preparing the games and engines".into());
    parlour_arena::Tournament::new(plan, host, context.limits.stop()).map_err(|error| {
        match error.kind() {
            // There is nothing to resume yet.
            ErrorKind::Io => Error::input(error),
            _ => error,
        }
    })
}

/// Also returns how many games the journal had before.
fn play_and_report(
    plan: Plan,
    options: &RunOptions,
    out: &Path,
    context: &Context,
) -> Result<(parlour_report::Summary, u64)> {
    let host = CatalogHost::new(context).reading_from(plan.folder());
    let tournament = prepare(plan, out, &host, context)?;
    let (_lock, kept) = {
        let mut display = Display::new();
        (tournament.run(out, options, &mut |event| display.show(event))?, display.kept)
    };
    let mut options = parlour_report::Options::default();
    options.stop = context.limits.stop().clone();
    Ok((run_folder::write(out, &options, Some(&tournament), &host, context)?, kept))
}

/// The progress bar, and the remarks above it.
struct Display {
    bar: ProgressBar,
    forfeits: u64,
    /// The games of earlier runs.
    kept: u64,
}

impl Display {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left {msg}");
        let bar = ProgressBar::no_length().with_style(style.expect("the template is well formed"));
        Self { bar: bar.with_finish(ProgressFinish::AndClear), forfeits: 0, kept: 0 }
    }

    fn show(&mut self, event: Event<'_>) {
        match event {
            Event::Progress { played, total, llr, .. } => {
                let is_first = self.bar.length().is_none();
                self.bar.set_length(total);
                self.bar.set_position(played);
                if is_first {
                    // The games of earlier runs took no time in this one.
                    self.bar.reset_eta();
                    self.kept = played;
                }
                llr.inspect(|llr| self.bar.set_message(format!("LLR {llr:.2}")));
            }
            Event::Forfeit(record) => {
                self.forfeits += 1;
                if self.forfeits <= FORFEITS_SHOWN {
                    self.bar.suspend(|| remark(forfeit(record)));
                }
            }
            Event::Warning(text) => self.bar.suspend(|| remark(format_args!("warning: {text}"))),
            _ => {}
        }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        if self.forfeits > FORFEITS_SHOWN {
            remark(format_args!(
                "warning: {} forfeits in all; the journal has each",
                self.forfeits
            ));
        }
    }
}

fn forfeit(record: &GameRecord) -> String {
    let first_lost = record.result.value_for(Player::First) == Value::Loss;
    let loser = quoted(if first_lost { &record.first } else { &record.second });
    let fault = record.fault.clone().unwrap_or_default();
    let GameRecord { round, game, reason, .. } = record;
    let headline = format!(
        "warning: {loser} forfeits in round {round} of {game} ({}): it {}",
        reason.name(),
        fault.message
    );
    [vec![headline], fault.last_lines].concat().join("\n  ")
}
