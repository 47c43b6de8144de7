//! What every job has: the catalog, the limits, the threads, the cache and a way to tell its progress.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{Arc, Once};
use std::time::Duration;

use parlour_arena::{ThreadScope, outside_engine};
use parlour_catalog::Catalog;
use parlour_files::Inputs;
use parlour_rules::text::printable;
use parlour_rules::{Error, ErrorKind, Limits, Result, Rng, Stop, Workload, catch_abandoned};

/// A solve of this many positions is announced.
const MANY_POSITIONS: u64 = 50_000_000;
/// Searches recurse, so a job's threads get the usual stack of a main thread.
const STACK_BYTES: usize = 8 << 20;

/// Every built-in game, puzzle and engine.
///
/// ```
/// # use parlour_api as parlour;
/// assert_eq!(parlour::builtin().game("hex")?.any().spec(), "hex:size=11,swap=false");
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
pub fn builtin() -> Catalog {
    let games =
        parlour_puzzles::entries().into_iter().fold(parlour_games::builtin(), Catalog::with_puzzle);
    parlour_puzzles::engines().into_iter().fold(games, Catalog::with_hidden_engine)
}

/// The command line's cache: `$PARLOUR_CACHE`, else one in the platform's cache folder. An empty variable
/// turns it off.
///
/// ```
/// # use parlour_api as parlour;
/// let parlour = parlour::Parlour::default().with_cache(parlour::usual_cache());
/// assert_eq!(parlour.solve(&parlour::SolveRequest::new("nim:heaps=2-2"))?.valuation.value, "loss");
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
pub fn usual_cache() -> Option<PathBuf> {
    match std::env::var_os("PARLOUR_CACHE") {
        Some(folder) => (!folder.is_empty()).then(|| folder.into()),
        None => dirs::cache_dir().map(|folder| folder.join("parlour")),
    }
}

/// News from a job, for [`Parlour::with_progress`].
///
/// ```
/// # use parlour_api as parlour;
/// use parlour::{Event, Parlour, SolveRequest};
/// let (sender, activities) = std::sync::mpsc::channel();
/// let parlour = Parlour::default().with_progress(move |event| {
///     if let Event::Activity(text) = event {
///         sender.send(text.to_owned()).unwrap();
///     }
/// });
/// parlour.solve(&SolveRequest::new("hex:size=2"))?;
/// assert_eq!(activities.try_recv().unwrap(), "solving hex:size=2,swap=false");
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// What the job is now working on.
    Activity(&'a str),
    /// How far a solve in slices has come. All positions count as done once it has ended for any reason.
    #[non_exhaustive]
    Positions {
        /// About how many are solved.
        done: u64,
        /// How many there are.
        total: u64,
    },
    /// How far a tournament has come: at its start, at its end, and several times a second.
    #[non_exhaustive]
    Games {
        /// Those in the journal, earlier runs' included.
        played: u64,
        /// Those scheduled.
        total: u64,
        /// The log-likelihood ratio of an SPRT.
        llr: Option<f64>,
    },
    /// Something that is worth knowing.
    Note(&'a str),
    /// Something that may spoil the results.
    Warning(&'a str),
}

/// Does Parlour's jobs. The default has the [`builtin`] games, a thread a core, half the memory that
/// the process may have, no time limit and no cache.
///
/// A job prints nothing, installs no signal handler and never exits the process. It runs on threads of
/// its own, so rayon's global pool stays yours and several jobs can run at once.
///
/// ```
/// # use parlour_api as parlour;
/// let answer = parlour::Parlour::default().solve(&parlour::SolveRequest::new("nim:heaps=3-4-5"))?;
/// assert_eq!((answer.valuation.value.as_str(), answer.nimber), ("win", Some(2)));
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone)]
pub struct Parlour {
    pub(crate) catalog: Catalog,
    /// With no deadline, as the time limit starts anew for each piece of work.
    pub(crate) limits: Limits,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) threads: Option<usize>,
    pub(crate) memory: Option<u64>,
    pub(crate) seed: Option<u64>,
    pub(crate) guard: Option<PathBuf>,
    /// The command that Slurm jobs run, if it is not this process's own program.
    pub(crate) command: Option<PathBuf>,
    pub(crate) thread_scope: ThreadScope,
    progress: Arc<dyn Fn(Event<'_>) + Send + Sync>,
}

