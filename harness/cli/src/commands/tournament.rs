use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;
use parlour_api::TournamentRequest;
use parlour_api::rules::Result;
use parlour_api::tools::{self, Shard};

use crate::context::Context;
use crate::exit::Exit;

/// Run, resume or extend a tournament
#[derive(Args)]
#[command(
    after_help = "Examples:\n  parlour tournament ladder.toml --out results/trial\n  parlour tournament ladder.toml --slurm --shards 50 -- --time=2:00:00"
)]
pub(crate) struct Tournament {
    /// The tournament file [default: the built-in round robin on five games]
    file: Option<PathBuf>,
    /// Play this many rounds, in place of the file's
    #[arg(long, value_name = "N")]
    rounds: Option<u64>,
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
        let mut request = self.file.map(TournamentRequest::from_file).unwrap_or_default();
        request.rounds = self.rounds;
        if !self.slurm {
            return self.output.play(request, context);
        }
        let submitted = tools::submit(
            &context.parlour,
            &self.output.added_to(request),
            self.shards,
            &self.sbatch,
        )?;
        context.show(&submitted, &submitted)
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
    shard: Option<String>,
    /// Leave out of the shard the games that the merged run in this folder has
    #[arg(long, value_name = "DIR", requires = "shard")]
    except: Option<PathBuf>,
}

impl Output {
    fn added_to(self, mut request: TournamentRequest) -> TournamentRequest {
        (request.out, request.log, request.shard, request.except) =
            (self.out, self.log, self.shard, self.except);
        request
    }

    pub(super) fn play(self, request: TournamentRequest, context: &Context) -> Result<Exit> {
        let run = context.parlour.tournament(&self.added_to(request))?;
        context.show(&run, &run)
    }
}
