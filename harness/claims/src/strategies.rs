//! The strategy that a claim names: a CSV file of positions and moves, or an engine.

use std::collections::HashMap;
use std::path::Path;

use parlour_catalog::Catalog;
use parlour_files::{Placed, Sheet, read_text};
use parlour_prove::Strategy;
use parlour_rules::{
    AnyEngine, AnyGame, Limits, Position, Result, Spec, bail_if, seeded_move, unknown_name,
};

use crate::claim::Claim;
use crate::game_case::GameCase;

pub(crate) enum Source {
    Table(StrategyFile),
    Engine(String),
}

impl Source {
    /// Reads the file, or makes sure that the engine's spec is of use. It solves nothing.
    pub(crate) fn of(catalog: &Catalog, claim: &Claim, case: &GameCase) -> Result<Option<Self>> {
        let Some(field) = &case.strategy else { return Ok(None) };
        let (Placed { value, place }, file) = (field, claim.folder.join(&field.value));
        let engines = || catalog.engines().iter().map(|entry| entry.name);
        let source = if catalog.is_engine(value) {
            Spec::check_untimed(value).map(|()| Self::Engine(value.clone()))
        } else if !value.contains('.') && !file.exists() {
            Err(unknown_name("engine", value, engines()).at("there is no such file"))
        } else {
            StrategyFile::read(&file, case.game.any(), claim.has_symmetry()).map(Self::Table)
        };
        source.map(Some).map_err(|error| error.at(place))
    }

    pub(crate) fn into_strategy(
        self,
        catalog: &Catalog,
        case: &GameCase,
        seed: u64,
        limits: &Limits,
    ) -> Result<Box<dyn Strategy>> {
        Ok(match self {
            Self::Table(table) => Box::new(table),
            Self::Engine(spec) => Box::new(Seeded {
                engine: catalog.engine(&case.game, &spec, limits)?(),
                seed,
                limits: limits.clone(),
            }),
        })
    }
}

struct Row {
    line: u64,
    position: String,
    text: String,
    after: Position,
}

/// With `symmetry`, a row also answers the positions that are equivalent to its own.
pub(crate) struct StrategyFile {
    rows: HashMap<Vec<u8>, Row>,
    symmetry: bool,
}

impl StrategyFile {
    fn key(&self, position: &Position) -> Vec<u8> {
        if self.symmetry { position.class() } else { position.text().into_bytes() }
    }

    fn read(path: &Path, game: &AnyGame, symmetry: bool) -> Result<Self> {
        let text = read_text(path)?;
        let mut table = Self { rows: HashMap::new(), symmetry };
        let hint = "a strategy has the columns position and move";
        let read = Sheet::find(&text, ["position", "move"], hint).and_then(|sheet| {
            sheet.for_each_row(|row| {
                let position = game.parse_position(row.needed[0])?;
                let (mut after, mut text) = (position.clone(), String::new());
                after
                    .play_and_record(row.needed[1], &mut text)
                    .map_err(|error| error.at("move"))?;
                table.add(&position, Row { line: row.line, position: position.text(), text, after })
            })
        });
        read.map(|()| table).map_err(|error| error.at(path.display()))
    }

    fn add(&mut self, position: &Position, row: Row) -> Result<()> {
        let (key, after) = (self.key(position), self.key(&row.after));
        if let Some(Row { line, after: earlier, .. }) = self.rows.get(&key) {
            bail_if!(self.key(earlier) != after, "line {line} gives this position another move");
        }
        self.rows.entry(key).or_insert(row);
        Ok(())
    }
}

impl Strategy for StrategyFile {
    fn choose(
        &mut self,
        position: &Position,
        _: &dyn Fn() -> Result<String>,
    ) -> Result<Option<String>> {
        let Some(row) = self.rows.get(&self.key(position)) else { return Ok(None) };
        if row.position == position.text() {
            return Ok(Some(row.text.clone()));
        }
        let mut options = position.options()?.into_iter();
        Ok(options.find(|(_, child)| child.class() == row.after.class()).map(|(text, _)| text))
    }
}

/// An engine whose chance comes from the position and the seed alone, so that it is a strategy.
struct Seeded {
    engine: Box<dyn AnyEngine>,
    seed: u64,
    limits: Limits,
}

impl Strategy for Seeded {
    fn choose(
        &mut self,
        position: &Position,
        history: &dyn Fn() -> Result<String>,
    ) -> Result<Option<String>> {
        seeded_move(&mut *self.engine, position, history, self.seed, &self.limits)
    }
}
