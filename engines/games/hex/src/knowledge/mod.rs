//! What can be known of a position without search: dead, captured and inferior cells, virtual
//! connections, and the moves that are left.

pub(super) mod analyser;
pub(super) mod connections;
pub(super) mod graph;
mod hsearch;
mod set;
#[cfg(test)]
pub(super) mod tests;

use analyser::Analyser;
pub(super) use analyser::{Analysis, Settings};
pub(super) use connections::Effort;
use parlour_games_common::bitboard::Cells;
use parlour_games_common::grid::Grid;
use parlour_rules::Player;
pub(super) use set::Set;

/// An [`Analyser`] of any width. It allocates only while its scratch memory grows.
pub(super) trait AnyAnalyser: Send + Sync {
    /// The swap is left out of account.
    fn analyse(&mut self, stones: &[Cells; 2], mover: Player) -> Analysis;

    fn settings(&mut self) -> &mut Settings;
}

/// One of the least width that suits the board.
pub(super) fn analyser_for(grid: Grid, settings: Settings) -> Box<dyn AnyAnalyser> {
    match grid.cells().div_ceil(64) {
        1 => Box::new(Analyser::<1>::new(grid, settings)),
        2 => Box::new(Analyser::<2>::new(grid, settings)),
        3 => Box::new(Analyser::<3>::new(grid, settings)),
        _ => Box::new(Analyser::<6>::new(grid, settings)),
    }
}

impl<const WORDS: usize> AnyAnalyser for Analyser<WORDS> {
    fn analyse(&mut self, stones: &[Cells; 2], mover: Player) -> Analysis {
        Analyser::analyse(self, stones.map(Set::from), mover)
    }

    fn settings(&mut self) -> &mut Settings {
        &mut self.settings
    }
}

impl dyn AnyAnalyser {
    /// The analysis to play from, at the root. It is thorough, and it names the moves of a decided
    /// game without fill-in where it can: the winner then heads for the end, and the loser tests him.
    pub(super) fn analyse_root(&mut self, stones: &[Cells; 2], mover: Player) -> Analysis {
        let usual = *self.settings();
        self.settings().effort = Effort::THOROUGH;
        let mut analysis = self.analyse(stones, mover);
        self.settings().inferior_cells = false;
        let plain = self.analyse(stones, mover);
        if plain.winner.is_some() {
            analysis = Analysis { filled: analysis.filled, ..plain };
        }
        *self.settings() = usual;
        analysis
    }
}
