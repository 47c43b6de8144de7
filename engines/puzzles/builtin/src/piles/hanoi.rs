//! The Tower of Hanoi. A state is the place of each disc, the smallest first.

use parlour_puzzle_rules::{PathPuzzle, Puzzle, PuzzleEntry, Step, Visit};
use parlour_rules::{Key, Result, bail_if};

use crate::lists::{joined, numbers};

const MOST_PLACES: u32 = 16;

pub(crate) fn entry() -> PuzzleEntry {
    let keys = [
        Key::new("discs", "3", "discs in the stack"),
        Key::new("places", "3", "places for a stack"),
    ];
    let summary = "Move a stack to the last place, never a disc onto a smaller";
    PuzzleEntry::new("hanoi", summary, &keys, |settings| {
        let (discs, places) =
            (settings.number("discs", 1..=64)?, settings.number("places", 2..=MOST_PLACES)?);
        Ok(Puzzle::path(Hanoi { discs: discs as usize, places: places as u8 }))
    })
}

struct Hanoi {
    discs: usize,
    places: u8,
}

impl PathPuzzle for Hanoi {
    fn start(&self) -> Vec<u8> {
        vec![0; self.discs]
    }

    fn is_goal(&self, state: &[u8]) -> bool {
        state.iter().all(|&place| place == self.places - 1)
    }

    fn moves(&self, state: &[u8], visit: &mut Visit<'_>) {
        // The places that hold this disc or a smaller one.
        let (mut covered, mut child) = (0_u32, state.to_vec());
        for (disc, &from) in state.iter().enumerate() {
            if covered >> from & 1 == 1 {
                continue;
            }
            covered |= 1 << from;
            for to in (0..self.places).filter(|to| covered >> to & 1 == 0) {
                child[disc] = to;
                visit(&child, &|| {
                    let (disc, from, to) = (disc + 1, from + 1, to + 1);
                    let words = format!("move disc {disc} from place {from} to place {to}");
                    Step { text: format!("{from}>{to}"), words }
                });
            }
            child[disc] = from;
        }
    }

    fn position_text(&self, state: &[u8]) -> String {
        joined(state.iter().map(|place| place + 1), "-")
    }

    fn parse_position(&self, text: &str) -> Result<Vec<u8>> {
        let places = numbers(text, 1..=self.places.into())?;
        bail_if!(places.len() != self.discs, "expected the place of each of {} discs", self.discs);
        Ok(places.into_iter().map(|place| place as u8 - 1).collect())
    }

    fn state_estimate(&self) -> Option<f64> {
        (self.places > 2).then(|| f64::from(self.places).powi(self.discs as i32))
    }
}
