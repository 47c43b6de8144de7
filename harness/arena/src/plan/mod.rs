//! The tournament file.

mod engines;
mod games;
mod parameters;
mod rewriting;
mod time;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use engines::{EnginePlan, set_key};
pub(crate) use games::{GamePlan, OpeningPlan, OpeningSource, PLY_CEILING};
use parlour_files as files;
use parlour_files::{Document, Field, Table, whole_number};
use parlour_rules::{Error, Result, bail_if, parse_duration};
use parlour_stats::SprtModel;

use crate::file_name::file_name;
use crate::journal::{Format, SprtSetup};

const ROUND_LIMIT: u64 = 1_000_000_000_000;
const BATCH_LIMIT: u64 = 10_000;
const FILE_LIMIT: usize = 16 << 20;
const DEFAULT_MARGIN: Duration = Duration::from_millis(100);
const KEYS: &[&str] = &[
    "name",
    "seed",
    "games",
    "game",
    "engine",
    "rounds",
    "format",
    "sprt",
    "timeout",
    "time_margin",
    "log",
    "moves",
    "folder",
    "batch",
];

/// A tournament file, checked as far as can be without knowing any game.
///
/// ```
/// # use parlour_arena::Plan;
/// let plan = Plan::parse(
///     r#"
///     name = "ladder"
///     games = ["hex:size=7"]
///     engine = [{ spec = "random" }, { spec = "uct", sweep = { iterations = [100, 1000] } }]
///     "#,
/// )?;
/// assert_eq!(plan.folder_name(), "ladder");
/// # Ok::<(), parlour_rules::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) name: String,
    pub(crate) seed: u64,
    pub(crate) format: Format,
    pub(crate) rounds: Option<u64>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) time_margin: Duration,
    pub(crate) log: bool,
    pub(crate) moves: bool,
    /// The rounds of one step of a tuning.
    pub(crate) batch: Option<u64>,
    pub(crate) games: Vec<GamePlan>,
    pub(crate) engines: Vec<EnginePlan>,

    /// Where relative paths start, and outside engines run.
    pub(crate) folder: PathBuf,
}

impl Plan {
    /// Reads a tournament file.
    ///
    /// # Errors
    /// If it is unreadable or wrong; the message gives the line.
    pub fn read(path: &Path) -> Result<Self> {
        let text = files::read_text(path)?;
        if text.len() > FILE_LIMIT {
            let error = Error::input(format_args!("the file is over {} MiB", FILE_LIMIT >> 20));
            return Err(error.at(path.display()));
        }
        Self::from_text(&text, Some(path))
    }

    /// Reads the text of a tournament file whose paths start at the working folder.
    ///
    /// # Errors
    /// If it is wrong; the message gives the key.
    pub fn parse(text: &str) -> Result<Self> {
        Self::from_text(text, None)
    }

    /// The same plan with another seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The same plan with another number of rounds, unless that is out of range.
    pub fn with_rounds(self, rounds: u64) -> Result<Self> {
        let rounds = whole_number(&rounds.to_string(), 1..=ROUND_LIMIT)
            .map_err(|error| error.at("rounds"))?;
        Ok(Self { rounds: Some(rounds), ..self })
    }

    /// The same plan, keeping a log of what each outside engine says.
    #[must_use]
    pub fn with_log(self) -> Self {
        Self { log: true, ..self }
    }

    /// Where the plan's relative paths start.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The tournament's name, made safe for a folder.
    pub fn folder_name(&self) -> String {
        file_name(&self.name)
    }

