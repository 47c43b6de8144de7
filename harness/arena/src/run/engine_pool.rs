//! The engines that one thread keeps ready.

use std::path::Path;
use std::time::Instant;

use indexmap::IndexSet;
use parlour_rules::text::quoted;
use parlour_rules::{Error, Player, Result, Stop, Value};

use super::RunOptions;
use crate::Tournament;
use crate::entrant::{BuiltIn, Entrant, Failure};
use crate::file_name::file_name;
use crate::journal::{Fixture, GameRecord, Reason};
use crate::outside::{Launch, OutsideEngine, QUIT_TIME};
use crate::referee::Referee;
use crate::tournament::PreparedGame;
use crate::warnings::about;

/// How many outside programs a thread keeps running, and how many built-in engines it keeps.
const KEPT: usize = 4;
/// In a replay, how often one move may be asked for again.
const RETRIES: u32 = 10;

/// An outside program serves for every game; a built-in engine is made for one.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key {
    engine: usize,
    game: Option<usize>,
}

pub(crate) struct EnginePool<'a> {
    tournament: &'a Tournament,
    options: &'a RunOptions,
    out: &'a Path,
    thread: usize,
    /// The one that played last is at the end.
    ready: Vec<(Key, Box<dyn Entrant>)>,
    /// Those that nobody has been told of yet.
    pub(super) warnings: Vec<String>,
    /// The engines that did not leave when they were told to.
    lingerers: Vec<usize>,
}

impl<'a> EnginePool<'a> {
    pub(crate) fn new(
        tournament: &'a Tournament,
        options: &'a RunOptions,
        out: &'a Path,
        thread: usize,
    ) -> Self {
        Self {
            tournament,
            options,
            out,
            thread,
            ready: Vec::new(),
            warnings: Vec::new(),
            lingerers: Vec::new(),
        }
    }

    /// Takes each outside program through its handshake and the start of each of its games, and
    /// returns a warning for each setting that may miss its aim.
    pub(crate) fn try_programs(&mut self, stop: &Stop) -> Result<Vec<String>> {
        let mut warnings = IndexSet::new();
        let Tournament { setup, games, .. } = self.tournament;
        let programs = setup.engines.iter().enumerate().filter(|(_, one)| one.program.is_some());
        for (index, engine) in programs {
            let own = setup
                .games
                .iter()
                .zip(games)
                .filter(|(rules, _)| !rules.absent.contains(&engine.name));
            for (_, PreparedGame { game, .. }) in own {
                let [(key, mut entrant, _)] = self.seat([Key { engine: index, game: None }]);
                let begun = entrant.begin(game, engine.time, 1, stop);
                let doubts = begun.and_then(|()| entrant.doubts(game, engine.time, stop));
                let doubts =
                    doubts.map_err(|failure| self.set_up_fault(key, &mut *entrant, failure, ""))?;
                warnings.extend(doubts.iter().map(|words| about(engine, words)));
                self.ready.push((key, entrant));
            }
        }
        Ok(warnings.into_iter().collect())
    }

    /// A program that cannot get ready forfeits nothing: the fault is in how it was set up.
    fn set_up_fault(
        &self,
        key: Key,
        entrant: &mut dyn Entrant,
        failure: Failure,
        when: &str,
    ) -> Error {
        let error = match failure {
            Failure::Abort(error) => error,
            Failure::Forfeit(_, message) => {
                let headline = format!(
                    "{} {when}{message}",
                    quoted(&self.tournament.setup.engines[key.engine].name)
                );
                let lines = [vec![headline], entrant.last_lines()].concat();
                Error::input(lines.join("\n  "))
            }
        };
        error.at(&self.tournament.engine_places[key.engine])
    }

    /// Lets the programs leave, with time to save their state.
    pub(super) fn finish(&mut self) {
        let ready = std::mem::take(&mut self.ready);
        self.dismiss(ready);
    }

    fn dismiss(&mut self, mut leaving: Vec<(Key, Box<dyn Entrant>)>) {
        leaving.iter_mut().for_each(|(_, entrant)| entrant.quit());
        let deadline = Instant::now() + QUIT_TIME;
        for (key, mut entrant) in leaving {
            // One that has outstayed its time before would only hold up the run again.
            if !self.lingerers.contains(&key.engine)
                && !entrant.leaves_by(deadline, &self.options.stop)
            {
                let words = format!(
                    "was still running {} s after `quit`, and was killed",
                    QUIT_TIME.as_secs()
                );
                self.warnings.push(about(&self.tournament.setup.engines[key.engine], &words));
                self.lingerers.push(key.engine);
            }
        }
    }

