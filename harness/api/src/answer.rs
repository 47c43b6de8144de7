//! What `solve` finds, for programs and for people.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::Valuation;
use crate::columns::aligned;

/// The answer about one position of a game or a puzzle. It serialises as the JSON of `parlour solve`.
/// It displays as the position and its value or, with `{:#}`, with its board and every detail.
///
/// ```
/// # use parlour_api as parlour;
/// let answer = parlour::Parlour::default().solve(&parlour::SolveRequest::new("nim:heaps=1-2-3"))?;
/// assert_eq!(answer.to_string(), "1-2-3  first player to move: loss in 6 plies, nimber 0");
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The spec, with every key.
    pub game: String,
    /// In the game's notation.
    pub position: String,
    /// What it is worth.
    #[serde(flatten)]
    pub valuation: Valuation,
    /// The Grundy value, if it was asked for or came at no cost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nimber: Option<u64>,
    /// Empty for a game.
    #[serde(flatten)]
    pub puzzle: PuzzleDetails,
    /// Every move, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<MoveAnswer>>,
    /// The file of the certificate, once the checker has accepted it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certificate: Option<String>,
    /// Why a limit left something unknown, or only bounded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip)]
    pub(crate) board: String,
    /// The answer in a sentence.
    #[serde(skip)]
    pub(crate) summary: String,
    /// A puzzle's solution or strategy in words.
    #[serde(skip)]
    pub(crate) explanation: String,
}

/// One move of an [`Answer`].
///
/// ```
/// # use parlour_api as parlour;
/// let mut request = parlour::SolveRequest::new("nim:heaps=3-4-5");
/// request.each_move = true;
/// let mut moves = parlour::Parlour::default().solve(&request)?.moves.unwrap();
/// moves.retain(|one| one.valuation.value == "win");
/// assert_eq!((moves.len(), moves[0].text.as_str()), (1, "1:2"));
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveAnswer {
    /// In the game's notation.
    #[serde(rename = "move")]
    pub text: String,
    /// What it is worth, the move itself counted.
    #[serde(flatten)]
    pub valuation: Valuation,
}

/// What only the [`Answer`] to a puzzle has. A field is `None` where it does not apply.
///
/// ```
/// # use parlour_api as parlour;
/// let answer = parlour::Parlour::default().solve(&parlour::SolveRequest::new("hanoi:discs=2"))?;
/// assert_eq!(answer.puzzle.solution.unwrap(), ["1>2", "1>3", "2>3"]);
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct PuzzleDetails {
    /// The solver's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solver: Option<&'static str>,
    /// How many secrets are possible.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secrets: Option<u64>,
    /// The strategy's steps for an average secret.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
    /// How many secrets the strategy finds in 1, 2, 3... steps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lengths: Option<Vec<u64>>,
    /// The strategy's first move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<String>,
    /// A shortest solution, the strategy's play against the given secret, or one solution of an arrangement.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solution: Option<Vec<String>>,
    /// The same in plain words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<Vec<String>>,
    /// How many shortest solutions there are; or how many an arrangement has, up to its symmetries.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solutions: Option<u128>,
    /// How many an arrangement with symmetries has in all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before_symmetry: Option<u128>,
    /// The best value of what an arrangement minimises or maximises.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub optimum: Option<i64>,
    /// How many positions can be reached, if they were counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reachable: Option<u64>,
    /// The value of a matrix game, rounded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin: Option<f64>,
    /// The first player's optimal mix.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first: Option<Vec<Share>>,
    /// The second player's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub second: Option<Vec<Share>>,
    /// What the given mix makes sure of, for its player.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guarantee: Option<String>,
    /// By how much that falls short of the value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exploitability: Option<String>,
    /// The reply that holds the mix to its guarantee.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_reply: Option<String>,
}

/// How often a mixed strategy makes one move.
///
/// ```
/// # use parlour_api as parlour;
/// let answer = parlour::Parlour::default().solve(&parlour::SolveRequest::new("morra"))?;
/// let share = &answer.puzzle.first.unwrap()[0];
/// assert_eq!((share.text.as_str(), share.probability.as_str()), ("one", "3/8"));
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// The move.
    #[serde(rename = "move")]
    pub text: String,
    /// A fraction.
    pub probability: String,
}

impl Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match formatter.alternate() {
            true => write!(formatter, "{}\n{}{}", self.board, self.summary, self.explanation)?,
            false => write!(formatter, "{}  {}", self.position, self.summary)?,
        }
        let row = |one: &MoveAnswer| match self.puzzle.first {
            Some(_) => [
                format!("  {}", one.text),
                format!("gets {} against the second player's mix", one.valuation),
            ],
            None => [format!("  {}", one.text), one.valuation.to_string()],
        };
        let rows = Vec::from_iter(self.moves.iter().flatten().map(row));
        if !rows.is_empty() {
            write!(formatter, "\n{}", aligned(&rows))?;
        }
        self.certificate
            .iter()
            .try_for_each(|path| write!(formatter, "\nthe checker accepts the certificate {path}"))
    }
}
