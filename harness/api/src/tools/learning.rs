//! What the Python package needs for agents that learn.

pub use parlour_agents::{
    Batch, Environment, Labels, Network, NetworkPolicy, Prediction, Puct, PuctSettings, Snapshot,
    VectorEnvironment,
};
use parlour_agents::{Sampler, Truncation, label};
pub use parlour_catalog::Loader;
pub use parlour_rules::{Encoded, Encoding, KeyIndex, MoveDistribution, Spec, catch_abandoned};
use parlour_rules::{Limits, Result};

use crate::{BoundGame, Parlour};

/// What an environment takes beside its arrays, at a guess.
const BYTES_PER_ENVIRONMENT: f64 = 1024.0;

/// Draws `count` unfinished positions, and labels them. They are those on which an audit grades a sample.
pub fn sample(parlour: &Parlour, game: &BoundGame, count: usize) -> Result<Labels> {
    parlour.on_own_threads(|| {
        let (encoding, limits) = (game.encoding()?, &parlour.timed_limits());
        Labels::check_room(&encoding, count, limits)?;
        parlour.begin(format_args!("labelling {count} positions"));
        let oracle = game.dependable_oracle(limits)?;
        let mut sampler = Sampler::new(game.any(), parlour.seed.unwrap_or(1), limits)?;
        label(&mut sampler, count, (&encoding, &oracle), limits)
    })
}

/// A game at its start. The limits that are not given are those of a tournament's referee.
pub fn environment(
    game: &BoundGame,
    repetitions: Option<u32>,
    ply_limit: Option<u32>,
) -> Result<Environment> {
    let usual = parlour_arena::usual_rules("", game.any());
    let (repetitions, ply_limit) =
        (repetitions.unwrap_or(usual.repetitions), ply_limit.unwrap_or(usual.ply_limit));
    Environment::new(game.any().start(), game.encoding()?, Truncation { repetitions, ply_limit })
}

/// So many games like `first`, which is one of `game`.
pub fn vector_environment(
    game: &BoundGame,
    first: &Environment,
    count: usize,
) -> Result<VectorEnvironment> {
    let each = 2.0 * Batch::row_bytes(&*game.encoding()?) + BYTES_PER_ENVIRONMENT;
    Limits::default()
        .check_memory(each * count as f64, format_args!("{count} environments need"))?;
    VectorEnvironment::new(first, count)
}
