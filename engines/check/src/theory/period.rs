//! A number for each heap of an octal game, which may repeat for ever.

use parlour_rules::Result;

use crate::faults::require;

#[derive(Debug, Default)]
pub(super) struct ByHeap {
    pub(super) listed: Vec<u16>,
    /// Its start and its length.
    pub(super) period: Option<(u64, u64)>,
}

impl ByHeap {
    /// Guy and Smith: if the numbers repeat with period p from heap n >= 1 until heap 2n + 2p + t, where no
    /// move takes more than t, each later heap has the options of the heap p before it. The period and its
    /// start must also be the least. `name` says what the numbers are.
    pub(super) fn check_period(&self, longest_take: usize, name: &str) -> Result<()> {
        let Self { listed, period: Some((start, length)) } = self else { return Ok(()) };
        let needed =
            2 * u128::from(*start.max(&1)) + 2 * u128::from(*length) + longest_take as u128;
        require(*length > 0 && needed <= listed.len() as u128, || {
            format!("a period of {length} from heap {start} needs {needed} {name}")
        })?;
        let (start, length) = (*start as usize, *length as usize);
        let repeats = |from: usize, shift: usize| {
            listed[from..].iter().zip(&listed[from + shift..]).all(|(a, b)| a == b)
        };
        require(repeats(start, length), || {
            format!("the {name} do not have period {length} from heap {start}")
        })?;
        let has_shorter =
            (1..length).any(|shorter| length.is_multiple_of(shorter) && repeats(start, shorter));
        require(!has_shorter && (start == 0 || !repeats(start - 1, length)), || {
            "the period or its start is not the least".into()
        })
    }

    pub(super) fn get(&self, heap: u128) -> Option<u16> {
        let period = self.period.map(|(start, length)| (u128::from(start), u128::from(length)));
        let heap = period
            .filter(|&(start, _)| heap >= start)
            .map_or(heap, |(start, length)| start + (heap - start) % length);
        self.listed.get(usize::try_from(heap).ok()?).copied()
    }
}

/// What the moves from a heap leave: each heap that is left whole, with 0 for none; and each number of
/// counters that may be split in two.
pub(super) fn remainders(digits: &[u32], heap: usize) -> [Vec<usize>; 2] {
    let (mut whole, mut split) = (Vec::new(), Vec::new());
    for (taken, digit) in digits.iter().enumerate().take(heap + 1) {
        let left = heap - taken;
        let bit = if left == 0 { 1 } else { 2 };
        whole.extend((digit & bit != 0 && taken > 0).then_some(left));
        split.extend((digit & 4 != 0 && left >= 2).then_some(left));
    }
    [whole, split]
}
