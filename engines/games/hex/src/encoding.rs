//! Hex as arrays.

use parlour_games_common::planes;
use parlour_rules::{Encoded, Player, Result};

use crate::game::{Hex, Move, State};

/// Planes: own stones, the other side's, whether the mover joins left to right, and whether a swap may come.
impl Encoded for Hex {
    fn actions(&self) -> Box<dyn Iterator<Item = String> + '_> {
        let cells = (0..self.board.grid.cells()).map(|cell| self.board.grid.cell_text(cell));
        Box::new(cells.chain(self.swap.then(|| "swap".into())))
    }

    #[inline]
    fn action(&self, _: &State, chosen: &Move) -> Option<usize> {
        Some(usize::from(chosen.0).min(self.board.grid.cells()))
    }

    #[inline]
    fn write_mask(&self, state: &State, mask: &mut [bool]) -> bool {
        let (cells, swap) = mask.split_at_mut(self.board.grid.cells());
        planes::write_mask(self.board.empty(&state.stones), cells);
        swap.fill(self.can_swap(state));
        true
    }

    fn observation_shape(&self) -> Vec<usize> {
        planes::shape(3 + usize::from(self.swap), self.board.grid)
    }

    fn observe(&self, state: &State, out: &mut [f32]) -> Result<()> {
        let (colour, cells) = (state.colour_to_move, self.board.grid.cells());
        planes::write_wide(
            [colour, !colour].map(|colour| state.stones[colour.index()]),
            cells,
            out,
        );
        if colour == Player::Second {
            out[2 * cells..3 * cells].fill(1.0);
        }
        if self.swap_is_open(state) {
            out[3 * cells..].fill(1.0);
        }
        Ok(())
    }
}
