//! The solver: proof-number search on the knowledge of inferior cells and virtual connections.

mod carriers;
mod connection_proof;
mod dfpn;
mod node;
mod proof;
mod search;
mod shared;
mod split;
mod step_list;
mod steps;
mod store;
#[cfg(test)]
mod tests;
mod theorems;
mod widths;
mod wins;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use parlour_catalog::Pace;
use parlour_games_common::grid::Grid;
use parlour_rules::{
    Derivation, Error, ErrorKind, Evaluation, Knowledge, Limits, Oracle, ProofMethod, Result,
    Score, Solver, Value,
};
use widths::{AnySearch, search_for};

use crate::game::{Hex, Move, SWAP, State};

/// The time for a search that is given no limit, on a board where it may never end.
const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// With more empty cells than this, a position is solved in a moment or not at all.
const HOPELESS_CELLS: usize = 80;
const HOPELESS_TIME: Duration = Duration::from_secs(2);
/// With no more empty cells than this, a position is solved in about a millisecond.
const QUICK_CELLS: usize = 28;
const ONE_SEARCH_BYTES: u64 = 128 << 20;

pub(super) fn pace(grid: Grid) -> Pace {
    match grid.cells() {
        ..=25 => Pace::Instant,
        26..=49 => Pace::Seconds,
        _ => Pace::Unknown,
    }
}

/// From a search of its own: a cell that wins, if the mover has one. The swap is left out of account.
pub(super) fn winning_cell(grid: Grid, state: &State, limits: &Limits) -> Result<Option<usize>> {
    search_for(grid, 1).winning_cell(state, &limits.clone().with_memory(ONE_SEARCH_BYTES))
}

/// A search for many questions. It has one thread, so that it gives the same answers on every run.
pub(super) struct WinningCells {
    search: Box<dyn AnySearch>,
    limits: Limits,
}

impl WinningCells {
    pub(super) fn new(hex: &Hex, limits: &Limits) -> Self {
        let is_endless = limits.time_left().is_none() && pace(hex.board.grid) == Pace::Unknown;
        let limits =
            if is_endless { limits.clone().with_time(DEFAULT_TIME) } else { limits.clone() };
        Self { search: search_for(hex.board.grid, 1), limits }
    }

    /// A cell that wins, if the mover has one.
    pub(super) fn find(&mut self, state: &State) -> Result<Option<usize>> {
        self.limits.check()?;
        self.search.winning_cell(state, &self.limits)
    }
}

/// All its oracles share one search, and so what it has learned.
#[derive(Clone, Default)]
pub(super) struct HexSolver(Arc<Mutex<Option<Box<dyn AnySearch>>>>);

impl Solver<Hex> for HexSolver {
    fn name(&self) -> &'static str {
        "connections"
    }

    fn knows(&self, _: &Hex, knowledge: Knowledge) -> bool {
        knowledge == Knowledge::Value
    }

    fn solve(&self, hex: &Arc<Hex>, root: &State, limits: &Limits) -> Result<Arc<dyn Oracle<Hex>>> {
        let is_hopeless = hex.board.empty(&root.stones).count() > HOPELESS_CELLS;
        // A long tournament would otherwise fill the machine with small positions.
        let (memory, default_time) = match pace(hex.board.grid) {
            Pace::Instant => (64 << 20, None),
            Pace::Seconds => (1 << 30, None),
            _ => (u64::MAX, Some(if is_hopeless { HOPELESS_TIME } else { DEFAULT_TIME })),
        };
        let default_time = default_time.filter(|_| limits.time_left().is_none());
        let limits = limits.clone().with_memory(limits.memory().min(memory));
        let limits = default_time.into_iter().fold(limits, Limits::with_time);
        Ok(Arc::new(Searcher { hex: hex.clone(), solver: self.clone(), limits, default_time }))
    }
}

struct Searcher {
    hex: Arc<Hex>,
    solver: HexSolver,
    limits: Limits,
    default_time: Option<Duration>,
}

impl Searcher {
    fn with_search<T>(&self, work: impl FnOnce(&mut dyn AnySearch) -> T) -> T {
        let mut search = self.solver.0.lock().unwrap_or_else(PoisonError::into_inner);
        work(
            &mut **search.get_or_insert_with(|| {
                search_for(self.hex.board.grid, rayon::current_num_threads())
            }),
        )
    }

    /// A winning cell, if the mover has one. The swap is left out of account.
    fn winning_cell(&self, state: &State) -> Result<Option<usize>> {
        let found = self.with_search(|search| search.winning_cell(state, &self.limits));
        found.map_err(|error| match self.default_time {
            Some(time) if error.kind() == ErrorKind::Undecided && !error.lacks_memory() => {
                let seconds = time.as_secs();
                Error::undecided(format_args!(
                    "no proof within {seconds} s; a time limit allows longer"
                ))
            }
            _ => error,
        })
    }
}

impl Oracle<Hex> for Searcher {
    fn evaluate(&self, state: &State) -> Result<Evaluation> {
        if let Some(finished) = Evaluation::of_finished(&*self.hex, state) {
            return Ok(finished);
        }
        let wins = if self.hex.swap_is_open(state) {
            // The second player takes whichever side wins, unless the first stone ends the game.
            self.hex.can_swap(state) || self.hex.board.grid.rows == 1
        } else {
            self.winning_cell(state)?.is_some()
        };
        Ok(Evaluation::new(if wins { Value::Win } else { Value::Loss }, None))
    }

    fn move_achieving(&self, state: &State, at_least: Score) -> Result<Option<Move>> {
        if at_least > Score::WIN || self.evaluate(state)?.value == Value::Loss {
            return Ok(None);
        }
        Ok(Some(self.winning_cell(state)?.map_or(SWAP, |cell| Move(cell as u16))))
    }

    fn derivation(&self, states: &[&State], limits: &Limits) -> Result<Option<Derivation<'_>>> {
        let needs_steps =
            |state: &&State| state.winning_colour.is_none() && !self.hex.swap_is_open(state);
        let states: Vec<_> = states.iter().copied().filter(needs_steps).collect();
        let blocks = self.with_search(|search| search.derivation(&states, limits))?.into_iter();
        Ok(Some(Derivation { method: ProofMethod::Connections, blocks: Box::new(blocks) }))
    }

    fn is_quick(&self, state: &State) -> bool {
        self.hex.board.empty(&state.stones).count() <= QUICK_CELLS
    }
}
