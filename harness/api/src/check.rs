//! From a file to what the checkers accept of it, for games and puzzles alike.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use parlour_catalog::{BoundGame, Subject, check_text_table};
use parlour_check::Theory;
use parlour_claims::{certificates_below, describe_checked};
use parlour_files::binary::{FileReader, Part};
use parlour_files::has_extension;
use parlour_puzzle_check::{Certificate, read_strategy};
use parlour_puzzle_rules::{Files, Puzzle};
use parlour_rules::text::{counted, printable, quoted};
use parlour_rules::{Error, ErrorKind, Limits, Result, Score, bail_if};
use serde::Serialize;
use serde_json::json;

use crate::{Parlour, Start};

/// What to [`check`](Parlour::check).
///
/// ```
/// # use parlour_api as parlour;
/// # let folder = tempfile::tempdir()?;
/// # let (parlour, file) = (parlour::Parlour::default(), folder.path().join("nim.table"));
/// parlour.table(&parlour::TableRequest::new("nim:heaps=2-3", &file))?;
/// let mut request = parlour::CheckRequest::new(file);
/// request.game = Some("nim:heaps=2-3,misere=true".into());
/// assert_eq!(parlour.check(&request).unwrap_err().kind(), parlour::rules::ErrorKind::Failed);
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckRequest {
    /// A certificate, a binary table, a whole table as CSV or JSON, a puzzle's strategy as CSV, or a folder
    /// of certificates.
    pub file: PathBuf,
    /// Refuses the file unless it is for this game and position. A CSV file needs this.
    pub game: Option<String>,
    /// Refuses the file unless it is for this position.
    pub start: Start,
}

/// What a checker has accepted. It serialises as the JSON of `parlour check`.
///
/// ```
/// # use parlour_api as parlour;
/// # let folder = tempfile::tempdir()?;
/// # let (parlour, file) = (parlour::Parlour::default(), folder.path().join("hanoi.json"));
/// parlour.table(&parlour::TableRequest::new("hanoi:discs=2", &file))?;
/// let checked = parlour.check(&parlour::CheckRequest::new(file))?;
/// assert_eq!((checked.game.as_str(), checked.facts), ("hanoi:discs=2,places=3", 9));
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// The file.
    pub file: String,
    /// Always true, as a refusal is an error.
    accepted: bool,
    /// The spec, with every key.
    pub game: String,
    /// The position that the proof is about.
    pub position: String,
    /// What is proved, in words.
    pub statement: String,
    /// The same in numbers, whose names differ between games and puzzles.
    #[serde(flatten)]
    numbers: serde_json::Value,
    /// How many facts the checker went through.
    pub facts: u64,
    /// What it took on trust.
    pub lemmas: Vec<&'static str>,
    /// Of a folder, or of the file of a range: each certificate. The game and the position are then the first's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Checked>,
}

impl Checked {
    /// A number is given only if all `parts` agree on it. There is at least one.
    fn of_all(file: &Path, parts: Vec<Self>) -> Self {
        let Self { game, position, statement, mut numbers, .. } = parts[0].clone();
        for (name, number) in numbers.as_object_mut().into_iter().flatten() {
            if parts.iter().any(|part| part.numbers[name] != *number) {
                number.take();
            }
        }
        let mut lemmas = Vec::new();
        for lemma in parts.iter().flat_map(|part| &part.lemmas) {
            lemmas.extend((!lemmas.contains(lemma)).then_some(*lemma));
        }
        let statement = format!(
            "{}; in the first, {statement}",
            counted(parts.len() as u64, ["certificate", "certificates"])
        );
        let (file, facts) =
            (file.to_string_lossy().into(), parts.iter().map(|part| part.facts).sum());
        Self { file, accepted: true, game, position, statement, numbers, facts, lemmas, parts }
    }
}

impl Display for Checked {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((last, others)) = self.parts.split_last() {
            others.iter().try_for_each(|part| writeln!(formatter, "{part}\n"))?;
            return last.fmt(formatter);
        }
        let [statement, game, position] =
            [&self.statement, &self.game, &self.position].map(|text| printable(text));
        let lemmas = if self.lemmas.is_empty() { "nothing".into() } else { self.lemmas.join("; ") };
        writeln!(formatter, "accepted: {statement}\ngame:     {game}\nposition: {position}")?;
        write!(formatter, "checked:  {} facts\ntrusted:  {lemmas}", self.facts)
    }
}

