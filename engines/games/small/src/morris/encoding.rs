//! Morris as arrays.

use parlour_games_common::drop_and_slide::{Naming, drops_and_slides};
use parlour_games_common::planes;
use parlour_rules::{Encoded, Result};

use super::{Morris, State};

/// Own men and the other side's, by the points in the order of the drops; then the men in each hand.
impl Encoded for Morris {
    fn actions(&self) -> Box<dyn Iterator<Item = String> + '_> {
        let (board, points) = (&self.board, self.board.cells.len());
        let reach = |from: usize| {
            if self.flying { board.all ^ 1 << from } else { board.neighbours(1 << from) }
        };
        let steps = drops_and_slides(board, points, |from| reach(from).into());
        let captures = move |step: String| {
            let victims = (0..points).map(|point| board.name(point));
            Vec::from_iter(
                victims
                    .filter(|victim| !step.contains(victim))
                    .map(|victim| format!("{step}x{victim}")),
            )
        };
        Box::new(steps.clone().into_iter().chain(steps.into_iter().flat_map(captures)))
    }

    fn observation_shape(&self) -> Vec<usize> {
        vec![2 * self.board.cells.len() + 2]
    }

    fn observe(&self, state: &State, out: &mut [f32]) -> Result<()> {
        let (points, hands) = (self.board.cells.len(), self.hands(state));
        planes::write([state.movers.into(), state.waiters.into()], points, out);
        out[2 * points..]
            .copy_from_slice(&[state.mover, !state.mover].map(|side| hands[side.index()] as f32));
        Ok(())
    }
}
