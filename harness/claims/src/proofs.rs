//! Where the proofs of a claim come from, and what has been accepted of them.

use std::path::{Path, PathBuf};

use parlour_check::Checked;
use parlour_files::binary::BundleWriter;
use parlour_prove::Certifier;
use parlour_rules::{AnyGame, Error, ErrorKind, Limits, Player, Result};

use crate::stored::{StoredCertificates, StoredGame};
use crate::{Verdict, words};

pub(crate) enum Origin<'a> {
    /// A solver's, saved in this file.
    New(PathBuf),
    /// The same for the cases of a range.
    NewBundle(PathBuf, BundleWriter),
    Stored(&'a StoredCertificates),
}

pub(crate) struct Proofs<'a> {
    pub(crate) origin: Origin<'a>,
    pub(crate) limits: &'a Limits,
    /// It gets the certificates, the facts and the lemmas.
    pub(crate) verdict: Verdict,
    /// What the solver said of the last case, if the checker did not finish that.
    pub(crate) said: Option<String>,
}

impl<'a> Proofs<'a> {
    pub(crate) fn stored(&self) -> Option<&'a StoredCertificates> {
        if let Origin::Stored(stored) = self.origin { Some(stored) } else { None }
    }

    /// Where the next certificate is to be written.
    pub(crate) fn next_path(&mut self) -> Result<PathBuf> {
        match &mut self.origin {
            Origin::New(path) => Ok(path.clone()),
            Origin::NewBundle(_, bundle) => bundle.next_path(),
            Origin::Stored(_) => Err(Error::undecided("no solver may run")),
        }
    }

    /// Takes note of what a checker has accepted in the file at `path`.
    pub(crate) fn record(&mut self, path: &Path, facts: u64, lemmas: &[&'static str]) {
        let (verdict, path) = (&mut self.verdict, path.to_string_lossy().into());
        if !matches!(self.origin, Origin::NewBundle(..)) && !verdict.certificates.contains(&path) {
            verdict.certificates.push(path);
        }
        verdict.facts += facts;
        self.trust(lemmas);
    }

    pub(crate) fn trust(&mut self, lemmas: &[&'static str]) {
        for lemma in lemmas {
            if !self.verdict.lemmas.contains(lemma) {
                self.verdict.lemmas.push(lemma);
            }
        }
    }

    /// Has `make` write a certificate about `game`. `mover` is to move in its root.
    pub(crate) fn certify(
        &mut self,
        game: &AnyGame,
        mover: Player,
        make: impl FnOnce(&mut Certifier<'_>) -> Result<Checked>,
    ) -> Result<Checked> {
        let path = self.next_path()?;
        let mut certifier = Certifier::new(game, &path, self.limits);
        let checked = make(&mut certifier);
        let said = certifier.unchecked.filter(|_| checked.is_err());
        self.said = said.and_then(|header| words::describe_unchecked(&header, mover));
        checked.inspect(|checked| self.record(&path, checked.facts, &checked.lemmas))
    }

    /// Shows `decide` each of the `stored` certificates that `fits` and that the checker accepts, until it has
    /// an answer.
    pub(crate) fn search<T>(
        &mut self,
        (stored, game): (&'a StoredCertificates, &AnyGame),
        fits: impl Fn(&StoredGame) -> bool,
        mut decide: impl FnMut(&'a Checked) -> Result<Option<T>>,
    ) -> Result<T> {
        let (mut refusal, mut accepted) = (None, Vec::new());
        for one in stored.of_game(game).iter().filter(|one| fits(one)) {
            match one.checked(game, self.limits) {
                Ok(checked) => {
                    accepted.push((one.part.path(), checked));
                    if let Some(answer) = decide(checked)? {
                        for (path, checked) in accepted {
                            self.record(path, checked.facts, &checked.lemmas);
                        }
                        return Ok(answer);
                    }
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
                Err(error) if error.kind() == ErrorKind::Undecided => {
                    refusal = refusal.or(Some(error))
                }
                Err(error) => {
                    refusal = refusal
                        .or(Some(Error::undecided(error).at("the checker refused the proof")))
                }
            }
        }
        Err(refusal.unwrap_or_else(|| stored.none_fits()))
    }

    /// Closes the file of a range.
    pub(crate) fn into_verdict(mut self) -> Result<Verdict> {
        if let Origin::NewBundle(path, bundle) = self.origin
            && bundle.finish()?
        {
            self.verdict.certificates.push(path.to_string_lossy().into());
        }
        Ok(self.verdict)
    }
}
