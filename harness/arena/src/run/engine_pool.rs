//! The engines that one thread keeps ready.

use std::path::Path;

use parlour_rules::text::quoted;
use parlour_rules::{Error, Player, Result, Stop, Value};

use super::RunOptions;
use crate::Tournament;
use crate::entrant::{BuiltIn, Entrant, Failure};
use crate::file_name::file_name;
use crate::journal::{Fixture, GameRecord, Reason};
use crate::outside::{Launch, OutsideEngine};
use crate::referee::Referee;
use crate::warnings::{undeclared, unsupported_time};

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

pub(super) struct EnginePool<'a> {
    tournament: &'a Tournament,
    options: &'a RunOptions,
    out: &'a Path,
    thread: usize,
    /// The one that played last is at the end.
    ready: Vec<(Key, Box<dyn Entrant>)>,
}

impl<'a> EnginePool<'a> {
    pub(super) fn new(
        tournament: &'a Tournament,
        options: &'a RunOptions,
        out: &'a Path,
        thread: usize,
    ) -> Self {
        Self { tournament, options, out, thread, ready: Vec::new() }
    }

    /// Takes each outside program through its handshake and the start of each of its games, and
    /// returns a warning for each that cannot be told its time control.
    pub(super) fn try_programs(&mut self, stop: &Stop) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        let Tournament { setup, games, engine_places, .. } = self.tournament;
        let programs = setup.engines.iter().enumerate().filter(|(_, one)| one.program.is_some());
        for (index, engine) in programs {
            for (rules, prepared) in setup.games.iter().zip(games) {
                if rules.absent.contains(&engine.name) {
                    continue;
                }
                let [mut seated] = self.seat([Key { engine: index, game: None }]);
                match seated.1.begin(&prepared.game, engine.time, 1, stop) {
                    Ok(()) => {
                        let is_supported = seated.1.supports(engine.time);
                        warnings.extend((!is_supported).then(|| unsupported_time(engine)));
                        warnings.extend(undeclared(engine, seated.1.undeclared_options()));
                        self.ready.push(seated);
                    }
                    Err(Failure::Abort(error)) => return Err(error),
                    Err(Failure::Forfeit(_, message)) => {
                        let mut lines = vec![format!("{} {message}", quoted(&engine.name))];
                        lines.extend(seated.1.last_lines());
                        return Err(Error::input(lines.join("\n  ")).at(&engine_places[index]));
                    }
                }
            }
        }
        warnings.dedup();
        Ok(warnings)
    }

    pub(super) fn play(&mut self, referee: &Referee<'_>, fixture: Fixture) -> Result<GameRecord> {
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
        let [mut first, mut second] = self.seat(keys);
        let record = referee.play(fixture, [&mut *first.1, &mut *second.1]);
        self.ready.extend([first, second]);
        let record = record?;
        let loser = usize::from(record.result.value_for(Player::First) == Value::Win);
        let at_fault = record.fault.is_some().then_some(keys[loser]);
        self.ready.retain(|(key, _)| Some(*key) != at_fault);
        Ok((record, at_fault))
    }

    fn seat<const N: usize>(&mut self, keys: [Key; N]) -> [(Key, Box<dyn Entrant>); N] {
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
                self.ready.remove(last);
            }
        }
        found.map(|(key, entrant)| (key, entrant.unwrap_or_else(|| self.make(key))))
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