impl Default for Parlour {
    fn default() -> Self {
        Self::new(builtin())
    }
}

impl Parlour {
    /// For the games and engines of `catalog`.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// let without_games = parlour::Parlour::new(parlour::Catalog::default());
    /// let error = without_games.solve(&parlour::SolveRequest::new("nim")).unwrap_err();
    /// assert_eq!(error.kind(), parlour::rules::ErrorKind::Input);
    /// ```
    pub fn new(catalog: Catalog) -> Self {
        let (limits, time_limit, threads, memory, seed, guard, command) = Default::default();
        Self {
            catalog,
            limits,
            time_limit,
            threads,
            memory,
            seed,
            guard,
            command,
            thread_scope: |life| life(),
            progress: Arc::new(|_| {}),
        }
        .with_guard(None)
    }

    /// Gives each job so many threads. A tournament plays that many games at once.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// let parlour = parlour::Parlour::default().with_threads(1);
    /// assert_eq!(parlour.solve(&parlour::SolveRequest::new("tictactoe"))?.valuation.value, "draw");
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    #[must_use]
    pub fn with_threads(self, threads: impl Into<Option<usize>>) -> Self {
        Self { threads: threads.into().filter(|&threads| threads > 0), ..self }
    }

    /// Lets a solver or a checker use so many bytes.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// let mut request = parlour::SolveRequest::new("teeko");
    /// request.solver = Some("retrograde".into());
    /// let answer = parlour::Parlour::default().with_memory(1 << 20).solve(&request)?;
    /// assert!(answer.reason.unwrap().ends_with("the memory limit is 1.0 MiB"));
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    #[must_use]
    pub fn with_memory(self, bytes: impl Into<Option<u64>>) -> Self {
        let memory = bytes.into();
        Self {
            limits: self.limits.with_memory(memory.unwrap_or_else(|| Limits::default().memory())),
            memory,
            ..self
        }
    }

    /// Allows so long for each position, claim, table or check. A tournament has its own time controls.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// let parlour = parlour::Parlour::default().with_time_limit(std::time::Duration::from_millis(10));
    /// assert_eq!(parlour.solve(&parlour::SolveRequest::new("hex:size=11"))?.valuation.value, "unknown");
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    #[must_use]
    pub fn with_time_limit(self, time: impl Into<Option<Duration>>) -> Self {
        Self { time_limit: time.into(), ..self }
    }

    /// Keeps the tables of slow solves in `folder`, and looks for them there.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// let folder = tempfile::tempdir()?;
    /// let parlour = parlour::Parlour::default().with_cache(folder.path().to_owned());
    /// assert_eq!(parlour.solve(&parlour::SolveRequest::new("hex:size=3"))?.valuation.plies, Some(5));
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    #[must_use]
    pub fn with_cache(self, folder: impl Into<Option<PathBuf>>) -> Self {
        Self { limits: self.limits.with_cache(folder.into()), ..self }
    }

