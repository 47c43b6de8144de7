//! Sorting coins in a row by shifting two at a time. A state is each cell's coin, or a gap.

use parlour_puzzle_rules::{PathPuzzle, Puzzle, PuzzleEntry, Step, Visit};
use parlour_rules::{Key, Result, bail};

use crate::lists::is_rearranged;
use crate::rows::{GAP, parse_board};

pub(crate) fn entry() -> PuzzleEntry {
    let keys = [
        Key::new("start", "PDPDP", "the coins on cells 1, 2, 3...").for_the_start(),
        Key::new("goal", "PPPDD", "the order to reach, anywhere in the row"),
        Key::new("neighbours", "false", "whether the two coins must be neighbours"),
        Key::new("overlap", "true", "whether a coin may land where its partner stood"),
        Key::new("room", "10", "vacant cells on each side"),
    ];
    let summary = "Sort a row of coins by shifting two at a time";
    PuzzleEntry::new("sorting", summary, &keys, |settings| {
        let row = |text: &str| parse_board(&text.replace('-', ""), &[GAP]).map(|(cells, _)| cells);
        let (coins, goal) = (settings.parsed("start", row)?, settings.parsed("goal", row)?);
        let without_gaps =
            |row: &[u8]| row.iter().copied().filter(|&cell| cell != GAP).collect::<Vec<_>>();
        if !is_rearranged(&without_gaps(&coins), &without_gaps(&goal)) {
            bail!("the goal must have the coins of the start");
        }
        let (needs_neighbours, may_overlap) =
            (settings.flag("neighbours")?, settings.flag("overlap")?);
        let margin = vec![GAP; settings.number("room", 0..=100)? as usize];
        let start = [&margin[..], &coins, &margin].concat();
        Ok(Puzzle::path(Sorting { start, goal, room: margin.len(), needs_neighbours, may_overlap }))
    })
}

struct Sorting {
    start: Vec<u8>,
    goal: Vec<u8>,
    room: usize,
    needs_neighbours: bool,
    may_overlap: bool,
}

impl Sorting {
    fn step(&self, left: usize, right: usize, to: usize) -> Step {
        let [left_name, right_name] =
            [left, right].map(|cell| cell as isize + 1 - self.room as isize);
        let (way, by) = (if to > left { "right" } else { "left" }, to.abs_diff(left));
        Step {
            text: format!("{left_name}+{right_name}:{way}{by}"),
            words: format!("shift the coins on {left_name} and {right_name} {way} by {by}"),
        }
    }
}

impl PathPuzzle for Sorting {
    fn start(&self) -> Vec<u8> {
        self.start.clone()
    }

    fn is_goal(&self, state: &[u8]) -> bool {
        state.windows(self.goal.len()).any(|cells| cells == self.goal)
    }

    fn moves(&self, state: &[u8], visit: &mut Visit<'_>) {
        let coins: Vec<_> = (0..state.len()).filter(|&cell| state[cell] != GAP).collect();
        let pairs = coins
            .iter()
            .enumerate()
            .flat_map(|(place, &left)| coins[place + 1..].iter().map(move |&right| (left, right)));
        let mut child = state.to_vec();
        for (left, right) in
            pairs.filter(|(left, right)| !self.needs_neighbours || right - left == 1)
        {
            let span = right - left;
            let is_vacant = |cell: usize| {
                state[cell] == GAP || self.may_overlap && (cell == left || cell == right)
            };
            for to in (0..state.len() - span)
                .filter(|&to| to != left && is_vacant(to) && is_vacant(to + span))
            {
                child.copy_from_slice(state);
                (child[left], child[right]) = (GAP, GAP);
                (child[to], child[to + span]) = (state[left], state[right]);
                visit(&child, &|| self.step(left, right, to));
            }
        }
    }

    fn position_text(&self, state: &[u8]) -> String {
        String::from_utf8_lossy(state).into()
    }

    fn parse_position(&self, text: &str) -> Result<Vec<u8>> {
        let cells = text.to_uppercase().into_bytes();
        if !is_rearranged(&cells, &self.start) {
            let start = self.position_text(&self.start);
            bail!("expected the cells and coins of {start}");
        }
        Ok(cells)
    }
}
