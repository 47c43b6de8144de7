//! An engine as a distribution over its moves.

use crate::text::quoted;
use crate::{Position, Result, Rng, bail_if};

/// Probabilities may miss a sum of 1 by this much, as rounded ones do.
const SUM_TOLERANCE: f64 = 0.02;

/// How likely an engine is to make each move of one position. The probabilities add up to 1.
#[derive(Clone, Debug, PartialEq)]
pub enum MoveDistribution {
    /// Each listed move is as likely as the others.
    Uniform,
    /// A probability for each listed move, in order.
    Listed(Vec<f64>),
    /// The moves that it may make, with their probabilities.
    Named(Vec<(String, f64)>),
}

impl MoveDistribution {
    /// From what a user's policy gave for `position`.
    ///
    /// # Errors
    /// If a number is no probability, or they do not add up to 1.
    pub fn checked(mut moves: Vec<(String, f64)>) -> Result<Self> {
        for (text, chance) in &moves {
            bail_if!(
                !(chance.is_finite() && *chance >= 0.0),
                "{} has the probability {chance}",
                quoted(text)
            );
        }
        let sum: f64 = moves.iter().map(|(_, chance)| chance).sum();
        bail_if!((sum - 1.0).abs() > SUM_TOLERANCE, "the probabilities add up to {sum}, not to 1");
        moves.retain(|(_, chance)| *chance > 0.0);
        moves.iter_mut().for_each(|(_, chance)| *chance /= sum);
        Ok(Self::Named(moves))
    }

    /// The moves that it may make in `position`, with their probabilities.
    ///
    /// # Errors
    /// If the moves are too many to list.
    pub fn into_named(self, position: &Position) -> Result<Vec<(String, f64)>> {
        let (moves, chances) = match self {
            Self::Named(moves) => return Ok(moves),
            Self::Listed(chances) => (position.moves()?, chances),
            Self::Uniform => {
                let moves = position.moves()?;
                let chances = vec![1.0 / moves.len() as f64; moves.len()];
                (moves, chances)
            }
        };
        Ok(moves.into_iter().zip(chances).filter(|(_, chance)| *chance > 0.0).collect())
    }

    /// One move, at random. It fails as [`into_named`](Self::into_named) does.
    pub fn draw(self, position: &Position, rng: &mut Rng) -> Result<String> {
        let (mut left, mut drawn) = (1.0, String::new());
        for (text, chance) in self.into_named(position)? {
            drawn = text;
            if rng.chance(chance / left) {
                break;
            }
            left -= chance;
        }
        Ok(drawn)
    }
}
