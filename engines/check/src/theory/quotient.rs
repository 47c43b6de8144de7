//! A misere quotient: a commutative monoid, an image in it for each heap, and the P-set of those elements
//! whose positions are lost.
//!
//! By induction on the moves, it is right if a finished game is a win, no loss has a move to a loss, and
//! every other win has one (Plambeck and Siegel, 2008). The positions are endless, but all that matters of one
//! is its image, and the images of the rests beside which it is *helpless*: the sum is a win, and no move
//! within it leaves a loss. Those of a sum follow from those of its parts, so they can all be listed.

use std::collections::BTreeSet;

use parlour_rules::{Error, Limits, Result};

use super::period::remainders;
use crate::faults::{first_fault, require};

/// The identity is 0.
#[derive(Debug)]
pub(super) struct Quotient {
    is_lost: Vec<bool>,
    table: Vec<u16>,
}

/// An image, and a bit for each rest beside which the position is helpless.
type Position = (u16, Vec<u64>);

fn has(set: &[u64], element: u16) -> bool {
    set[usize::from(element) / 64] >> (element % 64) & 1 == 1
}

impl Quotient {
    /// From the numbers of its block. Also returns the heaps' images.
    pub(super) fn read(numbers: &[u16]) -> Result<(Self, Vec<u16>)> {
        let split = || {
            let (&order, rest) = numbers.split_first()?;
            let (flags, rest) = rest.split_at_checked(order.into())?;
            let (table, images) = rest.split_at_checked(flags.len().pow(2))?;
            let is_whole = !images.is_empty() && flags.iter().all(|&flag| flag < 2);
            let is_lost = flags.iter().map(|&flag| flag == 1).collect();
            (is_whole && rest.iter().all(|&element| element < order))
                .then(|| (Self { is_lost, table: table.into() }, images.into()))
        };
        split().ok_or_else(|| Error::failed("its misere quotient is malformed"))
    }

    pub(super) fn order(&self) -> usize {
        self.is_lost.len()
    }

    fn elements(&self) -> std::ops::Range<u16> {
        0..self.order() as u16
    }

    pub(super) fn times(&self, one: u16, other: u16) -> u16 {
        self.table[usize::from(one) * self.order() + usize::from(other)]
    }

    pub(super) fn is_lost(&self, element: u16) -> bool {
        self.is_lost[usize::from(element)]
    }

    fn set(&self, has: impl Fn(u16) -> bool) -> Vec<u64> {
        let mut set = vec![0; self.order().div_ceil(64)];
        for element in self.elements().filter(|&element| has(element)) {
            set[usize::from(element) / 64] |= 1 << (element % 64);
        }
        set
    }

    /// Passes if it is the quotient of the positions whose heaps have these `images`.
    pub(super) fn check(&self, digits: &[u32], images: &[u16], limits: &Limits) -> Result<()> {
        self.check_monoid(images, limits)?;
        require(!self.is_lost(0), || "in its quotient a finished game is lost".into())?;
        let (mut seen, mut heaps) = (BTreeSet::new(), Vec::new());
        for (heap, &image) in images.iter().enumerate() {
            limits.check()?;
            let options = self.options(digits, images, heap);
            require(!options.is_empty() || image == 0, || {
                format!("heap {heap} has no move, so its image must be the identity")
            })?;
            if options.is_empty() || !seen.insert((image, options.clone())) {
                continue;
            }
            let is_lost = |element, rest| self.is_lost(self.times(element, rest));
            let wins = |rest| options.iter().any(|&option| is_lost(option, rest));
            require(!self.elements().any(|rest| is_lost(image, rest) && wins(rest)), || {
                format!("in its quotient a move in heap {heap} leads from a loss to a loss")
            })?;
            heaps.push((image, self.set(|rest| !is_lost(image, rest) && !wins(rest))));
        }
        self.check_wins(&heaps, limits)
    }

    fn options(&self, digits: &[u32], images: &[u16], heap: usize) -> Vec<u16> {
        let ([whole, split], mut is_option) = (remainders(digits, heap), vec![false; self.order()]);
        whole.iter().for_each(|&left| is_option[usize::from(images[left])] = true);
        for (left, part) in
            split.iter().flat_map(|&left| (1..=left / 2).map(move |part| (left, part)))
        {
            is_option[usize::from(self.times(images[part], images[left - part]))] = true;
        }
        self.elements().filter(|&element| is_option[usize::from(element)]).collect()
    }

    /// It is a commutative monoid, every element is the image of a position, and some sum tells any two apart.
    fn check_monoid(&self, images: &[u16], limits: &Limits) -> Result<()> {
        let (generators, mut reached) = (BTreeSet::from_iter(images), vec![0]);
        let mut is_reached = vec![false; self.order()];
        while let Some(element) = reached.pop() {
            if !std::mem::replace(&mut is_reached[usize::from(element)], true) {
                reached.extend(generators.iter().map(|&&image| self.times(element, image)));
            }
        }
        first_fault(self.order(), 1, &|one| {
            limits.check()?;
            let one = one as u16;
            let fits = |other| {
                let product = self.times(one, other);
                let associates =
                    |third| self.times(product, third) == self.times(one, self.times(other, third));
                product == self.times(other, one) && self.elements().all(associates)
            };
            require(self.times(0, one) == one && self.elements().all(fits), || {
                format!("its quotient is no commutative monoid, at element {one}")
            })
        })?;
        let partners = |one| self.set(|other| self.is_lost(self.times(one, other)));
        let distinct = BTreeSet::from_iter(self.elements().map(partners)).len();
        require(distinct == self.order() && !is_reached.contains(&false), || {
            "its quotient has an element that is not needed".into()
        })
    }

    /// No sum of the `heaps` is helpless by itself. A position need not be followed if another with its image
    /// is helpless wherever it is.
    fn check_wins(&self, heaps: &[Position], limits: &Limits) -> Result<()> {
        let mut by_image = vec![Vec::<Vec<u64>>::new(); self.order()];
        let mut positions = Vec::<Position>::new();
        let mut add = |positions: &mut Vec<Position>, (image, helpless): Position| {
            require(!has(&helpless, 0), || "in its quotient a win has no move to a loss".into())?;
            let covers = |other: &Vec<u64>| helpless.iter().zip(other).all(|(a, b)| a & !b == 0);
            if !by_image[usize::from(image)].iter().any(covers) {
                let bytes = 2 * positions.len() * (48 + 8 * helpless.len());
                limits.check_memory(bytes as f64, "the check of its quotient needs")?;
                by_image[usize::from(image)].push(helpless.clone());
                positions.push((image, helpless));
            }
            limits.check()
        };
        for heap in heaps {
            let (count, mut next) = (positions.len(), 0);
            add(&mut positions, heap.clone())?;
            while let Some((image, helpless)) =
                positions.get(next).filter(|_| positions.len() > count)
            {
                let both = |rest| {
                    has(&heap.1, self.times(*image, rest))
                        && has(helpless, self.times(heap.0, rest))
                };
                let sum = (self.times(*image, heap.0), self.set(both));
                add(&mut positions, sum)?;
                next += 1;
            }
        }
        Ok(())
    }
}
