use std::fmt::{self, Display};
use std::str::FromStr;

use parlour_rules::{Error, Result};

const MOST_DIGITS: usize = 64;

/// The rules of an octal game, such as `0.77`. Digit k says what taking k counters from a heap may
/// leave: bit 0 nothing, bit 1 one heap, bit 2 two heaps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OctalCode(Vec<u8>);

impl OctalCode {
    /// Whether a move may take `count` counters and leave this many `heaps`, from 0 to 2.
    pub fn allows(&self, count: u64, heaps: u32) -> bool {
        usize::try_from(count)
            .ok()
            .and_then(|count| self.0.get(count))
            .is_some_and(|digit| digit >> heaps & 1 == 1)
    }

    /// The most counters that a move takes.
    pub fn longest_take(&self) -> u64 {
        self.0.len() as u64 - 1
    }

    /// The counts that may be taken to leave this many `heaps`.
    pub(super) fn takes(&self, heaps: u32) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(move |&count| self.allows(count as u64, heaps))
    }

    /// The two heaps that each move from `heap` leaves, with 0 for none.
    pub(super) fn options(&self, heap: usize) -> impl Iterator<Item = [usize; 2]> {
        (0..self.0.len().min(heap + 1)).flat_map(move |count| {
            let rest = heap - count;
            let first = usize::from(!self.allows(count as u64, u32::from(rest > 0)));
            let last = if self.allows(count as u64, 2) { rest / 2 } else { 0 };
            (first..=last).map(move |part| [part, rest - part])
        })
    }
}

impl FromStr for OctalCode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_octal = |digits: &str| {
            digits.len() <= MOST_DIGITS && digits.bytes().all(|digit| matches!(digit, b'0'..=b'7'))
        };
        match text.trim().split_once('.') {
            Some((whole @ ("" | "0" | "4"), digits)) if is_octal(digits) && !digits.is_empty() => {
                let digits = digits.trim_end_matches('0').bytes().map(|digit| digit - b'0');
                Ok(Self([if whole == "4" { 4 } else { 0 }].into_iter().chain(digits).collect()))
            }
            _ => Err(Error::input(format_args!(
                "expected 0. or 4. and then 1 to {MOST_DIGITS} digits from 0 to 7, such as 0.77"
            ))),
        }
    }
}

impl Display for OctalCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits: String = self.0[1..].iter().map(|digit| char::from(b'0' + digit)).collect();
        write!(formatter, "{}.{digits:0<1}", self.0[0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_have_one_spelling() {
        assert_eq!(
            [".770", "4.00"].map(|text| text.parse::<OctalCode>().unwrap().to_string()),
            ["0.77", "4.0"]
        );
        assert!(
            ["77", "0.8", "1.1", "0.", ""].iter().all(|text| text.parse::<OctalCode>().is_err())
        );
    }
}
