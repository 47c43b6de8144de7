//! Sprouts: join two spots without crossing a line, and put a new spot on the line.
//!
//! There is one statement of the rules, on a `Layout`. Its spots' numbers matter only to the
//! notation of moves; a `key` is a layout without them, and can be turned back into one.

#![cfg_attr(not(feature = "learning"), allow(dead_code, reason = "some is for training alone"))]

mod canonical;
mod convention;
mod conway;
mod effort;
mod estimate;
mod estimator;
mod game;
mod groups;
mod key;
mod lands;
mod layout;
#[cfg(any(test, feature = "learning"))]
mod learning;
mod link;
mod mcts;
mod misere;
mod move_generator;
mod move_text;
mod network;
mod picture;
mod position_reader;
mod position_writer;
mod records;
mod solver;
mod survey;
#[cfg(test)]
mod tests;

use game::Sprouts;
use lands::Lands;
use layout::MOST_SPOTS;
#[doc(hidden)]
#[cfg(any(test, feature = "learning"))]
pub use learning::learn_sprouts_weights;
use mcts::{Mcts, Settings};
use misere::Misere;
use parlour_catalog::{Binding, GameEntry};
use parlour_games_common::heaps::MISERE;
use parlour_rules::Key;
use solver::Couples;

/// A table has distances, but the search is a thousand times faster. This holds the start of 5 spots.
const WORTHWHILE_TABLE: u64 = 40 << 20;

/// Sprouts as a catalog lists it.
pub fn entry() -> GameEntry {
    let keys = [Key::new("spots", "3", "spots at the start, 1 to 110").for_the_start(), MISERE];
    GameEntry::new("sprouts", "Join two spots, and put a new one on the line", &keys, |params| {
        let (spots, misere) = (params.number("spots", 1..=MOST_SPOTS)?, params.flag("misere")?);
        let binding = Binding::new(Sprouts { spots, misere }).max_table_bytes(WORTHWHILE_TABLE);
        let (pace, keys, read) =
            (solver::pace(spots, misere), &Settings::KEYS, Settings::from_params);
        let binding = match misere {
            false => binding.search(Couples::<Lands>::default(), pace).mcts_with_keys(
                keys,
                read,
                Mcts::<Lands>::new,
            ),
            true => binding.search(Couples::<Misere>::default(), pace).mcts_with_keys(
                keys,
                read,
                Mcts::<Misere>::new,
            ),
        };
        Ok(binding.finish())
    })
    .with_mcts_keys(&Settings::KEYS)
    .with_records(records::ConwayRecords)
}
