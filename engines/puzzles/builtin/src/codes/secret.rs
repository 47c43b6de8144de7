//! The two games as puzzles for one player.

use std::sync::Arc;

use parlour_puzzle_rules::{Aim, Canonical, LANES, Lanes, Query, QueryList, SecretPuzzle};
use parlour_rules::text::quoted;
use parlour_rules::{Error, Result};

use super::{Codes, peg_reply, pegs, row_of_query, symmetry};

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
