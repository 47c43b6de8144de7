//! Judging each move of a game: by the solver as far back as it reaches, and else by an engine.

mod analysis;

use std::path::PathBuf;
use std::time::Duration;

pub use analysis::{Analysis, MoveAnalysis};
use parlour_arena::journal::GameResult;
use parlour_catalog::BoundGame;
use parlour_catalog::records::{Record, RecordedMove, Replay};
use parlour_rules::{AnyOracle, Evaluation, Knowledge, Position, Result, Rng, Value, if_decided};

use crate::{Parlour, Search, Start, Valuation};

/// After this many undecided positions in a row, earlier ones are taken to be too hard.
const MOST_FAILURES: usize = 2;
/// The solver's time for one position, if there is no time limit.
const DEFAULT_TIME: Duration = Duration::from_secs(2);

/// Which game to [`analyse`](Parlour::analyse).
///
/// ```
/// # use parlour_api as parlour;
/// let mut request = parlour::AnalyseRequest::new("hex");
/// request.start.record = Some("(;FF[4]GM[11]SZ[2];B[a1];W[a2])".into());
/// assert_eq!(parlour::Parlour::default().analyse(&request)?.game, "hex:size=2,swap=false");
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AnalyseRequest {
    /// The spec of a game, or a record that names its game.
    pub game: String,
    /// The record or the moves.
    pub start: Start,
    /// The engine that is asked where the solver gives no verdict.
    pub engine: String,
    /// Whether it searches every move, and not only those.
    pub search_all: bool,
    /// A binary table that is asked before the solver.
    pub table: Option<PathBuf>,
}

impl AnalyseRequest {
    /// For `game`, with the engine `mcts`.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// assert_eq!(parlour::AnalyseRequest::new("game.sgf").engine, "mcts");
    /// ```
    pub fn new(game: impl Into<String>) -> Self {
        Self {
            game: game.into(),
            start: Start::default(),
            engine: "mcts".into(),
            search_all: false,
            table: None,
        }
    }
}

impl Parlour {
    /// Values each move of a game, and marks those that threw away a win or a draw. With no time limit the
    /// solver gets two seconds a position.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// let mut request = parlour::AnalyseRequest::new("nim:heaps=1-2");
    /// request.start.moves = Some("1:1 2:2".into());
    /// let analysis = parlour::Parlour::default().analyse(&request)?;
    /// assert_eq!([analysis.moves[0].mistake, analysis.moves[1].mistake], [Some(true), Some(false)]);
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the record is wrong or holds several games, the engine cannot play, or the job is stopped.
    pub fn analyse(&self, request: &AnalyseRequest) -> Result<Analysis> {
        self.on_own_threads(|| {
            let selection = request.start.games(self, &request.game)?;
            self.analyse_record(selection.continued(selection.one()?)?, request, &mut None)
        })
    }

    /// Analyses each game of a record or a run, and hands each analysis to `each` as it is found.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// # let folder = tempfile::tempdir()?;
    /// # let file = folder.path().join("games.txt");
    /// std::fs::write(&file, "2:1 1:1 2:1\n2:2 1:1\n")?;
    /// let (mut request, mut results) = (parlour::AnalyseRequest::new("nim:heaps=1-2"), Vec::new());
    /// request.start.record = Some(file.display().to_string());
    /// parlour::Parlour::default().analyse_each(&request, |analysis| {
    ///     results.extend(analysis.result);
    ///     Ok(())
    /// })?;
    /// assert_eq!(results, ["1-0", "0-1"]);
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a record is wrong, the engine cannot play, the job is stopped, or `each` fails.
    pub fn analyse_each(
        &self,
        request: &AnalyseRequest,
        mut each: impl FnMut(Analysis) -> Result<()> + Send,
    ) -> Result<()> {
        self.on_own_threads(|| {
            let selection = request.start.games(self, &request.game)?;
            let mut table = None;
            selection.for_each(&mut |record| {
                each(self.analyse_record(selection.continued(record)?, request, &mut table)?)
            })
        })
    }

