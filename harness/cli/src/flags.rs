//! The flags that several commands share.

use std::ffi::OsString;

use clap::{Args, ValueEnum};
use parlour_api::Start;
use parlour_api::rules::Player;
use parlour_api::tools::{Prior, Shard};

#[derive(Args)]
pub(crate) struct PositionArgs {
    /// The position, in the game's notation, or a record [default: the start]
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    position: Option<String>,
    /// A record: a file such as SGF, a link, or a tournament's folder
    #[arg(long, value_name = "RECORD", conflicts_with = "position")]
    record: Option<String>,
    /// Of several games in the record, this one, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    number: Option<u64>,
    /// Stop after this many moves of the record
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// Then play these moves, separated by spaces
    #[arg(long, value_name = "\"M M\"", allow_hyphen_values = true)]
    moves: Option<String>,
}

impl PositionArgs {
    /// `argument` is a record that stands after the game.
    pub(crate) fn start(self, argument: Option<String>) -> Start {
        let mut start = Start::default();
        (start.position, start.record, start.argument) = (self.position, self.record, argument);
        (start.number, start.ply, start.moves) = (self.number, self.ply, self.moves);
        start
    }
}

#[derive(Args)]
pub(crate) struct RecordArgs {
    /// The game, such as hex; leave it out if the record says which it is
    #[arg(value_name = "GAME|RECORD")]
    game: String,
    /// A file such as SGF, a link, a file with a line of moves for each game, or a tournament's folder
    #[arg(value_name = "RECORD")]
    source: Option<String>,
    #[command(flatten)]
    line: PositionArgs,
}

impl RecordArgs {
    pub(crate) fn game_and_start(self) -> (String, Start) {
        (self.game, self.line.start(self.source))
    }
}

#[derive(Args)]
pub(crate) struct RatingArgs {
    /// Drawn games credited to each engine; 0 gives the plain maximum-likelihood fit
    #[arg(long, value_name = "N", default_value_t, allow_negative_numbers = true)]
    pub(crate) prior: Prior,
    /// Rate this engine 0, and give every interval for the difference from it
    #[arg(long, value_name = "ENGINE")]
    pub(crate) anchor: Option<String>,
    /// Leave the titles and notes out of the plots
    #[arg(long)]
    pub(crate) bare: bool,
    /// Also write the tables as LaTeX, in DIR/latex
    #[arg(long)]
    pub(crate) latex: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Side {
    First,
    Second,
}

impl From<Side> for Player {
    fn from(side: Side) -> Self {
        Self::BOTH[side as usize]
    }
}

#[derive(Args)]
pub(crate) struct SlurmArgs {
    /// Submit the shards that are missing to Slurm, with a job that merges them
    #[arg(long, conflicts_with = "shard")]
    pub(crate) slurm: bool,
    /// How many shards Slurm gets [default: as before, else 16]
    #[arg(long, value_name = "N", requires = "slurm", value_parser = clap::value_parser!(u64).range(1..=Shard::MOST))]
    pub(crate) shards: Option<u64>,
    /// Options for sbatch, after --
    #[arg(last = true, requires = "slurm", value_name = "SBATCH_OPTION")]
    pub(crate) sbatch: Vec<OsString>,
}
