//! From claims files to verdicts.

use std::path::PathBuf;

/// ```
/// # use parlour_api as parlour;
/// # let folder = tempfile::tempdir()?;
/// # let (file, out) = (folder.path().join("claims.toml"), folder.path());
/// std::fs::write(&file, "[[claim]]\ngame = 'nim:heaps=1-1'\nwinner = 'first'")?;
/// let verdicts = parlour::Parlour::default().verify(&parlour::VerifyRequest::new([file], out))?;
/// assert_eq!(verdicts[0].conclusion, parlour::Conclusion::Refuted);
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[doc(inline)]
pub use parlour_claims::Conclusion;
/// ```
/// # use parlour_api as parlour;
/// # let folder = tempfile::tempdir()?;
/// # let (file, out) = (folder.path().join("claims.toml"), folder.path());
/// std::fs::write(&file, "[[claim]]\ngame = 'nim:heaps=1-1'\nwinner = 'first'")?;
/// let verdicts = parlour::Parlour::default().verify(&parlour::VerifyRequest::new([file], out))?;
/// assert_eq!(verdicts[0].counterexample.as_ref().unwrap().ending, "the second player wins");
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[doc(inline)]
pub use parlour_claims::Counterexample;
/// ```
/// # use parlour_api as parlour;
/// # let folder = tempfile::tempdir()?;
/// # let (file, out) = (folder.path().join("claims.toml"), folder.path());
/// std::fs::write(&file, "[[claim]]\ngame = 'nim:heaps=1-1'\nwinner = 'first'")?;
/// let verdicts = parlour::Parlour::default().verify(&parlour::VerifyRequest::new([file], out))?;
/// assert_eq!(verdicts[0].counterexample.as_ref().unwrap().line[1].position, "0-0");
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[doc(inline)]
pub use parlour_claims::Ply;
/// ```
/// # use parlour_api as parlour;
/// # let folder = tempfile::tempdir()?;
/// # let (file, out) = (folder.path().join("claims.toml"), folder.path());
/// std::fs::write(&file, "[[claim]]\ngame = 'nim:heaps=1-1'\nwinner = 'first'")?;
/// let verdicts = parlour::Parlour::default().verify(&parlour::VerifyRequest::new([file], out))?;
/// assert_eq!(verdicts[0].finding, "the second player wins within 2 plies");
/// assert!(verdicts[0].is_unexpected());
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[doc(inline)]
pub use parlour_claims::Verdict;
use parlour_claims::{Settings, markdown, read_claims, verify};
use parlour_files::{check_output_folder, write_json, write_text};
use parlour_rules::Result;
use parlour_rules::text::printable;

use crate::Parlour;

/// Which claims to [`verify`](Parlour::verify).
///
/// ```
/// # use parlour_api as parlour;
/// let request = parlour::VerifyRequest::new(["no-such-claims.toml"], "results/proofs");
/// let error = parlour::Parlour::default().verify(&request).unwrap_err();
/// assert!(error.to_string().starts_with("no-such-claims.toml: "));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VerifyRequest {
    /// Claims files, or folders of them.
    pub paths: Vec<PathBuf>,
    /// The folder for the certificates, `verdicts.json` and `summary.md`.
    pub out: PathBuf,
}

impl VerifyRequest {
    /// From its fields.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// assert_eq!(parlour::VerifyRequest::new(["nim.toml", "more"], "results/proofs").paths.len(), 2);
    /// ```
    pub fn new(paths: impl IntoIterator<Item: Into<PathBuf>>, out: impl Into<PathBuf>) -> Self {
        Self { paths: paths.into_iter().map(Into::into).collect(), out: out.into() }
    }
}

impl Parlour {
    /// Proves or refutes each claim, or finds it undecided within the limits.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// # let folder = tempfile::tempdir()?;
    /// # let (file, out) = (folder.path().join("claims.toml"), folder.path());
    /// std::fs::write(&file, "[[claim]]\ngame = 'nim:heaps=1-1'\nwinner = 'second'")?;
    /// let verdicts = parlour::Parlour::default().verify(&parlour::VerifyRequest::new([file], out))?;
    /// assert_eq!(verdicts[0].conclusion, parlour::Conclusion::Proved);
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    ///
    /// # Errors
    /// At a mistake in a file, before any claim is tried; if a file cannot be written; or if the job is
    /// stopped. A refuted claim is no error.
    pub fn verify(&self, request: &VerifyRequest) -> Result<Vec<Verdict>> {
        self.on_own_threads(|| {
            let (claims, mut verdicts) = (read_claims(&self.catalog, &request.paths)?, Vec::new());
            check_output_folder(
                &request.out,
                &["summary.md", "verdicts.json", "certificates/*.cert"],
            )?;
            for (number, claim) in (1..).zip(&claims) {
                self.begin(format_args!(
                    "claim {number} of {}: {}",
                    claims.len(),
                    printable(claim.name())
                ));
                let (folder, seed) = (request.out.join("certificates"), self.seed.unwrap_or(1));
                let settings = Settings { folder, number, seed, limits: self.timed_limits() };
                verdicts.push(verify(&self.catalog, claim, &settings)?);
            }
            write_text(&request.out.join("summary.md"), markdown(&verdicts))?;
            write_json(&request.out.join("verdicts.json"), &verdicts)?;
            Ok(verdicts)
        })
    }
}
