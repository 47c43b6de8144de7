use parlour_check::Rules;
use parlour_rules::{AnyGame, AnyOracle, Error, Evaluation, Limits, Result, Score};

/// What a position takes in a growing proof, in a typical game.
const BYTES_PER_POSITION: f64 = 320.0;

/// The checker's rules, and an oracle that is asked about their positions through their text.
pub(crate) struct Prover<'a, R> {
    pub(crate) rules: &'a R,
    pub(crate) game: &'a AnyGame,
    pub(crate) oracle: &'a AnyOracle,
    pub(crate) limits: &'a Limits,
}

impl<R: Rules> Prover<'_, R> {
    pub(crate) fn evaluate(&self, state: &R::State) -> Result<Evaluation> {
        self.oracle.evaluate(&self.game.parse_position(&self.rules.text(state))?)
    }

    pub(crate) fn score(&self, state: &R::State) -> Result<Score> {
        self.evaluate(state).map(Score::from)
    }

    /// Which of the `children` is worth `at_least` this much, if the oracle can point to one.
    pub(crate) fn hint(
        &self,
        state: &R::State,
        children: &[(R::State, bool)],
        at_least: Score,
    ) -> Result<Option<usize>> {
        let position = self.game.parse_position(&self.rules.text(state))?;
        let Some((_, after)) = self.oracle.move_achieving(&position, at_least)? else {
            return Ok(None);
        };
        let (key, is_same_mover) =
            (self.rules.key(&self.rules.parse(&after.text())?), after.turn() == position.turn());
        Ok(children.iter().position(|(child, same_mover)| {
            *same_mover == is_same_mover && self.rules.key(child) == key
        }))
    }

    /// The error for an oracle that its own answers contradict.
    pub(crate) fn contradiction(&self, state: &R::State) -> Error {
        Error::failed(format_args!(
            "the solver's value of {} does not fit its moves",
            self.rules.text(state)
        ))
    }
}

/// Passes while a proof of this many positions may go on growing.
pub(crate) fn check_size(positions: usize, limits: &Limits) -> Result<()> {
    limits.check()?;
    limits.check_memory(
        positions as f64 * BYTES_PER_POSITION,
        format_args!("a proof of {positions} positions needs"),
    )
}
