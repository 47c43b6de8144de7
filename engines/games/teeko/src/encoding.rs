//! Teeko as arrays.

use parlour_games_common::drop_and_slide::drops_and_slides;
use parlour_games_common::planes;
use parlour_rules::{Encoded, Game, Result};

use crate::game::{Move, State, Teeko};
use crate::squares::{CELLS, GRID, around, cells};

/// The action of each slide, by its two cells.
static SLIDES: std::sync::LazyLock<[[u8; CELLS]; CELLS]> = std::sync::LazyLock::new(|| {
    let slides = (0..CELLS).flat_map(|from| cells(around(from)).map(move |to| (from, to)));
    let mut actions = [[0; CELLS]; CELLS];
    slides.zip(CELLS as u8..).for_each(|((from, to), action)| actions[from][to] = action);
    actions
});

/// Planes: own pieces, and the other side's.
impl Encoded for Teeko {
    fn actions(&self) -> Box<dyn Iterator<Item = String> + '_> {
        Box::new(drops_and_slides(&GRID, CELLS, |from| around(from).into()).into_iter())
    }

    #[inline]
    fn action(&self, state: &State, &Move(change): &Move) -> Option<usize> {
        let to = cells(change & !state.movers).next()?;
        Some(cells(change & state.movers).next().map_or(to, |from| SLIDES[from][to].into()))
    }

    fn observation_shape(&self) -> Vec<usize> {
        planes::shape(2, GRID)
    }

    fn observe(&self, state: &State, out: &mut [f32]) -> Result<()> {
        let mut sets = [state.movers, state.waiters];
        if self.turn(state) != state.mover {
            sets.reverse();
        }
        planes::write(sets.map(u128::from), CELLS, out);
        Ok(())
    }
}
