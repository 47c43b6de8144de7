use std::fmt::{self, Display};
use std::ops::Not;

/// One of the two sides. `!player` is the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Player {
    /// Plays `x` on a board.
    First,
    /// Plays `o` on a board.
    Second,
}

impl Player {
    /// Both sides, in the order of [`index`](Self::index).
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// 0 or 1, for arrays with an entry a side.
    #[inline]
    pub fn index(self) -> usize {
        self as usize
    }

    /// Turns this side's lead on points into the first player's, and back.
    #[inline]
    #[doc(hidden)]
    pub fn signed(self, lead: i32) -> i32 {
        if self == Self::First { lead } else { lead.saturating_neg() }
    }
}

impl Not for Player {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

impl Display for Player {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["first", "second"][self.index()])
    }
}

/// A result from one side's point of view, ordered from worst to best. `!value` is the other side's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    /// The other side wins.
    Loss,
    /// Nobody wins; solvers count endless play here.
    Draw,
    /// This side wins.
    Win,
}

impl Value {
    /// `win`, `loss` or `draw`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        }
    }

    /// -1, 0 or 1.
    #[inline]
    #[doc(hidden)]
    pub fn sign(self) -> i8 {
        self as i8 - 1
    }

    /// The value of an impartial game in normal play that has this nimber.
    pub fn of_nimber(nimber: u64) -> Self {
        if nimber == 0 { Self::Loss } else { Self::Win }
    }

    /// The value of ending with this lead on points.
    #[inline]
    pub fn of_lead(lead: i32) -> Self {
        [Self::Loss, Self::Draw, Self::Win][(lead.signum() + 1) as usize]
    }

    /// The outcome that gives `player` this value.
    pub fn outcome(self, player: Player) -> Outcome {
        match self {
            Self::Loss => Outcome::win(!player),
            Self::Draw => Outcome::DRAW,
            Self::Win => Outcome::win(player),
        }
    }
}

impl Not for Value {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

impl Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// How a game ended. It names the winner, so it does not depend on whose turn it is.
///
/// ```
/// # use parlour_rules::{Outcome, Player, Value};
/// assert_eq!(Outcome::win(Player::First).value_for(Player::Second), Value::Loss);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outcome {
    winner: Option<Player>,
}

impl Outcome {
    /// Nobody won.
    pub const DRAW: Self = Self { winner: None };

    /// `winner` won.
    #[inline]
    pub fn win(winner: Player) -> Self {
        Self { winner: Some(winner) }
    }

    /// The end of a game in which `stuck` has no move: a loss in normal play, a win in misere play.
    #[inline]
    pub fn without_a_move(stuck: Player, misere: bool) -> Self {
        Self::win(if misere { stuck } else { !stuck })
    }

    /// Who won, if anybody.
    #[inline]
    pub fn winner(self) -> Option<Player> {
        self.winner
    }

    /// What this outcome is worth to `player`.
    #[inline]
    pub fn value_for(self, player: Player) -> Value {
        match self.winner {
            None => Value::Draw,
            Some(winner) if winner == player => Value::Win,
            Some(_) => Value::Loss,
        }
    }
}

/// Whether a game goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// This side has at least one move.
    ToMove(Player),
    /// The game has ended.
    Over(Outcome),
}
