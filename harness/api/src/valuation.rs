//! What a position or a move is worth, in a game or in a puzzle.

use std::fmt::{self, Display};

use parlour_rules::text::counted;
use parlour_rules::{Evaluation, Position};
use serde::ser::{Serialize, SerializeMap, Serializer};

/// What a position is worth to the side to move, or a move to the side that makes it.
///
/// ```
/// # use parlour_api as parlour;
/// let parlour = parlour::Parlour::default();
/// let game = parlour.solve(&parlour::SolveRequest::new("hex:size=3"))?.valuation;
/// assert_eq!(game.to_string(), "win in 5 plies");
/// let puzzle = parlour.solve(&parlour::SolveRequest::new("weighing"))?.valuation;
/// assert_eq!((puzzle.steps, puzzle.exact), (Some(3), true));
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Valuation {
    /// In a position of a game, `first` or `second`.
    pub to_move: Option<String>,
    /// `win`, `draw`, `loss` or `unknown`. A puzzle is a win if it can be done. A matrix game has a
    /// fraction, and its moves have what they get against the second player's mix.
    pub value: String,
    /// In a game, the plies to the end when the winner hurries and the loser delays, if they are known.
    pub plies: Option<u64>,
    /// In a game that is won on points, the final lead.
    pub margin: Option<i32>,
    /// In a puzzle, the fewest moves or the least worst case.
    pub steps: Option<u64>,
    /// In a puzzle, the strategy's steps over all secrets. It is least only if that was the aim.
    pub total: Option<u64>,
    /// False if the value is unknown, or a puzzle's numbers are only upper bounds.
    pub exact: bool,
    evaluation: Option<Evaluation>,
    /// What a puzzle calls a step, and several.
    nouns: Option<[&'static str; 2]>,
}

impl Valuation {
    pub(crate) fn of(evaluation: Option<Evaluation>) -> Self {
        let value = evaluation.map_or("unknown", |known| known.value.name()).into();
        let (plies, margin) =
            evaluation.map(|known| (known.plies, known.margin)).unwrap_or_default();
        Self { value, plies, margin, exact: evaluation.is_some(), evaluation, ..Self::default() }
    }

    pub(crate) fn of_position(position: &Position, evaluation: Option<Evaluation>) -> Self {
        Self { to_move: Some(position.turn().to_string()), ..Self::of(evaluation) }
    }

    pub(crate) fn of_steps(
        steps: Option<u64>,
        total: Option<u64>,
        exact: bool,
        nouns: [&'static str; 2],
    ) -> Self {
        let value = if steps.is_some() { "win" } else { "loss" }.into();
        Self { value, steps, total, exact, nouns: Some(nouns), ..Self::default() }
    }

    /// That of a matrix game or an arrangement, or with `None` of any puzzle that is not solved.
    pub(crate) fn of_payoff(payoff: Option<String>) -> Self {
        Self {
            exact: payoff.is_some(),
            value: payoff.unwrap_or("unknown".into()),
            nouns: Some(["", ""]),
            ..Self::default()
        }
    }
}

/// Games and puzzles each have their own fields.
impl Serialize for Valuation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.to_move.iter().try_for_each(|mover| map.serialize_entry("to_move", mover))?;
        map.serialize_entry("value", &self.value)?;
        if self.nouns.is_some() {
            map.serialize_entry("steps", &self.steps)?;
            self.total.iter().try_for_each(|total| map.serialize_entry("total", total))?;
            map.serialize_entry("exact", &self.exact)?;
        } else {
            map.serialize_entry("plies", &self.plies)?;
            self.margin.iter().try_for_each(|margin| map.serialize_entry("margin", margin))?;
        }
        map.end()
    }
}

impl Display for Valuation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.evaluation, self.nouns) {
            (Some(evaluation), _) => evaluation.fmt(formatter),
            (_, Some(nouns @ [noun, _])) if !noun.is_empty() => {
                let steps = self.steps.map_or("impossible".into(), |steps| counted(steps, nouns));
                write!(formatter, "{}{steps}", if self.exact { "" } else { "at most " })?;
                self.total.map_or(Ok(()), |total| write!(formatter, ", {total} in all"))
            }
            _ => formatter.write_str(&self.value),
        }
    }
}
