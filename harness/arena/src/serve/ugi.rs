//! The engine's side of UGI.

use std::cmp::Reverse;
use std::io::{BufRead, Write};
use std::sync::{Mutex, PoisonError};
use std::thread::{Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

use parlour_rules::text::quoted;
use parlour_rules::{
    AnyEngine, AnyGame, Error, Outcome, Player, Position, Result, Rng, RootMove, Spec, Stop, bail,
    sort_by_key,
};

use super::input::read_line;
use super::limits::SearchLimits;
use crate::Host;
use crate::adjudicator::{Adjudicator, usual_rules};
use crate::openings::extend;

/// After `quit` a search has this long to finish, since a script may send it right after `go`.
const QUIT_GRACE: Duration = Duration::from_millis(500);

pub(super) fn serve(
    host: &dyn Host,
    game: AnyGame,
    spec: &str,
    rng: Rng,
    input: &mut dyn BufRead,
    output: &mut (dyn Write + Send),
) -> Result<()> {
    let searcher = Mutex::new(Searcher { engine: host.engine(&game, spec)?(), rng });
    let (spec, output) = (spec.parse()?, Output(Mutex::new(output)));
    std::thread::scope(|scope| {
        let position = Ok(Line::from(game.start()));
        let (searcher, output) = (&searcher, &output);
        let mut server = Server {
            host,
            game,
            spec,
            depth: None,
            position,
            searcher,
            output,
            scope,
            search: None,
        };
        let served = server.answer_all(input);
        // At the end of the input a search may finish, so that commands can be piped in.
        served.and(server.finish_search(None))
    })
}

/// The answer to `query`, in a game that has this `outcome`.
pub(crate) fn ugi_query(
    position: &Position,
    outcome: Option<Outcome>,
    question: &str,
) -> Result<String> {
    Ok(match question {
        "p1turn" => (position.turn() == Player::First).to_string(),
        "gameover" => outcome.is_some().to_string(),
        "result" => match outcome.map(|outcome| outcome.winner()) {
            None => "none".into(),
            Some(None) => "draw".into(),
            Some(Some(winner)) => ["p1win", "p2win"][winner.index()].into(),
        },
        "moves" => position.moves()?.join(" "),
        "position" => position.text(),
        _ => bail!("{} is no known query", quoted(question)),
    })
}

struct Output<'a>(Mutex<&'a mut (dyn Write + Send)>);

impl Output<'_> {
    fn say(&self, lines: &str) -> Result<()> {
        let mut output = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        output.write_all([lines, "\n"].concat().as_bytes())?;
        Ok(output.flush()?)
    }
}

struct Searcher {
    engine: Box<dyn AnyEngine>,
    rng: Rng,
}

struct Search<'scope> {
    thread: ScopedJoinHandle<'scope, Result<()>>,
    stop: Stop,
    infinite: bool,
}

/// What `position` gave.
#[derive(Clone)]
struct Line {
    start: Position,
    moves: String,
    end: Position,
}

impl From<Position> for Line {
    fn from(start: Position) -> Self {
        Self { end: start.clone(), start, moves: String::new() }
    }
}

struct Server<'scope, 'env, 'out> {
    host: &'env dyn Host,
    game: AnyGame,
    spec: Spec,
    /// The depth that the engine was last built with, if its spec has none.
    depth: Option<u64>,
    /// After a bad `position` there is none, so no stale one is played.
    position: Result<Line>,
    searcher: &'env Mutex<Searcher>,
    output: &'env Output<'out>,
    scope: &'scope Scope<'scope, 'env>,
    search: Option<Search<'scope>>,
}

