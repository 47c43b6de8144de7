//! The misere quotient of an octal game (Plambeck and Siegel, 2008): a monoid in which the product of a
//! position's heaps tells who wins it.
//!
//! Heaps are added one at a time. Mostly an element that is there already will do for the new heap.
//! Otherwise the monoid is enlarged to put right the least position that it gets wrong, until there is none.
//! Positions are ordered by their largest heap, then their next, and so on; a move always lowers them.

mod enlargement;
mod monoid;
#[cfg(test)]
mod tests;
mod verifier;
mod work;

use monoid::{Element, Heaps, Monoid};
use parlour_rules::{Limits, Result};
use verifier::Verifier;
use work::Work;

use super::period::value_of;
use super::{OctalCode, Period};

/// The quotient of the positions whose heaps are below some size, or of all once it has a period.
///
/// ```
/// # use parlour_solve::MisereQuotient;
/// let kayles = MisereQuotient::covering("0.77".parse()?, u64::MAX, &Default::default())?;
/// assert_eq!((kayles.order(), kayles.is_lost([5, 5, 1_000_000_000])), (40, Some(false)));
/// # Ok::<(), parlour_rules::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct MisereQuotient {
    code: OctalCode,
    monoid: Monoid,
    /// Of heaps 0, 1, 2 and so on.
    images: Vec<Element>,
    period: Option<Period>,
}

impl MisereQuotient {
    /// Computes until `heap` has an image. A period may give it much sooner.
    ///
    /// # Errors
    /// `Undecided` if the limits run out, or the quotient is too large. Many games have no finite one.
    pub fn covering(code: OctalCode, heap: u64, limits: &Limits) -> Result<Self> {
        let mut quotient = Self { code, monoid: Monoid::trivial(), images: vec![0], period: None };
        let (mut verifier, work) = (Verifier::new(&quotient.monoid), &mut Work::within(limits));
        while quotient.period.is_none() && quotient.images.len() as u64 <= heap {
            let next = quotient.images.len();
            quotient.add_heap(&mut verifier, work).map_err(|error| {
                error.at(format_args!("no misere quotient is found for heaps of up to {next}"))
            })?;
            quotient.period = Period::proved_by(&quotient.images, &quotient.code);
        }
        Ok(quotient)
    }

    /// How many elements it has.
    pub fn order(&self) -> usize {
        self.monoid.order()
    }

    /// The period of the heaps' images, once they prove one.
    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// Whether the side to move loses with these heaps, if each has an image.
    pub fn is_lost(&self, heaps: impl IntoIterator<Item = u64>) -> Option<bool> {
        let times =
            |all, heap| Some(self.monoid.product(all, value_of(heap, &self.images, self.period)?));
        Some(self.monoid.is_lost[usize::from(heaps.into_iter().try_fold(0, times)?)])
    }

    /// The order, the P-set, the multiplication table and the heaps' images, as a certificate lists them.
    pub fn numbers(&self) -> Vec<u16> {
        let is_lost = self.monoid.is_lost.iter().map(|&is_lost| is_lost.into());
        let tables = self.monoid.products.iter().chain(&self.images).copied();
        [self.order() as u16].into_iter().chain(is_lost).chain(tables).collect()
    }

    fn add_heap(&mut self, verifier: &mut Verifier, work: &mut Work<'_>) -> Result<()> {
        let heap = self.images.len();
        let options = self.option_images(heap, work)?;
        // A heap without a move changes no position.
        if options.is_empty() {
            self.images.push(0);
            return Ok(());
        }
        for image in self.monoid.elements() {
            if verifier.try_heap(&self.monoid, (heap, image), &options, work)? {
                self.images.push(image);
                return Ok(());
            }
        }
        self.images.push(0);
        let mut failure = Some(vec![heap as u32]);
        while let Some(position) = failure {
            self.monoid =
                enlargement::enlarged(&self.code, &self.monoid, &mut self.images, &position, work)?;
            *verifier = Verifier::new(&self.monoid);
            failure = self.least_failure(verifier, work)?;
        }
        Ok(())
    }

    /// The least position that the monoid gets wrong.
    fn least_failure(&self, verifier: &mut Verifier, work: &mut Work<'_>) -> Result<Option<Heaps>> {
        let (mut heaps, mut least) = (Vec::new(), None);
        for (heap, &image) in self.images.iter().enumerate() {
            let options = self.option_images(heap, work)?;
            let found = verifier.move_between_losses(&self.monoid, (heap, image), &options);
            least = least.into_iter().chain(found).min();
            heaps.extend((!options.is_empty()).then_some(((heap, image), options)));
        }
        for (heap, options) in heaps {
            let bound = least.as_ref();
            let found = verifier.win_without_a_move(&self.monoid, heap, &options, bound, work)?;
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(least)
    }

    /// Each once.
    fn option_images(&self, heap: usize, work: &mut Work<'_>) -> Result<Vec<Element>> {
        work.spend(heap + self.order())?;
        let mut is_option = vec![false; self.order()];
        for [one, other] in self.code.options(heap) {
            is_option[usize::from(self.monoid.product(self.images[one], self.images[other]))] =
                true;
        }
        Ok(self.monoid.elements().filter(|&element| is_option[usize::from(element)]).collect())
    }
}
