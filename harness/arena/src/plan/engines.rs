//! The `[[engine]]` entries: their names, programs and sweeps.

use std::collections::HashSet;

use indexmap::IndexMap;
use parlour_files::{Field, Placed, Table};
use parlour_rules::text::quoted;
use parlour_rules::{Error, Result, Spec, bail, bail_if};

use super::parameters::{self, option_name};
use super::time;
use crate::journal::{
    Columns, EngineSetup, Parameter, Program, Protocol, SwapMeaning, Sweep, TimeControl,
};

const ENGINE_LIMIT: usize = 1000;
const NAME_LIMIT: usize = 1000;
const KEYS: &[&str] =
    &["name", "spec", "command", "games", "sweep", "tune", "challenger", "deterministic"];
const PROGRAM_KEYS: &[&str] = &["protocol", "init", "options", "swap", "columns"];

/// One competitor of a plan.
#[derive(Clone, Debug)]
pub(crate) struct EnginePlan {
    pub(crate) setup: EngineSetup,
    /// Where its spec or command stands.
    pub(crate) place: String,
    /// The only games that it plays.
    pub(crate) games: Option<Vec<Placed<String>>>,
    /// Where its name stands, unless that is derived from its spec.
    named_at: Option<String>,
    pub(crate) tuned: Option<Placed<Vec<Parameter>>>,
}

impl EnginePlan {
    pub(crate) fn with_setup(&self, setup: EngineSetup, place: &str) -> Self {
        Self { setup, place: place.into(), ..self.clone() }
    }
}

