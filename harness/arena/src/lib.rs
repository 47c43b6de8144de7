//! Tournaments for any game: the schedule, the referee, the journal and outside programs.
//!
//! A [`Plan`] is a tournament file as read. With a [`Host`], which supplies games, engines and
//! solvers, it becomes a [`Tournament`], whose play fills a [`journal`]. [`serve`] offers a built-in
//! engine to other tools, and [`examine`] tries an outside one against its protocol. A [`Tuner`]
//! takes a plan that tunes an engine.

mod adjudicator;
mod board;
mod entrant;
mod file_name;
mod host;
pub mod journal;
mod merge;
mod openings;
mod outside;
mod plan;
mod referee;
mod run;
mod serve;
mod shard;
mod thread_clock;
mod tournament;
mod tune;
mod warnings;

pub use adjudicator::usual_rules;
pub use host::{Host, RecordedOpenings};
pub use merge::{Merged, merge};
pub use outside::{Finding, Grade, examine, guard_if_asked, outside_engine};
pub use plan::Plan;
pub use run::{Event, RunOptions, ShardProgress, ThreadScope};
pub use serve::serve;
pub use shard::Shard;
pub use tournament::Tournament;
pub use tune::{Tuned, Tuner};
