//! The explorer's questions to the solver and the engines.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use parlour_catalog::BoundGame;
use parlour_report::pages::{Origin, live_explorer, live_position};
use parlour_rules::text::quoted;
use parlour_rules::{ErrorKind, Knowledge, Limits, Position, Result, Rng, Stop, bail, bail_if};

use super::http::{Request, Response};
use crate::start::Root;
use crate::{Parlour, Search, Start};

const BUILT_IN_ENGINES: [&str; 5] = ["perfect", "mcts", "alphabeta", "uct", "random"];
const MOST_PLIES: usize = 2_000;

pub(super) struct LiveGame<'a> {
    parlour: &'a Parlour,
    game: BoundGame,
    root: Position,
    origin: Origin,
    /// A request picks among these, since a spec of its own could name a program or a file.
    engines: Vec<String>,
    /// One question is worked on at a time, which bounds the memory.
    rng: Mutex<Rng>,
    /// Counts the questions.
    latest: AtomicU64,
}

impl<'a> LiveGame<'a> {
    pub(super) fn new(
        parlour: &'a Parlour,
        game: &str,
        start: &Start,
        engines: &[String],
    ) -> Result<Self> {
        parlour.on_own_threads(|| {
            let (Root::Game(game, root), origin) = start.root_and_origin(parlour, game)? else {
                bail!("a puzzle has no live explorer; `table` writes its strategy as a page");
            };
            live_position(&root, "", &mut |_| Ok(None))?;
            for spec in engines {
                parlour.catalog.engine(&game, spec, &parlour.limits).map(drop)?;
            }
            let others = BUILT_IN_ENGINES
                .map(String::from)
                .into_iter()
                .filter(|spec| !engines.contains(spec));
            let engines = engines.iter().cloned().chain(others).collect();
            let rng = Mutex::new(parlour.rng_for_play());
            Ok(Self { parlour, game, root, origin, engines, rng, latest: AtomicU64::new(0) })
        })
    }

    pub(super) fn answer(&self, request: &Request<'_>) -> Result<Response> {
        let line = &request.field("moves");
        bail_if!(
            line.split_whitespace().count() > MOST_PLIES,
            "a line has at most {MOST_PLIES} moves"
        );
        let mut position = self.root.clone();
        position.play_line(line)?;
        Ok(Response::Json(match request.path {
            "/" => {
                return Ok(Response::Page(
                    live_explorer(self.game.any(), &self.origin, &self.engines)?.into(),
                ));
            }
            "/position" => self
                .parlour
                .on_own_threads(|| live_position(&self.root, line, &mut |_| Ok(None)))?,
            "/values" => self.work(true, &|limits, _| self.values(line, &position, limits))?,
            "/move" => {
                let spec = &request.field("engine");
                bail_if!(
                    !self.engines.contains(spec),
                    "the engine {} is not on offer; name it with --engine",
                    quoted(spec)
                );
                bail_if!(position.outcome().is_some(), "the game is already over");
                let history = &format!("{} {line}", self.origin.moves);
                self.work(false, &|limits, rng| {
                    let mut engine = self.parlour.catalog.engine(&self.game, spec, limits)?();
                    let history = if self.origin.position.is_none() { history.trim() } else { "" };
                    let search = Search::run(&mut *engine, &position, history, rng, limits)?;
                    Ok(serde_json::json!({ "move": search.chosen }).to_string())
                })?
            }
            _ => return Ok(Response::not_found()),
        }))
    }

    /// Whatever the solver does not find within the `limits` has no value.
    fn values(&self, line: &str, position: &Position, limits: &Limits) -> Result<String> {
        let unless_cut_short = |error: parlour_rules::Error| match error.kind() {
            ErrorKind::Undecided | ErrorKind::Interrupted => Ok(()),
            _ => Err(error),
        };
        let oracle = self.game.oracle_knowing(position, Knowledge::Value, limits).map(Some);
        let oracle = oracle.or_else(|error| unless_cut_short(error).map(|()| None))?;
        live_position(&self.root, line, &mut |position| {
            let oracle =
                oracle.as_ref().filter(|oracle| oracle.covers(position) || limits.check().is_ok());
            let found = oracle.map(|oracle| oracle.evaluate(position)).transpose();
            found.or_else(|error| unless_cut_short(error).map(|()| None))
        })
    }

    /// Runs `job` within the time limit. If it `gives_way`, the next question ends it: the person has moved on.
    fn work(
        &self,
        gives_way: bool,
        job: &(dyn Fn(&Limits, &mut Rng) -> Result<String> + Sync),
    ) -> Result<String> {
        let (number, stop) = (self.latest.fetch_add(1, Ordering::Relaxed) + 1, Stop::default());
        let rng = &mut *self.rng.lock().unwrap_or_else(PoisonError::into_inner);
        // The cache would fill with tables of positions that never come again.
        let limits = self.parlour.timed_limits().with_stop(stop.clone()).with_cache(None);
        let (working, finished) = std::sync::mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                while finished.recv_timeout(Duration::from_millis(200))
                    == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
                {
                    let is_stale = gives_way && self.latest.load(Ordering::Relaxed) != number;
                    if is_stale || self.parlour.limits.stop().is_requested() {
                        stop.request();
                    }
                }
            });
            let done = self.parlour.on_own_threads(|| job(&limits, rng));
            drop(working);
            done
        })
    }
}
