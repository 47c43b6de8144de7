//! The library's jobs. Each runs without the interpreter's lock, stops at Ctrl-C, and returns its JSON.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use numpy::{IntoPyArray, PyArrayMethods};
use parlour::rules::{Error, Result, Stop};
use parlour::tools::learning::{self, catch_abandoned};
use parlour::tools::parse_duration;
use parlour::{
    AnalyseRequest, AuditRequest, CheckRequest, Event, Parlour, Picture, RateRequest,
    ReportRequest, SolveRequest, Start, TableRequest, TournamentRequest, TuneRequest,
    VerifyRequest,
};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::dict_of_batch;
use crate::engines::catalog;
use crate::errors::{exception, guarded};
use crate::game::{Game, State};
use crate::rules::PythonGame;
use crate::session::Session;

/// Python hears of Ctrl-C this often.
const TICK: Duration = Duration::from_millis(50);
/// After Ctrl-C a job has this long to end. One that is stuck in a user's function is then left behind.
const GRACE: Duration = Duration::from_secs(2);
const STACK_BYTES: usize = 8 << 20;

/// The prior, the anchor, and whether plots are bare and tables also LaTeX.
type Rating = (Option<f64>, Option<String>, bool, bool);

/// Keeps the interpreter's state for a thread throughout its `work`. Making one costs more than most calls.
fn with_thread_state(work: Box<dyn FnOnce() + Send + '_>) {
    Python::attach(|py| py.detach(work));
}

/// Runs the command line. `command` is what starts it again on a cluster.
#[pyfunction]
pub(crate) fn main(py: Python<'_>, arguments: Vec<OsString>, command: PathBuf) -> u8 {
    let parlour =
        Parlour::new(catalog(&Session::default())).in_interpreter(Some(command), with_thread_state);
    py.detach(|| parlour::run_with(parlour, arguments))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Settings {
    threads: Option<usize>,
    seed: Option<u64>,
    memory: Option<String>,
    time_limit: Option<String>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Origin {
    position: Option<String>,
    moves: Option<String>,
    record: Option<String>,
    number: Option<u64>,
    ply: Option<usize>,
}

impl From<Origin> for Start {
    fn from(Origin { position, moves, record, number, ply }: Origin) -> Self {
        let mut start = Self::default();
        (start.position, start.moves, start.record, start.number, start.ply) =
            (position, moves, record, number, ply);
        start
    }
}

enum Message {
    Remark(String),
    Done,
}

/// The library, with the caller's settings, games and functions.
#[pyclass(frozen, module = "parlour._native")]
pub(crate) struct Jobs(Parlour);

impl Jobs {
    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(Parlour) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (stop, (sender, mut messages)) = (Stop::default(), channel());
        let remarks = sender.clone();
        let parlour = self
            .0
            .clone()
            .with_stop(stop.clone())
            .with_progress(move |event| tell(event, &remarks));
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                catch_abandoned(|| job(parlour))
            }));
            drop(sender.send(Message::Done));
            result
        })?;
        let waited = wait(py, &mut messages, &stop);
        parlour::end_progress();
        waited?;
        let result = py.detach(|| thread.join()).flatten();
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(exception)
    }

    fn json<T: serde::Serialize>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(Parlour) -> Result<T> + Send + 'static,
    ) -> PyResult<String> {
        self.run(py, |parlour| serde_json::to_string(&job(parlour)?).map_err(Error::input))
    }
}

/// Remarks go to Python's own stderr, which a notebook shows.
fn tell(event: Event<'_>, remarks: &Sender<Message>) {
    match event {
        Event::Note(text) => drop(remarks.send(Message::Remark(format!("note: {text}\n")))),
        Event::Warning(text) => drop(remarks.send(Message::Remark(format!("warning: {text}\n")))),
        progress => parlour::show_progress(progress),
    }
}

