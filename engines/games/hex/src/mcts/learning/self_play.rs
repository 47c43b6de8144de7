//! Games of the search against itself, as examples to learn from.

use parlour_games_common::bitboard::Cells;
use parlour_games_common::grid::Grid;
use parlour_rules::{Player, Rng};

use crate::board::{Board, half_turned};
use crate::mcts::frame::{cell_at, place_of};
use crate::mcts::playout::NOWHERE;
use crate::mcts::search::{ROOT, Search, Task};
use crate::mcts::settings::Settings;
use crate::mcts::weights::Weights;

/// A game ends when the mover expects to win less than this share: the rest teaches little.
const HOPELESS: f32 = 0.04;
const MOST_RANDOM_STONES: usize = 4;

/// A position, and what a search made of it.
#[derive(Clone)]
pub(super) struct Example {
    pub(super) grid: Grid,
    pub(super) stones: [Cells; 2],
    pub(super) mover: Player,
    pub(super) recent: [usize; 2],
    /// Each cell's share of the visits.
    pub(super) shares: Vec<f32>,
}

impl Example {
    /// The board after a few stones at random.
    pub(super) fn opening(side: usize, rng: &mut Rng) -> Self {
        let grid = Grid::square(side);
        let mut example = Self {
            grid,
            stones: [Cells::EMPTY; 2],
            mover: Player::First,
            recent: [NOWHERE; 2],
            shares: Vec::new(),
        };
        let mut cells: Vec<_> = (0..grid.cells()).collect();
        rng.shuffle(&mut cells);
        cells[..=rng.below(MOST_RANDOM_STONES)].iter().for_each(|&cell| example.play(cell));
        example
    }

    pub(super) fn play(&mut self, cell: usize) {
        self.stones[self.mover.index()].insert(cell);
        (self.mover, self.recent) = (!self.mover, [place_of(self.grid, cell), self.recent[0]]);
    }

    pub(super) fn half_turned(&self) -> Self {
        let turned = |cell| half_turned(self.grid, cell);
        Self {
            stones: self.stones.map(|stones| stones.mapped(turned)),
            recent: self.recent.map(|place| match place {
                NOWHERE => NOWHERE,
                _ => place_of(self.grid, turned(cell_at(self.grid, place))),
            }),
            shares: self.shares.iter().rev().copied().collect(),
            ..*self
        }
    }
}

/// The knowledge is left out, so that the weights can be learned again however it changes.
pub(super) fn settings(has_priors: bool) -> Settings {
    let mut settings =
        Settings { priors: has_priors, transpositions: false, ..Settings::default() };
    (settings.knowledge.connections, settings.knowledge.inferior_cells) = (false, false);
    settings
}

/// Plays one game, and returns each of its positions.
pub(super) fn play(
    side: usize,
    (weights, settings): (&Weights, &Settings),
    iterations: usize,
    rng: &mut Rng,
) -> Vec<Example> {
    let mut position = Example::opening(side, rng);
    let (grid, mut examples) = (position.grid, Vec::new());
    let board = &Board::new(grid);
    let mut search = Search::new(board, settings);
    while position.stones[0] | position.stones[1] != board.all {
        let Example { stones, mover, recent, .. } = position;
        let task =
            Task { board, weights, playouts: &weights.patterns, settings, stones, mover, recent };
        search.begin(&task, rng);
        (0..iterations).for_each(|_| search.iterate(&task, None, rng));

        let tallies: Vec<_> = search.tree.edges(ROOT).map(|(_, tally)| tally).collect();
        let best =
            tallies.iter().max_by(|a, b| a.visits.total_cmp(&b.visits)).expect("a cell is empty");
        if best.wins < HOPELESS * best.visits {
            break;
        }
        let visits: f32 = tallies.iter().map(|tally| tally.visits).sum();
        let mut shares = vec![0.0; grid.cells()];
        tallies.iter().for_each(|tally| shares[cell_at(grid, tally.place)] = tally.visits / visits);
        examples.push(Example { shares, ..position.clone() });
        position.play(cell_at(grid, best.place));
    }
    examples
}
