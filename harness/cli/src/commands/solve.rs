use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use parlour_api::rules::Result;
use parlour_api::tools::parse_duration;
use parlour_api::{Answer, SolveRequest, tools};
use serde_json::json;

use crate::context::Context;
use crate::exit::Exit;
use crate::flags::{PositionArgs, Side};

/// Find the value of a position for the side to move
#[derive(Args)]
#[command(after_help = "Example: parlour solve teeko:patterns=58 --moves \"c3 b2\" --each-move")]
pub(crate) struct Solve {
    /// The game, such as nim:heaps=3-4-5
    game: String,
    /// The same as --record
    #[arg(value_name = "RECORD", conflicts_with = "positions")]
    source: Option<String>,
    #[command(flatten)]
    from: PositionArgs,
    /// Solve each position of this file, one a line, or each game of a record
    #[arg(long, value_name = "FILE", conflicts_with = "position")]
    positions: Option<String>,
    /// Value every legal move too
    #[arg(long)]
    each_move: bool,
    /// Use this solver [default: the first that fits]
    #[arg(long, value_name = "NAME")]
    solver: Option<String>,
    /// Read the values from this binary table, and solve nothing
    #[arg(long, value_name = "FILE", conflicts_with = "solver")]
    table: Option<PathBuf>,
    /// Find the nimber too, in an impartial game in normal play
    #[arg(long)]
    nimber: bool,
    /// Save a proof of the answer, which `parlour check` accepts
    #[arg(long, value_name = "FILE", conflicts_with = "positions")]
    certificate: Option<PathBuf>,
    /// Solve nothing; say what memory and disk a solve in slices would take
    #[arg(long, conflicts_with_all = ["positions", "table", "certificate", "each_move"])]
    estimate: bool,
    /// Say unknown after this long on one position, such as 30s
    #[arg(long, value_name = "D", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    puzzle: PuzzleArgs,
}

impl Solve {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let (parlour, mut request) =
            (context.within(self.time_limit), SolveRequest::new(self.game));
        let PuzzleArgs { secret, strategy, player } = self.puzzle;
        (request.start, request.each_move, request.nimber) =
            (self.from.start(self.source), self.each_move, self.nimber);
        (request.solver, request.table, request.certificate) =
            (self.solver, self.table, self.certificate);
        request.strategy = strategy.map(|mix| (player.unwrap_or(Side::First).into(), mix));
        request.secret = secret;
        if self.estimate {
            let (game, position, work) = tools::estimate(&parlour, &request.game, &request.start)?;
            let fields = json!({
                "game": game, "position": position, "slices": work.slices, "positions": work.positions,
                "memory": work.memory, "disk": work.disk,
            });
            return context.show(&fields, format_args!("still to solve: {work}"));
        }
        let mut exit = Exit::Done;
        let mut show = |answer: Answer| {
            exit = answer.reason.as_ref().map_or(exit, |_| Exit::Undecided);
            let text =
                if self.positions.is_some() { format!("{answer}") } else { format!("{answer:#}") };
            context.show(&answer, text).map(drop)
        };
        match &self.positions {
            Some(file) => parlour.solve_each(&request, file.as_ref(), show)?,
            None => show(parlour.solve(&request)?)?,
        }
        Ok(exit)
    }
}

/// The flags of `solve` that are only for puzzles.
#[derive(Args)]
#[command(next_help_heading = "Options for puzzles")]
struct PuzzleArgs {
    /// Let this secret give the replies, to --moves and then to the strategy
    #[arg(long)]
    secret: Option<String>,
    /// In a matrix game, find how far this can be exploited: a move, or probabilities such as 3/8-5/8
    #[arg(long, value_name = "MIX", allow_hyphen_values = true)]
    strategy: Option<String>,
    /// Whose strategy that is [default: first]
    #[arg(long, value_enum, ignore_case = true, requires = "strategy")]
    player: Option<Side>,
}