    /// `table` keeps the request's open from one record of a game to the next.
    fn analyse_record(
        &self,
        (game, record): (BoundGame, Record),
        request: &AnalyseRequest,
        table: &mut Option<(String, AnyOracle)>,
    ) -> Result<Analysis> {
        let spec = &request.engine;
        let Replay { record, plies, end: last, .. } = Replay::new(game.any().clone(), record)?;
        self.begin("analysing");
        let mut engine = self.catalog.engine(&game, spec, &self.limits)?();
        if let Some(path) = &request.table
            && table.as_ref().is_none_or(|(spec, _)| *spec != game.any().spec())
        {
            *table = Some((game.any().spec(), game.stored_oracle(path)?));
        }
        let table = table.as_ref().map(|(_, table)| table);
        let mut solver = Solver { parlour: self, game: &game, table, failures: 0 };
        let end = solver.solve(&last)?.map(|(_, truth)| truth);
        let (mut later, mut moves) = ((&last, end), Vec::new());
        for (made, ply) in plies.iter().enumerate().rev() {
            self.begin(format_args!("analysing move {}", made + 1));
            let is_set_up =
                ply.after.text() != later.0.text() || ply.after.turn() != later.0.turn();
            let after =
                if is_set_up { solver.solve(&ply.after)?.map(|(_, truth)| truth) } else { later.1 };
            let Judgement { before, after, mistake, better } = solver.judge(ply, after)?;
            let is_open = mistake != Some(false) && better.is_none();
            let ask = || {
                let mut rng =
                    Rng::from_identity(self.seed.unwrap_or(1), &["analyse", &ply.before.text()]);
                let history =
                    Vec::from_iter(plies[..made].iter().map(|ply| ply.text.as_str())).join(" ");
                Search::run(&mut *engine, &ply.before, &history, &mut rng, &self.limits)
            };
            let is_asked = is_open || request.search_all;
            let mut search = if_decided(is_asked.then(ask).transpose())?.flatten();
            let spelled = |text: &String| record.spelling(made, text);
            if let Some(Search { chosen, moves, .. }) = &mut search {
                let texts = moves.iter_mut().map(|one| &mut one.text);
                texts.chain(chosen).for_each(|text| *text = spelled(text));
            }
            moves.push(MoveAnalysis {
                ply: made + 1,
                player: ply.before.turn().to_string(),
                text: spelled(&ply.text),
                before: Valuation::of(before),
                after: Valuation::of(after),
                mistake,
                better: better.as_ref().map(spelled),
                engine_move: search
                    .as_ref()
                    .filter(|_| is_open)
                    .and_then(|search| search.chosen.clone()),
                search,
            });
            later = (&ply.before, before);
        }
        moves.reverse();
        let result =
            last.outcome().or(record.outcome).map(|outcome| GameResult::from(outcome).name());
        let (reason, [first, second]) =
            (last.outcome().map(|_| "rules").or(record.reason), record.players);
        let (game, end) = (game.any().spec(), Valuation::of_position(&last, end));
        Ok(Analysis { game, first, second, result, reason, engine: spec.into(), moves, end })
    }
}

/// What the solver knows about one move.
struct Judgement {
    before: Option<Evaluation>,
    after: Option<Evaluation>,
    mistake: Option<bool>,
    better: Option<String>,
}

/// Asks the solver about ever earlier positions of one game.
struct Solver<'a> {
    parlour: &'a Parlour,
    game: &'a BoundGame,
    table: Option<&'a AnyOracle>,
    failures: usize,
}

impl Solver<'_> {
    fn solve(&mut self, position: &Position) -> Result<Option<(Option<AnyOracle>, Evaluation)>> {
        self.parlour.limits.check()?;
        if let Some(finished) = position.final_evaluation() {
            return Ok(Some((None, finished)));
        }
        if let Some(table) = self.table
            && let Some(truth) = table.probe(position)?
        {
            return Ok(Some((Some(table.clone()), truth)));
        }
        if self.failures >= MOST_FAILURES {
            return Ok(None);
        }
        let oracle = self.oracle(position);
        let solved =
            oracle.and_then(|oracle| Ok((Some(oracle.clone()), oracle.evaluate(position)?)));
        let solved = if_decided(solved)?;
        self.failures = if solved.is_some() { 0 } else { self.failures + 1 };
        Ok(solved)
    }

    fn oracle(&self, position: &Position) -> Result<AnyOracle> {
        // The cache would fill with tables of positions that never come again.
        let limits = self
            .parlour
            .limits
            .clone()
            .with_time(self.parlour.time_limit.unwrap_or(DEFAULT_TIME))
            .with_cache(None);
        self.game.oracle_knowing(position, Knowledge::Value, &limits)
    }

    /// `after` is the value of the position that the move leads to.
    fn judge(&mut self, ply: &RecordedMove, after: Option<Evaluation>) -> Result<Judgement> {
        let after = after.map(|truth| truth.before_move(ply.after.turn() == ply.before.turn()));
        // A winning move proves the win. Only a distance or a margin would be worth a further search.
        let won = after.filter(|truth| truth.value == Value::Win);
        let is_settled = won.is_some_and(|truth| truth.plies.is_none() && truth.margin.is_none());
        let solved = if is_settled { None } else { self.solve(&ply.before)? };
        let (oracle, solved) = solved.unzip();
        let before = solved.or(won.map(|_| Evaluation::new(Value::Win, None)));
        let lost = before.filter(|truth| truth.value == Value::Loss);
        let after = after.or(lost.map(|_| Evaluation::new(Value::Loss, None)));
        let mistake = before.zip(after).map(|(before, after)| after.value < before.value);
        let better = oracle
            .flatten()
            .filter(|_| mistake == Some(true))
            .map(|oracle| if_decided(oracle.best_move(&ply.before)));
        Ok(Judgement { before, after, mistake, better: better.transpose()?.flatten().flatten() })
    }
}
