//! Finding the least position that a candidate quotient gets wrong: a loss with a move to a loss, or a win
//! with no move to one.

use parlour_rules::Result;

use super::monoid::{Element, Heaps, Monoid, with_heap};
use super::work::Work;

/// A set of elements.
#[derive(Clone)]
struct Set(Vec<u64>);

impl Set {
    fn of(members: impl ExactSizeIterator<Item = bool>) -> Self {
        let mut words = vec![0; members.len().div_ceil(64)];
        members.enumerate().for_each(|(at, has)| words[at / 64] |= u64::from(has) << (at % 64));
        Self(words)
    }

    fn has(&self, element: Element) -> bool {
        self.0[usize::from(element / 64)] >> (element % 64) & 1 == 1
    }

    fn is_within(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own & !other == 0)
    }

    /// Those that `keeps`.
    fn filtered(&self, keeps: impl Fn(usize) -> bool) -> Self {
        let filter = |(place, &word): (usize, &u64)| {
            let (mut left, mut kept) = (word, 0);
            while left != 0 {
                let bit = left.trailing_zeros();
                kept |= u64::from(keeps(64 * place + bit as usize)) << bit;
                left &= left - 1;
            }
            kept
        };
        Self(self.0.iter().enumerate().map(filter).collect())
    }
}

/// A position, as a part of larger ones.
struct Part {
    heaps: Heaps,
    image: Element,
    /// The images of the rest with which it makes a win, but has no move to a loss.
    helpless: Set,
}

pub(super) struct Verifier {
    /// For each element, those with which it makes a loss.
    partners: Vec<Set>,
    /// In rising order. A position is left out if a lesser one has its image and is helpless wherever it is.
    parts: Vec<Part>,
    /// The places of the parts, by image.
    places: Vec<Vec<usize>>,
}

impl Verifier {
    pub(super) fn new(monoid: &Monoid) -> Self {
        let partners = |element| {
            Set::of(monoid.row(element).iter().map(|&sum| monoid.is_lost[usize::from(sum)]))
        };
        let partners = monoid.elements().map(partners).collect();
        Self { partners, parts: Vec::new(), places: vec![Vec::new(); monoid.order()] }
    }

    /// Takes in the next heap if this image is right for it.
    pub(super) fn try_heap(
        &mut self,
        monoid: &Monoid,
        heap: (usize, Element),
        options: &[Element],
        work: &mut Work<'_>,
    ) -> Result<bool> {
        work.spend(options.len())?;
        let count = self.parts.len();
        let is_right = self.move_between_losses(monoid, heap, options).is_none()
            && self.win_without_a_move(monoid, heap, options, None, work)?.is_none();
        for part in self.parts.drain(if is_right { 0..0 } else { count..self.parts.len() }) {
            self.places[usize::from(part.image)].pop();
        }
        Ok(is_right)
    }

    /// The least loss in which a move in this heap leaves a loss.
    pub(super) fn move_between_losses(
        &self,
        monoid: &Monoid,
        (heap, image): (usize, Element),
        options: &[Element],
    ) -> Option<Heaps> {
        let words = self.partners[usize::from(image)].0.iter().enumerate();
        let mut common =
            words.map(|(place, word)| (place, word & self.any_partner(options, place)));
        let (place, word) = common.find(|&(_, word)| word != 0)?;
        Some(with_heap(&monoid.preimages[64 * place + word.trailing_zeros() as usize], heap))
    }

    fn any_partner(&self, options: &[Element], place: usize) -> u64 {
        options.iter().fold(0, |any, &option| any | self.partners[usize::from(option)].0[place])
    }

    /// Takes in the next heap. Returns the least win that has it and no move to a loss, if that is below
    /// `bound`.
    pub(super) fn win_without_a_move(
        &mut self,
        monoid: &Monoid,
        (heap, image): (usize, Element),
        options: &[Element],
        bound: Option<&Heaps>,
        work: &mut Work<'_>,
    ) -> Result<Option<Heaps>> {
        let all = Set::of(monoid.elements().map(|_| true)).0.into_iter();
        let words = all.zip(&self.partners[usize::from(image)].0).enumerate();
        let helpless = |(place, (all, lost)): (usize, (u64, &u64))| {
            all & !lost & !self.any_partner(options, place)
        };
        let (alone, count) = (Set(words.map(helpless).collect()), self.parts.len());
        // For each image of the rest, where the heap is helpless beside it.
        let mut beside = vec![None; monoid.order()];
        let mut part = Part { heaps: vec![heap as u32], image, helpless: alone.clone() };
        for next in 0.. {
            if bound.is_some_and(|bound| *bound <= part.heaps) {
                break;
            } else if part.helpless.has(0) {
                return Ok(Some(part.heaps));
            }
            self.add(part, work)?;
            let Some(rest) = self.parts.get(next).filter(|_| self.parts.len() > count) else {
                break;
            };
            let beside = beside[usize::from(rest.image)].get_or_insert_with(|| {
                Set::of(monoid.row(rest.image).iter().map(|&sum| alone.has(sum)))
            });
            let sums = monoid.row(image);
            part = Part {
                heaps: with_heap(&rest.heaps, heap),
                image: sums[usize::from(rest.image)],
                helpless: beside.filtered(|other| rest.helpless.has(sums[other])),
            };
        }
        Ok(None)
    }

    fn add(&mut self, part: Part, work: &mut Work<'_>) -> Result<()> {
        let places = &mut self.places[usize::from(part.image)];
        work.spend(places.len() + 32 * part.helpless.0.len())?;
        let is_covered = |&place: &usize| part.helpless.is_within(&self.parts[place].helpless);
        if part.helpless.0.iter().any(|&word| word != 0) && !places.iter().any(is_covered) {
            let bytes = self.parts.len() * (150 + 8 * part.helpless.0.len());
            work.limits.check_memory(bytes as f64, "its search needs")?;
            places.push(self.parts.len());
            self.parts.push(part);
        }
        Ok(())
    }
}
