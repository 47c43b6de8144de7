//! How a block of queries divides some secrets. The loops over lanes compile to vector code.

use parlour_puzzle_rules::{LANES, Lanes, SecretPuzzle};

/// So many secrets can be counted in a byte.
const CHUNK: usize = u8::MAX as usize;

/// A number for each query of a block. It stops at the largest that fits.
pub(super) type Counts = [u16; LANES];

/// For each reply, how many secrets give it.
pub(super) struct Classes {
    sizes: Vec<Counts>,
    winning: Option<usize>,
    rows: Vec<Lanes>,
}

impl Classes {
    pub(super) fn new(rules: &dyn SecretPuzzle) -> Self {
        let sizes = vec![[0; LANES]; rules.replies().len()];
        Self { sizes, winning: rules.winning_reply().map(usize::from), rows: Vec::new() }
    }

    /// Counts the replies, which `fill` writes for a few of the secrets at a time.
    pub(super) fn count<T>(&mut self, secrets: &[T], mut fill: impl FnMut(&[T], &mut [Lanes])) {
        self.sizes.fill([0; LANES]);
        for chunk in secrets.chunks(CHUNK) {
            self.rows.resize(chunk.len(), [0; LANES]);
            fill(chunk, &mut self.rows);
            for (reply, sizes) in (0..=u8::MAX).zip(&mut self.sizes) {
                add_matches(&self.rows, reply, sizes);
            }
        }
    }

    /// The size of the largest class.
    pub(super) fn largest(&self) -> Counts {
        let mut largest = [0; LANES];
        for sizes in &self.sizes {
            for (largest, &size) in largest.iter_mut().zip(sizes) {
                *largest = size.max(*largest);
            }
        }
        largest
    }

    /// Whether a query may be the winning guess.
    pub(super) fn may_win(&self, lane: usize) -> bool {
        self.winning.is_some_and(|reply| self.sizes[reply][lane] > 0)
    }

    /// A lower bound on the queries that follow. If `k` queries can finish only `capacities[k]`
    /// secrets of a class, each of the others takes one more.
    pub(super) fn lower_bound(&self, capacities: &[u16]) -> Counts {
        let mut bound = [0_u16; LANES];
        let open = self.sizes.iter().enumerate().filter(|(reply, _)| Some(*reply) != self.winning);
        for (_, sizes) in open {
            for &capacity in capacities {
                for (bound, size) in bound.iter_mut().zip(sizes) {
                    *bound = bound.saturating_add(size.saturating_sub(capacity));
                }
            }
        }
        bound
    }
}

#[inline]
fn add_matches(rows: &[Lanes], reply: u8, sizes: &mut Counts) {
    let mut matches = [0_u8; LANES];
    for row in rows {
        for lane in 0..LANES {
            matches[lane] = matches[lane].wrapping_add(u8::from(row[lane] == reply));
        }
    }
    for lane in 0..LANES {
        sizes[lane] = sizes[lane].saturating_add(matches[lane].into());
    }
}
