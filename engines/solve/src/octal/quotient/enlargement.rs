//! The next candidate for a quotient, which is right on one more position.
//!
//! The monoid is multiplied by a counter for each heap of that position, so that the position is the least
//! of its element. Each element then gets the outcome of its least position, which follows from those of
//! lesser ones. Last, the elements that no sum tells apart are merged.

use foldhash::HashMap;
use parlour_rules::{Error, Result, bail_if};

use super::monoid::{Element, Heaps, Monoid};
use super::work::Work;
use crate::OctalCode;

/// Of a candidate, and of its product with the counters.
const MOST_ELEMENTS: usize = 1_500;
const MOST_COUNTED: usize = 1 << 21;
const BYTES_PER_COUNTED: f64 = 48.0;
/// Past the number of its heaps in the position, a counter goes round in so many steps.
const CYCLE: usize = 2;
const UNREACHED: u32 = u32::MAX;

/// What a heap multiplies by: an element and, if the heap is counted, its counter's stride and range.
type Generator = (Element, Option<(usize, usize)>);

/// The product of a monoid and counters. Its elements are numbered in the order of their least positions.
struct Counted<'a> {
    monoid: &'a Monoid,
    /// By heap.
    generators: Vec<Generator>,
    /// The monoid's element and the counts, in mixed radix; and the inverse.
    codes: Vec<usize>,
    numbers: Vec<u32>,
    /// The largest heap of each least position, and the element of the others.
    origins: Vec<(usize, usize)>,
}

/// Also renumbers the heaps' `images`.
pub(super) fn enlarged(
    code: &OctalCode,
    monoid: &Monoid,
    images: &mut [Element],
    failure: &[u32],
    work: &mut Work<'_>,
) -> Result<Monoid> {
    let counted = Counted::new(monoid, images, failure, work)?;
    let is_lost = counted.outcomes(code, work)?;
    let classes = counted.classes(&is_lost, work)?;
    let mut firsts = Vec::new();
    for (number, &class) in classes.iter().enumerate() {
        firsts.extend((usize::from(class) == firsts.len()).then_some(number));
    }
    work.spend(firsts.len().pow(2))?;
    let mut products = Vec::from_iter(0..firsts.len() as Element);
    for &first in &firsts[1..] {
        let (heap, rest) = counted.origins[first];
        for column in 0..firsts.len() {
            let without = products[usize::from(classes[rest]) * firsts.len() + column];
            products.push(classes[counted.with(firsts[usize::from(without)], heap)]);
        }
    }
    images.iter_mut().enumerate().for_each(|(heap, image)| *image = classes[counted.with(0, heap)]);
    Ok(Monoid {
        products,
        is_lost: firsts.iter().map(|&first| is_lost[first]).collect(),
        preimages: firsts.iter().map(|&first| counted.least_position(first)).collect(),
    })
}

fn too_large() -> Error {
    Error::undecided(format_args!("a candidate has over {MOST_ELEMENTS} elements"))
}

impl<'a> Counted<'a> {
    fn new(
        monoid: &'a Monoid,
        images: &[Element],
        failure: &[u32],
        work: &mut Work<'_>,
    ) -> Result<Self> {
        let mut generators = Vec::from_iter(images.iter().map(|&image| (image, None)));
        let mut size = monoid.order();
        for copies in failure.chunk_by(|a, b| a == b) {
            generators[copies[0] as usize].1 = Some((size, copies.len() + CYCLE));
            size *= copies.len() + CYCLE;
            bail_if!(size > MOST_COUNTED, too_large());
        }
        work.limits.check_memory(size as f64 * BYTES_PER_COUNTED, "its search needs")?;
        let (codes, numbers, origins) = (vec![0], vec![UNREACHED; size], vec![(0, 0)]);
        let mut counted = Self { monoid, generators, codes, numbers, origins };
        counted.numbers[0] = 0;
        for heap in 1..images.len() {
            let mut rest = 0;
            // A heap that is equal to a lesser position brings nothing new.
            while rest < counted.codes.len() && (rest == 0 || counted.largest_heap() == heap) {
                let code = counted.code_with(rest, heap);
                if counted.numbers[code] == UNREACHED {
                    counted.numbers[code] = counted.codes.len() as u32;
                    counted.codes.push(code);
                    counted.origins.push((heap, rest));
                }
                rest += 1;
            }
            work.spend(8 * rest)?;
        }
        Ok(counted)
    }

    fn largest_heap(&self) -> usize {
        self.origins[self.origins.len() - 1].0
    }

    fn code_with(&self, number: usize, heap: usize) -> usize {
        let (code, (image, counter)) = (self.codes[number], self.generators[heap]);
        let element = code % self.monoid.order();
        let code = code - element + usize::from(self.monoid.row(image)[element]);
        match counter {
            Some((stride, range)) if code / stride % range + 1 < range => code + stride,
            Some((stride, _)) => code - (CYCLE - 1) * stride,
            None => code,
        }
    }

    /// The element of one more heap.
    fn with(&self, number: usize, heap: usize) -> usize {
        self.numbers[self.code_with(number, heap)] as usize
    }

    fn least_position(&self, mut number: usize) -> Heaps {
        let mut heaps = Vec::new();
        while number > 0 {
            heaps.push(self.origins[number].0 as u32);
            number = self.origins[number].1;
        }
        heaps
    }

    /// Whether each is lost.
    fn outcomes(&self, code: &OctalCode, work: &mut Work<'_>) -> Result<Vec<bool>> {
        let mut is_lost = vec![false; self.codes.len()];
        for number in 1..is_lost.len() {
            let heaps = self.least_position(number);
            work.spend(8 * heaps.iter().sum::<u32>() as usize)?;
            let wins_in = |place: usize| {
                let others = heaps[..place].iter().chain(&heaps[place + 1..]);
                let rest = others.fold(0, |rest, &heap| self.with(rest, heap as usize));
                let mut options = code.options(heaps[place] as usize);
                options.any(|[one, other]| is_lost[self.with(self.with(rest, one), other)])
            };
            is_lost[number] = !(0..heaps.len()).any(wins_in);
        }
        Ok(is_lost)
    }

    /// Moore's algorithm. The classes are numbered in the order of their first elements.
    fn classes(&self, is_lost: &[bool], work: &mut Work<'_>) -> Result<Vec<Element>> {
        let mut heaps = Vec::from_iter(self.origins[1..].iter().map(|&(heap, _)| heap));
        heaps.dedup();
        let mut classes = Vec::from_iter(is_lost.iter().map(|&is_lost| Element::from(is_lost)));
        let (mut count, mut unchanged, mut numbers) = (0, 0, HashMap::default());
        for &heap in heaps.iter().cycle() {
            work.spend(16 * classes.len())?;
            numbers.clear();
            let mut split = Vec::with_capacity(classes.len());
            for (number, &class) in classes.iter().enumerate() {
                let next = numbers.len() as Element;
                split.push(
                    *numbers.entry([class, classes[self.with(number, heap)]]).or_insert(next),
                );
                bail_if!(numbers.len() > MOST_ELEMENTS, too_large());
            }
            unchanged = if numbers.len() == count { unchanged + 1 } else { 0 };
            (classes, count) = (split, numbers.len());
            if unchanged == heaps.len() {
                break;
            }
        }
        Ok(classes)
    }
}
