//! One scale for guesses, final margins, and wins by their distance from the root.

use parlour_rules::{Evaluation, Game, Value};

pub(super) const INFINITE: i32 = 1 << 30;
const WIN_AT_THE_ROOT: i32 = 1 << 29;
const SLOWEST_WIN: i32 = 1 << 28;
/// A certain win on points, by however little, is above every guess.
const WIN_ON_POINTS: i32 = 1 << 26;
const LARGEST_GUESS: i32 = 1 << 24;
const POINT: i32 = 100;

pub(super) fn of_guess(guess: i32) -> i32 {
    guess.clamp(-LARGEST_GUESS, LARGEST_GUESS)
}

/// The guess that the lead stays as it is.
pub(super) fn of_lead(lead: Option<i32>) -> i32 {
    of_guess(lead.unwrap_or(0).saturating_mul(POINT))
}

/// Of a game that ends with this margin, or with none as a draw.
pub(super) fn of_margin(margin: Option<i32>) -> i32 {
    margin.unwrap_or(0).signum() * WIN_ON_POINTS + of_lead(margin)
}

/// Of a known position, `ply` plies from the root.
pub(super) fn of_truth(truth: Evaluation, ply: usize) -> i32 {
    let plies = truth.plies.unwrap_or(u64::MAX).min(LARGEST_GUESS as u64) as i32;
    match (truth.margin, truth.value) {
        (Some(_), _) | (None, Value::Draw) => of_margin(truth.margin),
        (None, Value::Win) => WIN_AT_THE_ROOT - ply as i32 - plies,
        (None, Value::Loss) => ply as i32 + plies - WIN_AT_THE_ROOT,
    }
}

/// The plies from the root to a win or a loss.
pub(super) fn distance(score: i32) -> Option<u32> {
    (score.abs() >= SLOWEST_WIN).then(|| (WIN_AT_THE_ROOT - score.abs()) as u32)
}

/// `M3` or `-M3` for a win or a loss in so many plies, and otherwise hundredths.
pub(super) fn text(score: i32) -> String {
    match distance(score) {
        Some(plies) => format!("{}M{plies}", if score < 0 { "-" } else { "" }),
        None => (score % WIN_ON_POINTS).to_string(),
    }
}

/// The score as seen from `plies` nearer to the end, which may be negative.
pub(super) fn nearer(score: i32, plies: i32) -> i32 {
    distance(score).map_or(score, |_| score + score.signum() * plies)
}

/// The search recurses once a ply, and goes no deeper than this.
pub const DEEPEST_SEARCH: u32 = 200;

/// A guess at what an unfinished state is worth to the side to move, in hundredths of a piece or a
/// point. In a game that is won on points it includes the lead.
pub type Heuristic<G> = fn(&G, &<G as Game>::State) -> i32;
