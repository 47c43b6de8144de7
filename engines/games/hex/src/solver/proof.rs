//! From the arguments that a search has kept to steps that the checker can follow.

use foldhash::HashMap;
use parlour_rules::{Limits, Player, Result};

use super::carriers::{Trim, Trimmer};
use super::link_proof::LinkProver;
use super::steps::{Step, Steps};
use super::wins::{Argument, ArgumentId, Position, Source};
use crate::knowledge::Set;
use crate::knowledge::study::Study;

/// What a step takes here, and later in the checker.
const BYTES_PER_STEP: f64 = 130.0;

pub(super) struct Prover<'a, const WORDS: usize> {
    pub(super) arguments: &'a [Argument<WORDS>],
    pub(super) study: &'a mut Study<WORDS>,
    pub(super) trimmer: &'a mut Trimmer<WORDS>,
    pub(super) limits: &'a Limits,
    pub(super) steps: Steps,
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
            let steps = self.steps.len();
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
            Argument::Link { position, link } => {
                self.examine(position);
                LinkProver::new(self.study, winner, &mut self.steps).prove(link)
            }
            Argument::Move { cell, then } => self.steps.play(self.proved[&then], cell.into()),
            Argument::Threats { position, ref threats } => self.refute(position, threats),
            Argument::Needing { own, stones, then } => {
                let then = self.proved[&then];
                let then = self.steps.with_stones(then, then.stones | (then.carrier & own));
                self.steps.with_stones(then, stones)
            }
            Argument::Turned(then) => {
                self.steps.turn(self.proved[&then], |cells| self.study.shape.turned(cells))
            }
        }
    }

    fn examine(&mut self, (stones, mover): Position<WORDS>) {
        self.study.fill_in(stones);
        self.study.examine(mover);
    }

    fn unfill(
        &mut self,
        position: Position<WORDS>,
        winner: Player,
        then: Option<(ArgumentId, Set<WORDS>)>,
    ) -> Step<WORDS> {
        self.study.fill_in(position.0);
        let (Study { shape, stones, fills, .. }, steps) = (&*self.study, &mut self.steps);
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
        let (study, mover) = (&*self.study, position.1);
        let mut links = LinkProver::new(study, !mover, &mut self.steps);
        let prove = |source: &Source| match *source {
            Source::Link(link) => links.prove(link),
            Source::Search(then) => self.proved[&then],
        };
        let mut parts: Vec<_> = threats.iter().map(prove).collect();
        let common = parts.iter().fold(study.shape.all, |common, part| common & part.carrier);
        if !common.is_empty() {
            parts[0] = self.steps.with_stones(parts[0], position.0[(!mover).index()]);
        }
        let kill = |cell| Some([cell, study.killers(mover, cell).first()?]);
        let kills: Vec<_> = (common & study.graphs[0].empty).cells().filter_map(kill).collect();
        self.steps.choice(&parts, &kills)
    }
}
