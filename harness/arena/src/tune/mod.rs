//! Tuning an engine's numbers by its games against itself.

mod spsa;
mod steps;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use parlour_files::Placed;
use parlour_rules::{Error, Result, Stop, bail_if};
use rayon::prelude::*;
use spsa::{Spsa, rounded};

use crate::journal::{
    Digests, EngineSetup, FILE_NAME, Format, JournalWriter, Parameter, Setup, SprtSetup, Step,
    TuningSetup, read_tuning,
};
use crate::plan::{EnginePlan, set_key};
use crate::run::{EnginePool, SYNC_INTERVAL, agree, same};
use crate::tournament::DEFAULT_SPRT_ROUNDS;
use crate::{Event, Host, Plan, RunOptions, Tournament};

const DEFAULT_ROUNDS: u64 = 2000;
const ROUND_LIMIT: u64 = 10_000_000;

/// A tuning that is ready to [`run`](Self::run).
pub struct Tuner {
    tuning: TuningSetup,
    /// Its engines have the first values, the least and the greatest, so that a wrong range shows at once.
    trial: Tournament,
    sprt: SprtSetup,
}

/// What a finished tuning found.
#[derive(Clone, Debug)]
pub struct Tuned {
    /// What was tuned.
    pub parameters: Vec<Parameter>,
    /// The last value of each.
    pub values: Vec<f64>,
    /// The values after so many rounds, from 0 to the last.
    pub trajectory: Vec<(u64, Vec<f64>)>,
    /// How many games were forfeited.
    pub forfeits: u64,
    /// The test of the last values against the first.
    pub confirmation: Setup,
}

impl Tuner {
    /// Resolves `plan`. Nothing is written and no program is started.
    ///
    /// # Errors
    /// If it tunes nothing, or as [`Tournament::new`] for the values at the ends of the ranges.
    pub fn new(mut plan: Plan, host: &dyn Host, stop: &Stop) -> Result<Self> {
        let mut base = plan.engines.swap_remove(0);
        let Some(Placed { value: parameters, place }) = base.tuned.take() else {
            let cause = "there is nothing to tune; give one engine, with tune.KEY = { start = 1.4, min = 0.1, max = 3.0 }";
            return Err(Error::input(cause).at(&base.place));
        };
        let rounds = *plan.rounds.get_or_insert(DEFAULT_ROUNDS);
        bail_if!(rounds > ROUND_LIMIT, "rounds: a tuning has at most {ROUND_LIMIT}");
        let sprt = match std::mem::take(&mut plan.format) {
            Format::Sprt(sprt) => sprt,
            _ => SprtSetup { elo1: 10.0, alpha: 0.05, beta: 0.05, ..SprtSetup::default() },
        };
        let picks: [fn(&Parameter) -> f64; 3] = [|one| one.start, |one| one.min, |one| one.max];
        let engine = |pick| {
            let values = Vec::from_iter(parameters.iter().map(pick));
            let setup = with_values(&base.setup, &parameters, &values).map_err(|e| e.at(&place))?;
            Ok(base.with_setup(setup, &place))
        };
        plan.engines = picks.into_iter().map(engine).collect::<Result<Vec<EnginePlan>>>()?;
        plan.games[0].grade = Some(false);
        let batch = plan.batch.unwrap_or(1);
        let trial = Tournament::new(plan, host, stop)?;
        let setup = Setup { engines: vec![base.setup], moves: false, ..trial.setup.clone() };
        let tuning = TuningSetup { setup, parameters, batch, files: Default::default() };
        Ok(Self { tuning, trial, sprt })
    }

    /// Where the tuning's relative paths start.
    pub fn folder(&self) -> &Path {
        &self.trial.folder
    }

