//! From a tournament file to its results.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use parlour_arena::journal::GameRecord;
use parlour_arena::{Plan, RunOptions, Shard, Tournament};
use parlour_rules::text::quoted;
use parlour_rules::{Error, ErrorKind, Player, Result, Value, bail};
use serde::Serialize;

use crate::host::CatalogHost;
use crate::report::check_run_folder;
use crate::{Event, Parlour, Summary};

/// Later forfeits are only counted.
const FORFEITS_SHOWN: u64 = 5;

/// Which [`tournament`](Parlour::tournament) to play. The default is the built-in round robin on five games.
///
/// ```
/// # use parlour_api as parlour;
/// # let folder = tempfile::tempdir()?;
/// let mut request = parlour::TournamentRequest::from_toml(
///     "games = ['nim']\nengine = [{ spec = 'random' }, { spec = 'perfect' }]",
/// );
/// request.out = Some(folder.path().into());
/// (request.rounds, request.shard) = (Some(4), Some("1/2".into()));
/// assert_eq!(serde_json::json!(parlour::Parlour::default().tournament(&request)?)["played"], 4);
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TournamentRequest {
    pub(crate) file: Option<PathBuf>,
    text: Option<String>,
    /// The folder for the results; by default `results/NAME`, and for a shard a folder within that.
    pub out: Option<PathBuf>,
    /// Replaces the file's number of rounds.
    pub rounds: Option<u64>,
    /// Keeps all that outside engines say, in the folder's `logs`.
    pub log: bool,
    /// Plays only part I of N, written `I/N`. [`Parlour::report`] joins the parts.
    pub shard: Option<String>,
    /// Leaves out of the shard the games that the merged run in this folder has.
    pub except: Option<PathBuf>,
}

/// A tournament that has been played. It serialises as its summary.
///
/// ```
/// # use parlour_api as parlour;
/// # let folder = tempfile::tempdir()?;
/// let mut request = parlour::TournamentRequest::from_toml(
///     "games = ['nim']\nengine = [{ spec = 'random' }, { spec = 'perfect' }]",
/// );
/// request.out = Some(folder.path().into());
/// let parlour = parlour::Parlour::default();
/// assert_eq!(parlour.tournament(&request)?.kept, 0);
/// request.rounds = Some(11);
/// assert_eq!(parlour.tournament(&request)?.kept, 20);
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Run {
    /// The standings and statistics.
    #[serde(flatten)]
    pub summary: Summary,
    /// Where the journal, the tables, the plots and the page are.
    #[serde(skip)]
    pub folder: PathBuf,
    /// How many games the journal had before.
    #[serde(skip)]
    pub kept: u64,
}

impl Display for Run {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { summary, folder, kept } = self;
        write!(formatter, "{}\n\n", summary.to_string().trim_end())?;
        if *kept > 0 {
            writeln!(
                formatter,
                "Games kept from an earlier run: {kept}. To play afresh, choose another --out."
            )?;
        }
        writeln!(formatter, "Open {} in a browser.", folder.join("report.html").display())?;
        write!(formatter, "The results are in {}", folder.display())
    }
}

impl TournamentRequest {
    /// For a tournament file. Its paths start at its folder, where its outside engines run too.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// # let folder = tempfile::tempdir()?;
    /// # let file = folder.path().join("ladder.toml");
    /// std::fs::write(&file, "games = ['nim']\nrounds = 'many'")?;
    /// let request = parlour::TournamentRequest::from_file(file);
    /// let error = parlour::Parlour::default().tournament(&request).unwrap_err();
    /// assert!(error.to_string().contains("ladder.toml line 2: rounds: expected a whole number"));
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    pub fn from_file(file: impl Into<PathBuf>) -> Self {
        Self { file: Some(file.into()), ..Self::default() }
    }

    /// For the text of a tournament file. Its paths start at the working folder.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// let request = parlour::TournamentRequest::from_toml("games = ['nim']");
    /// let error = parlour::Parlour::default().tournament(&request).unwrap_err();
    /// assert!(error.to_string().starts_with("a tournament needs two engines"));
    /// ```
    pub fn from_toml(text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..Self::default() }
    }

    fn shard(&self) -> Result<Option<Shard>> {
        if self.shard.is_none() && self.except.is_some() {
            bail!("only a shard can leave out the games of another run");
        }
        self.shard
            .as_deref()
            .map(str::parse)
            .transpose()
            .map_err(|error: Error| error.at("--shard"))
    }
}

