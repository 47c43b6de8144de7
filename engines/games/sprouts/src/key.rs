//! The compact, unlabelled form of a position: its lands one after another, a byte a corner.
//!
//! A byte's low two bits say what ends with the corner, and the rest is its symbol. A land's bytes
//! depend on nothing outside it, so each land is a key of its own.

use smallvec::SmallVec;

use super::layout::{Builder, Corner, Layout, Spot};

pub(super) const ENDS_BOUNDARY: u8 = 1;
pub(super) const ENDS_REGION: u8 = 2;
pub(super) const ENDS_LAND: u8 = 3;
const END_BITS: u32 = 2;
const END_MASK: u8 = 3;

/// The symbols 0, 1 and 2 are those of a position string.
pub(super) const SINGLE: usize = 2;
/// The first corner of a spot with two.
pub(super) const OPEN: usize = 3;
/// `CLOSE + n` is the second corner of the spot after which `n` more were opened.
pub(super) const CLOSE: usize = 4;
/// Stands before a symbol too large for a byte, and adds itself to it.
const MORE: usize = 63;

pub(super) const fn byte(symbol: usize, end: u8) -> u8 {
    (symbol as u8) << END_BITS | end
}

#[inline]
pub(super) fn push_symbol(key: &mut Vec<u8>, mut symbol: usize) {
    while symbol >= MORE {
        key.push(byte(MORE, 0));
        symbol -= MORE;
    }
    key.push(byte(symbol, 0));
}

/// Says what ends with the last corner written.
#[inline]
pub(super) fn set_end(key: &mut [u8], end: u8) {
    if let Some(last) = key.last_mut() {
        *last = *last & !END_MASK | end;
    }
}

pub(super) fn lands(key: &[u8]) -> impl Iterator<Item = &[u8]> {
    key.split_inclusive(|byte| byte & END_MASK == ENDS_LAND)
}

/// The symbol of each corner, and what ends with it.
pub(super) fn corners(key: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let mut symbol = 0;
    key.iter().filter_map(move |&byte| {
        let part = usize::from(byte >> END_BITS);
        symbol += part;
        (part != MORE).then(|| (std::mem::take(&mut symbol), byte & END_MASK))
    })
}

pub(super) fn lives(key: &[u8]) -> usize {
    corners(key).map(|(symbol, _)| if symbol < CLOSE { 3 - symbol.min(SINGLE) } else { 0 }).sum()
}

/// A layout with this key, on which moves can be listed and played.
pub(super) fn layout(key: &[u8]) -> Layout {
    let mut builder = Builder::default();
    let mut opened = SmallVec::<[Spot; 32]>::new();
    let mut spots = 0;
    for (symbol, end) in corners(key) {
        if symbol >= CLOSE {
            builder.push(Corner::new(opened[opened.len() - 1 - (symbol - CLOSE)], 1, true));
        } else {
            spots += 1;
            opened.extend((symbol == OPEN).then_some(spots));
            builder.push(Corner::new(spots, 3 - symbol.min(SINGLE) as u16, false));
        }
        if end >= ENDS_BOUNDARY {
            builder.end_boundary();
        }
        if end >= ENDS_REGION {
            builder.end_region();
        }
    }
    builder.finish(spots)
}
