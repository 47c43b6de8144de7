//! The transitive closure of a directed graph, by Warshall's algorithm on rows of bits.

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Reach(Vec<Vec<u64>>);

impl Reach {
    pub(super) fn new(size: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut reach = Self(vec![vec![0; size.div_ceil(64)]; size]);
        for (from, to) in edges.into_iter().chain((0..size).zip(0..size)) {
            reach.0[from][to / 64] |= 1 << (to % 64);
        }
        for via in 0..size {
            let onward = reach.0[via].clone();
            for row in reach.0.iter_mut().filter(|row| row[via / 64] >> (via % 64) & 1 == 1) {
                row.iter_mut().zip(&onward).for_each(|(word, more)| *word |= more);
            }
        }
        reach
    }

    /// Whether some path, which may be empty, goes `from` one `to` the other.
    pub(super) fn leads(&self, from: usize, to: usize) -> bool {
        self.0[from][to / 64] >> (to % 64) & 1 == 1
    }
}