impl<'env> Server<'_, 'env, '_> {
    fn answer_all(&mut self, input: &mut dyn BufRead) -> Result<()> {
        while let Some(line) = read_line(input)? {
            let words: Vec<_> = line.iter().flat_map(|line| line.split_whitespace()).collect();
            match words.first().copied() {
                Some("quit") => return self.finish_search(Some(QUIT_GRACE)),
                Some("stop") => self.finish_search(Some(Duration::ZERO))?,
                Some("isready") => self.output.say("readyok")?,
                first => {
                    if matches!(first, Some("go" | "setoption" | "uginewgame")) {
                        self.finish_search(None)?;
                    }
                    match line.as_ref().map_err(Error::clone).and_then(|_| self.answer(&words)) {
                        Ok(None) => {}
                        Ok(Some(answer)) => self.output.say(&answer)?,
                        Err(error) => self.output.say(&error_reply(&error, first))?,
                    }
                }
            }
        }
        Ok(())
    }

    fn answer(&mut self, words: &[&str]) -> Result<Option<String>> {
        match *words {
            [] => {}
            ["ugi", ..] => {
                return Ok(Some(format!(
                    "id name Parlour {} {}\nid author Parlour\n\
                     option name UGI_Game type string default {}\n\
                     option name UGI_Seed type string default <empty>\nugiok",
                    env!("CARGO_PKG_VERSION"),
                    self.spec,
                    self.game.spec()
                )));
            }
            ["uginewgame", ..] => {
                self.searcher().engine.new_game();
                self.position = Ok(self.game.start().into());
            }
            ["setoption", "name", name, "value", ref value @ ..] => {
                self.set(name, &value.join(" "))?
            }
            ["position", ref rest @ ..] => {
                self.position = self.read_position(rest);
                self.position.as_ref().map_err(Error::clone)?;
            }
            ["query", question] => {
                let line = self.position.as_ref().map_err(Error::clone)?;
                let answer = ugi_query(&line.end, self.outcome(line)?, question)?;
                return Ok(Some(format!("response {answer}")));
            }
            ["go", ref words @ ..] => self.go(SearchLimits::parse(words)?)?,
            [unknown, ..] => {
                let message = format!("{} is unknown, or its arguments are", quoted(unknown));
                return Err(Error::input(message));
            }
        }
        Ok(None)
    }

