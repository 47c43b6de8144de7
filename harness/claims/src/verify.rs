//! Deciding a whole claim, case by case.

use std::path::PathBuf;

use parlour_catalog::Catalog;
use parlour_check::NO_STRATEGY;
use parlour_files::binary::{BundleWriter, Fact};
use parlour_files::whole_number;
use parlour_rules::{Error, ErrorKind, Knowledge, Limits, Result, bail_if, if_decided};

use crate::case::Case;
use crate::claim::{Claim, label};
use crate::family::{claim_of, reason, small_cases};
use crate::game_case::GameCase;
use crate::proofs::{Origin, Proofs};
use crate::range::Cases;
use crate::stored::{StoredCertificates, StoredGame};
use crate::strategies::Source;
use crate::template::Bindings;
use crate::verdict::{Conclusion, Decision, Verdict};
use crate::{deciding, words};

/// How to verify one claim.
#[derive(Clone, Default)]
pub struct Settings<'a> {
    /// The folder for its certificates.
    pub folder: PathBuf,
    /// Its place among the claims of the run, from 1, with which their names begin.
    pub number: usize,
    /// If there are these, no solver runs and no certificate is written.
    pub stored: Option<&'a StoredCertificates>,
    /// For a strategy that is an engine.
    pub seed: u64,
    /// For all its cases together.
    pub limits: Limits,
}

/// Proves or refutes `claim`, or finds it undecided.
///
/// # Errors
/// If a file cannot be written, an engine cannot play the game, or the work is stopped.
pub fn verify(catalog: &Catalog, claim: &Claim, settings: &Settings<'_>) -> Result<Verdict> {
    let path = certificate_path(claim, settings);
    let origin = match (settings.stored, &claim.range.cases) {
        (Some(stored), _) => Origin::Stored(stored),
        (None, Cases::Finite(cases)) if cases.len() == 1 => Origin::New(path),
        (None, _) => Origin::NewBundle(path.clone(), BundleWriter::new(&path)?),
    };
    let proofs =
        Proofs { origin, limits: &settings.limits, verdict: Verdict::undecided(claim), said: None };
    let mut run = Run { catalog, claim, seed: settings.seed, proofs, unchecked: None };
    let decided = match &claim.range.cases {
        Cases::Finite(cases) => run.each_case(cases),
        Cases::Endless { key, first } => run.every_size(key, *first),
    };
    let verdict = &mut run.proofs.verdict;
    match decided {
        Err(error) if error.kind() == ErrorKind::Undecided => verdict.finding = error.to_string(),
        // A solver is wrong, or the checker is. Either way there is no verdict.
        Err(error) if error.kind() == ErrorKind::Failed => {
            verdict.finding = format!("the checker refused the proof: {error}")
        }
        Err(error) if error.kind() == ErrorKind::Input => return Err(error.at(&claim.place)),
        other => other?,
    }
    if verdict.conclusion == Conclusion::Undecided {
        verdict.unchecked = run.unchecked.or(run.proofs.said.take());
    } else if verdict.lemmas.iter().any(|lemma| NO_STRATEGY.contains(lemma)) {
        verdict.finding += &format!("; {}", words::NO_STRATEGY);
    }
    run.proofs.into_verdict()
}

/// Only letters and digits of the user's text go into a file's name.
fn certificate_path(claim: &Claim, settings: &Settings<'_>) -> PathBuf {
    let words =
        claim.name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = String::from_iter(words.flat_map(|word| ["-", word])).to_lowercase();
    name.truncate(48);
    settings.folder.join(format!("{:03}{}.cert", settings.number, name.trim_end_matches('-')))
}

struct Run<'a> {
    catalog: &'a Catalog,
    claim: &'a Claim,
    seed: u64,
    proofs: Proofs<'a>,
    /// What the solver said of the first case that the checker did not finish.
    unchecked: Option<String>,
}