/// Until the job is done, or an exception such as Ctrl-C's has stopped it.
fn wait(py: Python<'_>, messages: &mut Receiver<Message>, stop: &Stop) -> PyResult<()> {
    let mut stopped: Option<(PyErr, Instant)> = None;
    while stopped.as_ref().is_none_or(|(_, since)| since.elapsed() < GRACE) {
        let messages = &mut *messages;
        let heard = match py.detach(move || messages.recv_timeout(TICK)) {
            Ok(Message::Remark(text)) => {
                parlour::end_progress();
                let stderr = py.import("sys").and_then(|sys| sys.getattr("stderr"));
                stderr.and_then(|stderr| {
                    if stderr.is_none() {
                        Ok(())
                    } else {
                        stderr.call_method1("write", (text,)).map(drop)
                    }
                })
            }
            Err(RecvTimeoutError::Timeout) => Ok(()),
            _ => break,
        };
        if let Err(exception) = heard.and_then(|()| py.check_signals()) {
            stop.request();
            stopped.get_or_insert((exception, Instant::now()));
        }
    }
    stopped.map_or(Ok(()), |(exception, _)| Err(exception))
}

#[pymethods]
impl Jobs {
    #[new]
    fn new(
        settings: Settings,
        games: Vec<Py<Game>>,
        functions: HashMap<String, Py<PyAny>>,
    ) -> PyResult<Self> {
        guarded(|| {
            let session =
                Session::new(games.iter().map(|game| game.get().bound.clone()), functions);
            let time_limit = settings.time_limit.as_deref().map(parse_duration).transpose();
            let memory = settings.memory.as_deref().map(parlour::parse_size).transpose();
            let parlour = Parlour::new(catalog(&session))
                .in_interpreter(None, with_thread_state)
                .with_cache(parlour::usual_cache())
                .with_threads(settings.threads)
                .with_seed(settings.seed)
                .with_memory(memory.map_err(|cause| Error::input(cause).at("memory"))?)
                .with_time_limit(time_limit.map_err(|error| error.at("time_limit"))?);
            Ok(Self(parlour))
        })
    }

    #[expect(clippy::too_many_arguments, reason = "they are the fields of the request")]
    fn solve(
        &self,
        py: Python<'_>,
        game: String,
        origin: Origin,
        flags: (bool, bool),
        names: (Option<String>, Option<String>),
        table: Option<PathBuf>,
        certificate: Option<PathBuf>,
    ) -> PyResult<String> {
        let mut request = SolveRequest::new(game);
        (request.start, (request.each_move, request.nimber)) = (origin.into(), flags);
        ((request.solver, request.secret), request.table, request.certificate) =
            (names, table, certificate);
        self.json(py, move |parlour| parlour.solve(&request))
    }

    fn table(
        &self,
        py: Python<'_>,
        target: (String, PathBuf),
        origin: Origin,
        options: (Option<u32>, bool, bool, bool, Option<u64>),
        solver: Option<String>,
        distances: bool,
    ) -> PyResult<String> {
        let mut request = TableRequest::new(target.0, target.1);
        (request.start, request.solver) = (origin.into(), solver);
        let own = &mut request.options;
        (own.depth, own.symmetry, own.strategy, own.values_only, own.sample) = options;
        request.picture = if distances { Picture::Distances } else { Picture::Moves };
        self.json(py, move |parlour| parlour.table(&request))
    }

    fn check(
        &self,
        py: Python<'_>,
        file: PathBuf,
        game: Option<String>,
        origin: Origin,
    ) -> PyResult<String> {
        let mut request = CheckRequest::new(file);
        (request.game, request.start) = (game, origin.into());
        self.json(py, move |parlour| parlour.check(&request))
    }

    fn verify(
        &self,
        py: Python<'_>,
        paths: Vec<PathBuf>,
        out: PathBuf,
        certificates: Option<PathBuf>,
    ) -> PyResult<String> {
        let mut request = VerifyRequest::new(paths, out);
        request.certificates = certificates;
        self.json(py, move |parlour| parlour.verify(&request))
    }

    fn analyse(
        &self,
        py: Python<'_>,
        game: String,
        origin: Origin,
        engine: Option<String>,
        table: Option<PathBuf>,
    ) -> PyResult<String> {
        let mut request = AnalyseRequest::new(game);
        (request.start, request.search_all) = (origin.into(), engine.is_some());
        (request.engine, request.table) = (engine.unwrap_or(request.engine), table);
        self.json(py, move |parlour| parlour.analyse(&request))
    }

