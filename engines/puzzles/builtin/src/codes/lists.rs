//! The guesses that are worth comparing.

use std::cmp::Reverse;
use std::sync::Arc;

use parlour_puzzle_rules::QueryList;
use parlour_rules::{sort_by, sort_by_key};

use super::{Codes, MOST_SYMBOLS, Row};

impl Codes {
    pub(super) fn guesses(&self, secrets: &[u32], most: usize) -> Option<Arc<QueryList>> {
        if self.lists_every_row() {
            let every_row =
                || self.every_row.get_or_init(|| self.list_of(self.kept.iter().copied()).into());
            return (self.kept.len() <= most).then(|| every_row().clone());
        }
        let rows: Vec<_> = secrets.iter().map(|&secret| self.row(secret)).collect();
        let mut choices: Vec<_> =
            (0..self.length).map(|place| self.choices(&rows, place)).collect();
        let count =
            |choices: &[Vec<u8>]| choices.iter().map(|own| own.len() as f64).product::<f64>();
        if count(&choices) <= most as f64 {
            return Some(self.list_of(combinations(choices)).into());
        }
        // The secrets themselves, and the rows of the symbols that are commonest in each place.
        let room = most.checked_sub(rows.len()).filter(|&room| room > 0)?;
        while count(&choices) > room as f64 {
            choices.iter_mut().max_by_key(|own| own.len())?.pop();
        }
        Some(self.list_of(rows.into_iter().chain(combinations(choices))).partial().into())
    }

    /// The symbols that can make a difference in one place, the commonest first. All that no secret
    /// has (there, or with whites anywhere) get the same replies, so one of them will do.
    fn choices(&self, rows: &[Row], place: usize) -> Vec<u8> {
        let mut counts = [0_usize; MOST_SYMBOLS];
        let places = if self.has_whites { 0..self.length } else { place..place + 1 };
        for row in rows {
            row[places.clone()].iter().for_each(|&symbol| counts[usize::from(symbol)] += 1);
        }
        let mut symbols: Vec<_> = (0..self.symbols.len() as u8).collect();
        sort_by_key(&mut symbols, |&symbol| Reverse(counts[usize::from(symbol)]));
        symbols.truncate(counts.iter().filter(|&&count| count > 0).count() + 1);
        symbols
    }

    /// With whites, a guess's notes are how often it has each colour.
    fn list_of(&self, rows: impl Iterator<Item = Row>) -> QueryList {
        let tallies = if self.has_whites { self.symbols.len() } else { 0 };
        let (mut list, mut entry) =
            (QueryList::new(self.length, tallies), vec![0; self.length + tallies]);
        for row in rows {
            let (symbols, tally) = entry.split_at_mut(self.length);
            symbols.copy_from_slice(&row[..self.length]);
            if self.has_whites {
                tally.fill(0);
                symbols.iter().for_each(|&colour| tally[usize::from(colour)] += 1);
            }
            list.push(&entry);
        }
        list
    }
}

/// Every row with one of its `choices` in each place, in rising order.
fn combinations(mut choices: Vec<Vec<u8>>) -> impl Iterator<Item = Row> {
    choices.iter_mut().for_each(|own| sort_by(own, Ord::cmp));
    let mut next = Some(Row::default());
    std::iter::from_fn(move || {
        let mut picks = next?;
        let row =
            super::row_of(choices.iter().zip(picks).map(|(own, pick)| own[usize::from(pick)]));
        let has_more = |&place: &usize| usize::from(picks[place]) + 1 < choices[place].len();
        next = (0..choices.len()).rev().find(has_more).map(|place| {
            picks[place] += 1;
            picks[place + 1..].fill(0);
            picks
        });
        Some(row)
    })
}
