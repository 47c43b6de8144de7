//! What games of heaps and rows share: their notation, and keys that ignore the heaps' order.

use std::fmt::Write;

use parlour_rules::text::quoted;
use parlour_rules::{Error, Key, Player, Result};
use smallvec::SmallVec;

pub const MISERE: Key = Key::new("misere", "false", "whoever moves last loses");
pub const MOST_HEAPS: usize = 1_000;

pub type Heaps = SmallVec<[u64; 6]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub heaps: Heaps,
    pub turn: Player,
}

impl State {
    pub fn counters(&self) -> u128 {
        self.heaps.iter().map(|&size| u128::from(size)).sum()
    }

    pub fn each_heap_alone(&self) -> Vec<Self> {
        let sizes = self.heaps.iter().filter(|&&size| size > 0);
        sizes.map(|&size| Self { heaps: [size][..].into(), turn: self.turn }).collect()
    }
}

/// Reads digits alone: no sign, no spaces.
pub fn parse_number(text: &str) -> Option<u64> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

/// Reads `3-4-5`.
pub fn parse_heaps(text: &str) -> Result<Heaps> {
    if text.split('-').nth(MOST_HEAPS).is_some() {
        return Err(Error::input(format_args!("there can be at most {MOST_HEAPS} heaps")));
    }
    let parse = |(number, size): (usize, &str)| {
        parse_number(size).ok_or_else(|| {
            Error::input(format_args!(
                "heap {number}: {} is not a size from 0 to 2^64 - 1; write heaps as 3-4-5",
                quoted(size)
            ))
        })
    };
    (1..).zip(text.split('-')).map(parse).collect()
}

pub fn write_heaps(heaps: &[u64], text: &mut String) {
    for (index, size) in heaps.iter().enumerate() {
        let _ = write!(text, "{}{size}", if index == 0 { "" } else { "-" });
    }
}

/// Reads a heap's number, from 1, and returns its index.
pub fn heap_index(number: u64, heaps: &[u64]) -> Result<usize> {
    if (1..=heaps.len() as u64).contains(&number) {
        return Ok(number as usize - 1);
    }
    Err(Error::input(format_args!(
        "there is no heap {number}; they count from 1 to {}",
        heaps.len()
    )))
}

/// Appends the sizes above zero, in rising order.
pub fn write_multiset(mut sizes: SmallVec<[u64; 24]>, key: &mut Vec<u8>) {
    sizes.sort_unstable();
    for mut size in sizes {
        // Seven bits a byte; the top bit says that more follow. Zero takes no byte.
        while size > 0 {
            key.push(size as u8 & 0x7f | if size > 0x7f { 0x80 } else { 0 });
            size >>= 7;
        }
    }
}

/// About how many ways there are to write `total` as a sum (Hardy and Ramanujan).
pub fn partition_count(total: f64) -> f64 {
    let total = total.max(1.0);
    (std::f64::consts::PI * (2.0 * total / 3.0).sqrt()).exp() / (4.0 * 3_f64.sqrt() * total)
}
