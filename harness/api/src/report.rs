//! The outputs of a run, and ratings of other tools' results.

use std::path::{Path, PathBuf};

use parlour_arena::journal::{FILE_NAME, GameSetup};
use parlour_arena::{Host, Tournament};
use parlour_catalog::Subject;
use parlour_files::{check_output_folder, record_input};
/// ```
/// # use parlour_api as parlour;
/// # let folder = tempfile::tempdir()?;
/// # let file = folder.path().join("results.csv");
/// std::fs::write(&file, "first,second,result\na,b,1-0\nb,a,1-0\n")?;
/// let ratings = parlour::Parlour::default().rate(&parlour::RateRequest::new(file))?;
/// assert_eq!(ratings.ranking(), [("a", Some(0.0)), ("b", Some(0.0))]);
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[doc(inline)]
pub use parlour_report::Ratings;
/// ```
/// # use parlour_api as parlour;
/// # let folder = tempfile::tempdir()?;
/// let mut request = parlour::TournamentRequest::from_toml(
///     "games = ['nim']\nengine = [{ spec = 'random' }, { spec = 'perfect' }]",
/// );
/// request.out = Some(folder.path().into());
/// let summary = parlour::Parlour::default().tournament(&request)?.summary;
/// assert_eq!(summary.ranking()[0].0, "perfect");
/// assert_eq!(serde_json::json!(summary)["played"], 20);
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[doc(inline)]
pub use parlour_report::Summary;
use parlour_report::pages::Solution;
use parlour_report::{Columns, Options};
use parlour_rules::text::{printable, quoted};
use parlour_rules::{AnyGame, Error, ErrorKind, Result, bail_if};

use crate::Parlour;
use crate::host::CatalogHost;

/// Which run to [`report`](Parlour::report) on.
///
/// ```
/// # use parlour_api as parlour;
/// let mut request = parlour::ReportRequest::new("results/ladder");
/// request.prior = Some(-1.0);
/// let error = parlour::Parlour::default().report(&request).unwrap_err();
/// assert!(error.to_string().starts_with("the prior: expected 0, or"));
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReportRequest {
    /// The run's folder, which holds `journal.jsonl`.
    pub folder: PathBuf,
    /// The folders of shards, whose games are first merged into that journal.
    pub shards: Vec<PathBuf>,
    /// Drawn games credited to each engine: 1 by default, and 0 for the plain maximum-likelihood fit.
    pub prior: Option<f64>,
    /// The engine that is rated 0, and that every interval is measured from. By default the mean is.
    pub anchor: Option<String>,
    /// Leaves the titles and notes out of the plots.
    pub bare: bool,
    /// Also writes the tables as LaTeX.
    pub latex: bool,
}

impl ReportRequest {
    /// Asks for the outputs of the run in `folder`.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// assert!(parlour::ReportRequest::new("results/ladder").shards.is_empty());
    /// ```
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }
}

/// Which results to [`rate`](Parlour::rate).
///
/// ```
/// # use parlour_api as parlour;
/// # let folder = tempfile::tempdir()?;
/// let mut request = parlour::RateRequest::new(folder.path().join("chess.csv"));
/// std::fs::write(&request.file, "White,Black,Result\na,b,0-1\nb,a,1-0\n")?;
/// (request.first, request.second) = ("White".into(), "Black".into());
/// assert_eq!(parlour::Parlour::default().rate(&request)?.ranking()[0].0, "b");
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RateRequest {
    /// A CSV file with a row for each game, or a PGN file.
    pub file: PathBuf,
    /// The column of the engine that moved first.
    pub first: String,
    /// The column of the other engine.
    pub second: String,
    /// The column of the result: 1-0, 0-1, 1/2-1/2, the first mover's points, or the winner.
    pub result: String,
    /// As [`ReportRequest::prior`].
    pub prior: Option<f64>,
    /// As [`ReportRequest::anchor`].
    pub anchor: Option<String>,
    /// A folder for the tables, the plots and the page.
    pub out: Option<PathBuf>,
    /// As [`ReportRequest::bare`].
    pub bare: bool,
    /// As [`ReportRequest::latex`].
    pub latex: bool,
}

impl RateRequest {
    /// For a file whose columns are named as those of `games.csv`.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// assert_eq!(parlour::RateRequest::new("games.csv").result, "result");
    /// ```
    pub fn new(file: impl Into<PathBuf>) -> Self {
        let Columns { first, second, result } = Columns::default();
        Self {
            file: file.into(),
            first,
            second,
            result,
            prior: None,
            anchor: None,
            out: None,
            bare: false,
            latex: false,
        }
    }
}

