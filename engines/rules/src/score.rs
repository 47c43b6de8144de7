use std::fmt::{self, Display};
use std::ops::Neg;
use std::str::FromStr;

use crate::text::quoted;
use crate::{Error, Result, Value};

const WIN_NOW: i128 = 1 << 100;
/// Stands for a distance that is finite but not known: longer than any that is.
const SOME_PLIES: i128 = 1 << 99;

/// A value and its distance as one point on a scale: a fast loss is lowest, then a slow loss, a draw,
/// a slow win and a fast win. `-score` is the other side's. As text it is `l4`, `d` or `w13`, and `w`
/// or `l` where the distance is not known.
///
/// ```
/// # use parlour_rules::Score;
/// assert!(Score::loss_in(9) < Score::DRAW && Score::win_in(13) < Score::win_in(1));
/// assert_eq!(Score::loss_in(12).before_move(false).to_string(), "w13");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Score(i128);

impl Score {
    /// Nobody wins.
    pub const DRAW: Self = Self(0);
    /// A win in some number of plies, which is the least of all wins.
    pub const WIN: Self = Self(WIN_NOW - SOME_PLIES);
    /// A loss in some number of plies, which is the greatest of all losses.
    pub const LOSS: Self = Self(SOME_PLIES - WIN_NOW);

    /// A win in this many plies.
    #[inline]
    pub const fn win_in(plies: u64) -> Self {
        Self(WIN_NOW - plies as i128)
    }

    /// A loss in this many plies.
    #[inline]
    pub const fn loss_in(plies: u64) -> Self {
        Self(plies as i128 - WIN_NOW)
    }

    /// A value with its distance, if that is known.
    #[inline]
    pub fn new(value: Value, plies: Option<u64>) -> Self {
        match value {
            Value::Win => plies.map_or(Self::WIN, Self::win_in),
            Value::Draw => Self::DRAW,
            Value::Loss => plies.map_or(Self::LOSS, Self::loss_in),
        }
    }

    /// Win, draw or loss.
    #[inline]
    pub fn value(self) -> Value {
        [Value::Loss, Value::Draw, Value::Win][(self.0.signum() + 1) as usize]
    }

    /// The distance of a win or a loss, if it is known.
    #[inline]
    pub fn plies(self) -> Option<u64> {
        u64::try_from(WIN_NOW - self.0.abs()).ok()
    }

    /// What the move to a position with this score is worth to the side that makes it.
    #[inline]
    #[must_use]
    pub fn before_move(self, same_mover: bool) -> Self {
        let further = if self.0.abs() > Self::WIN.0 { self.0 - self.0.signum() } else { self.0 };
        Self(if same_mover { further } else { -further })
    }

    /// The inverse of [`before_move`](Self::before_move), for an unfinished position: the score that
    /// a child must have for the move to be worth this one.
    #[inline]
    #[must_use]
    pub fn after_move(self, same_mover: bool) -> Self {
        let nearer = if self.0.abs() > Self::WIN.0 { self.0 + self.0.signum() } else { self.0 };
        Self(if same_mover { nearer } else { -nearer })
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.value().name()[..1])?;
        self.plies().map_or(Ok(()), |plies| write!(formatter, "{plies}"))
    }
}

impl FromStr for Score {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let score = match text.split_at_checked(1) {
            Some(("d", "")) => Some(Self::DRAW),
            Some(("w", "")) => Some(Self::WIN),
            Some(("l", "")) => Some(Self::LOSS),
            Some(("w", plies)) => plies.parse().ok().map(Self::win_in),
            Some(("l", plies)) => plies.parse().ok().map(Self::loss_in),
            _ => None,
        };
        score.ok_or_else(|| Error::input(format_args!("{} is not a score", quoted(text))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Evaluation;

    #[test]
    fn scores_rise_from_a_fast_loss_to_a_fast_win() {
        let texts = ["l1", "l9", "l", "d", "w", "w18446744073709551614", "w1"];
        let scores = texts.map(|text| text.parse::<Score>().unwrap());
        assert!(scores.is_sorted_by(|a, b| a < b));
        assert_eq!(scores.map(|score| score.to_string()), texts);
        for (score, same_mover) in
            scores.into_iter().flat_map(|score| [(score, false), (score, true)])
        {
            assert_eq!(
                score.before_move(same_mover),
                Evaluation::from(score).before_move(same_mover).into()
            );
            assert_eq!(score.after_move(same_mover).before_move(same_mover), score);
        }
    }
}