    /// Plays the steps that the journal in `out` lacks, on the threads of the current rayon pool. The folder
    /// stays locked for as long as the returned writer lives.
    ///
    /// # Errors
    /// As [`Tournament::run`].
    pub fn run(
        &self,
        host: &dyn Host,
        out: &Path,
        options: &RunOptions,
        observer: &mut dyn FnMut(Event<'_>),
    ) -> Result<(Tuned, JournalWriter)> {
        let mut warnings = crate::warnings::of_plan(&self.trial);
        warnings.extend(EnginePool::new(&self.trial, options, out, 0).try_programs(&options.stop)?);
        warnings.iter().for_each(|warning| observer(Event::Warning(warning)));
        let mut writer = JournalWriter::open(out)?;
        let mut results = self.resume(&mut writer, out, &options.stop, observer)?;

        let (sync, mut synced, writer) = (writer.syncer()?, Instant::now(), Mutex::new(writer));
        let mut spsa = Spsa::new(&self.tuning);
        let (mut trajectory, mut forfeits) = (vec![(0, spsa.values.clone())], 0);
        let total = 2 * self.tuning.setup.rounds;
        for group in spsa.groups() {
            let missing = group.clone().filter(|step| !results.contains_key(step));
            let matches = missing.map(|step| self.prepare(step, &spsa, host));
            let matches = matches.collect::<Result<Vec<_>>>()?;
            if !matches.is_empty() {
                let played = 2 * (spsa.rounds(group.start).start - 1);
                observer(Event::Progress { played, total, llr: None });
            }
            let played = matches.into_par_iter().with_max_len(1).map(|one| {
                let (step, forfeited) = one.play(out, options)?;
                writer.lock().unwrap_or_else(PoisonError::into_inner).append_step(&step)?;
                Ok((step, forfeited))
            });
            for (step, forfeited) in played.collect::<Result<Vec<_>>>()? {
                forfeited.iter().for_each(|record| observer(Event::Forfeit(record)));
                results.insert(step.number, outcome(&step));
            }
            for step in group.clone() {
                let (lead, forfeited) = results.remove(&step).unwrap_or_default();
                spsa.update(step, lead);
                forfeits += u64::from(forfeited);
            }
            trajectory.push((spsa.rounds(group.end - 1).end - 1, spsa.values.clone()));
            if synced.elapsed() > SYNC_INTERVAL {
                synced = sync().map(|()| Instant::now())?;
            }
        }
        sync()?;
        let parameters = self.tuning.parameters.clone();
        let last = parameters.iter().zip(spsa.values);
        let values = Vec::from_iter(last.map(|(parameter, value)| rounded(parameter, value, 0.5)));
        let confirmation = self.confirmation(&values)?;
        let tuned = Tuned { parameters, values, trajectory, forfeits, confirmation };
        Ok((tuned, writer.into_inner().unwrap_or_else(PoisonError::into_inner)))
    }

    /// The [`outcome`] of each step in the journal, once that is known to be of this tuning.
    fn resume(
        &self,
        writer: &mut JournalWriter,
        out: &Path,
        stop: &Stop,
        observer: &mut dyn FnMut(Event<'_>),
    ) -> Result<HashMap<u64, (i64, u32)>> {
        let mut results = HashMap::new();
        let earlier = read_tuning(&out.join(FILE_NAME), &mut |step| {
            let is_again = results.insert(step.number, outcome(&step)).is_some();
            bail_if!(is_again, "step {} is recorded twice", step.number);
            stop.check()
        })?;
        let mut now = self.tuning.clone();
        if let Some(old) = earlier.as_ref().filter(|_| !results.is_empty()) {
            // The gains depend on the number of rounds, so even that must stay.
            let all = |one: &TuningSetup| {
                let (game, engine) = (one.setup.games.first(), one.setup.engines.first());
                serde_json::json!({
                    "rounds": one.setup.rounds, "batch": one.batch, "tune": one.parameters,
                    "game": game.map(|game| &game.spec), "engine": engine.map(|engine| &engine.name),
                    "openings": game.map(|game| &game.openings),
                })
            };
            same("the tuning", &all(old), &all(&now))
                .and_then(|()| agree(&old.setup, &now.setup))
                .map_err(|error| error.at(out.display()))?;
            now.files = old.files.clone();
        }
        now.files.add(&Digests::default().read(&now.setup, &self.trial.folder, stop)?);
        now.files.add(&self.trial.engine_sources);
        now.files.changed().iter().for_each(|file| observer(Event::Warning(&file.to_string())));
        if earlier.as_ref() != Some(&now) {
            writer.append_tuning(now)?;
        }
        Ok(results)
    }

    /// Another seed gives it other random openings than those that were tuned on.
    fn confirmation(&self, values: &[f64]) -> Result<Setup> {
        let TuningSetup { setup, parameters, .. } = &self.tuning;
        let tuned = with_values(&setup.engines[0], parameters, values)?;
        let engines = [("tuned", tuned), ("start", self.trial.setup.engines[0].clone())];
        Ok(Setup {
            name: format!("{}-sprt", setup.name),
            seed: setup.seed.wrapping_add(1),
            format: Format::Sprt(self.sprt),
            rounds: DEFAULT_SPRT_ROUNDS,
            engines: engines
                .map(|(name, engine)| EngineSetup { name: name.into(), ..engine })
                .into(),
            ..self.trial.setup.clone()
        })
    }
}

/// The first side's lead, and the forfeits.
fn outcome(step: &Step) -> (i64, u32) {
    (i64::from(step.wins) - i64::from(step.losses), step.forfeits)
}

fn with_values(
    base: &EngineSetup,
    parameters: &[Parameter],
    values: &[f64],
) -> Result<EngineSetup> {
    let mut engine = base.clone();
    for (parameter, value) in parameters.iter().zip(values) {
        set_key(&mut engine, &parameter.key, &value.to_string())?;
    }
    Ok(engine)
}
