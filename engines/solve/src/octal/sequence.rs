//! The Grundy values of the heaps of an octal game (Guy and Smith, 1956).
//!
//! A heap has as many ways to split as it has counters, so the plain method is quadratic. The
//! sparse-space method (Gangolli and Plambeck, 1989) divides values by the parity of some of their
//! bits into common ones (odd) and rare ones (even). Two heaps XOR to a common value only if one of
//! them is rare, so the few rare heaps give every common option, and with it a candidate. The other
//! splits are then scanned only until each rare value below the candidate has turned up.

use std::time::Duration;

use parlour_rules::{Error, Limits, Result};

use super::period::value_of;
use super::{OctalCode, Period};

/// Below this many heaps the plain method is as fast.
const FIRST_MASK_AT: usize = 256;

/// The values of heaps 0, 1, 2 and so on, as far as they are computed.
///
/// ```
/// # use parlour_solve::{GrundySequence, Period};
/// let mut kayles = GrundySequence::new("0.77".parse()?);
/// kayles.cover(u64::MAX, &Default::default())?;
/// assert_eq!(kayles.period(), Some(Period { start: 71, length: 12 }));
/// assert_eq!(kayles.value(1_000_000_000), Some(1));
/// # Ok::<(), parlour_rules::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GrundySequence {
    code: OctalCode,
    values: Vec<u16>,
    period: Option<Period>,
    /// A value is common if it has an odd number of these bits.
    mask: u16,
    rare_heaps: Vec<(usize, u16)>,
    /// Which values the heap in hand can move to. Its length is a power of two above them all.
    is_option: Vec<bool>,
}

impl GrundySequence {
    /// The sequence with nothing computed but the empty heap.
    pub fn new(code: OctalCode) -> Self {
        Self {
            code,
            values: vec![0],
            period: None,
            mask: 0,
            rare_heaps: Vec::new(),
            is_option: vec![false; 2],
        }
    }

    /// The values computed so far.
    pub fn values(&self) -> &[u16] {
        &self.values
    }

    /// The period, once the computed values prove it by Guy and Smith's theorem.
    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// The value of a heap, if it is computed or the period gives it.
    pub fn value(&self, heap: u64) -> Option<u64> {
        value_of(heap, &self.values, self.period).map(u64::from)
    }

    /// The values that a proof needs: all, or those on which the period rests.
    pub fn values_for_a_proof(&self) -> &[u16] {
        let needed = self.period.map(|period| period.values_needed(&self.code));
        &self.values[..needed.unwrap_or(self.values.len())]
    }

    /// Computes until `heap` has a value, and returns it. A period may give it much sooner.
    ///
    /// # Errors
    /// As [`compute`](Self::compute). Values may never repeat, so with no time limit a heap of over
    /// a million gets 20 seconds.
    pub fn cover(&mut self, heap: u64, limits: &Limits) -> Result<u64> {
        let is_open_ended = heap > 1_000_000 && limits.time_left().is_none();
        let limits = if is_open_ended {
            limits.clone().with_time(Duration::from_secs(20))
        } else {
            limits.clone()
        };
        loop {
            if let Some(value) = self.value(heap) {
                return Ok(value);
            }
            let count = (self.values.len() as u64 * 5 / 4 + 64).min(heap.saturating_add(1));
            self.compute(count, &limits)?;
        }
    }

    /// Computes each of the first `count` values from the rules, and then looks for a period.
    ///
    /// # Errors
    /// `Undecided` if the limits run out, or a value passes 32,767.
    pub fn compute(&mut self, count: u64, limits: &Limits) -> Result<()> {
        // The values, the search for a period, and the rare heaps if half are rare.
        limits.check_memory(count as f64 * 18.0, format_args!("{count} Grundy values need"))?;
        for heap in self.values.len()..count as usize {
            if heap % 64 == 0 {
                limits
                    .check()
                    .map_err(|error| error.at(format_args!("no period in {heap} Grundy values")))?;
            }
            if heap >= FIRST_MASK_AT && heap.is_power_of_two() {
                self.choose_mask();
            }
            let value = self.next_value();
            if 2 * value >= self.is_option.len() {
                self.is_option.resize(2 * (value + 1).next_power_of_two(), false);
            }
            let value = i16::try_from(value).map_err(|_| {
                Error::undecided(format_args!("heap {heap} has a value over {}", i16::MAX))
            })? as u16;
            self.values.push(value);
            if !self.is_common(value.into()) {
                self.rare_heaps.push((heap, value));
            }
        }
        self.period = self.period.or_else(|| Period::proved_by(&self.values, &self.code));
        Ok(())
    }

