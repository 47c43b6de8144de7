//! Octal games, which are solved from the Grundy values of single heaps.

use parlour_catalog::{Binding, GameEntry};
use parlour_games_common::heaps::MISERE;
use parlour_rules::{Key, Result};
use parlour_solve::OctalCode;

use crate::grundy_sequence::{BySequence, HeapValues};
use crate::heap_game::{HeapGame, State};

pub(crate) fn entry() -> GameEntry {
    let digits = "digit k: taking k may leave nothing (1), one heap (2), two heaps (4)";
    let keys = [
        Key::new("code", "0.77", digits),
        Key::new("heaps", "12", "sizes of the heaps").for_the_start(),
        MISERE,
    ];
    GameEntry::new("octal", "Take-and-break games, such as Kayles (0.77)", &keys, |params| {
        let octal = HeapGame::new(params.parsed("code", str::parse::<OctalCode>)?, params)?;
        Ok(Binding::new(octal).encoded().solver(BySequence).finish())
    })
}

impl HeapValues for HeapGame<OctalCode> {
    fn code(&self) -> Option<OctalCode> {
        (!self.misere).then(|| self.rule.clone())
    }

    fn nimber(&self, state: &State, value: &mut dyn FnMut(u64) -> Result<u64>) -> Result<u64> {
        state.heaps.iter().try_fold(0, |sum, &heap| Ok(sum ^ value(heap)?))
    }
}
