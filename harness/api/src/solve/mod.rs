//! From a spec to an answer, for games and puzzles alike.

mod games;
mod puzzles;
mod request;
mod secrets;

use std::path::Path;

use parlour_files::{check_output, content_lines, read_text};
use parlour_puzzle_rules::{Kind, Puzzle};
use parlour_puzzle_solve::Request;
use parlour_rules::text::printable;
use parlour_rules::{AnyOracle, Error, ErrorKind, Result, bail_if};
pub use request::SolveRequest;

use crate::start::Root;
use crate::{Answer, Parlour};

impl Parlour {
    /// Finds the value of a position. What the limits leave undecided is `unknown`, with a
    /// [`reason`](Answer::reason).
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// let answer = parlour::Parlour::default().solve(&parlour::SolveRequest::new("teeko:patterns=58"))?;
    /// assert_eq!((answer.valuation.value.as_str(), answer.valuation.plies), ("win", Some(13)));
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the request is wrong, a file cannot be written, or the job is stopped.
    pub fn solve(&self, request: &SolveRequest) -> Result<Answer> {
        self.on_own_threads(|| {
            let root = request.start.root(self, &request.game)?;
            let stored = prepare(request, &root)?;
            if let Root::Game(_, position) = &root
                && request.nimber
                && position.summands().is_none()
            {
                self.note("no nimber: only impartial games in normal play have one");
            }
            self.answer(request, &root, stored.as_ref())
        })
    }

    /// Solves each position of a file, one a line, or each game of a record, and hands each answer to
    /// `each` as it is found. The whole file is read first, so a bad line shows before a long solve.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// # let folder = tempfile::tempdir()?;
    /// # let file = folder.path().join("positions.txt");
    /// std::fs::write(&file, "1-2-3\n4-4-1\n")?;
    /// let (parlour, mut values) = (parlour::Parlour::default(), Vec::new());
    /// parlour.solve_each(&parlour::SolveRequest::new("nim"), &file, |answer| {
    ///     values.push(answer.valuation.value);
    ///     Ok(())
    /// })?;
    /// assert_eq!(values, ["loss", "win"]);
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`solve`](Self::solve); if a certificate is asked for; or if `each` fails.
    pub fn solve_each(
        &self,
        request: &SolveRequest,
        positions: &Path,
        mut each: impl FnMut(Answer) -> Result<()> + Send,
    ) -> Result<()> {
        bail_if!(request.certificate.is_some(), "a certificate is for one position");
        self.on_own_threads(|| {
            let roots = self.read_roots(request, positions)?;
            let stored = prepare(request, &roots[0])?;
            roots.iter().try_for_each(|root| each(self.answer(request, root, stored.as_ref())?))
        })
    }

    /// There is at least one.
    fn read_roots(&self, request: &SolveRequest, path: &Path) -> Result<Vec<Root>> {
        if self.catalog.is_puzzle(&request.game)
            && let Root::Puzzle(puzzle, from) = request.start.root(self, &request.game)?
        {
            return read_puzzle_roots(&puzzle, &for_puzzle(request, &from), path);
        }
        let selection = request.start.select(self, &request.game, Some(&path.to_string_lossy()))?;
        let mut roots: Vec<Root> = Vec::new();
        selection.for_each(&mut |record| {
            let place = record.place.clone();
            let (game, position) = selection.position(record)?;
            let spec = game.any().spec();
            if request.table.is_some() && roots.first().is_some_and(|first| first.spec() != spec) {
                return Err(
                    Error::input(format_args!("one table cannot also hold {spec}")).at(place)
                );
            }
            roots.push(Root::Game(game, position));
            Ok(())
        })?;
        Ok(roots)
    }

    fn answer(
        &self,
        request: &SolveRequest,
        root: &Root,
        stored: Option<&AnyOracle>,
    ) -> Result<Answer> {
        self.limits.check()?;
        self.begin(format_args!("solving {}", printable(&root.spec())));
        let limits = &self.timed_limits();
        match root {
            Root::Game(game, position) => games::answer(request, game, position, stored, limits),
            Root::Puzzle(puzzle, from) => {
                let mut job =
                    puzzles::Job::new(request, puzzle, for_puzzle(request, from), limits)?;
                let solved = match puzzle.kind()? {
                    Kind::Secret(rules) => job.secret(&**rules),
                    Kind::Path(rules) => job.path(&**rules),
                    Kind::Matrix(matrix) => job.matrix(matrix),
                    Kind::Arrangement(rules) => job.arrangement(rules),
                };
                job.finish(solved, puzzle, limits)
            }
        }
    }
}

/// Refuses what does not suit `root`, opens the request's table, and tries its output.
fn prepare(request: &SolveRequest, root: &Root) -> Result<Option<AnyOracle>> {
    let stored = match root {
        Root::Game(..) if request.secret.is_some() || request.strategy.is_some() => {
            Err(Error::input("--secret and --strategy are only for puzzles"))
        }
        Root::Game(..) if request.table.is_some() && request.solver.is_some() => {
            Err(Error::input("give a table or a solver, not both"))
        }
        Root::Game(game, _)
            if let (Some(table), Some(_)) = (&request.table, &request.certificate)
                && game.may_repeat_by(table)? =>
        {
            let cause = "a certificate needs distances in a game that can go on for ever, and this table has none";
            Err(Error::input(cause).at(table.display()))
        }
        Root::Game(game, _) => {
            request.table.as_deref().map(|path| game.stored_oracle(path)).transpose()
        }
        Root::Puzzle(..) if request.table.is_some() || request.nimber => {
            Err(Error::input("a puzzle takes no --table or --nimber"))
        }
        Root::Puzzle(..) => Ok(None),
    }?;
    request.certificate.as_deref().map_or(Ok(()), check_output).map(|()| stored)
}

fn for_puzzle(request: &SolveRequest, from: &Request) -> Request {
    let SolveRequest { secret, strategy, solver, .. } = request.clone();
    Request { secret, mix: strategy, solver, ..from.clone() }
}

fn read_puzzle_roots(puzzle: &Puzzle, request: &Request, path: &Path) -> Result<Vec<Root>> {
    let (text, mut roots) = (read_text(path)?, Vec::new());
    for (number, line) in content_lines(&text) {
        // A spreadsheet may quote its one column, add empty ones and keep a header.
        let cell = line.trim_matches([',', ';', '\t', ' ', '"']);
        if ["", "position", "positions"].iter().any(|title| title.eq_ignore_ascii_case(cell)) {
            continue;
        }
        let mut own = request.clone();
        own.position = Some(cell.into());
        match own.standard_root(puzzle) {
            Err(error) if error.kind() != ErrorKind::Undecided => {
                return Err(error.at(format_args!("{} line {number}", path.display())));
            }
            _ => roots.push(Root::Puzzle(puzzle.clone(), own)),
        }
    }
    bail_if!(roots.is_empty(), Error::input("the file has no positions").at(path.display()));
    Ok(roots)
}
