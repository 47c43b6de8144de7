//! A move, and what it does to a layout.

use super::layout::{Builder, Corner, Layout};

/// A set of a region's boundaries, a bit for each in their order.
pub(super) type Boundaries = u128;

/// A Sprouts move: a line between two corners of one region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Link {
    from: u16,
    to: u16,
    left: Boundaries,
}

impl Link {
    /// The line between the corners at two places, with `from <= to`.
    ///
    /// If both are on one boundary, the line splits the region. The corners between the two places
    /// then lie to its left, and so do the other boundaries in `left`.
    pub(super) fn new(from: usize, to: usize, left: Boundaries) -> Self {
        debug_assert!(from <= to);
        Self { from: from as u16, to: to as u16, left }
    }

    /// Every line between two corners with every share of the boundaries, merging nothing. Those come
    /// first that enclose only early boundaries.
    pub(super) fn all(layout: &Layout) -> impl Iterator<Item = Self> {
        // Each pair of corners, with the boundary that it splits and how many there are beside it.
        let (corners, mut pairs) = (layout.corners(), Vec::new());
        for from in 0..corners.len() {
            let region = layout.region_around(from);
            let own =
                layout.boundaries(region.clone()).take_while(|other| other.end <= from).count();
            let others = layout.boundaries(region.clone()).count() - 1;
            for to in from..region.end {
                if corners[from].spot() != corners[to].spot() || corners[from].lives() > 1 {
                    let splits = layout.boundary_around(from).contains(&to);
                    pairs.push((from, to, own, if splits { others } else { 0 }));
                }
            }
        }
        (0..)
            .map_while(move |share: Boundaries| {
                pairs.retain(|&(.., others)| share >> others == 0);
                let link = |&(from, to, own, _): &(usize, usize, usize, usize)| {
                    Self::new(from, to, share >> own << (own + 1) | share & ((1 << own) - 1))
                };
                (!pairs.is_empty()).then(|| Vec::from_iter(pairs.iter().map(link)))
            })
            .flatten()
    }

    pub(super) fn ends(&self) -> [usize; 2] {
        [self.from.into(), self.to.into()]
    }

    /// Whether the region's boundary number `index` ends up to the left of the line.
    pub(super) fn has_on_left(&self, index: usize) -> bool {
        self.left >> index & 1 == 1
    }

    /// The layout after this move.
    pub(super) fn played_on(&self, layout: &Layout) -> Layout {
        let corners = layout.corners();
        let [from, to] = self.ends();
        let (x, y, z) = (corners[from], corners[to], layout.spots() + 1);
        let cost = if from == to { 2 } else { 1 };
        let spent = |end: Corner, marked| Corner::new(end.spot(), end.lives() - cost, marked);
        // The new spot has the highest number, so an end's marked corner is the one just after it.
        let x_to_y = Corner::new(z, 1, x.spot() >= y.spot());
        let y_to_x = Corner::new(z, 1, x.spot() < y.spot());

        let mut next =
            Builder::without([x, y].map(|end| if end.lives() == cost { end.spot() } else { 0 }));
        let region = layout.region_around(from);
        let (first, second) = (layout.boundary_around(from), layout.boundary_around(to));
        next.copy_regions(&corners[..region.start]);
        if first == second {
            for left in [true, false] {
                for (index, boundary) in layout.boundaries(region.clone()).enumerate() {
                    if boundary != first {
                        if self.has_on_left(index) == left {
                            next.extend(&corners[boundary]);
                        }
                    } else if left {
                        next.push(spent(x, from != to));
                        next.extend(corners.get(from + 1..to).unwrap_or_default());
                        next.extend(&[spent(y, false), y_to_x]);
                    } else {
                        next.push(spent(y, true));
                        next.extend(&corners[to + 1..first.end]);
                        next.extend(&corners[first.start..from]);
                        next.extend(&[spent(x, false), x_to_y]);
                    }
                    next.end_boundary();
                }
                next.end_region();
            }
        } else {
            for boundary in layout.boundaries(region.clone()) {
                if boundary == first {
                    for (end, around, onward) in [(from, &first, x_to_y), (to, &second, y_to_x)] {
                        next.push(spent(corners[end], true));
                        next.extend(&corners[end + 1..around.end]);
                        next.extend(&corners[around.start..end]);
                        next.extend(&[spent(corners[end], false), onward]);
                    }
                } else if boundary != second {
                    next.extend(&corners[boundary]);
                }
                next.end_boundary();
            }
            next.end_region();
        }
        next.copy_regions(&corners[region.end..]);
        next.finish(z)
    }
}