impl Parlour {
    /// Writes the tables, the plots and the page of a run again, from its journal.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// # let folder = tempfile::tempdir()?;
    /// let mut request = parlour::TournamentRequest::from_toml(
    ///     "games = ['nim']\nengine = [{ spec = 'random' }, { spec = 'perfect' }]",
    /// );
    /// request.out = Some(folder.path().into());
    /// let parlour = parlour::Parlour::default();
    /// parlour.tournament(&request)?;
    /// let summary = parlour.report(&parlour::ReportRequest::new(folder.path()))?;
    /// assert_eq!(summary.ranking()[1].0, "random");
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a journal is missing or damaged, shards do not belong together, or a file cannot be written.
    pub fn report(&self, request: &ReportRequest) -> Result<Summary> {
        let ReportRequest { folder, shards, prior, anchor, bare, latex } = request;
        let options = Options {
            anchor: anchor.clone(),
            bare: *bare,
            latex: *latex,
            ..self.rating_options(*prior)?
        };
        if folder.is_file() {
            let cause = "this is a file, and a report is made from a run's folder; `rate` reads a file of results";
            return Err(Error::input(cause).at(folder.display()));
        }
        self.on_own_threads(|| {
            check_run_folder(folder)?;
            let merged = (!shards.is_empty())
                .then(|| parlour_arena::merge(shards, folder, &options.stop))
                .transpose()?;
            if let Some(repeated @ 1..) = merged.as_ref().map(|merged| merged.repeated) {
                self.warn(format_args!(
                    "{repeated} games are in more than one shard; the first of each counts"
                ));
            }
            self.write_outputs(folder, &options, None, &self.host("".as_ref()).for_stored_specs())
        })
    }

    /// Rates the results in a CSV or PGN file from any tool.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// # let folder = tempfile::tempdir()?;
    /// # let file = folder.path().join("results.csv");
    /// std::fs::write(&file, "first,second,result\na,b,1-0\nb,a,1/2-1/2\n")?;
    /// let ratings = parlour::Parlour::default().rate(&parlour::RateRequest::new(file))?;
    /// assert_eq!(ratings.ranking()[0].0, "a");
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the file cannot be read, lacks a column, or has a row that is not a game; the message gives the line.
    pub fn rate(&self, request: &RateRequest) -> Result<Ratings> {
        let RateRequest { file, first, second, result, prior, anchor, out, bare, latex } =
            request.clone();
        let columns = Columns { first, second, result };
        let options = Options { anchor, bare, latex, ..self.rating_options(prior)? };
        let Some(out) = out else {
            bail_if!(bare || latex, "bare plots and LaTeX tables need a folder; give --out");
            return parlour_report::rate(&file, &columns, &options);
        };
        let cause = "this folder holds a run, whose report this would replace; choose another";
        bail_if!(out.join(FILE_NAME).exists(), Error::input(cause).at(out.display()));
        self.on_own_threads(|| {
            record_input(&file);
            check_output_folder(&out, parlour_report::RATING_FILES)?;
            parlour_report::rate_into(&file, &columns, &options, &out)
        })
    }

    pub(crate) fn rating_options(&self, prior: Option<f64>) -> Result<Options> {
        let prior = prior.map(|draws| draws.to_string().parse()).transpose();
        let prior = prior.map_err(|error: Error| error.at("the prior"))?.unwrap_or_default();
        Ok(Options { prior, stop: self.limits.stop().clone(), ..Options::default() })
    }

    /// Writes every output from the journal in `out`. A `tournament` lends the solutions that it has.
    pub(crate) fn write_outputs(
        &self,
        out: &Path,
        options: &Options,
        tournament: Option<&Tournament>,
        host: &CatalogHost<'_>,
    ) -> Result<Summary> {
        self.begin("writing the report");
        let summary =
            parlour_report::write(out, options, &|game| self.rules(game, tournament, host))?;
        summary.warnings().iter().for_each(|text| self.warn(printable(text)));
        let tables = out.join("tables");
        std::fs::create_dir_all(&tables)
            .map_err(|error| Error::from(error).at(tables.display()))?;
        for (name, game) in summary.setup().solved_games() {
            match self.write_opening_table(game, &tables.join(name + ".csv"), tournament, host) {
                // The journal may come from a program that knows other games.
                Err(error) if matches!(error.kind(), ErrorKind::Undecided | ErrorKind::Input) => {
                    self.warn(printable(&format!("no table for {}: {error}", quoted(&game.label))));
                }
                written => written?,
            }
        }
        Ok(summary)
    }

    /// A game of a run, for its page.
    pub(crate) fn rules(
        &self,
        game: &GameSetup,
        tournament: Option<&Tournament>,
        host: &CatalogHost<'_>,
    ) -> Option<(AnyGame, Option<Solution>)> {
        let rules = host.game(&game.spec).ok()?;
        let quick = game.graded.then(|| host.quick_oracle(&rules).ok()).flatten().flatten();
        let (is_quick, lent) =
            (quick.is_some(), tournament.and_then(|run| run.oracle(&game.spec)).cloned());
        Some((rules, quick.or(lent).map(|oracle| Solution { oracle, is_quick })))
    }

    fn write_opening_table(
        &self,
        game: &GameSetup,
        path: &Path,
        tournament: Option<&Tournament>,
        host: &CatalogHost<'_>,
    ) -> Result<()> {
        let Subject::Game(bound) = host.subject(&game.spec)? else { return Ok(()) };
        let lent = tournament.and_then(|tournament| tournament.oracle(&game.spec)).cloned();
        match lent.map_or_else(|| bound.quick_oracle(&self.limits), |lent| Ok(Some(lent)))? {
            Some(oracle) => bound.write_opening_table(&oracle, path, &self.limits),
            None if path.exists() => Ok(()),
            None => Err(Error::undecided(
                "it takes long to solve; run the tournament again to write it",
            )),
        }
    }
}

/// Passes if every output of a run could be written into `folder`.
pub(crate) fn check_run_folder(folder: &Path) -> Result<()> {
    let within = ["tables/*.csv", "logs/*.log"];
    check_output_folder(
        folder,
        &[parlour_report::RUN_FILES, parlour_report::RATING_FILES, &within].concat(),
    )
}