    pub(crate) fn play(&mut self, referee: &Referee<'_>, fixture: Fixture) -> Result<GameRecord> {
        match self.play_once(referee, fixture)? {
            // A built-in engine shares this process, and so its delays: a suspended run, say. A fresh
            // game repeats exactly. But delays that keep coming would spoil every game, so in the
            // replay it is single moves that are tried again.
            (record, Some(Key { game: Some(_), .. })) if record.reason == Reason::Time => {
                Ok(self.play_once(&Referee { retries: RETRIES, ..*referee }, fixture)?.0)
            }
            (record, _) => Ok(record),
        }
    }

    /// The record, and the engine that forfeited. That one is dropped, to be started afresh.
    fn play_once(
        &mut self,
        referee: &Referee<'_>,
        fixture: Fixture,
    ) -> Result<(GameRecord, Option<Key>)> {
        let built_in = |engine: usize| self.tournament.setup.engines[engine].program.is_none();
        let keys = fixture
            .seats
            .map(|engine| Key { engine, game: built_in(engine).then_some(fixture.game) });
        let mut seated = self.seat(keys);
        for (key, entrant, _) in
            seated.iter_mut().filter(|(key, _, is_new)| *is_new && key.game.is_none())
        {
            let (game, engine) = (
                &self.tournament.games[fixture.game].game,
                &self.tournament.setup.engines[key.engine],
            );
            let when = "cannot be started again, so the run stops; mend that, and the same command will resume. It ";
            entrant
                .begin(game, engine.time, 1, referee.stop)
                .map_err(|failure| self.set_up_fault(*key, &mut **entrant, failure, when))?;
        }
        let record =
            referee.play(fixture, seated.each_mut().map(|(_, entrant, _)| &mut **entrant as _));
        self.ready.extend(seated.map(|(key, entrant, _)| (key, entrant)));
        let record = record?;
        let loser = usize::from(record.result.value_for(Player::First) == Value::Win);
        let at_fault = record.fault.is_some().then_some(keys[loser]);
        self.ready.retain(|(key, _)| Some(*key) != at_fault);
        Ok((record, at_fault))
    }

    /// Each entrant, and whether it is new.
    fn seat<const N: usize>(&mut self, keys: [Key; N]) -> [(Key, Box<dyn Entrant>, bool); N] {
        let found = keys.map(|key| {
            let index = self.ready.iter().position(|(ready, _)| *ready == key);
            (key, index.map(|index| self.ready.remove(index).1))
        });
        for (key, _) in found.iter().filter(|(_, entrant)| entrant.is_none()) {
            if key.game.is_some() {
                self.ready.retain(|(other, _)| other.game.is_none() || other.game == key.game);
            }
            // The schedule goes round and round, so the engine that played last is needed latest.
            let alike = |other: &Key| other.game == key.game;
            let count =
                self.ready.iter().map(|(key, _)| key).chain(&keys).filter(|key| alike(key)).count();
            if count > KEPT
                && let Some(last) = self.ready.iter().rposition(|(key, _)| alike(key))
            {
                let spare = self.ready.remove(last);
                self.dismiss(vec![spare]);
            }
        }
        found.map(|(key, entrant)| {
            entrant.map_or_else(|| (key, self.make(key), true), |entrant| (key, entrant, false))
        })
    }

    fn make(&self, key: Key) -> Box<dyn Entrant> {
        let Tournament { setup, games, folder, log, .. } = self.tournament;
        let engine = &setup.engines[key.engine];
        if let Some(program) = &engine.program {
            let name =
                format!("{}-{}.{}.log", key.engine + 1, file_name(&engine.name), self.thread + 1);
            return Box::new(OutsideEngine::new(Launch {
                program: program.clone(),
                folder: folder.clone(),
                guard: self.options.guard.clone(),
                log: log.then(|| self.out.join("logs").join(name)),
                timeout: setup.timeout,
            }));
        }
        let factory = key.game.and_then(|game| games[game].factories[key.engine].as_ref());
        let factory = factory.expect("the schedule seats an engine only at its own games");
        Box::new(BuiltIn::new(factory(), engine.spec.as_deref().unwrap_or_default()))
    }
}

impl Drop for EnginePool<'_> {
    fn drop(&mut self) {
        // Each program gets a moment to leave, and they should not take it in turn.
        self.ready.iter_mut().for_each(|(_, entrant)| entrant.quit());
    }
}
