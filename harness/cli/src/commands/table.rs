use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use parlour_api::TableRequest;
use parlour_api::rules::Result;
use parlour_api::tools::parse_duration;

use crate::context::Context;
use crate::exit::Exit;
use crate::flags::PositionArgs;

/// Write a strategy table: each position with its value, distance and best moves
#[derive(Args)]
#[command(
    after_help = "Examples:\n  parlour table teeko --depth 2 --symmetry --out openings.csv\n  parlour table nim --out explorer.html"
)]
pub(crate) struct Table {
    /// The game, such as nim:heaps=3-4-5
    game: String,
    /// The file to write; its extension picks the form: csv, json, md, dot, table (binary), html (an explorer), txt or tex (a strategy as a tree), or a picture as svg or png
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    from: PositionArgs,
    /// Only the positions within this many plies
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Only one of each class of equivalent positions
    #[arg(long)]
    symmetry: bool,
    /// Only a winning strategy: one move for each position that can arise
    #[arg(long)]
    strategy: bool,
    /// Only so many positions, drawn uniformly
    #[arg(long, value_name = "N")]
    sample: Option<u64>,
    /// Only win, draw or loss, in a binary table that is many times smaller
    #[arg(long)]
    values_only: bool,
    /// What a picture shows
    #[arg(long, value_enum, default_value_t = Picture::Moves)]
    picture: Picture,
    /// Use this solver [default: the first that fits]
    #[arg(long, value_name = "NAME")]
    solver: Option<String>,
    /// Give up after this long, such as 30s
    #[arg(long, value_name = "D", value_parser = parse_duration)]
    time_limit: Option<Duration>,
}

impl Table {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let mut request = TableRequest::new(self.game, self.out);
        (request.start, request.solver) = (self.from.start(None), self.solver);
        let options = &mut request.options;
        (options.depth, options.symmetry, options.strategy, options.values_only) =
            (self.depth, self.symmetry, self.strategy, self.values_only);
        options.sample = self.sample;
        if self.picture == Picture::Distances {
            request.picture = parlour_api::Picture::Distances;
        }
        context
            .within(self.time_limit)
            .table(&request)
            .and_then(|table| context.show(&table, &table))
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Picture {
    /// The value of each move, on the board
    Moves,
    /// A histogram of the table's distances
    Distances,
}
