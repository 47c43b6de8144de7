//! From the arguments that a search has kept to steps that the checker can follow.

use foldhash::HashMap;
use parlour_rules::{Limits, Player, Result};

use super::carriers::{Trim, Trimmer};
use super::connection_proof::ConnectionProver;
use super::steps::{Step, Steps};
use super::wins::{Argument, ArgumentId, Position, Source};
use crate::knowledge::Set;
use crate::knowledge::analyser::Analyser;

/// What a step takes here, and later in the checker.
const BYTES_PER_STEP: f64 = 130.0;

pub(super) struct Prover<'a, const WORDS: usize> {
    pub(super) arguments: &'a [Argument<WORDS>],
    pub(super) analyser: &'a mut Analyser<WORDS>,
    pub(super) trimmer: &'a mut Trimmer<WORDS>,
    pub(super) limits: &'a Limits,
    pub(super) steps: Steps<WORDS>,
    pub(super) proved: HashMap<ArgumentId, Step<WORDS>>,
}

impl<const WORDS: usize> Prover<'_, WORDS> {
    /// Arguments rest on earlier ones, in chains too long for recursion. So those that are needed are
    /// found first, and then proved in order.
    pub(super) fn prove(&mut self, wins: impl Iterator<Item = (ArgumentId, Player)>) -> Result<()> {
        let mut winners = vec![None; self.arguments.len()];
        let mut waiting: Vec<_> = wins.collect();
        while let Some((id, winner)) = waiting.pop() {
            if winners[id as usize].replace(winner).is_none() {
                self.arguments[id as usize].for_each_premise(|then| waiting.push((then, winner)));
            }
        }
        for (id, winner) in (0..).zip(winners) {
            let Some(winner) = winner else { continue };
            self.limits.check()?;
            let steps = self.steps.0.len();
            let need = format_args!("a proof of {steps} steps needs");
            self.limits.check_memory(steps as f64 * BYTES_PER_STEP, need)?;
            let step = self.step(&self.arguments[id as usize], winner);
            self.proved.insert(id, step);
        }
        Ok(())
    }

    fn step(&mut self, argument: &Argument<WORDS>, winner: Player) -> Step<WORDS> {
        match *argument {
            Argument::Filled { position, then } => self.unfill(position, winner, then),
            Argument::Connection { position, connection } => {
                self.examine(position);
                ConnectionProver::new(self.analyser, winner, &mut self.steps).prove(connection)
            }
            Argument::Move { cell, then } => self.steps.play(self.proved[&then], cell.into()),
            Argument::Threats { position, ref threats } => self.refute(position, threats),
            Argument::Needing { own, stones, then } => {
                let then = self.proved[&then];
                let then = self.steps.with_stones(then, then.stones | (then.carrier & own));
                self.steps.with_stones(then, stones)
            }
            Argument::Turned(then) => {
                self.steps.turn(self.proved[&then], |cells| self.analyser.shape.turned(cells))
            }
        }
    }

    fn examine(&mut self, (stones, mover): Position<WORDS>) {
        self.analyser.fill_in(stones);
        self.analyser.examine(mover);
    }

    fn unfill(
        &mut self,
        position: Position<WORDS>,
        winner: Player,
        then: Option<(ArgumentId, Set<WORDS>)>,
    ) -> Step<WORDS> {
        self.analyser.fill_in(position.0);
        let (Analyser { shape, stones, fills, .. }, steps) = (&*self.analyser, &mut self.steps);
        let (own, cells) = (stones[winner.index()], shape.grid.cells());
        let (mut step, carrier) = match then {
            Some((then, carrier)) => (steps.with_stones(self.proved[&then], own), carrier),
            None => (steps.join(winner.index(), [cells, cells + 1], own), Set::EMPTY),
        };
        let mut left = own;
        self.trimmer.unfill((shape, winner), fills, [own, carrier], |trim| match trim {
            Trim::Spare(cells) => left -= cells,
            Trim::Captured(pair) => {
                step = steps.with_stones(step, left);
                step = steps.capture(step, pair);
                left = step.stones;
            }
        });
        steps.with_stones(step, left)
    }

    fn refute(&mut self, position: Position<WORDS>, threats: &[Source]) -> Step<WORDS> {
        self.examine(position);
        let (analyser, mover) = (&*self.analyser, position.1);
        let mut connections = ConnectionProver::new(analyser, !mover, &mut self.steps);
        let prove = |source: &Source| match *source {
            Source::Connection(connection) => connections.prove(connection),
            Source::Search(then) => self.proved[&then],
        };
        let mut parts: Vec<_> = threats.iter().map(prove).collect();
        let common = parts.iter().fold(analyser.shape.all, |common, part| common & part.carrier);
        if !common.is_empty() {
            parts[0] = self.steps.with_stones(parts[0], position.0[(!mover).index()]);
        }
        let kill = |cell| Some([cell, analyser.killers(mover, cell).first()?]);
        let kills: Vec<_> = (common & analyser.graphs[0].empty).cells().filter_map(kill).collect();
        self.steps.choice(&parts, &kills)
    }
}
