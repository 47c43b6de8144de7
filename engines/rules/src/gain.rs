//! Games that are won on points.

use crate::{Game, Value};

const POINT: i64 = 1 << 32;
const MOST_POINTS: i32 = 1 << 30;

/// What one move does to the turn and to the points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Transition {
    /// Whether the side that made it moves again.
    pub same_mover: bool,
    /// What it adds to that side's [`lead`](Game::lead).
    pub points: i32,
}

impl Transition {
    /// From the leads of the side to move before it and after it.
    #[inline]
    pub fn of_leads(same_mover: bool, before: Option<i32>, after: Option<i32>) -> Self {
        let after = after.unwrap_or(0);
        Self { same_mover, points: if same_mover { after } else { -after } - before.unwrap_or(0) }
    }

    /// That of the move from `state` to `child`.
    #[inline]
    pub fn between<G: Game>(game: &G, state: &G::State, child: &G::State) -> Self {
        Self::of_leads(game.turn(state) == game.turn(child), game.lead(state), game.lead(child))
    }
}

/// What best play will still add to the lead of the side to move, and how soon the lead next
/// changes. More points are better; then a sooner gain, or a later loss. The wait is what keeps a side
/// from putting off its gain for ever. A game without points counts as one point, won at its end.
///
/// ```
/// # use parlour_rules::{Gain, Transition};
/// assert!(Gain::new(2, 9) > Gain::new(1, 1) && Gain::new(1, 1) > Gain::new(1, 3));
/// let capture = Transition { same_mover: false, points: 3 };
/// assert_eq!(Gain::new(1, 4).before(capture), Gain::new(2, 1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Gain(i64);

impl Gain {
    /// The lead ends as it is.
    pub const NONE: Self = Self(0);

    /// So many points, after a wait of so many plies. No points have no wait.
    #[inline]
    pub fn new(points: i32, wait: u32) -> Self {
        let points = i64::from(points.clamp(-MOST_POINTS, MOST_POINTS));
        Self(points * POINT - points.signum() * i64::from(wait))
    }

    /// That of a result in a game without points.
    #[inline]
    pub fn of_value(value: Value, plies: u32) -> Self {
        Self::new(value as i32 - Value::Draw as i32, plies)
    }

    /// Negative if it is the other side that gains.
    #[inline]
    pub fn points(self) -> i32 {
        (self.0.signum() * ((self.0.abs() + POINT - 1) / POINT)) as i32
    }

    /// The plies until the lead next changes, when the side that gains hurries and the other delays.
    #[inline]
    pub fn wait(self) -> u32 {
        (i64::from(self.points().abs()) * POINT - self.0.abs()) as u32
    }

    /// What the move to a position with this gain is worth to the side that makes it.
    #[inline]
    #[must_use]
    pub fn before(self, Transition { same_mover, points }: Transition) -> Self {
        let own = if same_mover { self.0 } else { -self.0 };
        match points {
            0 => Self(own - own.signum()),
            _ => Self::new(Self(own).points().saturating_add(points), 1),
        }
    }
}