impl Run<'_> {
    /// A case that cannot be decided leaves the claim open, unless a later one refutes it.
    fn each_case(&mut self, cases: &[Vec<(String, String)>]) -> Result<()> {
        let mut first_undecided = None;
        for (number, bindings) in cases.iter().enumerate() {
            match self.decide(bindings, number) {
                Ok(true) => {}
                Ok(false) => return Ok(()),
                // Cases mostly grow, so a solver's second failure ends the attempt.
                Err(error)
                    if error.kind() == ErrorKind::Undecided
                        && (first_undecided.is_none() || self.proofs.stored().is_some()) =>
                {
                    first_undecided.get_or_insert(error);
                }
                Err(error) => {
                    return Err(first_undecided
                        .filter(|_| error.kind() == ErrorKind::Undecided)
                        .unwrap_or(error));
                }
            }
        }
        first_undecided.map_or(Ok(()), Err)?;
        self.proofs.verdict.conclusion = Conclusion::Proved;
        if cases.len() > 1 {
            self.proofs.verdict.finding = format!("it holds in all {} cases", cases.len());
        }
        Ok(())
    }

    /// A theory says which few cases stand for all the others.
    fn every_size(&mut self, key: &str, first: u64) -> Result<()> {
        let bindings = |count: u64| [(key.to_owned(), (first + count).to_string())];
        let mut case = self.game_case(&bindings(0))?;
        let (steps, root) = (self.claim.steps(&case)?.unwrap_or_default(), case.position.text());
        // A small case may refute the claim even where no period is known.
        for count in 0..small_cases(&case, &steps)? {
            if self.seems_false(&bindings(count))? {
                return self.refute(&bindings(count));
            }
        }
        let (game, mover, mut made) = (case.game.any().clone(), case.position.turn(), None);
        let checked = match self.proofs.stored() {
            Some(stored) => {
                let fits = |StoredGame { header, .. }: &StoredGame| {
                    let has_theory = header.theorem || header.period.is_some();
                    has_theory && header.claims.first().is_some_and(|claim| claim.position == root)
                };
                self.proofs.search((stored, &game), fits, |checked| Ok(Some(checked)))?
            }
            None => &*made.insert(self.proofs.certify(&game, mover, |certifier| {
                certifier.certify_family(&case.position, &steps, &claim_of(&case))
            })?),
        };
        let theory =
            checked.theory.as_ref().ok_or_else(|| Error::undecided("no period was found"))?;
        let family = theory.family(&root, &steps)?;
        self.proofs.trust(&family.lemmas);
        for (count, fact) in (0..).zip(family.facts) {
            if fact.lengths.is_some() {
                let number = |key| {
                    self.claim.read(key, &bindings(count), |text| whole_number(text, 0..=u64::MAX))
                };
                (case.shortest, case.longest) = (number("shortest")?, number("longest")?);
            }
            if case.holds_by(&fact).ok_or_else(|| Error::undecided("the theory leaves it open"))? {
                continue;
            }
            // The case's own proof has a line of play, but the case may be too large for the game.
            return match self.refute(&bindings(count)) {
                Err(error) if matches!(error.kind(), ErrorKind::Undecided | ErrorKind::Input) => {
                    let text = words::describe(&fact, Some(mover), &game.spec());
                    self.proofs.verdict.finding = format!("{}: {text}", label(&bindings(count)));
                    self.proofs.verdict.conclusion = Conclusion::Refuted;
                    Ok(())
                }
                refuted => refuted,
            };
        }
        self.proofs.verdict.conclusion = Conclusion::Proved;
        self.proofs.verdict.finding =
            format!("it holds for all {key} from {first}{}", reason(checked));
        Ok(())
    }

    fn game_case(&self, bindings: &Bindings) -> Result<Box<GameCase>> {
        match self.claim.case(self.catalog, bindings, 0)? {
            Case::Game(case) => Ok(case),
            Case::Puzzle(_) => Err(Error::input("a puzzle has no period")),
        }
    }

    /// By a solver, or by a stored certificate. It leaves no trace in the verdict.
    fn seems_false(&mut self, bindings: &Bindings) -> Result<bool> {
        if self.proofs.stored().is_some() {
            let before = self.proofs.verdict.clone();
            let holds = if_decided(self.decide(bindings, 0));
            self.proofs.verdict = before;
            return Ok(holds? == Some(false));
        }
        let case = self.game_case(bindings)?;
        let knowledge =
            if case.position.summands().is_some() { Knowledge::Nimber } else { Knowledge::Value };
        let oracle = case.game.oracle_knowing(&case.position, knowledge, self.proofs.limits)?;
        let found = oracle.evaluate(&case.position)?;
        let fact = Fact { nimber: found.nimber, ..Fact::default() }.with_score(found.into());
        Ok(case.holds_by(&fact) == Some(false))
    }

    /// Certifies a case that is already known to be false.
    fn refute(&mut self, bindings: &Bindings) -> Result<()> {
        bail_if!(self.decide(bindings, 0)?, Error::failed("two proofs of one case differ"));
        Ok(())
    }

    /// Whether the claim holds in one case. If not, that is the verdict.
    fn decide(&mut self, bindings: &Bindings, number: usize) -> Result<bool> {
        let label = label(bindings);
        let at_case = |error: Error| if label.is_empty() { error } else { error.at(&label) };
        let decided = match self.claim.case(self.catalog, bindings, number)? {
            Case::Game(case) => self.decide_game(&case),
            Case::Puzzle(case) => case.decide(&mut self.proofs),
        };
        let of_case =
            |text: String| if label.is_empty() { text } else { format!("{label}: {text}") };
        let said = self.proofs.said.take();
        if decided.as_ref().is_err_and(|error| error.kind() == ErrorKind::Undecided) {
            self.unchecked = self.unchecked.take().or(said.map(of_case));
        }
        let Decision { holds, text, counterexample } = decided.map_err(at_case)?;
        let verdict = &mut self.proofs.verdict;
        (verdict.finding, verdict.counterexample) = (of_case(text), counterexample);
        if !holds {
            verdict.conclusion = Conclusion::Refuted;
        }
        Ok(holds)
    }

    fn decide_game(&mut self, case: &GameCase) -> Result<Decision> {
        let proofs = &mut self.proofs;
        proofs.limits.check()?;
        if let Some(source) = Source::of(self.catalog, self.claim, case)? {
            // A strategy may be an engine that solves the game, which is in vain without a certificate.
            if let Some(stored) =
                proofs.stored().filter(|stored| stored.of_game(case.game.any()).is_empty())
            {
                return Err(stored.none_fits());
            }
            let catalog = self.catalog.reading_from(&self.claim.folder);
            let mut strategy = source.into_strategy(&catalog, case, self.seed, proofs.limits)?;
            deciding::about_strategy(case, &mut *strategy, self.claim.has_symmetry(), proofs)
        } else if case.is_about_period() {
            deciding::about_period(case, proofs)
        } else {
            deciding::about_position(case, proofs)
        }
    }
}
