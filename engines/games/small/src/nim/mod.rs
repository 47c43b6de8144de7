//! Nim: take any number of counters from one heap.

mod bouton;

use parlour_catalog::{Binding, GameEntry};
use parlour_games_common::heaps::MISERE;
use parlour_rules::{Key, Symmetric};

use crate::heap_game::{AnyCount, Nim, State, Take};

pub(crate) fn entry() -> GameEntry {
    let keys = [Key::new("heaps", "3-4-5", "sizes of the heaps").for_the_start(), MISERE];
    GameEntry::new("nim", "Take any number of counters from one heap", &keys, |params| {
        Ok(Binding::new(Nim::new(AnyCount, params)?)
            .symmetric()
            .encoded()
            .solver(bouton::Bouton)
            .finish())
    })
}

/// Map k exchanges heaps k and k + 1; together they give every order.
impl Symmetric for Nim {
    fn symmetry_count(&self, state: &State) -> usize {
        state.heaps.len() - 1
    }

    fn map_state(&self, symmetry: usize, state: &State) -> State {
        let mut image = state.clone();
        image.heaps.swap(symmetry, symmetry + 1);
        image
    }

    fn map_move(&self, symmetry: usize, _: &State, take: &Take) -> Take {
        let is_exchanged = (symmetry..=symmetry + 1).contains(&take.heap);
        Take { heap: if is_exchanged { 2 * symmetry + 1 - take.heap } else { take.heap }, ..*take }
    }
}
