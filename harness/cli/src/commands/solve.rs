use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use parlour_catalog::BoundGame;
use parlour_catalog::records::PlainLine;
use parlour_check::Checked;
use parlour_prove::{Question, certify};
use parlour_rules::{
    AnyOracle, Error, ErrorKind, Evaluation, Knowledge, Limits, Position, Result, parse_duration,
};
use serde::Serialize;

use crate::columns::aligned;
use crate::context::{Context, print, print_json, remark};
use crate::exit::Exit;
use crate::position_args::PositionArgs;
use crate::progress::spinner;
use crate::puzzle_commands::{self, PuzzleArgs};
use crate::worth::Worth;

const SMALL_PROOF_BYTES: u64 = 16 << 20;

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

#[derive(Serialize)]
struct Answer {
    game: String,
    position: String,
    to_move: String,
    #[serde(flatten)]
    worth: Worth,
    #[serde(skip_serializing_if = "Option::is_none")]
    nimber: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<MoveAnswer>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    certificate: Option<String>,
    /// Why something is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

#[derive(Serialize)]
struct MoveAnswer {
    #[serde(rename = "move")]
    text: String,
    #[serde(flatten)]
    worth: Worth,
}

/// Remembers the first thing that could not be decided.
#[derive(Default)]
struct Doubt(Option<String>);

impl Doubt {
    fn tolerate<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if error.kind() == ErrorKind::Undecided => {
                self.0.get_or_insert_with(|| error.to_string());
                Ok(None)
            }
            other => other.map(Some),
        }
    }
}

impl Solve {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        if let Some(puzzle) = puzzle_commands::named(context, &self.game)? {
            if self.source.is_some() || self.table.is_some() || self.nimber || self.estimate {
                return Err(Error::input(
                    "a puzzle takes no record, --table, --nimber or --estimate",
                ));
            }
            let mut request = self.puzzle.added_to(self.from.request()?);
            (request.solver, request.each_move) = (self.solver, self.each_move);
            let files = (self.positions.as_deref().map(Path::new), self.certificate.as_deref());
            return puzzle_commands::solve(context, &puzzle, request, files, self.time_limit);
        }
        self.puzzle.check_unused()?;
        let positions = match &self.positions {
            Some(source) => self.read_positions(context, source)?,
            None => {
                let source = self.source.as_deref().map(|source| (source, PlainLine::Moves));
                let selection = self.from.select(context, &self.game, source)?;
                vec![selection.position(selection.one()?)?]
            }
        };
        if self.estimate {
            return print_estimate(context, &positions[0].0, &positions[0].1);
        }
        let open = |path| positions[0].0.stored_oracle(path);
        let stored = self.table.as_deref().map(open).transpose()?;
        let mut exit = Exit::Done;
        for (game, position) in &positions {
            context.limits.check()?;
            let spinner =
                self.positions.is_none().then(|| spinner(format!("solving {}", game.any().spec())));
            let answer = self.answer(context, game, stored.as_ref(), position)?;
            drop(spinner);
            if answer.reason.is_some() {
                exit = Exit::Undecided;
            }
            match (context.json, &self.positions) {
                (true, _) => print_json(&answer)?,
                (false, Some(_)) => {
                    print(format_args!("{}  {}", answer.position, answer.in_words()))?
                }
                (false, None) => {
                    print(format_args!("{}\n{}", position.diagram(), answer.in_words()))?
                }
            }
        }
        Ok(exit)
    }

    /// Reads the whole file first, so that a bad line is found before a long solve.
    fn read_positions(
        &self,
        context: &Context,
        source: &str,
    ) -> Result<Vec<(BoundGame, Position)>> {
        let selection =
            self.from.select(context, &self.game, Some((source, PlainLine::Position)))?;
        let mut positions: Vec<(BoundGame, Position)> = Vec::new();
        selection.for_each(&mut |record| {
            let place = record.place.clone();
            let (game, position) = selection.position(record)?;
            if let (Some(_), Some((first, _))) = (&self.table, positions.first())
                && first.any().spec() != game.any().spec()
            {
                let error = format!("one table cannot also hold {}", game.any().spec());
                return Err(Error::input(error).at(place));
            }
            positions.push((game, position));
            Ok(())
        })?;
        Ok(positions)
    }

    fn answer(
        &self,
        context: &Context,
        game: &BoundGame,
        stored: Option<&AnyOracle>,
        position: &Position,
    ) -> Result<Answer> {
        let limits = context.limits_within(self.time_limit);
        let mut doubt = Doubt::default();
        let oracle = doubt.tolerate(match (stored, self.solver.as_deref()) {
            (Some(stored), _) => Ok(stored.clone()),
            (None, None) => game.oracle_knowing(position, Knowledge::Value, &limits),
            (None, named) => game.oracle(position, named, &limits),
        })?;
        let evaluation = evaluate(oracle.as_ref(), position, &mut doubt)?;
        let wants_nimber = self.nimber && position.summands().is_some();
        if self.nimber && !wants_nimber && self.positions.is_none() {
            remark("no nimber: only impartial games in normal play have one");
        }
        let mut nimber = evaluation.and_then(|evaluation| evaluation.nimber);
        if wants_nimber && nimber.is_none() {
            let found = game
                .oracle_knowing(position, Knowledge::Nimber, &limits)
                .and_then(|oracle| oracle.evaluate(position));
            nimber = doubt.tolerate(found)?.and_then(|evaluation| evaluation.nimber);
        }
        let moves = if self.each_move { doubt.tolerate(position.moves())? } else { None };
        let value_move = |text: String| {
            if doubt.tolerate(limits.check())?.is_none() {
                return Ok(MoveAnswer { text, worth: Worth::of(None) });
            }
            let mut child = position.clone();
            child.play(&text)?;
            let evaluation = evaluate(oracle.as_ref(), &child, &mut doubt)?;
            let worth = Worth::of(
                evaluation.map(|after| after.before_move(child.turn() == position.turn())),
            );
            Ok(MoveAnswer { text, worth })
        };
        let moves = moves
            .map(|moves| moves.into_iter().map(value_move).collect::<Result<_>>())
            .transpose()?;
        let mut certificate = None;
        if let (Some(path), Some(oracle), Some(evaluation), None) =
            (&self.certificate, &oracle, evaluation, &doubt.0)
        {
            let mut question = Question::default();
            (question.value, question.nimber, question.every_move) =
                (true, wants_nimber, self.each_move);
            question.distance = evaluation.plies.is_some();
            let checked = save_certificate(game, position, oracle, question, path, &limits);
            let checked = doubt.tolerate(checked.map_err(|error| error.at("no certificate")))?;
            certificate = checked.map(|_| path.to_string_lossy().into());
        }
        Ok(Answer {
            game: game.any().spec(),
            position: position.text(),
            to_move: position.turn().to_string(),
            worth: Worth::of(evaluation),
            nimber,
            certificate,
            moves,
            reason: doubt.0,
        })
    }
}

