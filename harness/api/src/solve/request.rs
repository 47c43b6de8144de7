use std::path::PathBuf;

use parlour_rules::Player;

use crate::Start;

/// What to [`solve`](crate::Parlour::solve).
///
/// ```
/// # use parlour_api as parlour;
/// let mut request = parlour::SolveRequest::new("sprouts:spots=3");
/// request.nimber = true;
/// assert_eq!(parlour::Parlour::default().solve(&request)?.nimber, Some(1));
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SolveRequest {
    /// The spec of a game or a puzzle, or a record that names its game.
    pub game: String,
    /// The position.
    pub start: Start,
    /// Values every legal move too.
    pub each_move: bool,
    /// The solver's name; by default the first that fits.
    pub solver: Option<String>,
    /// A binary table to read the values from, so that nothing is solved.
    pub table: Option<PathBuf>,
    /// Finds the nimber too, in an impartial game in normal play.
    pub nimber: bool,
    /// Where to save a proof of the answer.
    pub certificate: Option<PathBuf>,
    /// In a puzzle, the secret that gives the replies to the moves and then to the strategy.
    pub secret: Option<String>,
    /// In a matrix game, a player's move or mix, such as `3/8-5/8`, whose exploitability is wanted.
    pub strategy: Option<(Player, String)>,
}

impl SolveRequest {
    /// Asks for the value of the start of `game`.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// assert!(!parlour::SolveRequest::new("teeko:patterns=58").each_move);
    /// ```
    pub fn new(game: impl Into<String>) -> Self {
        Self { game: game.into(), ..Self::default() }
    }
}
