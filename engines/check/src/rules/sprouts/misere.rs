//! Small lands that, in misere play, can be exchanged for a nim-heap in any sum.
//!
//! By Conway's theorem a game equals the heap of n if it has a move to each smaller heap and every
//! other move can be answered by a move to n. For 0 it must also be won when played alone, which a
//! move to 1 ensures. Besides, 1 + 1 = 0 and 2 + 1 = 3; but 2 + 2 is no heap.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use parlour_rules::{Result, mex};

use super::lands::options;
use super::notation;

/// Larger lands are left as they are. A certificate holds only for this very limit.
const MOST_LIVES: usize = 9;
const ONE: &str = "22";
const TWO: &str = "2AB|AB";

#[derive(Default)]
pub(super) struct Heaps(Mutex<HashMap<String, Option<u64>>>);

impl Heaps {
    /// An equal position, whose longest game is no longer.
    pub(super) fn reduced(&self, lands: &[String]) -> Result<Vec<String>> {
        let (mut reduced, mut has_one) = (Vec::new(), false);
        for land in lands {
            match self.of_land(land)? {
                Some(heap @ ..4) => {
                    has_one ^= heap % 2 == 1;
                    reduced.extend((heap >= 2).then(|| TWO.into()));
                }
                _ => reduced.push(land.clone()),
            }
        }
        reduced.extend(has_one.then(|| ONE.into()));
        reduced.sort_unstable();
        Ok(reduced)
    }

    fn of_sum(&self, lands: &[String]) -> Result<Option<u64>> {
        let mut sum = 0;
        for land in lands {
            match self.of_land(land)? {
                Some(heap) if heap < 2 || sum < 2 => sum ^= heap,
                _ => return Ok(None),
            }
        }
        Ok(Some(sum))
    }

    fn of_land(&self, land: &str) -> Result<Option<u64>> {
        if notation::lives(land) > MOST_LIVES {
            return Ok(None);
        }
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&heap) = known().get(land) {
            return Ok(heap);
        }
        let (mut heaps, mut others) = (Vec::new(), Vec::new());
        for child in options(&[land.into()])? {
            match self.of_sum(&child)? {
                Some(heap) => heaps.push(heap),
                None => others.push(child),
            }
        }
        let heap = mex(heaps.clone());
        let mut is_heap = heap > 0 || heaps.contains(&1);
        for other in others {
            is_heap = is_heap && self.has_move_to(&other, heap)?;
        }
        Ok(*known().entry(land.into()).or_insert(is_heap.then_some(heap)))
    }

    fn has_move_to(&self, lands: &[String], heap: u64) -> Result<bool> {
        for child in options(lands)? {
            if self.of_sum(&child)? == Some(heap) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
