//! Ratings and first-move advantages, fitted jointly.

mod comparison;
mod cycles;
mod fitting;
mod goodness;
mod matrix;
mod model;
mod nash;
mod pairing;
mod reach;
mod sparse;

use std::fmt::{self, Display};
use std::str::FromStr;

pub use comparison::OpenEnds;
pub use cycles::Cycle;
pub use goodness::GoodnessOfFit;
use model::Covariance;
pub use nash::NashAverage;
pub use pairing::Pairing;
use parlour_rules::{Error, Result, bail};
use reach::Reach;
use serde::Serialize;

use crate::Estimate;

/// The most often that the test of fit, or the search for cycles, may raise a false alarm.
pub const LEVEL: f64 = 0.05;

/// The results of some engines in some games. An engine has one rating, and a game one advantage:
/// the first mover expects `score_of_elo(first - second + advantage)`, and a draw is half a win.
///
/// ```
/// # use parlour_rules::{Player, Value};
/// # use parlour_stats::{Pairing, Pool, Prior};
/// let mut pairing = Pairing::new(0, 0, 1);
/// for seat in Player::BOTH {
///     pairing.add_games(seat, Value::Win, 30);
///     pairing.add_games(seat, Value::Loss, 10);
/// }
/// let fit = Pool::new(2, 1, vec![pairing])?.fit(Prior::NONE);
/// assert_eq!(fit.ratings[0].estimate.elo.map(f64::round), Some(95.0));
/// # Ok::<(), parlour_rules::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pool {
    engines: usize,
    games: usize,
    pairings: Vec<Pairing>,
}

impl Pool {
    /// The most engines in a pool. The intervals take a time that grows with the cube of their number.
    pub const ENGINE_LIMIT: usize = 2000;

    /// A pool of `engines` and `games`, with at most one pairing for two engines in a game.
    ///
    /// # Errors
    /// If there are over [`Self::ENGINE_LIMIT`] engines, or a pairing's numbers are out of range.
    pub fn new(engines: usize, games: usize, mut pairings: Vec<Pairing>) -> Result<Self> {
        if engines > Self::ENGINE_LIMIT {
            let limit = Self::ENGINE_LIMIT;
            bail!("at most {limit} engines can be rated");
        }
        if pairings.iter().any(|p| p.game >= games || p.engine.max(p.opponent) >= engines) {
            bail!("a pairing names an engine or a game outside the pool");
        }
        pairings.retain(|pairing| pairing.results() != [0; 3]);
        Ok(Self { engines, games, pairings })
    }

    /// The pairings of the games that were not all won from one seat.
    fn informative<'a>(&'a self, fit: &'a Fit) -> impl Iterator<Item = &'a Pairing> {
        use AdvantageKind::{FirstAlwaysWins, SecondAlwaysWins};
        self.pairings.iter().filter(|pairing| {
            !matches!(fit.advantages[pairing.game].kind, FirstAlwaysWins | SecondAlwaysWins)
        })
    }
}

/// The number of drawn games that each engine is credited with, shared among its opponents and
/// both seats. It keeps every rating finite. The default is 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Prior(f64);

impl Prior {
    /// Plain maximum likelihood.
    pub const NONE: Self = Self(0.0);

    /// The number of drawn games.
    pub fn draws(self) -> f64 {
        self.0
    }
}

impl Default for Prior {
    fn default() -> Self {
        Self(1.0)
    }
}

impl FromStr for Prior {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().parse::<f64>() {
            Ok(0.0) => Ok(Self::NONE),
            Ok(draws) if (0.001..=1e6).contains(&draws) => Ok(Self(draws)),
            _ => Err(Error::input("expected 0, or a number of drawn games from 0.001 to 1000000")),
        }
    }
}

impl Display for Prior {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// What a [`Pool`] says.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// By engine.
    pub ratings: Vec<Rating>,
    /// By game.
    pub advantages: Vec<Advantage>,
    solution: Solution,
}

/// What a [`Fit`] keeps of its model.
#[derive(Clone, Debug, PartialEq)]
struct Solution {
    prior: Prior,
    /// The ratings and then the advantages, in natural log-odds.
    unknowns: Vec<f64>,
    covariance: Covariance,
    /// The direction in which they run off without a prior.
    drift: Vec<f64>,
    /// From each engine to those that scored against it, where some rating needs the prior.
    scorers: Option<Reach>,
}

/// One engine's rating.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    /// Against the mean of its part. Empty for an engine without an opponent.
    pub estimate: Estimate,
    /// Engines are in one part if a chain of games links them; only then do their ratings compare.
    /// Parts are numbered from 0, in the order of their first engines.
    pub part: usize,
    /// The games alone give this part no finite ratings, as when one engine won everything. With a
    /// prior the gaps depend on it; without one there are at most one-sided bounds.
    pub needs_prior: bool,
}

/// What moving first is worth in one game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Advantage {
    /// In Elo points.
    pub estimate: Estimate,
    /// How far the games determine it.
    pub kind: AdvantageKind,
}

/// How far the games determine an [`Advantage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum AdvantageKind {
    /// The games give a finite value.
    Fitted,
    /// Only the prior keeps it finite.
    NeedsPrior,
    /// It has no upper bound, and these games say nothing about the engines.
    FirstAlwaysWins,
    /// It has no lower bound, and these games say nothing about the engines.
    SecondAlwaysWins,
    /// The seats were not varied enough to tell it from the ratings, which take it to be zero.
    Unknown,
}