impl Parlour {
    /// Checks a table or a certificate, without any solver.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// # let folder = tempfile::tempdir()?;
    /// # let (parlour, file) = (parlour::Parlour::default(), folder.path().join("hex.cert"));
    /// let mut request = parlour::SolveRequest::new("hex:size=3");
    /// request.certificate = Some(file.clone());
    /// parlour.solve(&request)?;
    /// let checked = parlour.check(&parlour::CheckRequest::new(file))?;
    /// assert_eq!(checked.statement, "the side to move wins in exactly 5 plies");
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    ///
    /// # Errors
    /// `Failed` if the checker refuses the file; `Undecided` if the limits run out; or if it cannot be read.
    pub fn check(&self, request: &CheckRequest) -> Result<Checked> {
        let mut parts = Vec::new();
        self.check_each(request, |_, checked| checked.map(|checked| parts.push(checked)))?;
        Ok(if request.file.is_dir() {
            Checked::of_all(&request.file, parts)
        } else {
            parts.remove(0)
        })
    }

    /// Checks each certificate below a folder, or one file, and hands each result to `each` as it is found.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// # let folder = tempfile::tempdir()?;
    /// std::fs::write(folder.path().join("forged.cert"), "trust me")?;
    /// let mut refused = 0;
    /// parlour::Parlour::default().check_each(&parlour::CheckRequest::new(folder.path()), |_file, checked| {
    ///     refused += usize::from(checked.is_err());
    ///     Ok(())
    /// })?;
    /// assert_eq!(refused, 1);
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the folder has no certificate, `each` fails, or the job is stopped.
    pub fn check_each(
        &self,
        request: &CheckRequest,
        mut each: impl FnMut(&Path, Result<Checked>) -> Result<()>,
    ) -> Result<()> {
        let path = &request.file;
        let files = if path.is_dir() { certificates_below(path)? } else { vec![path.clone()] };
        bail_if!(files.is_empty(), Error::input("there is no certificate here").at(path.display()));
        for file in files {
            self.begin(format_args!("checking {}", file.display()));
            match self.on_own_threads(|| request.of_file(self, &file)) {
                Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
                checked => each(&file, checked)?,
            }
        }
        Ok(())
    }
}

impl CheckRequest {
    /// Asks for whatever `file` claims to be checked.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// assert_eq!(parlour::CheckRequest::new("advanced-teeko.cert").game, None);
    /// ```
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self { file: file.into(), ..Self::default() }
    }

    /// With a game or a position, a bundle is searched for the certificate about that.
    fn of_file(&self, parlour: &Parlour, path: &Path) -> Result<Checked> {
        let (limits, parts) = (&parlour.timed_limits(), Part::all_in(path)?);
        let is_for_puzzle = self.game.as_ref().is_some_and(|spec| parlour.catalog.is_puzzle(spec));
        let check = |part: &Part| {
            let job = Job { request: self, part };
            match is_for_puzzle || Certificate::is_at(part) {
                true => job.of_puzzle(parlour, limits),
                false => job.of_game(parlour, limits),
            }
        };
        if let [whole] = &parts[..] {
            return check(whole);
        } else if self.game.is_none() && !self.start.is_given() {
            return Ok(Checked::of_all(path, parts.iter().map(check).collect::<Result<_>>()?));
        }
        let is_refusal = |checked: &Result<Checked>| {
            checked.as_ref().is_err_and(|error| error.kind() == ErrorKind::Failed)
        };
        parts.iter().map(check).find(|checked| !is_refusal(checked)).unwrap_or_else(|| {
            let cause = format!(
                "none of its {} certificates holds for that game and position",
                parts.len()
            );
            Err(Error::failed(cause).at(path.display()))
        })
    }
}

/// The check of one certificate or table.
struct Job<'a> {
    request: &'a CheckRequest,
    part: &'a Part,
}

