//! Mastermind and Coincidences: finding a row of symbols by guessing rows.

mod duel;
pub(crate) mod engines;
mod keys;
mod lists;
mod secret;
mod symmetry;
mod words;

use std::sync::{Arc, OnceLock};

pub use duel::{Code, CodeDuel, Notebook};
pub(crate) use keys::{coincidences, mastermind};
use parlour_puzzle_rules::{Aim, Query, QueryList};
use parlour_rules::{Error, Result};
use unicode_normalization::UnicodeNormalization;

const LONGEST: usize = 16;
const MOST_SYMBOLS: usize = 64;
/// Up to so many rows, all are kept as secrets and listed as guesses.
const MOST_KEPT: f64 = (1 << 17) as f64;

/// The symbols of a row by their numbers, and then zeros.
type Row = [u8; LONGEST];

struct Codes {
    length: usize,
    symbols: Vec<char>,
    /// Whether a reply also counts the right symbols in wrong places.
    has_whites: bool,
    /// Whether only some rows may be the secret.
    is_word_list: bool,
    /// The secrets in rising order, unless they are all rows and too many to keep.
    kept: Vec<Row>,
    aim: Aim,
    replies: Vec<String>,
    every_row: OnceLock<Arc<QueryList>>,
}

impl Codes {
    fn new(
        length: usize,
        symbols: Vec<char>,
        has_whites: bool,
        words: Option<Vec<Row>>,
        aim: Aim,
    ) -> Self {
        let replies = match has_whites {
            true => pegs(length).map(|(black, white)| format!("{black}b{white}w")).collect(),
            false => (0..=length).map(|black| black.to_string()).collect(),
        };
        let (is_word_list, kept) = (words.is_some(), words.unwrap_or_default());
        let mut codes = Self {
            length,
            symbols,
            has_whites,
            is_word_list,
            kept,
            aim,
            replies,
            every_row: OnceLock::new(),
        };
        if !is_word_list && codes.row_count() <= MOST_KEPT {
            codes.kept = (0..codes.row_count() as u32).map(|number| codes.row(number)).collect();
        }
        codes
    }

    fn row_count(&self) -> f64 {
        (self.symbols.len() as f64).powi(self.length as i32)
    }

    /// Whether the list of guesses is every row, whatever is known.
    fn lists_every_row(&self) -> bool {
        !self.is_word_list && !self.kept.is_empty()
    }

    #[inline]
    fn row(&self, secret: u32) -> Row {
        self.kept.get(secret as usize).copied().unwrap_or_else(|| {
            let (mut row, mut rest, base) = ([0; LONGEST], secret, self.symbols.len() as u32);
            for symbol in row[..self.length].iter_mut().rev() {
                (*symbol, rest) = ((rest % base) as u8, rest / base);
            }
            row
        })
    }

    /// The symbols in their right places, and those that the rows share in any places.
    #[inline]
    fn matches(&self, guess: &[u8], secret: &[u8]) -> (u8, u8) {
        let black = guess.iter().zip(secret).filter(|(one, other)| one == other).count() as u8;
        if !self.has_whites {
            return (black, black);
        }
        let (mut unmatched, mut shared) = ([0_u8; MOST_SYMBOLS], 0);
        guess.iter().for_each(|&symbol| unmatched[usize::from(symbol)] += 1);
        for &symbol in secret {
            let is_there = u8::from(unmatched[usize::from(symbol)] > 0);
            unmatched[usize::from(symbol)] -= is_there;
            shared += is_there;
        }
        (black, shared)
    }

    #[inline]
    fn score(&self, guess: &Row, secret: &Row) -> u8 {
        let (black, shared) = self.matches(&guess[..self.length], &secret[..self.length]);
        if self.has_whites { peg_reply(black, shared, self.last_reply()) } else { black }
    }

    fn last_reply(&self) -> u8 {
        self.replies.len() as u8 - 1
    }

    fn parse_row(&self, text: &str) -> Result<Row> {
        let number = |symbol| self.symbols.iter().position(|&own| own == symbol).map(|at| at as u8);
        let numbers: Option<Vec<_>> = standard(text).chars().map(number).collect();
        let numbers = numbers.filter(|numbers| numbers.len() == self.length).ok_or_else(|| {
            let symbols: String = self.symbols.iter().collect();
            Error::input(format_args!("expected {} of the symbols {symbols}", self.length))
        })?;
        Ok(row_of(numbers))
    }

    fn row_text(&self, row: &Row) -> String {
        let symbol = |&number: &u8| self.symbols.get(usize::from(number)).unwrap_or(&'?');
        row[..self.length].iter().map(symbol).collect()
    }

    fn query_of(&self, row: &Row) -> Query {
        row[..self.length].iter().map(|&symbol| symbol.into()).collect()
    }
}

/// In capitals, with one character for a letter and its accent.
fn standard(word: &str) -> String {
    let capital = |letter: char| {
        let mut upper = letter.to_uppercase();
        if upper.len() == 1 { upper.next().unwrap_or(letter) } else { letter }
    };
    word.nfc().map(capital).collect()
}

#[inline]
fn row_of(symbols: impl IntoIterator<Item = u8>) -> Row {
    let mut row = [0; LONGEST];
    row.iter_mut().zip(symbols).for_each(|(place, symbol)| *place = symbol);
    row
}

#[inline]
fn row_of_query(query: &[u32]) -> Row {
    row_of(query.iter().map(|&symbol| symbol as u8))
}

/// The black and white pegs of each reply, by their sum and then by the black.
fn pegs(length: usize) -> impl Iterator<Item = (usize, usize)> {
    let all = (0..=length).flat_map(|sum| (0..=sum).map(move |black| (black, sum - black)));
    // One peg cannot be out of place alone.
    all.filter(move |&pegs| pegs != (length - 1, 1))
}

/// The place of a reply in [`pegs`]. Only the last one moves up for the reply that is left out.
#[inline]
fn peg_reply(black: u8, shared: u8, last: u8) -> u8 {
    (shared.wrapping_mul(shared.wrapping_add(1)) / 2).wrapping_add(black).min(last)
}
