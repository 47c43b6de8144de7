//! A run's setup as a tournament file again.

use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use toml::{Table, Value};

use crate::journal::{EngineSetup, Format, GameSetup, Protocol, Setup, TimeControl};

/// Lines of `key = value`, in the order of their writing.
#[derive(Default)]
struct Lines(String);

impl Lines {
    /// Leaves out what has no value, such as `None`.
    fn set(&mut self, key: &str, value: impl Serialize) {
        if let Ok(value) = Value::try_from(value) {
            self.0 += &format!("{key} = {value}\n");
        }
    }

    fn game(&mut self, game: &GameSetup) {
        self.0 += "\n[[game]]\n";
        self.set("spec", &game.label);
        self.set("openings", Some(&game.opening_keys).filter(|keys| !keys.is_empty()));
        self.set("repetitions", game.repetitions);
        self.set("ply_limit", Some(game.ply_limit).filter(|_| !game.finish_wins));
        self.set("grade", game.graded);
        self.set("table", &game.table);
    }

    fn engine(&mut self, engine: &EngineSetup, games: &[GameSetup]) {
        self.0 += "\n[[engine]]\n";
        self.set("name", &engine.name);
        self.set("spec", &engine.spec);
        if let Some(program) = &engine.program {
            self.set("command", &program.command);
            self.set("protocol", program.protocol);
            self.set("init", Some(&program.init).filter(|lines| !lines.is_empty()));
            // A table of `toml` would sort them.
            for (name, value) in &program.options {
                self.set(&format!("options.{}", Value::from(name.as_str())), value);
            }
            self.set("columns", Some(program.columns).filter(|columns| !columns.is_usual()));
            self.set("swap", Some(program.swap).filter(|_| program.protocol == Protocol::Gtp));
        }
        match engine.time {
            TimeControl::None => {}
            TimeControl::MoveTime(time) => self.set("move_time", text(time)),
            TimeControl::Clock { base, increment } => {
                self.set("clock", format!("{}+{}", text(base), text(increment)))
            }
            TimeControl::Nodes(count) => self.set("nodes", count),
            TimeControl::Depth(plies) => self.set("depth", plies),
        }
        self.set("deterministic", engine.deterministic.filter(|&is| is || engine.spec.is_none()));
        self.set("challenger", engine.challenger.then_some(true));
        let own = games.iter().filter(|game| !game.absent.contains(&engine.name));
        let own: Vec<_> = own.map(|game| &game.spec).collect();
        self.set("games", Some(&own).filter(|own| own.len() < games.len()));
    }
}

fn text(time: Duration) -> String {
    humantime::format_duration(time).to_string()
}

impl Setup {
    /// A tournament file that plays the same games. A sweep is written as its engines.
    pub fn tournament_file(&self) -> String {
        self.tournament_file_for(None)
    }

    /// The same, with paths that start at `folder` and not where the file is.
    pub fn tournament_file_for(&self, folder: Option<&Path>) -> String {
        let mut lines = Lines::default();
        lines.set("name", &self.name);
        lines.set("folder", folder);
        // TOML's numbers end at 2^63.
        let seed = i64::try_from(self.seed).map_or(self.seed.to_string().into(), Value::from);
        lines.set("seed", seed);
        lines.set("rounds", self.rounds);
        match self.format {
            Format::RoundRobin => {}
            Format::Gauntlet => lines.set("format", "gauntlet"),
            Format::Sprt(test) => lines.set("sprt", Table::try_from(test).ok()),
        }
        lines.set("timeout", text(self.timeout));
        lines.set("time_margin", text(self.time_margin));
        lines.set("moves", self.moves.then_some(true));
        self.games.iter().for_each(|game| lines.game(game));
        self.engines.iter().for_each(|engine| lines.engine(engine, &self.games));
        lines.0
    }
}
