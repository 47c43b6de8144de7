//! Octal games, which are solved from their single heaps.

use parlour_catalog::{Binding, GameEntry};
use parlour_games_common::heaps::MISERE;
use parlour_rules::Key;
use parlour_solve::OctalCode;

use crate::heap_game::{HeapGame, State, Take, takes};
use crate::octal_solvers::{OctalHeaps, OctalSolver, Shape};

pub(crate) fn entry() -> GameEntry {
    let digits = "digit k: taking k may leave nothing (1), one heap (2), two heaps (4)";
    let keys = [
        Key::new("code", "0.77", digits),
        Key::new("heaps", "12", "sizes of the heaps").for_the_start(),
        MISERE,
    ];
    GameEntry::new("octal", "Take-and-break games, such as Kayles (0.77)", &keys, |params| {
        let octal = HeapGame::new(params.parsed("code", str::parse::<OctalCode>)?, params)?;
        Ok(Binding::new(octal)
            .encoded()
            .solver(OctalSolver::Sequence)
            .solver(OctalSolver::Quotient)
            .finish())
    })
}

impl OctalHeaps for HeapGame<OctalCode> {
    fn code(&self) -> OctalCode {
        self.rule.clone()
    }

    fn is_misere(&self) -> bool {
        self.misere
    }

    fn shape(&self, state: &State) -> Shape {
        Shape::Heaps(state.heaps[..].into())
    }

    fn small_splits(&self, state: &State, part: u64) -> Vec<Take> {
        takes(&self.rule, state, part + 1).collect()
    }
}