    fn audit(
        &self,
        py: Python<'_>,
        game: String,
        engine: String,
        sample: Option<u64>,
        table: Option<PathBuf>,
    ) -> PyResult<String> {
        let mut request = AuditRequest::new(game, engine);
        (request.sample, request.table) = (sample, table);
        self.json(py, move |parlour| parlour.audit(&request))
    }

    fn search(&self, py: Python<'_>, state: &State, engine: String) -> PyResult<String> {
        let (game, position) = (state.game.get().bound.clone(), state.position.clone());
        self.json(py, move |parlour| parlour.search(&game, &position, &engine))
    }

    /// The `plan` is a tournament file, or the JSON of its keys. Returns the arguments of `Run`.
    fn tournament(
        &self,
        py: Python<'_>,
        plan: (Option<PathBuf>, Option<String>),
        out: Option<PathBuf>,
        rounds: Option<u64>,
    ) -> PyResult<String> {
        let (file, keys) = plan;
        let of_keys = |keys| {
            let keys: toml::Table = serde_json::from_str(keys).map_err(Error::input)?;
            toml::to_string(&keys).map(TournamentRequest::from_toml).map_err(Error::input)
        };
        let request = guarded(|| keys.as_deref().map(of_keys).transpose())?;
        let mut request = request.or(file.map(TournamentRequest::from_file)).unwrap_or_default();
        (request.out, request.rounds) = (out, rounds);
        self.json(py, move |parlour| {
            let run = parlour.tournament(&request)?;
            Ok((run.to_string(), run.folder, run.kept, run.summary))
        })
    }

    fn tune(
        &self,
        py: Python<'_>,
        file: PathBuf,
        out: Option<PathBuf>,
        rounds: Option<u64>,
        confirm: bool,
    ) -> PyResult<String> {
        let mut request = TuneRequest::new(file);
        (request.out, request.rounds, request.confirm) = (out, rounds, confirm);
        self.json(py, move |parlour| parlour.tune(&request))
    }

    fn report(
        &self,
        py: Python<'_>,
        folder: PathBuf,
        shards: Vec<PathBuf>,
        rating: Rating,
    ) -> PyResult<String> {
        let mut request = ReportRequest::new(folder);
        request.shards = shards;
        (request.prior, request.anchor, request.bare, request.latex) = rating;
        self.json(py, move |parlour| parlour.report(&request))
    }

    fn rate(
        &self,
        py: Python<'_>,
        file: PathBuf,
        columns: (String, String, String),
        out: Option<PathBuf>,
        rating: Rating,
    ) -> PyResult<String> {
        let mut request = RateRequest::new(file);
        ((request.first, request.second, request.result), request.out) = (columns, out);
        (request.prior, request.anchor, request.bare, request.latex) = rating;
        self.json(py, move |parlour| parlour.rate(&request))
    }

    fn sample<'py>(
        &self,
        py: Python<'py>,
        game: &Game,
        count: usize,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (bound, encoding) = (game.bound.clone(), game.encoding()?);
        let labels = self.run(py, move |parlour| learning::sample(&parlour, &bound, count))?;
        let arrays = dict_of_batch(py, labels.batch, &encoding)?;
        arrays.set_item("value", labels.values.into_pyarray(py))?;
        arrays.set_item("plies", labels.plies.into_pyarray(py))?;
        arrays.set_item(
            "move_values",
            labels.move_values.into_pyarray(py).reshape([count, encoding.action_count()])?,
        )?;
        arrays.set_item("position", Vec::from_iter(labels.positions.lines())).map(|()| arrays)
    }

    /// Rules in Python are bound anew, so that they are asked everything twice.
    fn check_rules(&self, py: Python<'_>, game: &Game) -> PyResult<()> {
        let rules = game.bound.any().typed::<PythonGame>().map(|game| game.rules.bind(py).clone());
        let bound = guarded(|| {
            rules.map_or_else(|| Ok(game.bound.clone()), |rules| PythonGame::bind(&rules, true))
        })?;
        self.run(py, move |_| {
            let mut checked = Ok(());
            with_thread_state(Box::new(|| checked = bound.check_conformance()));
            checked
        })
    }
}