impl Job<'_> {
    fn here(&self, error: Error) -> Error {
        error.at(self.part)
    }

    fn require_position(&self, proved: &str, expected: &str) -> Result<()> {
        let cause =
            || format!("the proof is for the position {}, not {expected}", printable(proved));
        if proved == expected { Ok(()) } else { Err(self.here(Error::failed(cause()))) }
    }

    fn of_game(&self, parlour: &Parlour, limits: &Limits) -> Result<Checked> {
        let given =
            self.request.game.as_deref().map(|spec| self.request.start.resolve(parlour, spec));
        let (wanted, mut expected) = given.transpose()?.unzip();
        let catalog = parlour.catalog.for_stored_specs();
        let named = |spec: &str| catalog.game(spec).map_err(|error| self.here(error));
        let is_text =
            has_extension(self.part.path(), "csv") || has_extension(self.part.path(), "json");
        let checked = match FileReader::open_part(self.part) {
            Err(error) if is_text && error.kind() == ErrorKind::Input => {
                let game = wanted.as_ref().map(BoundGame::any);
                check_text_table(&catalog, self.part.path(), game, limits)?
            }
            file => {
                let file = file?;
                let game = wanted.map_or_else(|| named(&file.header().game), Ok)?;
                parlour_check::check(&file, game.any(), limits)?
            }
        };
        let (header, root) = (&checked.header, &checked.header.claims[0]);
        let proved = named(&header.game)?.any().parse_position(&root.position)?;
        if expected.is_none() && self.request.start.is_given() {
            expected = Some(self.request.start.resolve(parlour, &header.game)?.1);
        }
        expected
            .iter()
            .try_for_each(|expected| self.require_position(&proved.text(), &expected.text()))?;
        let quotient_order = match &checked.theory {
            Some(Theory::Heaps(theory)) => theory.quotient_order(),
            _ => None,
        };
        let numbers = json!({
            "purpose": header.purpose, "value": root.value().map(|value| value.name()),
            "plies": root.exact().and_then(Score::plies), "nimber": root.nimber, "margin": root.margin,
            "all_sizes": header.all_sizes, "lost_sets": checked.lost_sets, "quotient_order": quotient_order,
        });
        let (file, statement) =
            (self.part.path().to_string_lossy().into(), describe_checked(&checked));
        let (game, position) = (header.game.clone(), root.position.clone());
        let (facts, lemmas) = (checked.facts, checked.lemmas);
        Ok(Checked {
            file,
            accepted: true,
            game,
            position,
            statement,
            numbers,
            facts,
            lemmas,
            parts: Vec::new(),
        })
    }

    fn of_puzzle(&self, parlour: &Parlour, limits: &Limits) -> Result<Checked> {
        let strategy_for = self.request.game.as_ref().filter(|_| !Certificate::is_at(self.part));
        let (puzzle, certificate) = match strategy_for {
            Some(spec) => {
                let puzzle = parlour.catalog.puzzle(spec, &Files::default())?;
                let position = self.request.start.request()?.standard_root(&puzzle)?;
                let proof = read_strategy(&puzzle, &position, self.part.path(), limits)?;
                (puzzle.clone(), Certificate::new(&puzzle, position, vec![proof]))
            }
            None => self.read_certificate(parlour, limits)?,
        };
        let checked = parlour_puzzle_check::check(&puzzle, &certificate, limits)
            .map_err(|error| self.here(error))?;
        // A certificate may prove that a strategy fails, but a strategy's own file says that it works.
        if let Some(failing) =
            strategy_for.and(checked.findings.iter().find(|one| one.fault.is_some()))
        {
            return Err(self.here(Error::failed(&failing.statement)));
        }
        let Certificate { game, position, secret, .. } = certificate;
        let mut parts =
            Vec::from_iter(secret.map(|secret| format!("the secret {secret} gives these replies")));
        parts.extend(checked.findings.iter().map(|one| one.statement.clone()));
        if checked.facts == 0 && checked.findings.is_empty() {
            return Err(self.here(Error::failed("it claims nothing about its position")));
        }
        let statement = parts.join("; ");
        let first = checked.findings.first().cloned().unwrap_or_default();
        let value = first.value.map(|value| value.to_string());
        let numbers = json!({ "steps": first.steps, "total": first.total, "value": value, "exact": first.is_least });
        let (file, facts, lemmas) =
            (self.part.path().to_string_lossy().into(), checked.facts, checked.lemmas);
        Ok(Checked {
            file,
            accepted: true,
            game,
            position,
            statement,
            numbers,
            facts,
            lemmas,
            parts: Vec::new(),
        })
    }

    fn read_certificate(
        &self,
        parlour: &Parlour,
        limits: &Limits,
    ) -> Result<(Puzzle, Certificate)> {
        let (certificate, catalog) = (Certificate::read(self.part, limits)?, &parlour.catalog);
        let puzzle = catalog.puzzle(&certificate.game, &Files::Held(certificate.files.clone()));
        let puzzle = puzzle.map_err(|error| {
            let is_known = catalog.is_puzzle(&certificate.game);
            self.here(if is_known { Error::failed(error) } else { error })
        })?;
        if let Some(spec) = &self.request.game
            && !matches!(catalog.subject(spec)?, Subject::Puzzle(wanted) if wanted.is_same(&puzzle))
        {
            let cause = format!("the proof is for {}, not {}", quoted(puzzle.spec()), quoted(spec));
            return Err(self.here(Error::failed(cause)));
        }
        if self.request.game.is_some() || self.request.start.is_given() {
            let expected = self.request.start.request()?.standard_root(&puzzle)?;
            self.require_position(&certificate.position, &expected)?;
        }
        Ok((puzzle, certificate))
    }
}
