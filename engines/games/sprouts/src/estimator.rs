//! The network as the search's source of initial proof numbers.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::HashMap;
use parlour_games_common::arrays::from_fn;
use parlour_solve::{Effort, Estimate};

use super::network::tape::Row;
use super::network::weights::SHIPPED;
use super::network::{Network, Outputs, exponential};

/// The search adds efforts, but proofs share their parts. So an effort is this power of the work.
pub(super) const SHARPNESS: f32 = 1.3;
/// So many estimates are kept: half of all lands soon come again, as options of another.
const RECENT: usize = 1 << 14;

/// Parts, each with the heap of its first visit and the work spent on that couple.
type Visits = HashMap<Vec<u8>, (u8, u64)>;

#[derive(Default)]
pub(super) struct Estimator {
    network: Network,
    /// By hash. A collision could only mislead the search, not change its answers.
    recent: Vec<(u64, Estimate)>,
    asked: u64,
    /// While it learns: the weights to use, and what has been searched.
    pub(super) learning: Option<(Arc<[Row]>, Visits)>,
}

impl Estimator {
    pub(super) fn estimate(&mut self, part: &[u8]) -> Estimate {
        // Rules that are made for one option should not pay for the table.
        self.asked += 1;
        if self.asked < 16 {
            return self.evaluate(part);
        }
        self.recent.resize(RECENT, Default::default());
        let hash = foldhash::quality::FixedState::default().hash_one(part);
        let place = hash as usize % RECENT;
        if self.recent[place].0 != hash {
            self.recent[place] = (hash, self.evaluate(part));
        }
        self.recent[place].1
    }

    /// From now on it uses these weights, and notes the visits.
    pub(super) fn learn_with(&mut self, weights: Arc<[Row]>) {
        *self = Self { learning: Some((weights, Visits::default())), ..Self::default() };
    }

    fn evaluate(&mut self, part: &[u8]) -> Estimate {
        let weights = self.learning.as_ref().map_or_else(|| &SHIPPED[..], |(weights, _)| weights);
        let Outputs { chances, work, .. } = self.network.evaluate(weights, part);
        let [wins, losses] =
            work.map(|work| work.map(|logarithm| exponential(SHARPNESS * logarithm)));
        Estimate::new(chances, from_fn(|heap| Effort::new(wins[heap], losses[heap])))
    }

    pub(super) fn note_visit(&mut self, part: &[u8], heap: u8, work: u64) {
        if let Some((_, visited)) = &mut self.learning {
            let (first, spent) = visited.entry(part.to_vec()).or_insert((heap, 0));
            *spent += if *first == heap { work } else { 0 };
        }
    }
}