fn print_estimate(context: &Context, game: &BoundGame, root: &Position) -> Result<Exit> {
    let workload = game.workload(root, &context.limits)?;
    if context.json {
        print_json(&serde_json::json!({
            "game": game.any().spec(), "position": root.text(), "slices": workload.slices,
            "positions": workload.positions, "memory": workload.memory, "disk": workload.disk,
        }))?;
    } else {
        print(format_args!("still to solve: {workload}"))?;
    }
    Ok(Exit::Done)
}

/// Proves the exact distance too if that takes a small proof; it can take a hundred times more.
fn save_certificate(
    game: &BoundGame,
    root: &Position,
    oracle: &AnyOracle,
    mut question: Question,
    path: &Path,
    limits: &Limits,
) -> Result<Checked> {
    let oracles = |knowledge| match knowledge {
        Knowledge::Nimber => game.oracle_knowing(root, knowledge, limits),
        _ => Ok(oracle.clone()),
    };
    if question.distance {
        let small = limits.clone().with_memory(limits.memory().min(SMALL_PROOF_BYTES));
        match certify(game.any(), root, question, &oracles, path, &small) {
            Err(error) if error.lacks_memory() => question.distance = false,
            checked => return checked,
        }
    }
    certify(game.any(), root, question, &oracles, path, limits)
}

fn evaluate(
    oracle: Option<&AnyOracle>,
    position: &Position,
    doubt: &mut Doubt,
) -> Result<Option<Evaluation>> {
    oracle.map_or(Ok(None), |oracle| doubt.tolerate(oracle.evaluate(position)))
}

impl Answer {
    fn in_words(&self) -> String {
        let nimber = self.nimber.map_or(String::new(), |nimber| format!(", nimber {nimber}"));
        let reason = self.reason.as_ref().map_or(String::new(), |reason| format!(" ({reason})"));
        let mut text = format!("{} player to move: {}{nimber}{reason}", self.to_move, self.worth);
        let rows = self
            .moves
            .iter()
            .flatten()
            .map(|answer| [format!("  {}", answer.text), answer.worth.to_string()]);
        let rows: Vec<_> = rows.collect();
        if !rows.is_empty() {
            text = format!("{text}\n{}", aligned(&rows));
        }
        text + &self
            .certificate
            .as_ref()
            .map_or(String::new(), |path| format!("\nthe checker accepts the certificate {path}"))
    }
}
