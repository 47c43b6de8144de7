//! Wonderland Golf: reach a number by adding and multiplying. A state is the number.

use parlour_files::whole_number;
use parlour_puzzle_rules::{PathPuzzle, Puzzle, PuzzleEntry, Step, Visit};
use parlour_rules::{Key, Result};

pub(crate) fn entry() -> PuzzleEntry {
    let keys = [
        Key::new("start", "1", "the first number").for_the_start(),
        Key::new("goal", "18", "the number to reach, and never to pass"),
        Key::new("add", "1", "what one kind of move adds"),
        Key::new("times", "2", "what the other multiplies by"),
    ];
    PuzzleEntry::new("golf", "Reach a number by adding one and doubling", &keys, |settings| {
        let mut number = |key, least| settings.number(key, least..=u32::MAX);
        let (start, goal) = (number("start", 0)?, number("goal", 0)?);
        Ok(Puzzle::path(Golf { start, goal, add: number("add", 1)?, times: number("times", 2)? }))
    })
}

struct Golf {
    start: u32,
    goal: u32,
    add: u32,
    times: u32,
}

fn number(state: &[u8]) -> u32 {
    state.first_chunk().copied().map_or(0, u32::from_le_bytes)
}

impl PathPuzzle for Golf {
    fn start(&self) -> Vec<u8> {
        self.start.to_le_bytes().into()
    }

    fn is_goal(&self, state: &[u8]) -> bool {
        number(state) == self.goal
    }

    fn moves(&self, state: &[u8], visit: &mut Visit<'_>) {
        let moves = [
            (number(state).checked_add(self.add), "add", "add", self.add),
            (number(state).checked_mul(self.times), "times", "multiply by", self.times),
        ];
        for (after, word, verb, by) in moves {
            if let Some(after) = after.filter(|&after| after <= self.goal) {
                visit(&after.to_le_bytes(), &|| Step {
                    text: format!("{word}{by}"),
                    words: format!("{verb} {by}"),
                });
            }
        }
    }

    fn position_text(&self, state: &[u8]) -> String {
        number(state).to_string()
    }

    fn parse_position(&self, text: &str) -> Result<Vec<u8>> {
        Ok((whole_number(text, 0..=u32::MAX.into())? as u32).to_le_bytes().into())
    }
}
