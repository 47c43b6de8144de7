//! Answering one position of a game.

use std::path::Path;

use parlour_catalog::BoundGame;
use parlour_check::Checked;
use parlour_prove::{Certifier, Question};
use parlour_rules::{AnyOracle, ErrorKind, Knowledge, Limits, Position, Result};

use super::SolveRequest;
use crate::{Answer, MoveAnswer, Valuation};

const SMALL_PROOF_BYTES: u64 = 16 << 20;
/// Its text, its answer, and its line of the output.
const BYTES_PER_MOVE: usize = 400;

/// Remembers the first thing that could not be decided.
#[derive(Default)]
struct FirstUndecided(Option<String>);

impl FirstUndecided {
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

pub(super) fn answer(
    request: &SolveRequest,
    game: &BoundGame,
    position: &Position,
    stored: Option<&AnyOracle>,
    limits: &Limits,
) -> Result<Answer> {
    let mut undecided = FirstUndecided::default();
    let oracle = undecided.tolerate(match (stored, request.solver.as_deref()) {
        (Some(stored), _) => Ok(stored.clone()),
        (None, None) => game.oracle_knowing(position, Knowledge::Value, limits),
        (None, named) => game.oracle(position, named, limits),
    })?;
    let evaluate =
        |position: &Position| oracle.as_ref().map(|oracle| oracle.evaluate(position)).transpose();
    let evaluation = undecided.tolerate(evaluate(position))?.flatten();

    let wants_nimber = request.nimber && position.summands().is_some();
    let mut nimber = evaluation.and_then(|evaluation| evaluation.nimber);
    if wants_nimber && nimber.is_none() {
        let found = game
            .oracle_knowing(position, Knowledge::Nimber, limits)
            .and_then(|oracle| oracle.evaluate(position));
        nimber = undecided.tolerate(found)?.and_then(|evaluation| evaluation.nimber);
    }

    let list =
        || position.check_room_for_moves(BYTES_PER_MOVE, limits).and_then(|()| position.moves());
    let moves = if request.each_move { undecided.tolerate(list())? } else { None };
    let value_move = |text: String| {
        let worth = undecided.tolerate(limits.check().and_then(|()| {
            let child = position.after(&text)?;
            Ok(evaluate(&child)?.map(|after| after.before_move(child.turn() == position.turn())))
        }))?;
        Ok(MoveAnswer { text, valuation: Valuation::of(worth.flatten()) })
    };
    let moves =
        moves.map(|moves| moves.into_iter().map(value_move).collect::<Result<_>>()).transpose()?;

    let mut certificate = None;
    if let (Some(path), Some(oracle), Some(evaluation), None) =
        (&request.certificate, &oracle, evaluation, &undecided.0)
    {
        let mut question = Question::default();
        (question.value, question.nimber, question.every_move) =
            (true, wants_nimber, request.each_move);
        question.distance = evaluation.plies.is_some();
        let checked = save_certificate(game, position, oracle, question, path, limits);
        let checked = undecided.tolerate(checked.map_err(|error| error.at("no certificate")))?;
        certificate = checked.map(|_| path.to_string_lossy().into());
    }

    let (valuation, reason) = (Valuation::of_position(position, evaluation), undecided.0);
    let mut summary = format!("{} player to move: {valuation}", position.turn());
    summary.extend(nimber.map(|nimber| format!(", nimber {nimber}")));
    summary.extend(reason.as_ref().map(|reason| format!(" ({reason})")));
    let (game, board, position) = (game.any().spec(), position.diagram(), position.text());
    Ok(Answer {
        game,
        position,
        valuation,
        nimber,
        moves,
        certificate,
        reason,
        board,
        summary,
        ..Answer::default()
    })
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
        match Certifier::new(game.any(), path, &small).certify(root, question, &oracles) {
            Err(error) if error.lacks_memory() => question.distance = false,
            checked => return checked,
        }
    }
    Certifier::new(game.any(), path, limits).certify(root, question, &oracles)
}
