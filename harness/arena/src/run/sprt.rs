//! A sequential test that sees the rounds in order, whatever order they finish in.

use std::collections::BTreeMap;

use parlour_rules::{Player, Result};
use parlour_stats::{Counts, Sprt};

use crate::journal::{Fixture, Format, GameResult, Setup, Verdict};

pub(super) struct SprtState {
    test: Sprt,
    pairs: [u64; 5],
    /// The rounds in `pairs`: all from the first.
    rounds: u64,
    /// For later rounds: the games finished, and the tested engine's half points.
    waiting: BTreeMap<u64, (u8, usize)>,
    pub(super) verdict: Option<Verdict>,
}

impl SprtState {
    pub(super) fn of(setup: &Setup) -> Result<Option<Self>> {
        let Format::Sprt(sprt) = setup.format else { return Ok(None) };
        let test = sprt.test()?;
        Ok(Some(Self { test, pairs: [0; 5], rounds: 0, waiting: BTreeMap::new(), verdict: None }))
    }

    pub(super) fn add(&mut self, fixture: Fixture, result: GameResult) {
        let tested = if fixture.seats[0] == 0 { Player::First } else { Player::Second };
        let (games, half_points) = self.waiting.entry(fixture.round).or_default();
        *games += 1;
        *half_points += result.value_for(tested) as usize;
        while self.verdict.is_none()
            && let Some(&(2, half_points)) = self.waiting.get(&(self.rounds + 1))
        {
            self.rounds += 1;
            self.waiting.remove(&self.rounds);
            self.pairs[half_points] += 1;
            let accepted = self.test.verdict(&Counts::Pairs(self.pairs));
            self.verdict =
                accepted.map(|accepted| Verdict { accepted, rounds: self.rounds, llr: self.llr() });
        }
    }

    pub(super) fn llr(&self) -> f64 {
        self.test.llr(&Counts::Pairs(self.pairs))
    }
}
