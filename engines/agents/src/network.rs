//! A user's network, which sees many positions at once, and the engine that plays what it says.

use std::sync::Arc;

use parlour_rules::{
    AnyEngine, Encoding, Error, ErrorKind, Limits, MoveDistribution, Position, Reply, Result, Turn,
    bail_if,
};

/// Positions as arrays, a row each.
#[derive(Default)]
pub struct Batch {
    /// How many there are.
    pub rows: usize,
    /// Their observations.
    pub observations: Vec<f32>,
    /// For each action, whether it is legal.
    pub masks: Vec<bool>,
}

impl Batch {
    /// The size of one row.
    pub fn row_bytes(encoding: &Encoding) -> f64 {
        4.0 * encoding.observation_len() as f64 + encoding.action_count() as f64
    }

    /// Of these positions.
    ///
    /// # Errors
    /// As [`Encoding::encode`].
    pub fn of(encoding: &Encoding, positions: &[&Position]) -> Result<Self> {
        let mut batch = Self::zeros(encoding, positions.len());
        for (row, position) in positions.iter().enumerate() {
            batch.write(encoding, row, position)?;
        }
        Ok(batch)
    }

    pub(crate) fn zeros(encoding: &Encoding, rows: usize) -> Self {
        Self {
            rows,
            observations: vec![0.0; rows * encoding.observation_len()],
            masks: vec![false; rows * encoding.action_count()],
        }
    }

    #[inline]
    pub(crate) fn write(
        &mut self,
        encoding: &Encoding,
        row: usize,
        position: &Position,
    ) -> Result<()> {
        let (length, width) = (encoding.observation_len(), encoding.action_count());
        encoding.encode(
            position,
            &mut self.observations[row * length..][..length],
            &mut self.masks[row * width..][..width],
        )
    }
}

/// What a network says of a [`Batch`].
pub struct Prediction {
    /// For each row and action. Those of illegal actions are ignored, and the others scaled to add up to 1.
    pub probabilities: Vec<f64>,
    /// For each row, from -1 to 1 for the side to move. A network that is only a policy has none.
    pub values: Option<Vec<f64>>,
}

/// A batched policy, with or without values.
pub type Network = Arc<dyn Fn(Batch) -> Result<Prediction> + Send + Sync>;

/// A wrong answer is the network's fault, for which it forfeits a game.
pub(crate) fn fault(position: &Position, cause: std::fmt::Arguments<'_>) -> Error {
    Error::new(ErrorKind::Crashed, format_args!("gave {cause} in {}", position.text()))
}

impl Prediction {
    /// The probability of each listed move of the `position` in this `row`.
    pub(crate) fn priors(
        &self,
        encoding: &Encoding,
        row: usize,
        position: &Position,
    ) -> Result<Vec<f64>> {
        let (all, mut actions) = (&self.probabilities[row * encoding.action_count()..], Vec::new());
        encoding.list_actions(position, &mut actions)?;
        let priors = Vec::from_iter(actions.iter().map(|&action| all[action]));
        if let Some(wrong) = priors.iter().find(|prior| !(prior.is_finite() && **prior >= 0.0)) {
            return Err(fault(position, format_args!("the probability {wrong}")));
        }
        let sum: f64 = priors.iter().sum();
        bail_if!(sum == 0.0, fault(position, format_args!("no legal move any probability")));
        Ok(priors.into_iter().map(|prior| prior / sum).collect())
    }
}

/// Draws each move by the network's probabilities.
pub struct NetworkPolicy {
    /// Of its game.
    pub encoding: Arc<Encoding>,
    /// The network.
    pub network: Network,
}

impl NetworkPolicy {
    fn ask(&self, positions: &[&Position]) -> Result<Vec<MoveDistribution>> {
        let prediction = (self.network)(Batch::of(&self.encoding, positions)?)?;
        let of_row = |(row, position): (usize, &&Position)| {
            prediction.priors(&self.encoding, row, position).map(MoveDistribution::Listed)
        };
        positions.iter().enumerate().map(of_row).collect()
    }
}

impl AnyEngine for NetworkPolicy {
    fn choose(
        &mut self,
        position: &Position,
        turn: &mut Turn<'_>,
        text: &mut String,
    ) -> Result<Reply> {
        text.push_str(&self.ask(&[position])?.swap_remove(0).draw(position, turn.rng)?);
        Ok(Reply::Moved)
    }

    fn distributions(
        &mut self,
        positions: &[&Position],
        _: &Limits,
    ) -> Option<Result<Vec<MoveDistribution>>> {
        Some(self.ask(positions))
    }
}
