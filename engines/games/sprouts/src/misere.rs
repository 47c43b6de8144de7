//! Misere Sprouts as a game in normal play, in which a finished position has one more move.
//!
//! Nimbers do not add in misere play, so a part is a whole position. But most small lands equal a
//! nim-heap in every sum, by Conway's theorem, and are exchanged for the plainest land that does.

use std::ops::ControlFlow;

use foldhash::HashMap;
use parlour_rules::sort_by;
use parlour_solve::{Effort, Impartial};
use smallvec::SmallVec;

use super::convention::Convention;
use super::effort;
use super::key::{self, CLOSE, ENDS_LAND, ENDS_REGION, OPEN, SINGLE};
use super::lands::Lands;

/// Larger lands are left as they are. The checker has the same limit, and the store depends on it.
const MOST_LIVES: usize = 9;

/// The finished game, with its extra move. No land has this key.
pub(super) const FINISHED: &[u8] = &[key::byte(SINGLE, ENDS_LAND)];
/// `22` and `2AB|AB`: the heaps of 1 and of 2. Their sum is the heap of 3, and two 1s are nothing.
const ONE: &[u8] = &[key::byte(SINGLE, 0), key::byte(SINGLE, ENDS_LAND)];
const TWO: &[u8] = &[
    key::byte(SINGLE, 0),
    key::byte(OPEN, 0),
    key::byte(OPEN, ENDS_REGION),
    key::byte(CLOSE + 1, 0),
    key::byte(CLOSE, ENDS_LAND),
];

#[derive(Default)]
pub(super) struct Misere {
    lands: Lands,
    heaps: Heaps,
    child: Vec<u8>,
}

impl Convention for Misere {
    const HAS_NIMBERS: bool = false;

    fn sum(&mut self, key: &[u8]) -> Vec<u8> {
        self.heaps.reduce(key::lands(key), &mut self.child);
        self.child.clone()
    }

    /// The options listed so far to tell which lands are heaps.
    fn own_work(&self) -> u64 {
        self.heaps.work
    }

    fn keep_own_work_to(&mut self, lives: usize) {
        self.heaps.most_lives = lives;
    }
}

impl Impartial for Misere {
    const NAME: &'static str = "sprouts-misere-1";

    fn parts(sum: &[u8]) -> impl Iterator<Item = &[u8]> {
        (!sum.is_empty()).then_some(sum).into_iter()
    }

    fn for_each_option(
        &mut self,
        position: &[u8],
        mut visit: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if position == FINISHED {
            return visit(&[]);
        }
        let Self { lands, heaps, child } = self;
        let all: SmallVec<[_; 8]> = key::lands(position).collect();
        for (place, &land) in all.iter().enumerate() {
            if all[..place].last() != Some(&land) {
                lands.for_each_option(land, |option| {
                    let others = all[..place].iter().chain(&all[place + 1..]).copied();
                    heaps.reduce(others.chain(key::lands(option)), child);
                    visit(child)
                })?;
            }
        }
        ControlFlow::Continue(())
    }

    fn effort(position: &[u8]) -> Effort {
        effort::of_lands(position)
    }
}

/// Which small lands equal which heaps.
struct Heaps {
    most_lives: usize,
    known: HashMap<Vec<u8>, Option<u8>>,
    lands: Lands,
    work: u64,
}

impl Default for Heaps {
    fn default() -> Self {
        Self { most_lives: MOST_LIVES, known: HashMap::default(), lands: Lands::default(), work: 0 }
    }
}

impl Heaps {
    fn reduce<'a>(&mut self, lands: impl Iterator<Item = &'a [u8]>, part: &mut Vec<u8>) {
        let (mut kept, mut ones) = (SmallVec::<[_; 8]>::new(), 0);
        for land in lands {
            match self.of_land(land) {
                Some(heap @ ..4) => {
                    ones ^= heap & 1;
                    kept.extend((heap >= 2).then_some(TWO));
                }
                _ => kept.push(land),
            }
        }
        kept.extend((ones == 1).then_some(ONE));
        kept.extend(kept.is_empty().then_some(FINISHED));
        sort_by(&mut kept, Ord::cmp);
        part.clear();
        kept.iter().for_each(|land| part.extend_from_slice(land));
    }

    /// Two heaps of over 1 make no heap.
    fn of_sum(&mut self, sum: &[u8]) -> Option<u8> {
        key::lands(sum).try_fold(0, |all, land| {
            self.of_land(land).filter(|&heap| heap.min(all) < 2).map(|heap| all ^ heap)
        })
    }

    fn of_land(&mut self, land: &[u8]) -> Option<u8> {
        if land.len() > 2 * self.most_lives || key::lives(land) > self.most_lives {
            return None;
        }
        if let Some(&known) = self.known.get(land) {
            return known;
        }
        let (mut reached, mut others) = (0_u32, self.options(land));
        others.retain(|sum| self.of_sum(sum).inspect(|heap| reached |= 1 << heap).is_none());
        let heap = reached.trailing_ones() as u8;
        // To equal the empty game it must be won alone, as it is with a move to the heap of 1.
        let is_heap = reached & 0b11 != 0 && others.iter().all(|sum| self.has_move_to(sum, heap));
        *self.known.entry(land.to_vec()).or_insert(is_heap.then_some(heap))
    }

    fn has_move_to(&mut self, sum: &[u8], heap: u8) -> bool {
        self.options(sum).iter().any(|option| self.of_sum(option) == Some(heap))
    }

    fn options(&mut self, sum: &[u8]) -> Vec<Vec<u8>> {
        let mut options = Vec::new();
        let _ = self.lands.for_each_move(&key::layout(sum), |_, option| {
            options.push(option.to_vec());
            ControlFlow::Continue(())
        });
        self.work += options.len() as u64;
        options
    }
}
