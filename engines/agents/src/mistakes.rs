//! Grading an engine on a sample of positions.

use parlour_rules::{AnyOracle, Result, Value};

use crate::agent::{BATCH, after};
use crate::{Agent, Sampler};

/// What a sample showed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mistakes {
    /// How many positions' values the engine is expected to throw away.
    pub expected: f64,
    /// How many positions have a move that does that.
    pub possible: u64,
}

/// Asks the engine about `count` positions.
///
/// # Errors
/// If the engine fails or makes an illegal move, or the limits run out.
pub fn count_mistakes(
    agent: &mut Agent<'_>,
    sampler: &mut Sampler<'_>,
    count: u64,
    oracle: &AnyOracle,
) -> Result<Mistakes> {
    let (mut mistakes, wants_history) = (Mistakes::default(), agent.engine.needs_history());
    for first in (0..count).step_by(BATCH) {
        let mut drawn = Vec::new();
        for _ in first..count.min(first.saturating_add(BATCH as u64)) {
            agent.limits.check()?;
            let (position, history) = sampler.draw(wants_history)?;
            let value = oracle.evaluate(&position)?.value;
            // A lost position has nothing to throw away.
            if value != Value::Loss {
                drawn.push((position, history, value));
            }
        }
        let positions = Vec::from_iter(drawn.iter().map(|(position, ..)| position));
        let answers = agent.ask(&positions, &|place| drawn[place].1.clone())?;
        for ((position, _, value), answer) in drawn.iter().zip(answers) {
            agent.limits.check()?;
            mistakes.possible +=
                u64::from(oracle.move_values(position)?.iter().any(|after| after < value));
            let moves = answer.into_named(position)?;
            mistakes.expected += f64::from(moves.is_empty());
            for (text, chance) in moves {
                let is_mistake =
                    oracle.evaluate_move(position, &after(position, &text)?.0)?.value < *value;
                mistakes.expected += if is_mistake { chance } else { 0.0 };
            }
        }
    }
    Ok(mistakes)
}
