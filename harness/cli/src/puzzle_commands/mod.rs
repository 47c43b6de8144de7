//! What `solve`, `table` and `check` do when the game is a puzzle.

mod check;
mod picture;

use std::path::Path;
use std::time::Duration;

use clap::{Args, ValueEnum};
use parlour_puzzle_prove::{Request, TableRequest, outline, write_table};
use parlour_puzzle_rules::{Files, Puzzle};
use parlour_report::pages::write_outline;
use parlour_rules::files::write_atomically;
use parlour_rules::files::{content_lines, read_text};
use parlour_rules::text::printable;
use parlour_rules::{Error, ErrorKind, Player, Result};
use serde_json::json;

use crate::context::{Context, print, print_json};
use crate::exit::Exit;
use crate::picture_file::{self, has_extension, is_picture};
use crate::progress::spinner;

pub(crate) use check::{check, is_to_check};

/// The flags of `solve` that are only for puzzles.
#[derive(Args)]
#[command(next_help_heading = "Options for puzzles")]
pub(crate) struct PuzzleArgs {
    /// Let this secret give the replies, to --moves and then to the strategy
    #[arg(long)]
    secret: Option<String>,
    /// In a matrix game, find how far this can be exploited: a move, or probabilities such as 3/8-5/8
    #[arg(long, value_name = "MIX", allow_hyphen_values = true)]
    strategy: Option<String>,
    /// Whose strategy that is [default: first]
    #[arg(long, value_enum, ignore_case = true, requires = "strategy")]
    player: Option<Seat>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Seat {
    First,
    Second,
}

impl PuzzleArgs {
    pub(crate) fn added_to(&self, mut request: Request) -> Request {
        let player = if self.player == Some(Seat::Second) { Player::Second } else { Player::First };
        (request.secret, request.mix) =
            (self.secret.clone(), self.strategy.clone().map(|mix| (player, mix)));
        request
    }

    pub(crate) fn check_unused(&self) -> Result<()> {
        match self.secret.as_ref().or(self.strategy.as_ref()) {
            Some(_) => Err(Error::input("--secret and --strategy are only for puzzles")),
            None => Ok(()),
        }
    }
}

/// The puzzle that `spec` names, unless it names something else.
pub(crate) fn named(context: &Context, spec: &str) -> Result<Option<Puzzle>> {
    let shelf = context.catalog.shelf();
    shelf.has(spec).then(|| shelf.puzzle(spec, &Files::default())).transpose()
}

/// Passes unless writing `out` would destroy a file that the puzzle was read from.
fn spare_inputs(puzzle: &Puzzle, out: &Path) -> Result<()> {
    let is_out = |name: &String| {
        Path::new(name).canonicalize().is_ok_and(|own| out.canonicalize().ok() == Some(own))
    };
    if puzzle.files().keys().any(is_out) {
        return Err(
            Error::input("the puzzle is read from this file; choose another").at(out.display())
        );
    }
    Ok(())
}

pub(crate) fn solve(
    context: &Context,
    puzzle: &Puzzle,
    mut request: Request,
    (positions, certificate): (Option<&Path>, Option<&Path>),
    time_limit: Option<Duration>,
) -> Result<Exit> {
    certificate.map_or(Ok(()), |path| spare_inputs(puzzle, path))?;
    request.wants_proof = certificate.is_some();
    let requests = positions
        .map_or_else(|| Ok(vec![request.clone()]), |path| read_positions(puzzle, &request, path))?;
    let mut exit = Exit::Done;
    for request in &requests {
        context.limits.check()?;
        let spinner = spinner(format!("solving {}", printable(puzzle.spec())));
        let mut answer =
            parlour_puzzle_prove::solve(puzzle, request, &context.limits_within(time_limit))?;
        drop(spinner);
        if let Some((proof, path)) = answer.proof.as_ref().zip(certificate) {
            proof.write(path)?;
            answer.certificate = Some(path.to_string_lossy().into());
            answer.lines.push(format!("the checker accepts the certificate {}", path.display()));
        }
        if answer.reason.is_some() {
            exit = Exit::Undecided;
        }
        match (context.json, positions) {
            (true, _) => print_json(&answer)?,
            (false, Some(_)) => {
                let moves = answer.moves.as_ref().map_or(0, Vec::len);
                print(format_args!("{}  {}", answer.position, answer.lines[0]))?;
                answer.lines[answer.lines.len() - moves..].iter().try_for_each(print)?;
            }
            (false, None) => {
                print(format_args!("{}\n{}", answer.position, answer.lines.join("\n")))?
            }
        }
    }
    Ok(exit)
}

/// Reads the whole file first, so that a bad line is found before a long solve.
fn read_positions(puzzle: &Puzzle, request: &Request, path: &Path) -> Result<Vec<Request>> {
    let (text, mut requests) = (read_text(path)?, Vec::new());
    for (number, line) in content_lines(&text) {
        // A spreadsheet may quote its one column, add empty ones and keep a header.
        let cell = line.trim_matches([',', ';', '\t', ' ', '"']);
        if ["", "position", "positions"].iter().any(|title| title.eq_ignore_ascii_case(cell)) {
            continue;
        }
        let mut own = request.clone();
        own.position = Some(cell.into());
        match own.standard_root(puzzle) {
            Err(error) if error.kind() != ErrorKind::Undecided => {
                return Err(error.at(format_args!("{} line {number}", path.display())));
            }
            _ => requests.push(own),
        }
    }
    if requests.is_empty() {
        return Err(Error::input("the file has no positions").at(path.display()));
    }
    Ok(requests)
}

pub(crate) fn table(
    context: &Context,
    puzzle: &Puzzle,
    request: &TableRequest,
    out: &Path,
    time_limit: Option<Duration>,
) -> Result<Exit> {
    spare_inputs(puzzle, out)?;
    let (limits, spinner) = (
        context.limits_within(time_limit),
        spinner(format!("tabulating {}", printable(puzzle.spec()))),
    );
    let (rows, remark) = if is_picture(out) {
        let (outline, remark) = outline(puzzle, request, &limits)?;
        picture_file::save(&picture::draw(puzzle.spec(), remark.as_deref(), &outline), out)?;
        (None, remark)
    } else if has_extension(out, "html") {
        let (outline, remark) = outline(puzzle, request, &limits)?;
        let lines: Vec<_> =
            outline.branches.iter().map(|branch| (branch.depth, branch.to_string())).collect();
        let rows = write_atomically(out, |out| {
            write_outline(out, puzzle.spec(), remark.as_deref(), &lines)
        })?;
        (Some(rows), remark)
    } else {
        write_table(puzzle, request, out, &limits).map(|(rows, remark)| (Some(rows), remark))?
    };
    drop(spinner);
    if context.json {
        let file = out.to_string_lossy();
        print_json(
            &json!({ "game": puzzle.spec(), "file": file, "rows": rows, "exact": remark.is_none() }),
        )?;
    } else {
        let content = rows.map_or("a picture".into(), |rows| format!("{rows} rows"));
        let remark = remark.map(|remark| format!("; {remark}")).unwrap_or_default();
        print(format_args!("wrote {content} to {}{remark}", out.display()))?;
    }
    Ok(Exit::Done)
}
