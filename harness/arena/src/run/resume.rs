//! What an earlier run leaves to play, and whether the plan still agrees with it.

use std::ops::Range;

use parlour_rules::text::{printable, quoted};
use parlour_rules::{Error, Result, Stop, sort_by_key};
use serde::Serialize;
use serde_json::Value;

use super::sprt::{Sample, SprtState};
use crate::Tournament;
use crate::journal::{EngineSetup, Format, GameSetup, Journal, Setup, describe};
use crate::shard::GameRanges;

/// The numbers of the games that `journal` lacks. Those that it has are shown to `test`.
pub(super) fn missing(
    tournament: &Tournament,
    journal: Option<&Journal>,
    test: &mut Option<SprtState>,
    stop: &Stop,
) -> Result<GameRanges> {
    let mut played: Vec<Range<u64>> = Vec::new();
    if let Some(journal) = journal.filter(|journal| journal.played() > 0) {
        agree(&journal.setup, &tournament.setup)?;
        let (mut round, mut opening) = (None, String::new());
        journal.visit(|_, record| {
            stop.check()?;
            let fixture = tournament.schedule.find(record).ok_or_else(|| {
                let game = describe(record);
                contradiction(format_args!("the journal has {game}, which is no longer scheduled"))
            })?;
            if round != Some((fixture.game, fixture.round)) {
                round = Some((fixture.game, fixture.round));
                opening =
                    tournament.games[fixture.game].opening(tournament.setup.seed, fixture.round);
            }
            if record.opening() != opening {
                let what =
                    format!("the opening in round {} of {}", record.round, quoted(&record.game));
                let [old, new] = [record.opening(), &opening]
                    .map(|line| Some(line).filter(|line| !line.is_empty()));
                same(&what, &old, &new)?;
            }
            test.iter_mut().for_each(|test| test.add(Sample::of(fixture, record)));
            match played.last_mut() {
                Some(last) if last.end == fixture.number => last.end += 1,
                _ => played.push(fixture.number..fixture.number + 1),
            }
            Ok(())
        })?;
    }
    sort_by_key(&mut played, |range| range.start);
    let starts = [0].into_iter().chain(played.iter().map(|range| range.end));
    let ends = played.iter().map(|range| range.start).chain([tournament.schedule.total()]);
    Ok(starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect())
}

/// Passes if the games of `old` would be played alike under `new`. The name, the watchdog, the
/// margin and what only the report reads may change. Openings are compared game by game.
pub(crate) fn agree(old: &Setup, new: &Setup) -> Result<()> {
    same("the seed", &old.seed, &new.seed)?;
    same("the format", &old.format, &new.format)?;
    if let Format::Sprt(_) = new.format {
        let tested = |setup: &Setup| setup.engines.first().map(|engine| engine.name.clone());
        same("the tested engine", &tested(old), &tested(new))?;
    }
    for before in &old.games {
        if let Some(now) = new.games.iter().find(|game| game.spec == before.spec) {
            let played = |game: &GameSetup| GameSetup {
                label: String::new(),
                graded: false,
                ungraded: None,
                table: None,
                openings: None,
                opening_keys: Default::default(),
                absent: Vec::new(),
                ..game.clone()
            };
            same(&format!("game {}", quoted(&now.label)), &played(before), &played(now))?;
        }
    }
    for before in &old.engines {
        if let Some(now) = new.engines.iter().find(|engine| engine.name == before.name) {
            let played = |engine: &EngineSetup| EngineSetup {
                deterministic: None,
                challenger: false,
                sweep: None,
                ..engine.clone()
            };
            same(&format!("engine {}", quoted(&now.name)), &played(before), &played(now))?;
        }
    }
    Ok(())
}

pub(crate) fn same<T: Serialize + PartialEq>(what: &str, old: &T, new: &T) -> Result<()> {
    let Some((what, old, new)) = difference(what, old, new) else { return Ok(()) };
    Err(contradiction(printable(&format!("{what} is {old} in the journal, but now {new}"))))
}

/// The name of the innermost field that differs, and its two values.
pub(crate) fn difference<T: Serialize + PartialEq>(
    what: &str,
    old: &T,
    new: &T,
) -> Option<(String, String, String)> {
    let json = |value| serde_json::to_value(value).unwrap_or_default();
    (old != new).then(|| json_difference(what.into(), &json(old), &json(new)))
}

fn json_difference(what: String, old: &Value, new: &Value) -> (String, String, String) {
    if let Some((name, before, now)) = differing_part(old, new) {
        return json_difference(format!("{what}: {name}"), before, now);
    }
    let shown = |value: &Value| if value.is_null() { "unset".into() } else { value.to_string() };
    (what, shown(old), shown(new))
}

fn differing_part<'a>(old: &'a Value, new: &'a Value) -> Option<(String, &'a Value, &'a Value)> {
    let parts: Vec<_> = match (old, new) {
        (Value::Object(before), Value::Object(now)) => {
            before.iter().filter_map(|(key, old)| Some((key.clone(), old, now.get(key)?))).collect()
        }
        (Value::Array(before), Value::Array(now))
            if before.len() == now.len() && before.iter().all(Value::is_object) =>
        {
            let pairs = (1..).zip(before.iter().zip(now));
            pairs.map(|(number, (old, new))| (format!("number {number}"), old, new)).collect()
        }
        _ => Vec::new(),
    };
    parts.into_iter().find(|(_, old, new)| old != new)
}

fn contradiction(difference: impl std::fmt::Display) -> Error {
    Error::input(format_args!("{difference}; undo the change, or choose another folder with --out"))
}
