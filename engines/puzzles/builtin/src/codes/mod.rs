//! Mastermind and Coincidences: finding a row of symbols by guessing rows.

mod duel;
mod engines;
mod keys;
mod lists;
mod symmetry;
mod words;

use std::sync::{Arc, OnceLock};

pub use duel::{Code, CodeDuel, Notebook};
pub(crate) use engines::engines;
pub(crate) use keys::{coincidences, mastermind};
use parlour_puzzle_rules::{
    Aim, Canonical, Kind, LANES, Lanes, Puzzle, Query, QueryList, SecretPuzzle,
};
use parlour_rules::text::quoted;
use parlour_rules::{Error, Result};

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

    fn into_puzzle(self) -> Puzzle {
        let codes = Arc::new(self);
        Puzzle::new(Kind::Secret(codes.clone())).with_contest(CodeDuel::new(codes))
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
        let numbers: Option<Vec<_>> = words::standard(text).chars().map(number).collect();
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

impl SecretPuzzle for Codes {
    fn secret_count(&self) -> f64 {
        if self.is_word_list { self.kept.len() as f64 } else { self.row_count() }
    }

    fn secret_text(&self, secret: u32) -> String {
        self.row_text(&self.row(secret))
    }

    fn replies(&self) -> &[String] {
        &self.replies
    }

    fn reply(&self, query: &[u32], secret: u32) -> u8 {
        self.score(&row_of_query(query), &self.row(secret))
    }

    fn parse_query(&self, text: &str) -> Result<Query> {
        self.parse_row(text).map(|row| self.query_of(&row))
    }

    fn query_text(&self, query: &[u32]) -> String {
        self.row_text(&row_of_query(query))
    }

    fn query_words(&self, query: &[u32]) -> String {
        format!("guess {}", self.query_text(query))
    }

    fn reply_words(&self, reply: u8) -> String {
        match pegs(self.length).nth(reply.into()).filter(|_| self.has_whites) {
            Some((black, white)) => format!("{black} black {white} white"),
            None => format!("{reply} in place"),
        }
    }

    fn nouns(&self) -> [&'static str; 2] {
        ["guess", "guesses"]
    }

    fn aim(&self) -> Aim {
        self.aim
    }

    fn winning_reply(&self) -> Option<u8> {
        Some(self.last_reply())
    }

    fn guess(&self, secret: u32) -> Option<Query> {
        Some(self.query_of(&self.row(secret)))
    }

    fn parse_secret(&self, text: &str) -> Result<u32> {
        let row = self.parse_row(text).map_err(|error| error.at(quoted(text)))?;
        let base = self.symbols.len() as u32;
        let append =
            |number: u32, &symbol: &u8| number.checked_mul(base)?.checked_add(symbol.into());
        let number = match self.is_word_list {
            true => self.kept.binary_search(&row).ok().map(|place| place as u32),
            false => row[..self.length].iter().try_fold(0, append),
        };
        number
            .ok_or_else(|| Error::input(format_args!("{} is not among the secrets", quoted(text))))
    }

    fn list(&self, secrets: &[u32], most: usize) -> Option<Arc<QueryList>> {
        self.guesses(secrets, most)
    }

    fn reply_block(&self, list: &QueryList, block: usize, secrets: &[u32], rows: &mut [Lanes]) {
        let (columns, last) = (list.columns(block), self.last_reply());
        let (places, tallies) = columns.split_at(self.length);
        for (replies, &secret) in rows.iter_mut().zip(secrets) {
            let secret = &self.row(secret)[..self.length];
            let mut black = [0_u8; LANES];
            for (column, &symbol) in places.iter().zip(secret) {
                add_where(&mut black, column, |guessed| guessed == symbol);
            }
            *replies = black;
            if self.has_whites {
                // The secret's k-th peg of a colour is shared by the guesses with k of that colour.
                let (mut shared, mut earlier) = ([0_u8; LANES], [0_i8; 32]);
                for colour in secret.iter().map(|&colour| usize::from(colour)) {
                    let before = earlier[colour];
                    add_where(&mut shared, &tallies[colour], |tally| tally as i8 > before);
                    earlier[colour] += 1;
                }
                *replies = std::array::from_fn(|lane| peg_reply(black[lane], shared[lane], last));
            }
        }
    }

    fn symmetry<'a>(&'a self, _: &'a [u32], asked: &[Query]) -> Option<Canonical<'a>> {
        self.lists_every_row().then(|| symmetry::of(self, asked)).flatten()
    }
}

#[inline(always)]
fn add_where(sums: &mut Lanes, column: &Lanes, test: impl Fn(u8) -> bool) {
    for lane in 0..LANES {
        sums[lane] = sums[lane].wrapping_add(u8::from(test(column[lane])));
    }
}
