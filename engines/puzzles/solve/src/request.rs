use std::time::Duration;

use parlour_puzzle_check::path_root;
use parlour_puzzle_rules::{Kind, Puzzle, START, Situation};
use parlour_rules::text::quoted;
use parlour_rules::{Error, Limits, Player, Result, bail, unknown_name};

/// With no time limit and no named solver, a search gives up after this long.
const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// What to solve, and how.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Where to begin; by default the start.
    pub position: Option<String>,
    /// Moves to make from there, separated by spaces.
    pub moves: Option<String>,
    /// A secret, which gives the replies to those moves and to the strategy.
    pub secret: Option<String>,
    /// A mixed strategy to judge, and whose it is.
    pub mix: Option<(Player, String)>,
    /// The solver's name; by default the best that is within reach.
    pub solver: Option<String>,
}

/// How to find a decision tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// Exactly if that is within reach, and else by Knuth's rule.
    Either,
    /// By exhaustive search.
    Exact,
    /// By Knuth's rule.
    Knuth,
}

impl Request {
    /// The position after the moves.
    ///
    /// # Errors
    /// If a move is illegal, or a setting is not for this kind of puzzle.
    pub fn root(&self, puzzle: &Puzzle) -> Result<String> {
        let kind = puzzle.kind()?;
        if self.secret.is_some() && !matches!(kind, Kind::Secret(_)) {
            bail!("this puzzle has no secret");
        }
        if self.mix.is_some() && !matches!(kind, Kind::Matrix(_)) {
            bail!("only a matrix game has mixed strategies");
        }
        let (position, moves) =
            (self.position.as_deref().unwrap_or(START), self.moves.as_deref().unwrap_or_default());
        match kind {
            Kind::Secret(_) => Ok(format!("{position} {moves}").trim().into()),
            Kind::Path(rules) => {
                let play = |state: Vec<u8>, (number, text)| {
                    let place =
                        |error: Error| error.at(format_args!("move {number}: {}", quoted(text)));
                    rules.play(&state, text).map(|(_, after)| after).map_err(place)
                };
                let state = (1..)
                    .zip(moves.split_whitespace())
                    .try_fold(path_root(&**rules, position)?, play)?;
                Ok(rules.position_text(&state))
            }
            _ if position == START && moves.trim().is_empty() => Ok(START.into()),
            Kind::Arrangement(_) => Err(Error::input("this puzzle has no position but the start")),
            Kind::Matrix(_) => Err(Error::input("a matrix game has no position but the start")),
        }
    }

    /// The same in its standard spelling.
    ///
    /// # Errors
    /// As [`root`](Self::root), or if no secret fits the replies.
    pub fn standard_root(&self, puzzle: &Puzzle) -> Result<String> {
        let root = self.root(puzzle)?;
        let Kind::Secret(rules) = puzzle.kind()? else { return Ok(root) };
        Ok(Situation::read(&**rules, &root, self.secret.as_deref())?.text(&**rules))
    }

    /// The method that the solver's name picks, if it suits this kind of puzzle.
    pub fn method(&self, kind: &Kind) -> Result<Method> {
        let Some(name) = &self.solver else { return Ok(Method::Either) };
        let solvers: &[_] = match kind {
            Kind::Secret(rules) if rules.solver().is_some() => &[("exact", Method::Exact)],
            Kind::Secret(_) => &[("exact", Method::Exact), ("knuth", Method::Knuth)],
            Kind::Path(_) => &[("bfs", Method::Exact)],
            Kind::Matrix(_) => &[("simplex", Method::Exact)],
            Kind::Arrangement(_) => &[("exact", Method::Exact)],
        };
        let found = solvers.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        found
            .map(|(_, method)| *method)
            .ok_or_else(|| unknown_name("solver", name, solvers.iter().map(|(own, _)| *own)))
    }

    /// `given`, with a minute in place of no time limit, unless a solver is named.
    pub fn limits(&self, given: &Limits) -> Limits {
        match given.time_left() {
            None if self.solver.is_none() => given.clone().with_time(DEFAULT_TIME),
            _ => given.clone(),
        }
    }
}

/// What to put in a table.
#[derive(Clone, Debug, Default)]
pub struct TableRequest {
    /// The position and the solver.
    pub from: Request,
    /// Only what lies within this many moves.
    pub depth: Option<u32>,
    /// For a puzzle of fewest moves: one shortest solution, in place of every position.
    pub strategy: bool,
}
