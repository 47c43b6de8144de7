//! From a file to what the checkers accept of it, for games and puzzles alike.

mod checked;
mod job;

use std::path::{Path, PathBuf};

pub use checked::Checked;
use job::Job;
use parlour_claims::certificates_below;
use parlour_files::binary::Part;
use parlour_puzzle_check::Certificate;
use parlour_rules::{Error, ErrorKind, Result, bail_if};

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
            let job = Job { game: &self.game, start: &self.start, part };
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
