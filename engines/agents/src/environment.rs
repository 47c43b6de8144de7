//! Games that are stepped by actions, for reinforcement learning.

use std::sync::Arc;

use parlour_rules::{
    Encoding, Error, KeyIndex, Outcome, Player, Position, Result, Rng, Value, bail, bail_if,
};

use crate::Batch;

/// When a referee stops a game.
#[derive(Clone, Copy, Debug)]
pub struct Truncation {
    /// Once a position has arisen this often; 0 for never.
    pub repetitions: u32,
    /// At this many plies.
    pub ply_limit: u32,
}

/// What came of one action.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Step {
    /// For the side that moved: 1, 0 or -1 at the end of the game, and 0 before.
    pub reward: f32,
    /// Whether the game has ended, for any reason.
    pub is_done: bool,
    /// Whether it was the referee who ended it.
    pub is_truncated: bool,
}

/// One game in progress.
pub struct Environment {
    encoding: Arc<Encoding>,
    truncation: Truncation,
    start: Position,
    position: Position,
    plies: u32,
    seen: KeyIndex,
    /// How often each of those positions has arisen.
    counts: Vec<u32>,
    identity: String,
}

impl Environment {
    /// At the start.
    ///
    /// # Errors
    /// If the game is over there.
    pub fn new(start: Position, encoding: Arc<Encoding>, truncation: Truncation) -> Result<Self> {
        bail_if!(start.outcome().is_some(), "the game is over before any move");
        let (position, (plies, seen, counts, identity)) = (start.clone(), Default::default());
        let mut environment =
            Self { encoding, truncation, start, position, plies, seen, counts, identity };
        environment.reset();
        Ok(environment)
    }

    /// Where play stands.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Goes back to the start.
    pub fn reset(&mut self) {
        (self.position, self.plies) = (self.start.clone(), 0);
        self.seen.clear();
        self.counts.clear();
        self.is_stopped();
    }

    /// Makes the move of `action`.
    ///
    /// # Errors
    /// If it is illegal; nothing changes then.
    pub fn step(&mut self, action: i64) -> Result<Step> {
        let mover = self.position.turn();
        let text = self.encoding.move_text(action)?;
        self.position.play(text).map_err(|error| error.at(format_args!("action {action}")))?;
        self.plies += 1;
        let step = |outcome: Outcome, is_truncated| Step {
            reward: outcome.value_for(mover).sign().into(),
            is_done: true,
            is_truncated,
        };
        Ok(match self.position.outcome() {
            Some(outcome) => step(outcome, false),
            None if self.is_stopped() => {
                let lead = self.position.lead_if_stopped().unwrap_or(0);
                step(Value::of_lead(lead).outcome(self.position.turn()), true)
            }
            None => Step::default(),
        })
    }

    /// Counts the position, and says whether the referee ends the game at it.
    fn is_stopped(&mut self) -> bool {
        let is_repeated = self.truncation.repetitions > 0 && {
            self.identity.clear();
            self.position.write_identity(&mut self.identity);
            let number = self.seen.insert(self.identity.as_bytes()).0 as usize;
            self.counts.resize(self.seen.len(), 0);
            self.counts[number] += 1;
            self.counts[number] >= self.truncation.repetitions
        };
        is_repeated || self.plies >= self.truncation.ply_limit
    }
}

/// Environments of one game that step together. A game that ends starts again.
pub struct VectorEnvironment {
    environments: Vec<Environment>,
    /// The legal actions of each, as last shown.
    masks: Vec<bool>,
}

/// The games of a [`VectorEnvironment`], after any have started again.
pub struct Snapshot {
    /// Their observations and legal actions.
    pub batch: Batch,
    /// Who is to move in each.
    pub turns: Vec<Player>,
    /// What came of the last action in each.
    pub steps: Vec<Step>,
}

impl VectorEnvironment {
    /// With `count` games like `first`, at the start.
    ///
    /// # Errors
    /// If there are none.
    pub fn new(first: &Environment, count: usize) -> Result<Self> {
        bail_if!(count == 0, "there must be at least one environment");
        let copy =
            |_| Environment::new(first.start.clone(), first.encoding.clone(), first.truncation);
        let mut all =
            Self { environments: (0..count).map(copy).collect::<Result<_>>()?, masks: Vec::new() };
        all.reset().map(|_| all)
    }

    /// The games.
    pub fn environments(&self) -> &[Environment] {
        &self.environments
    }

    /// A uniformly random legal action for each game.
    pub fn random_actions(&self, rng: &mut Rng) -> Vec<i64> {
        let draw = |mask: &[bool]| {
            let place = rng.below(mask.iter().filter(|&&is_legal| is_legal).count());
            (0..)
                .zip(mask)
                .filter(|(_, is_legal)| **is_legal)
                .nth(place)
                .map_or(0, |(action, _)| action)
        };
        self.masks.chunks(self.masks.len() / self.environments.len()).map(draw).collect()
    }

    /// Starts every game again.
    ///
    /// # Errors
    /// If the start has no observation.
    pub fn reset(&mut self) -> Result<Snapshot> {
        self.advance(&mut |_, environment| {
            environment.reset();
            Ok(Step::default())
        })
    }

    /// Makes one move in each game.
    ///
    /// # Errors
    /// If there is not one legal action for each; no game moves then.
    pub fn step(&mut self, actions: &[i64]) -> Result<Snapshot> {
        let (count, given) = (self.environments.len(), actions.len());
        bail_if!(given != count, "there are {count} environments, but {given} actions");
        let masks = self.masks.chunks(self.masks.len() / count);
        for (number, (&action, mask)) in actions.iter().zip(masks).enumerate() {
            if usize::try_from(action).ok().and_then(|action| mask.get(action)) != Some(&true) {
                let Environment { encoding, position, .. } = &self.environments[number];
                let here = |error: Error| error.at(format_args!("environment {number}"));
                let text = encoding.move_text(action).map_err(here)?;
                bail!(
                    "environment {number}: action {action}, {text}, is illegal in {}",
                    position.text()
                );
            }
        }
        self.advance(&mut |number, environment| {
            let step = environment.step(actions[number])?;
            if step.is_done {
                environment.reset();
            }
            Ok(step)
        })
    }

    fn advance(
        &mut self,
        change: &mut impl FnMut(usize, &mut Environment) -> Result<Step>,
    ) -> Result<Snapshot> {
        let (encoding, count) = (self.environments[0].encoding.clone(), self.environments.len());
        let (mut batch, mut turns, mut steps) =
            (Batch::zeros(&encoding, count), Vec::with_capacity(count), Vec::with_capacity(count));
        for (number, environment) in self.environments.iter_mut().enumerate() {
            steps.push(change(number, environment)?);
            turns.push(environment.position.turn());
            batch.write(&encoding, number, &environment.position)?;
        }
        self.masks.clone_from(&batch.masks);
        Ok(Snapshot { batch, turns, steps })
    }
}
