//! Makes the move that most raises the points that its rows and columns can expect.

use std::sync::Arc;

use foldhash::HashMap;
use parlour_puzzle_rules::{HiddenEngine, HiddenEngineEntry};
use parlour_rules::{Result, Turn};

use super::words::{EMPTY, POINTS, Pattern, best_division, pattern};
use super::{Crossword, Grid, Writing};

/// That an empty cell gets a given letter. From 0.03 to 0.35 the mean score hardly changes.
const LETTER_CHANCE: f32 = 0.2;
/// For each empty cell, since the crossing line may need it.
const DISCOUNT: f32 = 0.9;

pub(crate) fn entry() -> HiddenEngineEntry {
    let summary = "crossword: writes the letter that most raises the points that it can expect";
    HiddenEngineEntry::new("greedy", summary, &[], |game: &Crossword, _, _| {
        Ok(Greedy(Arc::new(expected_points(game))))
    })
}

/// For each stretch of cells that some word fits: the points of such a word, times a guess at the chance of one.
fn expected_points(game: &Crossword) -> HashMap<Pattern, f32> {
    let mut fits = HashMap::<Pattern, (u32, usize, i32)>::default();
    for word in &game.words {
        let letters = &word.to_be_bytes()[word.leading_zeros() as usize / 8..];
        for blanks in 0..1_u32 << letters.len() {
            let cell = |(place, &letter): (usize, &u8)| {
                if blanks >> place & 1 == 1 { EMPTY } else { letter }
            };
            let own = pattern(&Vec::from_iter(letters.iter().enumerate().map(cell)));
            fits.entry(own).or_insert((0, letters.len(), blanks.count_ones() as i32)).0 += 1;
        }
    }
    let points = |(words, length, blanks): (u32, usize, i32)| {
        let ways = words as f32 * LETTER_CHANCE.powi(blanks);
        let chance = if blanks == 0 { 1.0 } else { DISCOUNT.powi(blanks) * ways / (1.0 + ways) };
        f32::from(POINTS[length]) * chance
    };
    fits.into_iter().map(|(own, fit)| (own, points(fit))).collect()
}

#[derive(Clone)]
struct Greedy(Arc<HashMap<Pattern, f32>>);

impl HiddenEngine<Crossword> for Greedy {
    fn choose(&mut self, game: &Crossword, grid: &Grid, turn: &mut Turn<'_>) -> Result<Writing> {
        let worth = |line: &[u8]| {
            best_division(line, |own| self.0.get(&pattern(own)).copied().unwrap_or(0.0))
        };
        let (size, mut empty) = (game.sheet.size, grid.empty_cells());
        turn.rng.shuffle(&mut empty);
        let mut best = (f32::MIN, Writing { letter: b'A', cell: 0 });
        for cell in empty {
            let mut lines = [game.line(grid, cell / size), game.line(grid, size + cell % size)];
            let before = worth(&lines[0]) + worth(&lines[1]);
            for letter in grid.called.map_or(b'A'..=b'Z', |letter| letter..=letter) {
                (lines[0][cell % size], lines[1][cell / size]) = (letter, letter);
                let gain = worth(&lines[0]) + worth(&lines[1]) - before;
                if gain > best.0 {
                    best = (gain, Writing { letter, cell });
                }
            }
        }
        Ok(best.1)
    }
}
