//! Ratings, intervals and sequential tests, as pure functions of counted results.
//!
//! [`Counts`] and [`Sprt`] compare two engines. [`Pool`] rates any number of them, and tests
//! whether ratings can describe them at all.

mod counts;
mod elo;
mod pool;
mod sprt;

pub use counts::Counts;
pub use elo::{Estimate, score_of_elo, share_interval};
pub use pool::{
    Advantage, AdvantageKind, Cycle, Fit, GoodnessOfFit, LEVEL, NashAverage, OpenEnds, Pairing,
    Pool, Prior, Rating,
};
pub use sprt::{Hypothesis, Sprt, SprtModel};