impl Parlour {
    /// Plays the games that the run's folder lacks, so that the same call resumes or extends a run, and
    /// writes every output. Outside engines end with the call, or with the process if that is killed.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// # let folder = tempfile::tempdir()?;
    /// let mut request = parlour::TournamentRequest::from_toml(
    ///     "games = ['nim']\nengine = [{ spec = 'random' }, { spec = 'perfect' }]",
    /// );
    /// request.out = Some(folder.path().into());
    /// let run = parlour::Parlour::default().tournament(&request)?;
    /// assert_eq!(run.summary.ranking()[0].0, "perfect");
    /// assert!(run.folder.join("report.html").exists());
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the file is wrong or contradicts the journal, an outside engine does not start, a file cannot be
    /// written, or the job is stopped.
    pub fn tournament(&self, request: &TournamentRequest) -> Result<Run> {
        self.on_own_threads(|| {
            let (tournament, host, folder) = self.prepare(request)?;
            let options = RunOptions {
                shard: request.shard()?,
                except: request.except.clone(),
                ..self.run_options()
            };
            let (lock, kept) =
                self.observing(|observer| tournament.run(&folder, &options, observer));
            let options = self.rating_options(None)?;
            let summary = lock
                .and_then(|_lock| self.write_outputs(&folder, &options, Some(&tournament), &host));
            Ok(Run { summary: summary.map_err(with_advice)?, folder, kept })
        })
    }

    /// Tells of the games that `play` plays, and also returns how many its journal had before.
    pub(crate) fn observing<T>(
        &self,
        play: impl FnOnce(&mut dyn FnMut(parlour_arena::Event<'_>)) -> T,
    ) -> (T, u64) {
        let (mut kept, mut forfeits) = (None, 0);
        let played = play(&mut |event| match event {
            parlour_arena::Event::Progress { played, total, llr } => {
                kept.get_or_insert(played);
                self.tell(Event::Games { played, total, llr });
            }
            parlour_arena::Event::Forfeit(record) => {
                forfeits += 1;
                if forfeits <= FORFEITS_SHOWN {
                    self.warn(forfeit(record));
                }
            }
            parlour_arena::Event::Warning(text) => self.warn(text),
        });
        if forfeits > FORFEITS_SHOWN {
            self.warn(format_args!("{forfeits} forfeits in all; the journal has them"));
        }
        (played, kept.unwrap_or(0))
    }

    /// `plan` with the caller's seed and `rounds` in place of its own, where they are given.
    pub(crate) fn overridden(&self, plan: Plan, rounds: Option<u64>) -> Result<Plan> {
        let plan = self.seed.into_iter().fold(plan, Plan::with_seed);
        rounds.into_iter().try_fold(plan, Plan::with_rounds)
    }

    /// The tournament with its games solved, their host, and the folder for the results.
    pub(crate) fn prepare(
        &self,
        request: &TournamentRequest,
    ) -> Result<(Tournament, CatalogHost<'_>, PathBuf)> {
        let shard = request.shard()?;
        let plan = match (&request.file, &request.text) {
            (Some(file), _) => Plan::read(file),
            (_, text) => Plan::parse(text.as_deref().unwrap_or(include_str!("five_games.toml"))),
        }?;
        let plan = self.overridden(plan, request.rounds)?;
        let plan = if request.log { plan.with_log() } else { plan };
        let mut usual = usual_folder(&plan);
        usual.extend(shard.map(Shard::folder_name));
        let (out, host) = (request.out.clone().unwrap_or(usual), self.host(plan.folder()));
        check_run_folder(&out)?;
        self.begin("preparing the games and engines");
        let tournament = Tournament::new(plan, &host, self.limits.stop()).map_err(before_play)?;
        // Only now have the openings and the files that specs name been read.
        check_run_folder(&out).map(|()| (tournament, host, out))
    }
}

pub(crate) fn usual_folder(plan: &Plan) -> PathBuf {
    Path::new("results").join(plan.folder_name())
}

pub(crate) fn before_play(error: Error) -> Error {
    match error.kind() {
        // There is nothing to resume yet.
        ErrorKind::Io => Error::input(error),
        _ => with_advice(error),
    }
}

pub(crate) fn with_advice(error: Error) -> Error {
    let advice = match error.kind() {
        ErrorKind::Interrupted => "run the same command again to resume",
        ErrorKind::Io => "mend that, and the same command will resume",
        _ => return error,
    };
    Error::new(error.kind(), format_args!("{error}; {advice}"))
}

fn forfeit(record: &GameRecord) -> String {
    let first_lost = record.result.value_for(Player::First) == Value::Loss;
    let loser = quoted(if first_lost { &record.first } else { &record.second });
    let fault = record.fault.clone().unwrap_or_default();
    let GameRecord { round, game, reason, .. } = record;
    let headline = format!(
        "{loser} forfeits in round {round} of {game} ({}): it {}",
        reason.name(),
        fault.message
    );
    [vec![headline], fault.last_lines].concat().join("\n  ")
}