/// Reads the entries. `time` is for those that have no time control of their own.
pub(super) fn read(entries: &[Field<'_>], time: TimeControl) -> Result<Vec<EnginePlan>> {
    let (mut engines, mut first_entry) = (Vec::new(), None);
    for &entry in entries {
        let table = entry.table(&[KEYS, PROGRAM_KEYS, time::KEYS])?;
        let engine = read_entry(entry, &table, time)?;
        match table.get("sweep") {
            Some(sweep) => engines.extend(expand(&engine, sweep)?),
            None => engines.push(engine),
        }
        if engines.len() > ENGINE_LIMIT {
            return Err(entry.error(format_args!("the limit is {ENGINE_LIMIT} engines")));
        }
        first_entry.get_or_insert(engines.len());
    }
    if !engines.iter().any(|engine| engine.setup.challenger) {
        let challengers = &mut engines[..first_entry.unwrap_or(0)];
        challengers.iter_mut().for_each(|engine| engine.setup.challenger = true);
    }
    settle_names(&mut engines)?;
    Ok(engines)
}

fn read_entry(entry: Field<'_>, table: &Table<'_>, time: TimeControl) -> Result<EnginePlan> {
    let kind = table.one_of(&["spec", "command"])?;
    let kind = kind.ok_or_else(|| entry.error("an engine needs a spec or a command"))?;
    let mut setup = EngineSetup {
        time: time::read(table)?.unwrap_or(time),
        deterministic: table.read("deterministic", Field::flag)?,
        challenger: table.read("challenger", Field::flag)?.unwrap_or(false),
        ..EngineSetup::default()
    };
    if kind.key == "spec" {
        if let Some(stray) = PROGRAM_KEYS.iter().find_map(|key| table.get(key)) {
            return Err(stray.error("this is only for an engine with a command"));
        }
        setup.name = kind.line()?;
        if let Some(command) = Spec::command_in(&setup.name) {
            setup.program =
                Some(Program::of_command(command).map_err(|error| error.at(kind.place()))?);
        } else {
            setup.name = kind.parsed(str::parse::<Spec>)?.to_string();
            setup.spec = Some(setup.name.clone());
            // Built-in engines draw on each game's own random stream.
            setup.deterministic.get_or_insert(false);
        }
    } else {
        setup.program = Some(read_program(kind, table)?);
    }
    match table.get("name") {
        Some(name) => setup.name = name.line()?,
        None if kind.key == "spec" => {}
        None => return Err(entry.error("an engine with a command needs a name")),
    }
    let games = table.read("games", |games| {
        games.list().into_iter().map(|game| Ok(game.placed(game.line()?))).collect()
    })?;
    let named_at = table.get("name").map(Field::place);
    table.one_of(&["sweep", "tune"])?;
    let tuned = table.read("tune", |tune| Ok(tune.placed(parameters::read(tune)?)))?;
    Ok(EnginePlan { setup, place: kind.place(), games, named_at, tuned })
}

fn read_program(command: Field<'_>, table: &Table<'_>) -> Result<Program> {
    let words = command.list().into_iter().map(Field::scalar).collect::<Result<Vec<_>>>()?;
    if words.first().is_none_or(String::is_empty) {
        return Err(
            command.error("expected a program and its arguments, as in [\"./bot\", \"-q\"]")
        );
    }
    let protocol = table.read("protocol", |field| field.parsed(str::parse))?.unwrap_or_default();
    let foreign = match protocol {
        Protocol::Gtp => table.get("options"),
        _ => table.get("swap").or(table.get("columns")),
    };
    if let Some(stray) = foreign {
        return Err(stray.error(format_args!("this is not for an engine that speaks {protocol}")));
    }
    let meanings = [
        ("replay", SwapMeaning::Replay),
        ("pieces", SwapMeaning::Pieces),
        ("sides", SwapMeaning::Sides),
    ];
    let entries = table.read("options", Field::entries_as_written)?.unwrap_or_default();
    let init = table.list("init").into_iter().map(Field::line).collect::<Result<_>>()?;
    let mut options = IndexMap::new();
    for field in entries {
        options.insert(option_name(field)?, field.line_or_empty()?);
    }
    let swap = table.read("swap", |field| field.choice(&meanings))?.unwrap_or_default();
    let columns = table
        .read("columns", |field| field.choice(&[("hex", Columns::Hex), ("go", Columns::Go)]))?;
    Ok(Program {
        command: words,
        protocol,
        init,
        options,
        swap,
        columns: columns.unwrap_or_default(),
    })
}

/// One engine for each value of the sweep's key, or for each pair of values of its two.
fn expand(family: &EnginePlan, sweep: Field<'_>) -> Result<Vec<EnginePlan>> {
    let fields = sweep.entries_as_written()?;
    if !(1..=2).contains(&fields.len()) {
        return Err(sweep.error("expected one key or two, as in { iterations = [100, 1000] }"));
    }
    let (mut members, mut keys) = (vec![family.clone()], HashSet::new());
    for field in fields {
        let (key, values) = (option_name(field)?, field.list());
        bail_if!(!keys.insert(key.to_lowercase()), field.error("the key is given twice"));
        let most = ENGINE_LIMIT / members.len();
        if !(1..=most).contains(&values.len()) {
            return Err(field.error(format_args!("expected from 1 to {most} values")));
        }
        let mut seen = HashSet::new();
        for field in &values {
            let value = field.line()?;
            let twice = || field.error(format_args!("{} is given twice", quoted(&value)));
            bail_if!(!seen.insert(value.clone()), twice());
        }
        let pairs = members.iter().flat_map(|base| values.iter().map(move |&value| (base, value)));
        members = pairs.map(|(base, value)| member(base, &key, value)).collect::<Result<_>>()?;
    }
    Ok(members)
}

fn member(base: &EnginePlan, key: &str, field: Field<'_>) -> Result<EnginePlan> {
    let (value, name) = (field.line()?, &base.setup.name);
    let mut engine = base.with_setup(base.setup.clone(), &field.place());
    set_key(&mut engine.setup, key, &value).map_err(|error| error.at(field.place()))?;
    let separator = if name.contains(':') { ',' } else { ':' };
    engine.setup.name = format!("{name}{separator}{key}={value}");
    match &mut engine.setup.sweep {
        Some(sweep) => sweep.second = Some((key.into(), value)),
        unswept => *unswept = Some(Sweep::new(name, key, &value)),
    }
    Ok(engine)
}

/// Gives `key` a value: in the time control, the spec, the program's placeholders or its options.
pub(crate) fn set_key(engine: &mut EngineSetup, key: &str, value: &str) -> Result<()> {
    let (lower, placeholder) = (key.to_lowercase(), format!("{{{key}}}"));
    let mut filled = false;
    if let Some(program) = &mut engine.program {
        for text in program.command.iter_mut().chain(&mut program.init) {
            filled |= text.contains(&placeholder);
            *text = text.replace(&placeholder, value);
        }
    }
    match (&mut engine.spec, &mut engine.program) {
        _ if filled => {}
        // A built-in searcher takes its depth in its spec.
        (spec, _) if time::KEYS.contains(&&*lower) && (spec.is_none() || lower != "depth") => {
            engine.time = time::parse(&lower, value)?;
        }
        (Some(text), _) => {
            let spec: Spec = text.parse()?;
            bail_if!(spec.get(key).is_some(), "the spec sets this key too");
            *text = spec.with(key, value).to_string();
        }
        (_, Some(program)) if program.protocol != Protocol::Gtp => {
            program.options.insert(key.into(), value.into());
        }
        _ => {
            let placeholder = quoted(&placeholder);
            bail!("write {placeholder} in the command or init");
        }
    }
    Ok(())
}

/// Refuses a given name that is taken, and numbers a derived one.
fn settle_names(engines: &mut [EnginePlan]) -> Result<()> {
    let mut taken = HashSet::new();
    for engine in engines.iter() {
        let (name, place) = (&engine.setup.name, engine.named_at.as_ref());
        if name.chars().count() > NAME_LIMIT {
            let error = Error::input(format_args!("a name has at most {NAME_LIMIT} characters"));
            return Err(error.at(place.unwrap_or(&engine.place)));
        }
        if let Some(place) = place.filter(|_| !taken.insert(name.clone())) {
            let message = format!("two engines are named {}", quoted(name));
            return Err(Error::input(message).at(place));
        }
    }
    for engine in engines.iter_mut().filter(|engine| engine.named_at.is_none()) {
        let derived = engine.setup.name.clone();
        for number in 2.. {
            if taken.insert(engine.setup.name.clone()) {
                break;
            }
            engine.setup.name = format!("{derived}-{number}");
        }
    }
    Ok(())
}