    fn is_common(&self, value: usize) -> bool {
        (value & usize::from(self.mask)).count_ones() % 2 == 1
    }

    fn next_value(&mut self) -> usize {
        let heap = self.values.len();
        let mut is_option = std::mem::take(&mut self.is_option);
        is_option.fill(false);
        is_option[0] = self.code.allows(heap as u64, 0);
        for count in self.code.takes(1).filter(|&count| count < heap) {
            is_option[usize::from(self.values[heap - count])] = true;
        }
        // What is left to split into two heaps.
        let rests =
            || self.code.takes(2).filter(|&count| count + 2 <= heap).map(|count| heap - count);
        // With many rare heaps a scan of all splits is shorter; no candidate then ends it early.
        let is_sparse = 4 * self.rare_heaps.len() < heap;
        for rest in rests().filter(|_| is_sparse) {
            for &(rare, value) in self.rare_heaps.iter().take_while(|&&(rare, _)| rare < rest) {
                is_option[usize::from(value ^ self.values[rest - rare])] = true;
            }
        }
        let is_candidate = |&value: &usize| is_sparse && !is_option[value] && self.is_common(value);
        let candidate = (0..is_option.len()).find(is_candidate).unwrap_or(is_option.len());

        let mut least_missing = 0;
        for rest in rests() {
            let (smaller, larger) =
                (&self.values[1..=rest / 2], &self.values[rest - rest / 2..rest]);
            for (smaller, larger) in smaller.chunks(64).zip(larger.rchunks(64)) {
                least_missing +=
                    is_option[least_missing..].iter().take_while(|&&seen| seen).count();
                if least_missing == candidate {
                    break;
                }
                for (a, b) in smaller.iter().zip(larger.iter().rev()) {
                    is_option[usize::from(a ^ b)] = true;
                }
            }
        }
        let value = is_option.iter().take_while(|&&seen| seen).count();
        self.is_option = is_option;
        value
    }

    /// Picks the mask that leaves the fewest heaps rare. A Walsh-Hadamard transform of the counts of
    /// the values gives rare minus common for every mask at once.
    fn choose_mask(&mut self) {
        let mut balance = vec![0_i64; self.is_option.len()];
        self.values.iter().for_each(|&value| balance[usize::from(value)] += 1);
        for bit in (0..balance.len().ilog2()).map(|bit| 1 << bit) {
            for low in (0..balance.len()).filter(|low| low & bit == 0) {
                (balance[low], balance[low | bit]) =
                    (balance[low] + balance[low | bit], balance[low] - balance[low | bit]);
            }
        }
        self.mask = (0..balance.len()).min_by_key(|&mask| balance[mask]).unwrap_or(0) as u16;
        let heaps = self.values.iter().copied().enumerate().skip(1);
        self.rare_heaps = heaps.filter(|&(_, value)| !self.is_common(value.into())).collect();
    }
}

#[cfg(test)]
mod tests {
    use parlour_rules::mex;

    use super::*;

    fn plain_values(code: &OctalCode, count: usize) -> Vec<u16> {
        let mut values = vec![0_u16];
        for heap in 1..count {
            let mut options = Vec::new();
            for (taken, rest) in (0..=heap.min(9)).map(|taken| (taken as u64, heap - taken)) {
                options.extend((rest == 0 && code.allows(taken, 0)).then_some(0));
                options.extend((rest > 0 && code.allows(taken, 1)).then(|| values[rest]));
                options.extend(
                    (1..=rest / 2)
                        .filter(|_| code.allows(taken, 2))
                        .map(|part| values[part] ^ values[rest - part]),
                );
            }
            values.push(mex(options.into_iter().map(u64::from).collect()) as u16);
        }
        values
    }

    #[test]
    fn the_sparse_method_and_its_periods_equal_the_plain_method() {
        let two_digits = (0..0o100).map(|digits| format!("0.{digits:02o}"));
        for text in
            two_digits.chain(["4.0", "4.07", "0.137", "0.156", "0.007", "0.644"].map(String::from))
        {
            let code: OctalCode = text.parse().unwrap();
            let expected = plain_values(&code, 1100);
            let (mut computed, mut covered) =
                (GrundySequence::new(code.clone()), GrundySequence::new(code));
            computed.compute(1100, &Limits::default()).unwrap();
            assert_eq!(computed.values(), expected, "{text}");
            covered.cover(1099, &Limits::default()).unwrap();
            assert!(
                (0..).zip(expected).all(|(heap, value)| covered.value(heap) == Some(value.into())),
                "{text}"
            );
        }
    }
}
