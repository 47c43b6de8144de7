//! Dudeney's Strand Patience. Card 2r is of rank r + 1 and starts in the first pile; card 2r + 1 is
//! its twin in the second. A state is what each card lies on, so the places have no names.

use parlour_puzzle_rules::{PathPuzzle, Puzzle, PuzzleEntry, Step, Visit};
use parlour_rules::{Error, Key, Result};

use crate::lists::joined;

const TABLE: u8 = u8::MAX;
const MOST_RANKS: usize = 13;

pub(crate) fn entry() -> PuzzleEntry {
    let keys = [
        Key::new("cards", "9", "cards in each of the two piles"),
        Key::new("places", "6", "places for a pile"),
    ];
    let summary = "Strand Patience: exchange the spades and clubs of two piles";
    PuzzleEntry::new("strand", summary, &keys, |settings| {
        let ranks = settings.number("cards", 1..=MOST_RANKS as u32)?;
        let places = settings.number("places", 2..=26)?;
        Ok(Puzzle::path(Strand { cards: 2 * ranks as u8, places: places as usize }))
    })
}

struct Strand {
    cards: u8,
    places: usize,
}

fn name(card: u8) -> String {
    format!("{}{}", card / 2 + 1, ["D", "H", "S", "C"][usize::from(card % 4)])
}

impl Strand {
    /// What `card` lies on if each lies on the next of its own first pile, or else of the other.
    fn support(&self, card: u8, is_crossed: bool) -> u8 {
        if card + 2 < self.cards { (card + 2) ^ u8::from(is_crossed) } else { TABLE }
    }
}

impl PathPuzzle for Strand {
    fn start(&self) -> Vec<u8> {
        (0..self.cards).map(|card| self.support(card, false)).collect()
    }

    fn is_goal(&self, state: &[u8]) -> bool {
        (0..).zip(state).all(|(card, &under)| under == self.support(card, true))
    }

    fn moves(&self, state: &[u8], visit: &mut Visit<'_>) {
        let covered = state
            .iter()
            .filter(|&&under| under != TABLE)
            .fold(0_u32, |all, under| all | 1 << under);
        let is_top = |&card: &u8| card < self.cards && covered >> card & 1 == 0;
        let has_room = state.len() - (covered.count_ones() as usize) < self.places;
        let mut buffer = [0; 2 * MOST_RANKS];
        let child = &mut buffer[..state.len()];
        child.copy_from_slice(state);
        for card in (0..self.cards).filter(is_top) {
            let (before, higher) = (state[usize::from(card)], (card | 1) + 1);
            let table = (has_room && before != TABLE).then_some(TABLE);
            for onto in [higher, higher + 1].into_iter().filter(is_top).chain(table) {
                child[usize::from(card)] = onto;
                visit(child, &|| match (name(card), onto) {
                    (card, TABLE) => Step {
                        text: format!("{card}>empty"),
                        words: format!("put {card} in an empty place"),
                    },
                    (card, _) => Step {
                        text: format!("{card}>{}", name(onto)),
                        words: format!("put {card} on {}", name(onto)),
                    },
                });
            }
            child[usize::from(card)] = before;
        }
    }

    fn position_text(&self, state: &[u8]) -> String {
        let above = |&card: &u8| state.iter().position(|&under| under == card).map(|top| top as u8);
        let pile = |bottom| joined(std::iter::successors(Some(bottom), above).map(name), "-");
        joined(
            (0..self.cards).rev().filter(|&card| state[usize::from(card)] == TABLE).map(pile),
            "/",
        )
    }

    fn parse_position(&self, text: &str) -> Result<Vec<u8>> {
        let read = || {
            let mut state = vec![None; self.cards.into()];
            for pile in text.split('/') {
                let mut under = TABLE;
                for word in pile.split('-') {
                    let card =
                        (0..self.cards).find(|&card| name(card).eq_ignore_ascii_case(word))?;
                    let fits = under == TABLE || under / 2 == card / 2 + 1;
                    (fits && state[usize::from(card)].replace(under).is_none()).then_some(())?;
                    under = card;
                }
            }
            state
                .into_iter()
                .collect::<Option<Vec<_>>>()
                .filter(|_| text.split('/').count() <= self.places)
        };
        read().ok_or_else(|| {
            let (places, start) = (self.places, self.position_text(&self.start()));
            Error::input(format_args!(
                "expected each card once, in at most {places} falling piles such as {start}"
            ))
        })
    }
}
