use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use clap::{Args, ValueEnum};
use parlour_catalog::{BoundGame, TableOptions, TableSize};
use parlour_puzzle_prove::TableRequest;
use parlour_report::drawing::Figure;
use parlour_report::pages::write_explorer;
use parlour_report::pictures;
use parlour_rules::files::write_atomically;
use parlour_rules::{AnyOracle, Error, Knowledge, Limits, Position, Result, parse_duration};
use serde_json::json;

use crate::context::{Context, print, print_json, remark};
use crate::exit::Exit;
use crate::picture_file::{self, has_extension, is_picture};
use crate::position_args::PositionArgs;
use crate::progress::spinner;
use crate::puzzle_commands;

/// A table larger than this is announced before it is written.
const HUGE_BYTES: u64 = 100_000_000;
const MOST_PICTURED_MOVES: usize = 400;

/// Write a strategy table: each position with its value, distance and best moves
#[derive(Args)]
#[command(
    after_help = "Examples:\n  parlour table teeko --depth 2 --symmetry --out openings.csv\n  parlour table nim --out explorer.html"
)]
pub(crate) struct Table {
    /// The game, such as nim:heaps=3-4-5
    game: String,
    /// The file to write; its extension picks the form: csv, json, md, dot, table (binary), html (an explorer), txt (for a puzzle), or a picture as svg or png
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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Picture {
    /// The value of each move, on the board
    Moves,
    /// A histogram of the table's distances
    Distances,
}

impl Table {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        if let Some(puzzle) = puzzle_commands::named(context, &self.game)? {
            if self.symmetry || self.picture != Picture::Moves {
                return Err(Error::input("a puzzle takes no --symmetry or --picture"));
            }
            let mut request = TableRequest::default();
            (request.from, request.depth) = (self.from.request()?, self.depth);
            (request.from.solver, request.strategy) = (self.solver, self.strategy);
            return puzzle_commands::table(context, &puzzle, &request, &self.out, self.time_limit);
        }
        let (game, root) = self.from.resolve(context, &self.game)?;
        let mut options = TableOptions::default();
        (options.depth, options.symmetry, options.strategy) =
            (self.depth, self.symmetry, self.strategy);

        let limits = context.limits_within(self.time_limit);
        let spinner = spinner(format!("tabulating {}", game.any().spec()));
        if is_picture(&self.out) {
            picture_file::save(&self.draw(&game, &root, options, &limits)?, &self.out)?;
            drop(spinner);
            return self.report(context, &game, None);
        }
        let is_page = has_extension(&self.out, "html");
        if !is_page {
            BoundGame::check_table_path(&self.out)
                .map_err(|error| Error::input(format_args!("{error}, html, svg, png")))?;
        }
        let oracle = match self.solver.as_deref() {
            // A search can value the first few plies of a game that is too large for a table.
            None if self.depth.is_some() => game.oracle_knowing(&root, Knowledge::Value, &limits),
            None => game.oracle(&root, None, &limits).map_err(|error| match error.lacks_memory() {
                true => Error::undecided(format_args!("{error}; with --depth N a search may do")),
                false => error,
            }),
            named => game.oracle(&root, named, &limits),
        }?;
        let announce = |TableSize { rows, bytes, .. }| {
            if bytes > HUGE_BYTES {
                spinner.suspend(|| {
                    remark(format_args!(
                        "writing {rows} positions, about {}; --depth, --symmetry or --strategy gives fewer",
                        ByteSize(bytes).display().si()
                    ));
                });
            }
        };
        let rows = if is_page {
            write_atomically(&self.out, |out| {
                write_explorer(out, game.any(), &root, &oracle, options, &limits)
            })
        } else {
            game.write_table(&oracle, &root, options, &self.out, &announce, &limits)
        }?;
        drop(spinner);
        self.report(context, &game, Some(rows))
    }

    fn draw(
        &self,
        game: &BoundGame,
        root: &Position,
        options: TableOptions,
        limits: &Limits,
    ) -> Result<Figure> {
        let oracle = |knowledge| match self.solver.as_deref() {
            None => game.oracle_knowing(root, knowledge, limits),
            named => game.oracle(root, named, limits),
        };
        if self.picture == Picture::Distances {
            let counts = game.histogram(&oracle(Knowledge::Distance)?, root, options, limits)?;
            let unit = if options.symmetry { "classes of positions" } else { "positions" };
            return Ok(pictures::distance_histogram(&game.any().spec(), unit, &counts));
        }
        let moves = root.moves()?;
        if moves.len() > MOST_PICTURED_MOVES {
            return Err(Error::input(format_args!(
                "a picture holds at most {MOST_PICTURED_MOVES} moves, and there are {}",
                moves.len()
            )));
        }
        let oracle: AnyOracle = oracle(Knowledge::Value)?;
        let valued = moves
            .into_iter()
            .zip(root.children()?)
            .map(|(text, child)| Ok((text, oracle.evaluate_move(root, &child)?)));
        Ok(pictures::move_values(
            &game.any().spec(),
            root.turn(),
            &root.cells(),
            &valued.collect::<Result<Vec<_>>>()?,
        ))
    }

    fn report(&self, context: &Context, game: &BoundGame, rows: Option<u64>) -> Result<Exit> {
        if context.json {
            print_json(
                &json!({ "game": game.any().spec(), "file": self.out.to_string_lossy(), "rows": rows }),
            )?;
        } else {
            let content = match rows {
                None => "a picture".into(),
                Some(1) => "1 position".into(),
                Some(rows) => format!("{rows} positions"),
            };
            print(format_args!("wrote {content} to {}", self.out.display()))?;
        }
        Ok(Exit::Done)
    }
}