    /// Seeds everything random. It replaces a tournament's own seed.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// # let folder = tempfile::tempdir()?;
    /// let mut request = parlour::TournamentRequest::from_toml(
    ///     "games = ['nim']\nengine = [{ spec = 'random' }, { spec = 'perfect' }]",
    /// );
    /// request.out = Some(folder.path().into());
    /// let run = parlour::Parlour::default().with_seed(7).tournament(&request)?;
    /// assert_eq!(serde_json::json!(run)["setup"]["seed"], 7);
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    #[must_use]
    pub fn with_seed(self, seed: impl Into<Option<u64>>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Ends every job with an `Interrupted` error once `stop` is requested, from any thread.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// use parlour::rules::{ErrorKind, Stop};
    /// let stop = Stop::default();
    /// let parlour = parlour::Parlour::default().with_stop(stop.clone());
    /// stop.request();
    /// let error = parlour.solve(&parlour::SolveRequest::new("teeko")).unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Interrupted);
    /// ```
    #[must_use]
    pub fn with_stop(self, stop: Stop) -> Self {
        Self { limits: self.limits.with_stop(stop), ..self }
    }

    /// Tells `progress` how jobs go. It is called on their threads.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// let (sender, events) = std::sync::mpsc::channel();
    /// let parlour = parlour::Parlour::default()
    ///     .with_progress(move |event| sender.send(format!("{event:?}")).unwrap());
    /// let mut request = parlour::SolveRequest::new("hex:size=2");
    /// request.nimber = true;
    /// parlour.solve(&request)?;
    /// assert!(events.try_iter().any(|event| event.contains("no nimber")));
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    #[must_use]
    pub fn with_progress(self, progress: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        let (progress, limits) = (Arc::new(progress), self.limits);
        let tell = progress.clone();
        let limits = limits.with_observer(move |workload @ Workload { done, positions, .. }| {
            if done == 0 && positions >= MANY_POSITIONS {
                tell(Event::Note(&format!("solving {workload}")));
            }
            tell(Event::Positions { done, total: positions });
        });
        let (tell, warned) = (progress.clone(), Once::new());
        let limits = limits.with_cache_warning(move |error| {
            warned.call_once(|| {
                tell(Event::Warning(&format!(
                    "the cache cannot be written, so this work is not saved: {error}"
                )))
            });
        });
        Self { progress, limits, ..self }
    }

    /// Starts outside engines through `program`, whose `main` begins with `tools::guard_if_asked`.
    #[must_use]
    #[doc(hidden)]
    pub fn with_guard(self, program: Option<PathBuf>) -> Self {
        let guard = program.clone();
        let catalog = self.catalog.with_launcher(move |game, command, folder, limits| {
            outside_engine(game, command, (folder, guard.clone()), limits.stop())
        });
        Self { catalog, guard: program, ..self }
    }

    /// For a process that is an interpreter: the `command` that starts Parlour in it, if there is one, and what
    /// each thread of a job runs within.
    #[must_use]
    #[doc(hidden)]
    pub fn in_interpreter(self, command: Option<PathBuf>, thread_scope: ThreadScope) -> Self {
        Self { command, thread_scope, ..self.with_guard(None) }
    }

    /// The limits, with a time limit that starts now.
    pub(crate) fn timed_limits(&self) -> Limits {
        self.time_limit.into_iter().fold(self.limits.clone(), Limits::with_time)
    }

    /// For games with a person. Without a seed, each goes its own way.
    pub(crate) fn rng_for_play(&self) -> Rng {
        let now = || std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64);
        Rng::seeded(self.seed.unwrap_or_else(now))
    }

    /// Runs `job` in a pool of its own, in which all its parallel work then stays. It can replace no file
    /// that it has read there.
    pub(crate) fn on_own_threads<T: Send>(
        &self,
        job: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        let progress = self.progress.clone();
        let inputs = Inputs::new(move |note| progress(Event::Note(&printable(note))));
        let thread_scope = self.thread_scope;
        let done = rayon::ThreadPoolBuilder::new()
            .start_handler(move |_| inputs.attach_thread())
            .num_threads(self.threads.unwrap_or(0))
            .stack_size(STACK_BYTES)
            .build_scoped(
                |thread| thread_scope(Box::new(|| thread.run())),
                |pool| pool.install(|| catch_abandoned(job)),
            );
        done.map_err(|error| Error::new(ErrorKind::Io, error).at("starting a thread"))?
    }

    pub(crate) fn tell(&self, event: Event<'_>) {
        (self.progress)(event);
    }

    pub(crate) fn begin(&self, activity: impl Display) {
        self.tell(Event::Activity(&activity.to_string()));
    }

    pub(crate) fn note(&self, text: impl Display) {
        self.tell(Event::Note(&text.to_string()));
    }

    pub(crate) fn warn(&self, text: impl Display) {
        self.tell(Event::Warning(&text.to_string()));
    }
}
