//! Judging each move of a game: by the solver as far back as it reaches, and else by an engine.

use std::time::Duration;

use parlour_catalog::BoundGame;
use parlour_catalog::records::{Ply, Replay};
use parlour_rules::{
    AnyEngine, AnyOracle, ErrorKind, Evaluation, Knowledge, Position, Reply, Result, Rng, Turn,
    Value,
};

use crate::context::Context;

/// After this many undecided positions in a row, earlier ones are taken to be too hard.
const PATIENCE: usize = 2;

/// What is known about one move. Values are for the side that makes it.
pub(crate) struct Judgement {
    pub(crate) before: Option<Evaluation>,
    pub(crate) after: Option<Evaluation>,
    /// For a mistake, a move that provably keeps the value.
    pub(crate) better: Option<String>,
    /// The engine's choice, where the solver gives no verdict or no better move.
    pub(crate) preferred: Option<String>,
}

impl Judgement {
    pub(crate) fn is_mistake(&self) -> Option<bool> {
        match (self.before.map(|truth| truth.value), self.after.map(|truth| truth.value)) {
            (Some(before), Some(after)) => Some(after < before),
            (Some(Value::Loss), None) => Some(false),
            _ => None,
        }
    }
}

pub(crate) struct Analysis {
    pub(crate) moves: Vec<Judgement>,
    /// The value of the last position, for the side to move.
    pub(crate) end: Option<Evaluation>,
}

/// Asks the solver about ever earlier positions of one game.
struct Solver<'a> {
    context: &'a Context,
    game: &'a BoundGame,
    time: Duration,
    failures: usize,
}

/// `progress` hears the number of each move as work on it begins.
pub(crate) fn analyse(
    context: &Context,
    replay: &Replay,
    time: Duration,
    engine: &mut dyn AnyEngine,
    progress: &dyn Fn(usize),
) -> Result<Analysis> {
    let mut solver = Solver { context, game: &replay.game, time, failures: 0 };
    let end = solver.solve(&replay.end)?.map(|(_, truth)| truth);
    let (mut later, mut moves) = ((&replay.end, end), Vec::new());
    for (index, ply) in replay.plies.iter().enumerate().rev() {
        progress(index + 1);
        let is_set_up = ply.after.text() != later.0.text() || ply.after.turn() != later.0.turn();
        let after =
            if is_set_up { solver.solve(&ply.after)?.map(|(_, truth)| truth) } else { later.1 };
        let mut judgement = solver.judge(ply, after)?;
        if judgement.is_mistake() != Some(false) && judgement.better.is_none() {
            judgement.preferred = ask(context, engine, &ply.before)?;
        }
        later = (&ply.before, judgement.before);
        moves.push(judgement);
    }
    moves.reverse();
    Ok(Analysis { moves, end })
}

impl Solver<'_> {
    fn solve(&mut self, position: &Position) -> Result<Option<(Option<AnyOracle>, Evaluation)>> {
        self.context.limits.check()?;
        if let Some(finished) = position.final_evaluation() {
            return Ok(Some((None, finished)));
        }
        if self.failures >= PATIENCE {
            return Ok(None);
        }
        let oracle = self.oracle(position);
        let solved =
            oracle.and_then(|oracle| Ok((Some(oracle.clone()), oracle.evaluate(position)?)));
        let solved = if_decided(solved)?;
        self.failures = if solved.is_some() { 0 } else { self.failures + 1 };
        Ok(solved)
    }

    fn oracle(&self, position: &Position) -> Result<AnyOracle> {
        // The cache would fill with tables of positions that never come again.
        let limits = self.context.limits_within(Some(self.time)).with_cache(None);
        self.game.oracle_knowing(position, Knowledge::Value, &limits)
    }

    /// `after` is the value of the position that the move leads to.
    fn judge(&mut self, ply: &Ply, after: Option<Evaluation>) -> Result<Judgement> {
        let after = after.map(|truth| truth.before_move(ply.after.turn() == ply.before.turn()));
        // A winning move proves the win. Only a distance or a margin would be worth a further search.
        let won = after.filter(|truth| truth.value == Value::Win);
        let is_settled = won.is_some_and(|truth| truth.plies.is_none() && truth.margin.is_none());
        let solved = if is_settled { None } else { self.solve(&ply.before)? };
        let (oracle, solved) = solved.unzip();
        let before = solved.or(won.map(|_| Evaluation::new(Value::Win, None)));
        let lost = before.filter(|truth| truth.value == Value::Loss);
        let after = after.or(lost.map(|_| Evaluation::new(Value::Loss, None)));
        let mut judgement = Judgement { before, after, better: None, preferred: None };
        if let (Some(true), Some(oracle)) = (judgement.is_mistake(), oracle.flatten()) {
            judgement.better = if_decided(oracle.best_move(&ply.before))?.flatten();
        }
        Ok(judgement)
    }
}

fn ask(
    context: &Context,
    engine: &mut dyn AnyEngine,
    position: &Position,
) -> Result<Option<String>> {
    let mut rng = Rng::from_identity(context.seed.unwrap_or(1), &["analyse", &position.text()]);
    let mut text = String::new();
    engine.new_game();
    let reply = engine.choose(position, &mut Turn::new(&mut rng, context.limits.stop()), &mut text);
    context.limits.check()?;
    Ok((if_decided(reply)? == Some(Reply::Moved)).then_some(text))
}

fn if_decided<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Undecided => Ok(None),
        other => other.map(Some),
    }
}
