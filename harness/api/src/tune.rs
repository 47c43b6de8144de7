//! From a tuning file to the tuned values, and the test that confirms them.

use std::fmt::{self, Display};
use std::path::{Component, Path, PathBuf};

use parlour_arena::{Plan, Tuned, Tuner};
use parlour_files::{check_output_folder, write_text};
use parlour_rules::text::{printable, quoted};
use parlour_rules::{Error, Result};
use serde::Serialize;

use crate::tournament::{before_play, usual_folder, with_advice};
use crate::{Parlour, Summary, TournamentRequest};

const FILES: &[&str] = &["tuning.csv", "sprt.toml", "plots/*.svg", "plots/*.png", "logs/*.log"];
/// A value within this share of its range from an end may have been held back by it.
const NEAR_AN_END: f64 = 0.02;

/// What to [`tune`](Parlour::tune).
///
/// ```
/// # use parlour_api as parlour;
/// let request = parlour::TuneRequest::new("missing.toml");
/// assert!(parlour::Parlour::default().tune(&request).is_err());
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TuneRequest {
    /// A tournament file of one game and one engine, which has a `tune` table.
    pub file: PathBuf,
    /// The folder for the results; by default `results/NAME`.
    pub out: Option<PathBuf>,
    /// Replaces the file's number of rounds.
    pub rounds: Option<u64>,
    /// Also plays the SPRT, into the folder's `sprt`.
    pub confirm: bool,
}

impl TuneRequest {
    /// For a tuning file.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// assert!(!parlour::TuneRequest::new("uct.toml").confirm);
    /// ```
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self { file: file.into(), out: None, rounds: None, confirm: false }
    }
}

/// A finished tuning; see [`Parlour::tune`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tuning {
    /// In the order of the file.
    pub parameters: Vec<TunedParameter>,
    /// The rounds of two games that it took.
    pub rounds: u64,
    /// How many of those games were forfeited.
    pub forfeits: u64,
    /// Where the journal, the table and the plots are.
    pub folder: PathBuf,
    /// The tournament file that tests the tuned values against the first ones.
    pub sprt_file: PathBuf,
    /// That test, if it was asked for.
    pub confirmation: Option<Summary>,
}

/// One number of a [`Tuning`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TunedParameter {
    /// Its key.
    pub key: String,
    /// Its first value.
    pub start: f64,
    /// Its last.
    pub value: f64,
}

impl Display for Tuning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "After {} rounds:", self.rounds)?;
        for TunedParameter { key, start, value } in &self.parameters {
            writeln!(formatter, "  {} = {value} (from {start})", printable(key))?;
        }
        match &self.confirmation {
            Some(summary) => writeln!(formatter, "\n{summary}")?,
            None => writeln!(
                formatter,
                "\nValues also move by chance. To test these against the first: parlour tournament {}",
                self.sprt_file.display()
            )?,
        }
        write!(formatter, "The results are in {}", self.folder.display())
    }
}

impl Parlour {
    /// Tunes an engine's numbers by SPSA, and writes the SPRT that would confirm them. The same call resumes.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// # let folder = tempfile::tempdir()?;
    /// let mut request = parlour::TuneRequest::new(folder.path().join("careless.toml"));
    /// request.out = Some(folder.path().join("out"));
    /// let engine = "[[engine]]\nspec = 'perfect'\ntune.mistakes = { start = 0.5, min = 0.0, max = 1.0 }";
    /// std::fs::write(&request.file, format!("games = ['nim']\n{engine}"))?;
    /// assert!(parlour::Parlour::default().tune(&request)?.parameters[0].value < 0.3);
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`tournament`](Self::tournament).
    pub fn tune(&self, request: &TuneRequest) -> Result<Tuning> {
        let mut tuning = self.on_own_threads(|| {
            let plan = self.overridden(Plan::read(&request.file)?, request.rounds)?;
            let folder = request.out.clone().unwrap_or_else(|| usual_folder(&plan));
            let host = self.host(plan.folder());
            self.begin("preparing the game and the engine");
            let tuner = Tuner::new(plan, &host, self.limits.stop()).map_err(before_play)?;
            check_output_folder(&folder, FILES)?;
            let (played, _) =
                self.observing(|observer| tuner.run(&host, &folder, &self.run_options(), observer));
            let (tuned, _lock) = played.map_err(with_advice)?;
            self.write_tuning(&tuned, folder, tuner.folder()).map_err(with_advice)
        })?;
        if request.confirm {
            let mut test = TournamentRequest::from_file(&tuning.sprt_file);
            test.out = Some(tuning.folder.join("sprt"));
            tuning.confirmation = Some(self.clone().with_seed(None).tournament(&test)?.summary);
        }
        Ok(tuning)
    }

    /// `home` is where the tuning's own paths start.
    fn write_tuning(&self, tuned: &Tuned, folder: PathBuf, home: &Path) -> Result<Tuning> {
        parlour_report::write_tuning(&folder, tuned, &self.rating_options(None)?)?;
        let (sprt_file, home) = (folder.join("sprt.toml"), path_between(&folder, home)?);
        write_text(&sprt_file, tuned.confirmation.tournament_file_for(Some(&home)))?;
        let mut parameters = Vec::new();
        for (parameter, &value) in tuned.parameters.iter().zip(&tuned.values) {
            let (key, start, min, max) =
                (parameter.key.clone(), parameter.start, parameter.min, parameter.max);
            if (value - min).min(max - value) < NEAR_AN_END * (max - min) {
                self.warn(format_args!(
                    "{} ended at an end of its range, so a better value may lie beyond",
                    quoted(&key)
                ));
            }
            parameters.push(TunedParameter { key, start, value });
        }
        let rounds = tuned.trajectory.last().map_or(0, |(round, _)| *round);
        Ok(Tuning {
            parameters,
            rounds,
            forfeits: tuned.forfeits,
            folder,
            sprt_file,
            confirmation: None,
        })
    }
}

/// A relative path, which still holds when the two folders are moved together.
fn path_between(from: &Path, to: &Path) -> Result<PathBuf> {
    let real = |path: &Path| {
        Path::new(".")
            .join(path)
            .canonicalize()
            .map_err(|error| Error::from(error).at(path.display()))
    };
    let (from, to) = (real(from)?, real(to)?);
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    Ok(up.chain(to.components().skip(shared)).collect())
}
