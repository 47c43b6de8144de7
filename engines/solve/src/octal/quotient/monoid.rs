//! A finite commutative monoid, with the elements whose positions the side to move loses.

/// The identity is 0.
pub(super) type Element = u16;

/// A position: its heaps, the largest first, so that lists compare as positions do.
pub(super) type Heaps = Vec<u32>;

pub(super) fn with_heap(heaps: &[u32], heap: usize) -> Heaps {
    let (larger, others) = heaps.split_at(heaps.partition_point(|&own| own as usize > heap));
    [larger, &[heap as u32], others].concat()
}

#[derive(Clone, Debug)]
pub(super) struct Monoid {
    /// Row by row.
    pub(super) products: Vec<Element>,
    /// The P-set.
    pub(super) is_lost: Vec<bool>,
    /// The least position of each element. They rise.
    pub(super) preimages: Vec<Heaps>,
}

impl Monoid {
    /// That of the empty position.
    pub(super) fn trivial() -> Self {
        Self { products: vec![0], is_lost: vec![false], preimages: vec![Vec::new()] }
    }

    pub(super) fn order(&self) -> usize {
        self.is_lost.len()
    }

    pub(super) fn elements(&self) -> std::ops::Range<Element> {
        0..self.order() as Element
    }

    /// The products of `element` with each element.
    #[inline]
    pub(super) fn row(&self, element: Element) -> &[Element] {
        &self.products[usize::from(element) * self.order()..][..self.order()]
    }

    #[inline]
    pub(super) fn product(&self, one: Element, other: Element) -> Element {
        self.row(one)[usize::from(other)]
    }
}
