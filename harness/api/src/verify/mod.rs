//! From claims files to verdicts.

pub(crate) mod shards;

use std::path::{Path, PathBuf};

use parlour_arena::Shard;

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
use parlour_claims::{Claim, Settings, StoredCertificates, markdown, read_claims, verify};
use parlour_files::{check_output_folder, digest_with_inputs, write_json, write_text};
use parlour_rules::text::printable;
use parlour_rules::{Result, bail_if};
use shards::{CERTIFICATES, ShardVerdicts, VERDICTS};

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
    /// Tries only part I of N of the claims, written `I/N`. [`Parlour::merge_verdicts`] joins the parts.
    pub shard: Option<String>,
    /// Runs no solver, and decides the claims from the certificates below this folder. If it is `out` too,
    /// nothing is written.
    pub certificates: Option<PathBuf>,
}

impl VerifyRequest {
    /// From its fields.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// assert_eq!(parlour::VerifyRequest::new(["nim.toml", "more"], "results/proofs").paths.len(), 2);
    /// ```
    pub fn new(paths: impl IntoIterator<Item: Into<PathBuf>>, out: impl Into<PathBuf>) -> Self {
        let paths = paths.into_iter().map(Into::into).collect();
        Self { paths, out: out.into(), shard: None, certificates: None }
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
        let shard = request.shard.as_deref().map(str::parse::<Shard>).transpose();
        let (shard, out) = (shard.map_err(|error| error.at("--shard"))?, &request.out);
        let from = request.certificates.as_deref();
        bail_if!(
            from.is_some() && shard.is_some(),
            "claims are not split into shards when certificates are given"
        );
        self.on_own_threads(|| {
            let claims = read_claims(&self.catalog, &request.paths)?;
            let stored = from
                .map(|path| StoredCertificates::at(&self.catalog, path, &self.limits))
                .transpose()?;
            let writes =
                from.is_none_or(|from| from.canonicalize().ok() != out.canonicalize().ok());
            match from {
                None => check_verdict_folder(out)?,
                Some(_) if writes => check_output_folder(out, &["summary.md", VERDICTS])?,
                Some(_) => {}
            }
            let decide = |number: usize| {
                let (claim, count) = (&claims[number - 1], claims.len());
                self.begin(format_args!("claim {number} of {count}: {}", printable(claim.name())));
                let (folder, seed) = (out.join(CERTIFICATES), self.seed.unwrap_or(1));
                verify(
                    &self.catalog,
                    claim,
                    &Settings {
                        folder,
                        number,
                        stored: stored.as_ref(),
                        seed,
                        limits: self.timed_limits(),
                    },
                )
            };
            let verdicts = match shard {
                Some(shard) => self.no_verdicts(&claims)?.fill(shard, out, self, &decide),
                None => (1..=claims.len()).map(decide).collect(),
            }?;
            if writes { write_verdicts(out, verdicts) } else { Ok(verdicts) }
        })
    }

    /// Joins the verdicts in the folders of `shards`, and writes to `out` what [`verify`](Self::verify) would.
    ///
    /// ```
    /// # use parlour_api as parlour;
    /// # let folder = tempfile::tempdir()?;
    /// # let (file, out) = (folder.path().join("claims.toml"), folder.path());
    /// std::fs::write(&file, "[[claim]]\ngame = 'nim'\nwinner = 'first'\n".repeat(2))?;
    /// let (parlour, shards) = (parlour::Parlour::default(), [out.join("1"), out.join("2")]);
    /// for (shard, folder) in ["1/2", "2/2"].into_iter().zip(&shards) {
    ///     let mut request = parlour::VerifyRequest::new([&file], folder);
    ///     request.shard = Some(shard.into());
    ///     assert_eq!(parlour.verify(&request)?.len(), 1);
    /// }
    /// assert_eq!(parlour.merge_verdicts(&shards, out)?.len(), 2);
    /// # Ok::<(), parlour_api::rules::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the shards are of different claims, or a claim or a certificate is missing.
    pub fn merge_verdicts(&self, shards: &[PathBuf], out: &Path) -> Result<Vec<Verdict>> {
        self.on_own_threads(|| {
            check_verdict_folder(out)?;
            let mut verdicts = shards::joined(shards)?;
            for (from, to) in shards::move_certificates(&mut verdicts, out) {
                self.limits.stop().check()?;
                shards::link_or_copy(&from, &to)?;
            }
            write_verdicts(out, verdicts)
        })
    }

    /// A shard of `claims` that has not begun. The job must have read their files, and no others.
    pub(crate) fn no_verdicts(&self, claims: &[Claim]) -> Result<ShardVerdicts> {
        let texts = Vec::from_iter(claims.iter().map(|claim| [claim.name(), claim.statement()]));
        let identity =
            serde_json::json!([env!("CARGO_PKG_VERSION"), self.seed.unwrap_or(1), texts]);
        Ok(ShardVerdicts::new(digest_with_inputs(&identity.to_string())?, claims.len()))
    }
}

pub(crate) fn check_verdict_folder(folder: &Path) -> Result<()> {
    check_output_folder(folder, &["summary.md", VERDICTS, shards::FILE_NAME, "certificates/*.cert"])
}

fn write_verdicts(out: &Path, verdicts: Vec<Verdict>) -> Result<Vec<Verdict>> {
    write_text(&out.join("summary.md"), markdown(&verdicts))?;
    write_json(&out.join(VERDICTS), &verdicts).map(|()| verdicts)
}
