//! Rearranging the places and renaming the symbols changes no reply. What also leaves each guess so
//! far as it is maps the remaining secrets onto themselves.

use std::cmp::Ordering;

use parlour_puzzle_rules::{Canonical, Query};

use super::{Codes, Row, row_of_query};

/// Only so many places are rearranged. Any subgroup is sound; it merely merges fewer guesses.
const MOST_REARRANGED: usize = 6;
const UNUSED: u8 = u8::MAX;
const SYMBOLS: usize = 26;

/// Place i gets the symbol from `sources[i]`, renamed. With whites one renaming serves all places;
/// without, each place has its own.
struct Symmetry {
    sources: Vec<usize>,
    /// The new name of each symbol that a guess has used.
    names: Vec<[u8; SYMBOLS]>,
}

/// `None` if only the identity is left.
pub(super) fn of<'a>(codes: &Codes, asked: &[Query]) -> Option<Canonical<'a>> {
    let (length, is_shared) = (codes.length, codes.has_whites);
    let slot = move |place: usize| if is_shared { 0 } else { place };
    let slots = slot(length - 1) + 1;
    let mut symmetries = Vec::new();
    let blank = Symmetry { sources: Vec::new(), names: vec![[UNUSED; SYMBOLS]; slots] };
    extend(blank, length, asked, &slot, &mut symmetries);
    // The identity comes first, and names just the used symbols.
    let unused_of = |names: &[u8; SYMBOLS]| -> Vec<u8> {
        (0..codes.symbols.len() as u8)
            .filter(|&symbol| names[usize::from(symbol)] == UNUSED)
            .collect()
    };
    let unused: Vec<_> = symmetries.first()?.names.iter().map(unused_of).collect();
    if symmetries.len() == 1 && unused.iter().all(|symbols| symbols.len() < 2) {
        return None;
    }
    Some(Box::new(move |query| {
        let row = row_of_query(query);
        let least = symmetries.iter().fold(row, |least, symmetry| {
            symmetry.image_below(&row, &least, &unused, slot).unwrap_or(least)
        });
        least[..length].iter().map(|&symbol| symbol.into()).collect()
    }))
}

/// Tries each source for the next place.
fn extend(
    partial: Symmetry,
    length: usize,
    asked: &[Query],
    slot: &impl Fn(usize) -> usize,
    found: &mut Vec<Symmetry>,
) {
    let place = partial.sources.len();
    if place == length {
        return found.push(partial);
    }
    let sources =
        if place < MOST_REARRANGED { 0..length.min(MOST_REARRANGED) } else { place..place + 1 };
    for source in sources.filter(|source| !partial.sources.contains(source)) {
        let mut own = partial.names[slot(place)];
        let is_renaming = asked.iter().all(|guess| {
            let (old, new) = (guess[source] as usize, guess[place] as u8);
            let fits = own[old] == new || own[old] == UNUSED && !own.contains(&new);
            own[old] = new;
            fits
        });
        if is_renaming {
            let mut names = partial.names.clone();
            names[slot(place)] = own;
            let sources = [&partial.sources[..], &[source]].concat();
            extend(Symmetry { sources, names }, length, asked, slot, found);
        }
    }
}

impl Symmetry {
    /// The least image of `row`, if that is below `bound`. Each symbol that no guess has used takes
    /// the lowest such name that is still free.
    fn image_below(
        &self,
        row: &Row,
        bound: &Row,
        unused: &[Vec<u8>],
        slot: impl Fn(usize) -> usize,
    ) -> Option<Row> {
        let (mut image, mut order) = (Row::default(), Ordering::Equal);
        let (mut fresh, mut fresh_count) = (Row::default(), 0);
        for (place, &source) in self.sources.iter().enumerate() {
            let symbol = row[source];
            image[place] = match self.names[slot(place)][usize::from(symbol)] {
                UNUSED if self.names.len() > 1 => unused[slot(place)][0],
                UNUSED => {
                    let rank = fresh[..fresh_count].iter().position(|&seen| seen == symbol);
                    let rank = rank.unwrap_or(fresh_count);
                    (fresh[rank], fresh_count) = (symbol, fresh_count.max(rank + 1));
                    unused[0][rank]
                }
                name => name,
            };
            order = order.then(image[place].cmp(&bound[place]));
            if order.is_gt() {
                return None;
            }
        }
        order.is_lt().then_some(image)
    }
}