    fn searcher(&self) -> std::sync::MutexGuard<'env, Searcher> {
        self.searcher.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Any name but our two is a key of the engine's spec.
    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let (game, spec) = match &*name.to_ascii_lowercase() {
            "ugi_seed" => {
                self.searcher().rng = Rng::from_identity(0, &[value]);
                return Ok(());
            }
            "ugi_game" => (self.host.game(value)?, self.spec.clone()),
            key => (self.game.clone(), self.spec.clone().with(key, value)),
        };
        let new_game = game.spec() != self.game.spec();
        if new_game || spec != self.spec {
            self.searcher().engine = self.host.engine(&game, &spec.to_string())?();
            (self.spec, self.depth) = (spec, None);
        }
        if new_game {
            (self.position, self.game) = (Ok(game.start().into()), game);
        }
        Ok(())
    }

    fn read_position(&self, words: &[&str]) -> Result<Line> {
        let (start, rest) = match words {
            ["startpos", rest @ ..] | ["fen", "startpos", rest @ ..] => (self.game.start(), rest),
            ["fen", text, rest @ ..] => (self.game.parse_position(text)?, rest),
            _ => bail!("expected startpos, or fen and a position"),
        };
        let mut line = Line::from(start);
        match rest {
            [] => {}
            ["moves", moves @ ..] => {
                moves.iter().try_for_each(|text| extend(&mut line.end, &mut line.moves, text))?
            }
            [stray, ..] => {
                bail!("expected moves, not {}", quoted(stray));
            }
        }
        Ok(line)
    }

    /// By the rules, or else by a referee's usual limits: a controller that asks us has none of its own.
    fn outcome(&self, Line { start, moves, end }: &Line) -> Result<Option<Outcome>> {
        if end.outcome().is_some() || !self.game.can_repeat() {
            return Ok(end.outcome());
        }
        let (rules, mut position) = (usual_rules("", &self.game), start.clone());
        let is_long = moves.split_whitespace().count() >= rules.ply_limit as usize;
        let oracle = if is_long { self.host.quick_oracle(&self.game)? } else { None };
        let mut adjudicator = Adjudicator::new(&rules, oracle.as_ref());
        for (plies, text) in (0..).zip(moves.split_whitespace().map(Some).chain([None])) {
            if let Some((outcome, _)) = adjudicator.judge(&position, plies)? {
                return Ok(Some(outcome));
            }
            text.map_or(Ok(()), |text| position.play(text))?;
        }
        Ok(None)
    }

    fn go(&mut self, limits: SearchLimits) -> Result<()> {
        let Line { end: position, moves: history, .. } = self.position.clone()?;
        let limits = limits.for_engine(&self.spec.to_string());
        if limits.depth != self.depth && self.spec.get("depth").is_none() {
            self.depth = limits.depth;
            let spec = || self.spec.clone();
            let deep = limits.depth.map_or_else(spec, |depth| spec().with("depth", depth));
            // An engine without that key keeps to its own budget.
            if let Ok(factory) = self.host.engine(&self.game, &deep.to_string()) {
                self.searcher().engine = factory();
            }
        }
        let (searcher, output, stop) = (self.searcher, self.output, Stop::default());
        let asked = stop.clone();
        let thread = self.scope.spawn(move || {
            let started = Instant::now();
            let Searcher { engine, rng } =
                &mut *searcher.lock().unwrap_or_else(PoisonError::into_inner);
            let chosen = limits.think(&mut **engine, &position, &history, rng, &asked);
            let spent = started.elapsed();
            while limits.infinite && !asked.is_requested() {
                std::thread::sleep(Duration::from_millis(1));
            }
            output.say(&match (chosen, engine.iterations()) {
                (Ok(text), None) => format!("bestmove {text}"),
                (Ok(text), Some(nodes)) => {
                    let (time, rate) =
                        (spent.as_millis(), (nodes as f64 / spent.as_secs_f64()) as u64);
                    let moves = root_move_lines(engine.root_moves(&position), &text);
                    format!("{moves}info nodes {nodes} time {time} nps {rate} pv {text}\nbestmove {text}")
                }
                (Err(error), _) => error_reply(&error, Some("go")),
            })
        });
        self.search = Some(Search { thread, stop, infinite: limits.infinite });
        Ok(())
    }

    /// Waits for the search, if there is one, and stops it once `timeout` has passed. One that has
    /// no end of its own is stopped at once.
    fn finish_search(&mut self, timeout: Option<Duration>) -> Result<()> {
        let Some(search) = self.search.take() else { return Ok(()) };
        if let Some(timeout) = search.infinite.then_some(Duration::ZERO).or(timeout) {
            let started = Instant::now();
            while !search.thread.is_finished() && started.elapsed() < timeout {
                std::thread::sleep(Duration::from_millis(1));
            }
            search.stop.request();
        }
        search.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

/// An `info` line for each move that the search has valued, with the `chosen` one first.
fn root_move_lines(mut moves: Vec<RootMove<String>>, chosen: &str) -> String {
    sort_by_key(&mut moves, |one| (one.chosen != chosen, Reverse(one.visits)));
    let valued = moves.iter().filter_map(|one| Some((one, one.value()?)));
    let line =
        |(rank, (RootMove { chosen, visits, .. }, value)): (usize, (&RootMove<String>, f64))| {
            format!("info multipv {rank} visits {visits} value {value:.3} pv {chosen}\n")
        };
    (1..).zip(valued).map(line).collect()
}

/// UGI has no errors, and a controller waits for ever after `go` or `query`; so those get an answer too.
fn error_reply(error: &Error, command: Option<&str>) -> String {
    let answer = match command {
        Some("go") => "\nbestmove none",
        Some("query") => "\nresponse none",
        _ => "",
    };
    format!("info string error: {error}{answer}")
}
