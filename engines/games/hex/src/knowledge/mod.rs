//! What can be known of a position without search: dead, captured and inferior cells, virtual
//! connections, and the moves that are left.

pub(super) mod graph;
mod hsearch;
pub(super) mod links;
mod set;
pub(super) mod study;
#[cfg(test)]
pub(super) mod tests;

use parlour_games_common::bitboard::Cells;
use parlour_games_common::grid::Grid;
use parlour_rules::Player;
pub(super) use set::Set;
use study::Study;

/// How hard H-search tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Effort {
    /// The full links kept between two nodes: 1 or more.
    pub(super) fulls: u8,
    /// The half links kept between two nodes: 1 to 60.
    pub(super) halves: u8,
    /// The links found for one colour before the search stops. Small carriers come first.
    pub(super) links: u32,
    /// Whether links are chained through an edge.
    pub(super) over_edges: bool,
}

impl Effort {
    pub(super) const NORMAL: Self = Self { fulls: 4, halves: 6, links: 6000, over_edges: false };
    pub(super) const THOROUGH: Self =
        Self { fulls: 12, halves: 20, links: 60_000, over_edges: true };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Settings {
    /// H-search, and so the must-play region.
    pub(super) connections: bool,
    /// Fill-in, and the pruning of vulnerable and dominated moves.
    pub(super) inferior_cells: bool,
    pub(super) effort: Effort,
}

impl Default for Settings {
    fn default() -> Self {
        Self { connections: true, inferior_cells: true, effort: Effort::NORMAL }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Analysis {
    /// The colour that wins with best play, if that is known.
    pub(super) winner: Option<Player>,
    /// The stones with dead and captured cells filled in, which leaves the winner as it was.
    pub(super) filled: [Cells; 2],
    /// Empty cells, and none only if the game is over. With no winner, one of them wins if any move
    /// does. If the mover wins, they all do. If he loses, they are the most obstinate.
    pub(super) candidates: Cells,
}

/// Holds a `$kind` of the least width that suits the board.
macro_rules! any_width {
    ($name:ident, $kind:ident) => {
        enum $name {
            One(Box<$kind<1>>),
            Two(Box<$kind<2>>),
            Three(Box<$kind<3>>),
            Six(Box<$kind<6>>),
        }

        impl $name {
            fn new(grid: Grid, settings: Settings) -> Self {
                match grid.cells().div_ceil(64) {
                    1 => Self::One(Box::new($kind::new(grid, settings))),
                    2 => Self::Two(Box::new($kind::new(grid, settings))),
                    3 => Self::Three(Box::new($kind::new(grid, settings))),
                    _ => Self::Six(Box::new($kind::new(grid, settings))),
                }
            }
        }
    };
}

any_width!(AnyStudy, Study);

/// Analyses positions of one board. It allocates only while its scratch memory grows.
pub(super) struct Analyst(AnyStudy);

impl Analyst {
    pub(super) fn new(grid: Grid, settings: Settings) -> Self {
        Self(AnyStudy::new(grid, settings))
    }

    /// The swap is left out of account.
    pub(super) fn analyse(&mut self, stones: &[Cells; 2], mover: Player) -> Analysis {
        match &mut self.0 {
            AnyStudy::One(study) => study.analyse(stones.map(Set::from), mover),
            AnyStudy::Two(study) => study.analyse(stones.map(Set::from), mover),
            AnyStudy::Three(study) => study.analyse(stones.map(Set::from), mover),
            AnyStudy::Six(study) => study.analyse(stones.map(Set::from), mover),
        }
    }

    fn settings(&mut self) -> &mut Settings {
        match &mut self.0 {
            AnyStudy::One(study) => &mut study.settings,
            AnyStudy::Two(study) => &mut study.settings,
            AnyStudy::Three(study) => &mut study.settings,
            AnyStudy::Six(study) => &mut study.settings,
        }
    }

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
