//! The Grundy values of an octal game. Each is checked against the moves of its heap.
//!
//! Call a value *common* if it has an odd number of the bits of some mask, and else *rare*. The XOR of two
//! values is common only if one of them is rare. So to see that no split leaves a common value, it is enough
//! to try those with a rare part. Any mask is sound, and a good one leaves few heaps rare.

use parlour_rules::{Limits, Result};

use super::period::remainders;
use crate::faults::{first_fault, require};

const MOST_MASKS: usize = 1 << 12;

pub(super) fn check(digits: &[u32], values: &[u16], limits: &Limits) -> Result<()> {
    // No XOR of two values reaches this.
    let bound = (usize::from(values.iter().copied().max().unwrap_or(0)) + 1).next_power_of_two();
    let mask = best_mask(values, bound);
    let rare = Vec::from_iter((1..values.len()).filter(|&heap| !is_common(values[heap], mask)));
    first_fault(values.len(), 256, &|heap| {
        limits.check()?;
        let (claimed, [whole, split]) = (values[heap], remainders(digits, heap));
        let mut is_option = vec![false; bound + 1];
        whole.iter().for_each(|&left| is_option[usize::from(values[left])] = true);
        let is_sparse = is_common(claimed, mask) && 4 * rare.len() < values.len();
        for &left in split.iter().filter(|_| is_sparse) {
            for &part in rare.iter().take_while(|&&part| part < left) {
                is_option[usize::from(values[part] ^ values[left - part])] = true;
            }
        }
        let mut least = 0;
        let mut least_missing = |is_option: &[bool]| {
            least += is_option[least..].iter().take_while(|&&seen| seen).count();
            least
        };
        for &left in &split {
            for (parts, rests) in values[1..=left / 2].chunks(64).zip(values[..left].rchunks(64)) {
                if is_sparse && least_missing(&is_option) == usize::from(claimed) {
                    break;
                }
                for (part, rest) in parts.iter().zip(rests.iter().rev()) {
                    is_option[usize::from(part ^ rest)] = true;
                }
            }
        }
        let value = least_missing(&is_option);
        require(value == usize::from(claimed), || {
            format!("heap {heap} has the Grundy value {value}, not {claimed}")
        })
    })
}

fn is_common(value: u16, mask: u16) -> bool {
    (value & mask).count_ones() % 2 == 1
}

/// The one that leaves the fewest heaps rare.
fn best_mask(values: &[u16], bound: usize) -> u16 {
    let mut counts = vec![0_u64; bound];
    values.iter().for_each(|&value| counts[usize::from(value)] += 1);
    let rare = |&mask: &u16| -> u64 {
        let counted = (0..=u16::MAX).zip(&counts);
        counted.filter(|&(value, _)| !is_common(value, mask)).map(|(_, count)| count).sum()
    };
    (0..bound.min(MOST_MASKS) as u16).min_by_key(rare).unwrap_or(0)
}
