//! A search, whatever the width of its sets.

use foldhash::HashMap;
use parlour_games_common::grid::Grid;
use parlour_rules::{Error, Limits, Result};

use super::dfpn::Search;
use super::proof::Prover;
use super::steps::{Encoder, Steps};
use super::wins::Position;
use crate::game::State;
use crate::knowledge::{Effort, Set, Settings};

const SETTINGS: Settings = Settings {
    connections: true,
    inferior_cells: true,
    effort: Effort { vcs: 8, semis: 12, total: 60_000, over_edges: false },
};

/// Every state is unfinished, and the swap is left out of account.
pub(super) trait AnySearch: Send {
    fn winning_cell(&mut self, state: &State, limits: &Limits) -> Result<Option<usize>>;

    /// The blocks of steps that prove who wins each state.
    fn derivation(&mut self, states: &[&State], limits: &Limits) -> Result<Vec<Vec<u8>>>;
}

pub(super) fn search_for(grid: Grid) -> Box<dyn AnySearch> {
    match grid.cells().div_ceil(64) {
        1 => Box::new(Search::<1>::new(grid, SETTINGS)),
        2 => Box::new(Search::<2>::new(grid, SETTINGS)),
        3 => Box::new(Search::<3>::new(grid, SETTINGS)),
        _ => Box::new(Search::<6>::new(grid, SETTINGS)),
    }
}

fn position<const WORDS: usize>(state: &State) -> Position<WORDS> {
    (state.stones.map(Set::from), state.colour_to_move)
}

impl<const WORDS: usize> AnySearch for Search<WORDS> {
    fn winning_cell(&mut self, state: &State, limits: &Limits) -> Result<Option<usize>> {
        let (stones, mover) = position(state);
        let win = self.solve((stones, mover), limits)?;
        let empty = self.analyser.shape.all - stones[0] - stones[1];
        // If he needs no move, or has a stone on the key already, any move will do.
        let key = win.key.map(usize::from).filter(|&key| empty.has(key));
        Ok(key.or(win.carrier.first()).or(empty.first()).filter(|_| win.winner == mover))
    }

    fn derivation(&mut self, states: &[&State], limits: &Limits) -> Result<Vec<Vec<u8>>> {
        if self.arguments.0.is_none() {
            *self = Self::new(self.analyser.shape.grid, SETTINGS);
        }
        let wins = states.iter().map(|state| self.solve(position(state), limits));
        let wins = wins.collect::<Result<Vec<_>>>()?;
        let no_room = || Error::undecided("the proof does not fit in the memory limit");
        let mut prover = Prover {
            arguments: self.arguments.0.as_ref().ok_or_else(no_room)?,
            analyser: &mut self.analyser,
            trimmer: &mut self.trimmer,
            limits,
            steps: Steps(Encoder::new()),
            proved: HashMap::default(),
        };
        prover.prove(wins.iter().map(|win| (win.argument, win.winner)))?;
        Ok(prover.steps.0.blocks)
    }
}
