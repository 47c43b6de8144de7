//! One step of a tuning: a short match between two settings.

use std::ops::Range;
use std::path::Path;

use parlour_rules::{Player, Result, Value, catch_abandoned};

use super::spsa::Spsa;
use super::{Tuner, with_values};
use crate::journal::{EngineSetup, GameRecord, Setup, Step};
use crate::run::{EnginePool, referee};
use crate::tournament::{PreparedGame, factory};
use crate::{Host, RunOptions, Tournament};

pub(super) struct Match {
    tournament: Tournament,
    rounds: Range<u64>,
    /// With no results yet.
    step: Step,
}

impl Tuner {
    pub(super) fn prepare(&self, number: u64, spsa: &Spsa<'_>, host: &dyn Host) -> Result<Match> {
        let [plus, minus] = spsa.sides(number);
        let (trial, mut engines, mut factories) = (&self.trial, Vec::new(), Vec::new());
        for (name, values) in [("plus", &plus), ("minus", &minus)] {
            let engine =
                with_values(&self.tuning.setup.engines[0], &self.tuning.parameters, values);
            let built = engine.and_then(|engine| {
                factories.push(factory(&engine, &trial.games[0].game, host)?);
                Ok(EngineSetup { name: name.into(), ..engine })
            });
            engines.push(built.map_err(|error| error.at(&trial.engine_places[0]))?);
        }
        let setup = Setup { engines, ..self.tuning.setup.clone() };
        let game = PreparedGame { factories, ..trial.games[0].clone() };
        let step = Step { number, plus, minus, wins: 0, draws: 0, losses: 0, forfeits: 0 };
        Ok(Match { tournament: trial.with(setup, game)?, rounds: spsa.rounds(number), step })
    }
}

impl Match {
    /// The step with its results, and the games that were forfeited.
    pub(super) fn play(self, out: &Path, options: &RunOptions) -> Result<(Step, Vec<GameRecord>)> {
        let Self { tournament, rounds, mut step } = self;
        let referee = referee(&tournament, options.threads, &options.stop);
        let thread = rayon::current_thread_index().unwrap_or(0);
        let (mut forfeited, mut played) = (Vec::new(), Ok(()));
        options.thread_scope.unwrap_or(|work| work())(Box::new(|| {
            let mut pool = EnginePool::new(&tournament, options, out, thread);
            let numbers = 2 * (rounds.start - 1)..2 * (rounds.end - 1);
            played = numbers.filter_map(|number| tournament.schedule.fixture(number)).try_for_each(
                |fixture| {
                    let record = catch_abandoned(|| pool.play(&referee, fixture))?;
                    *match record.result.value_for(Player::BOTH[fixture.seats[0]]) {
                        Value::Win => &mut step.wins,
                        Value::Draw => &mut step.draws,
                        Value::Loss => &mut step.losses,
                    } += 1;
                    forfeited.extend(record.fault.is_some().then_some(record));
                    options.stop.check()
                },
            );
        }));
        step.forfeits = forfeited.len() as u32;
        played.map(|()| (step, forfeited))
    }
}
