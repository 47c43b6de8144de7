//! Keeping carriers small. The carrier of a win is the empty cells that the winner needs: the loser
//! could be given all the others. So a move outside the carrier of a refutation is refuted too.

use parlour_rules::Player;

use crate::knowledge::Set;
use crate::knowledge::analyser::Fill;
use crate::knowledge::graph::{Graph, Shape};

/// One step from a win in a filled position back towards the real one.
#[derive(Clone, Copy)]
pub(super) enum Trim<const WORDS: usize> {
    /// These stones join nothing that is not joined without them.
    Spare(Set<WORDS>),
    /// This captured pair is needed, so it joins the carrier.
    Captured([usize; 2]),
}

pub(super) struct Trimmer<const WORDS: usize> {
    graphs: [Graph<WORDS>; 2],
}

impl<const WORDS: usize> Trimmer<WORDS> {
    pub(super) fn new(cells: usize) -> Self {
        Self { graphs: [(); 2].map(|()| Graph::new(cells)) }
    }

    /// The winner's graph, with the loser on every other cell. Returns whether his edges are joined.
    fn build(
        &mut self,
        which: usize,
        (shape, winner): (&Shape<WORDS>, Player),
        own: Set<WORDS>,
        carrier: Set<WORDS>,
    ) -> bool {
        let mut stones = [shape.all - own - carrier; 2];
        stones[winner.index()] = own;
        self.graphs[which].build(shape, winner, &stones)
    }

    /// Takes back the winner's `fills` from his stones `own`, and returns the carrier he then needs.
    pub(super) fn unfill(
        &mut self,
        side: (&Shape<WORDS>, Player),
        fills: &[Fill],
        [mut own, mut carrier]: [Set<WORDS>; 2],
        mut visit: impl FnMut(Trim<WORDS>),
    ) -> Set<WORDS> {
        for fill in fills.iter().rev().filter(|fill| fill.colour == side.1) {
            let pair = [fill.cell, fill.twin.unwrap_or(fill.cell)];
            let cells = Set::from_iter(pair);
            let is_needed = fill.twin.is_some()
                && (self.build(0, side, own, carrier) != self.build(1, side, own - cells, carrier)
                    || !self.graphs[0].reaches_as(&self.graphs[1]));
            own -= cells;
            if is_needed {
                carrier |= cells;
            }
            visit(if is_needed { Trim::Captured(pair) } else { Trim::Spare(cells) });
        }
        carrier
    }

    /// The winner's stones, without those that join nothing in the carrier that the rest do not.
    pub(super) fn needed_stones(
        &mut self,
        side: (&Shape<WORDS>, Player),
        own: Set<WORDS>,
        carrier: Set<WORDS>,
    ) -> Set<WORDS> {
        let halo = carrier.cells().fold(Set::EMPTY, |halo, cell| halo | side.0.around[cell]);
        let [mut needed, _] = side.0.flood(halo, own);
        self.build(0, side, needed, carrier);
        for cell in needed.cells() {
            self.build(1, side, needed.without(cell), carrier);
            if self.graphs[0].reaches_as(&self.graphs[1]) {
                needed = needed.without(cell);
            }
        }
        needed
    }
}

/// Drops threats, the largest first, for as long as only `harmless` cells cut all that are left.
/// Returns those cells.
pub(super) fn keep_needed<const WORDS: usize, T>(
    threats: &mut Vec<(Set<WORDS>, T)>,
    [all, harmless]: [Set<WORDS>; 2],
) -> Set<WORDS> {
    let common = |threats: &[(_, T)]| threats.iter().fold(all, |common, threat| common & threat.0);
    // With cached keys, all widths share one compiled sort.
    threats.sort_by_cached_key(|threat| threat.0.size() as u32);
    let mut kept = all;
    for index in (0..threats.len()).rev() {
        if threats.len() > 1 && (kept & common(&threats[..index])).is_within(harmless) {
            threats.remove(index);
        } else {
            kept &= threats[index].0;
        }
    }
    kept
}