    fn from_text(text: &str, path: Option<&Path>) -> Result<Self> {
        let file = path.map(|path| path.display().to_string());
        let document = Document::parse(text, file.as_deref())?;
        let top = document.root().table(&[KEYS, games::KEYS, time::KEYS])?;
        let folder = path.and_then(Path::parent).unwrap_or(Path::new(""));
        let elsewhere = top.read("folder", |field| {
            let folder = folder.join(field.text()?);
            bail_if!(!folder.is_dir(), field.error("there is no such folder"));
            Ok(folder)
        })?;
        let folder = elsewhere.as_deref().unwrap_or(folder);
        let stem = path.and_then(Path::file_stem).map(|stem| stem.to_string_lossy().into_owned());
        let mut plan = Self {
            name: top.read("name", Field::line)?.or(stem).unwrap_or_else(|| "tournament".into()),
            seed: top.read("seed", |seed| seed.number(0..=u64::MAX))?.unwrap_or(1),
            format: read_format(&top)?,
            rounds: top.read("rounds", |rounds| rounds.number(1..=ROUND_LIMIT))?,
            timeout: top.read("timeout", |timeout| timeout.parsed(parse_duration))?,
            time_margin: top
                .read("time_margin", |margin| margin.parsed(time::duration_or_zero))?
                .unwrap_or(DEFAULT_MARGIN),
            log: top.read("log", Field::flag)?.unwrap_or(false),
            moves: top.read("moves", Field::flag)?.unwrap_or(false),
            batch: top.read("batch", |batch| batch.number(1..=BATCH_LIMIT))?,
            games: games::read(&top, folder)?,
            engines: engines::read(&top.list("engine"), time::read(&top)?.unwrap_or_default())?,

            folder: folder.into(),
        };
        if plan.format != Format::Gauntlet {
            plan.engines.iter_mut().for_each(|engine| engine.setup.challenger = false);
        }
        let Some(error) = plan.fault().map(Error::input) else { return Ok(plan) };
        Err(file.into_iter().fold(error, Error::at))
    }

    /// What is wrong with the plan as a whole.
    fn fault(&self) -> Option<&'static str> {
        let sequential = matches!(self.format, Format::Sprt(_));
        if self.games.is_empty() {
            Some("there are no games; list them as in games = [\"SPEC\"]")
        } else if self.engines.iter().any(|engine| engine.tuned.is_some()) {
            let is_alone =
                self.engines.len() + self.games.len() == 2 && self.format != Format::Gauntlet;
            (!is_alone).then_some("a tuning takes one game and one engine, which plays itself")
        } else if self.engines.len() < 2 {
            Some(
                "a tournament needs two engines or more, each under [[engine]], and a tuning one with `tune`",
            )
        } else if self.batch.is_some() {
            Some("`batch` is only for a tuning")
        } else if sequential && (self.engines.len() > 2 || self.games.len() > 1) {
            Some("an SPRT takes exactly two engines and one game")
        } else if self.engines.iter().all(|engine| engine.setup.challenger) {
            Some("a gauntlet needs an engine that is not a challenger")
        } else {
            None
        }
    }
}

fn read_format(top: &Table<'_>) -> Result<Format> {
    let sprt = top.read("sprt", read_sprt)?;
    let Some(field) = top.get("format") else {
        return Ok(sprt.map_or(Format::RoundRobin, Format::Sprt));
    };
    let formats = [
        ("round-robin", Some(Format::RoundRobin)),
        ("gauntlet", Some(Format::Gauntlet)),
        ("sprt", None),
    ];
    match (field.choice(&formats)?, sprt) {
        (Some(format), None) => Ok(format),
        (None, Some(sprt)) => Ok(Format::Sprt(sprt)),
        (Some(_), Some(_)) => Err(field.error("this format does not go with sprt")),
        (None, None) => Err(field.error("add the bounds, as in sprt = { elo0 = 0, elo1 = 10 }")),
    }
}

fn read_sprt(field: Field<'_>) -> Result<SprtSetup> {
    let table = field.table(&[&["elo0", "elo1", "alpha", "beta", "model"]])?;
    let bound = |key| table.get(key).ok_or_else(|| field.error("give elo0 and elo1"))?.real();
    let models = [
        ("logistic", SprtModel::Logistic),
        ("normalised", SprtModel::Normalised),
        ("normalized", SprtModel::Normalised),
    ];
    let sprt = SprtSetup {
        elo0: bound("elo0")?,
        elo1: bound("elo1")?,
        alpha: table.read("alpha", Field::real)?.unwrap_or(0.05),
        beta: table.read("beta", Field::real)?.unwrap_or(0.05),
        model: table.read("model", |model| model.choice(&models))?.unwrap_or_default(),
    };
    sprt.test().map_err(|error| error.at(field.place()))?;
    Ok(sprt)
}
