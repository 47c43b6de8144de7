//! The Grundy values of an octal game, each checked by trying every move.

use parlour_rules::{Limits, Result};

use crate::faults::{first_fault, require};

#[derive(Debug, Default)]
pub(super) struct Sequence {
    pub(super) values: Vec<u16>,
    pub(super) period: Option<(u64, u64)>,
}

impl Sequence {
    pub(super) fn check(
        code: &str,
        values: Vec<u16>,
        period: Option<(u64, u64)>,
        limits: &Limits,
    ) -> Result<Self> {
        let digits: Vec<_> = code.chars().filter_map(|digit| digit.to_digit(8)).collect();
        // No XOR of two values reaches this.
        let bound =
            (usize::from(values.iter().copied().max().unwrap_or(0)) + 1).next_power_of_two() + 1;
        first_fault(values.len(), 256, &|heap| {
            limits.check()?;
            let value = least_unreachable(&digits, &values[..heap], bound);
            require(value == usize::from(values[heap]), || {
                format!("heap {heap} has the Grundy value {value}, not {}", values[heap])
            })
        })?;
        if let Some((start, length)) = period {
            check_period(&values, digits.len() - 1, start, length)?;
        }
        Ok(Self { values, period })
    }

    pub(super) fn value(&self, heap: u64) -> Option<u64> {
        let heap = self
            .period
            .filter(|&(start, _)| heap >= start)
            .map_or(heap, |(start, length)| start + (heap - start) % length);
        self.values.get(usize::try_from(heap).ok()?).map(|&value| value.into())
    }
}

/// The Grundy value of the heap that comes after the `smaller` ones.
fn least_unreachable(digits: &[u32], smaller: &[u16], bound: usize) -> usize {
    let mut reachable = vec![false; bound];
    for (taken, digit) in digits.iter().enumerate().take(smaller.len() + 1) {
        let left = smaller.len() - taken;
        if digit & 1 != 0 && taken > 0 && left == 0 {
            reachable[0] = true;
        }
        if digit & 2 != 0 && taken > 0 && left > 0 {
            reachable[usize::from(smaller[left])] = true;
        }
        if digit & 4 != 0 && left >= 2 {
            for (one, other) in smaller[1..=left / 2].iter().zip(smaller[..left].iter().rev()) {
                reachable[usize::from(one ^ other)] = true;
            }
        }
    }
    reachable.iter().take_while(|&&is_reachable| is_reachable).count()
}

/// Guy and Smith: values that repeat with period p from heap n >= 1 until heap 2n + 2p + t, where no
/// move takes more than t, repeat for ever. The period and its start must also be the least.
fn check_period(values: &[u16], longest_take: usize, start: u64, length: u64) -> Result<()> {
    let needed = 2 * u128::from(start.max(1)) + 2 * u128::from(length) + longest_take as u128;
    require(length > 0 && needed <= values.len() as u128, || {
        format!("a period of {length} from heap {start} needs {needed} Grundy values")
    })?;
    let (start, length) = (start as usize, length as usize);
    let repeats = |from: usize, shift: usize| {
        values[from..].iter().zip(&values[from + shift..]).all(|(a, b)| a == b)
    };
    require(repeats(start, length), || {
        format!("the Grundy values do not have period {length} from heap {start}")
    })?;
    let has_shorter =
        (1..length).any(|shorter| length.is_multiple_of(shorter) && repeats(start, shorter));
    require(!has_shorter && (start == 0 || !repeats(start - 1, length)), || {
        "the period or its start is not the least".into()
    })
}
