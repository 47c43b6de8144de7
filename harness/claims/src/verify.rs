//! Deciding a whole claim, case by case.

use std::path::PathBuf;

use parlour_catalog::Catalog;
use parlour_files::binary::Fact;
use parlour_prove::Certifier;
use parlour_rules::{Error, ErrorKind, Knowledge, Limits, Result, Score, Value, bail_if};

use crate::case::Case;
use crate::claim::{Claim, label};
use crate::game_case::GameCase;
use crate::range::Cases;
use crate::strategies::Source;
use crate::template::Bindings;
use crate::verdict::{Conclusion, Decision, Verdict};
use crate::{deciding, words};

/// In a range with no end, the sizes below this are tried before a period is sought.
const FIRST_CASES: u64 = 300;

/// How to verify one claim.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The folder for its certificates.
    pub folder: PathBuf,
    /// Its place among the claims of the run, from 1, with which their names begin.
    pub number: usize,
    /// For a strategy that is an engine.
    pub seed: u64,
    /// For all its cases together.
    pub limits: Limits,
}

/// Proves or refutes `claim`, or finds it undecided.
///
/// # Errors
/// If a file cannot be written, an engine cannot play the game, or the work is stopped.
pub fn verify(catalog: &Catalog, claim: &Claim, settings: &Settings) -> Result<Verdict> {
    let mut run =
        Run { catalog, claim, settings, verdict: Verdict::undecided(claim), unchecked: None };
    let decided = match &claim.range.cases {
        Cases::Finite(cases) => run.each_case(cases),
        Cases::Endless { key, first } => run.every_size(key, *first),
    };
    match decided {
        Err(error) if error.kind() == ErrorKind::Undecided => {
            run.verdict.finding = error.to_string()
        }
        // A solver is wrong, or the checker is. Either way there is no verdict.
        Err(error) if error.kind() == ErrorKind::Failed => {
            run.verdict.finding = format!("the checker refused the proof: {error}")
        }
        Err(error) if error.kind() == ErrorKind::Input => return Err(error.at(&claim.place)),
        other => other?,
    }
    if run.verdict.conclusion == Conclusion::Undecided {
        run.verdict.unchecked = run.unchecked;
    }
    Ok(run.verdict)
}

struct Run<'a> {
    catalog: &'a Catalog,
    claim: &'a Claim,
    settings: &'a Settings,
    verdict: Verdict,
    /// What the solver said of the first case that the checker did not finish.
    unchecked: Option<String>,
}

impl Run<'_> {
    /// A case that cannot be decided leaves the claim open, unless a later one refutes it.
    fn each_case(&mut self, cases: &[Vec<(String, String)>]) -> Result<()> {
        let mut first_undecided = None;
        for bindings in cases {
            match self.decide(bindings) {
                Ok(true) => {}
                Ok(false) => return Ok(()),
                Err(error) if error.kind() == ErrorKind::Undecided && first_undecided.is_none() => {
                    first_undecided = Some(error)
                }
                // Cases mostly grow, so a second failure ends the attempt.
                Err(error) => {
                    return Err(first_undecided
                        .filter(|_| error.kind() == ErrorKind::Undecided)
                        .unwrap_or(error));
                }
            }
        }
        first_undecided.map_or(Ok(()), Err)?;
        self.verdict.conclusion = Conclusion::Proved;
        if cases.len() > 1 {
            self.verdict.finding = format!("it holds in all {} cases", cases.len());
        }
        Ok(())
    }

    /// Once the values repeat, one period's worth of cases stands for all the others.
    fn every_size(&mut self, key: &str, first: u64) -> Result<()> {
        let bindings = |size: u64| [(key.to_owned(), size.to_string())];
        let case_of = |size| match self.claim.case(self.catalog, &bindings(size))? {
            Case::Game(case) => Ok(case),
            Case::Puzzle(_) => Err(Error::input("a puzzle has no period")),
        };
        let case = case_of(first)?;
        let contradicts = |nimber: u64| {
            let value = Value::of_nimber(nimber);
            case.nimber.is_some_and(|claimed| claimed != nimber)
                || case.winner.is_some_and(|claimed| claimed != value.outcome(case.position.turn()))
        };
        let limits = &self.settings.limits;
        // A small case may refute the claim even where no period is known.
        for size in first..FIRST_CASES {
            let small = case_of(size)?;
            let oracle = small.game.oracle_knowing(&small.position, Knowledge::Nimber, limits)?;
            if oracle.evaluate(&small.position)?.nimber.is_some_and(contradicts) {
                return self.refute(&bindings(size));
            }
        }
        let path = self.certificate_path("");
        let mut claim = Fact { nimber: case.nimber, ..Fact::about(case.position.text()) };
        if let Some(winner) = case.winner {
            claim = claim.with_score(Score::new(winner.value_for(case.position.turn()), None));
        }
        let mut certifier = Certifier::new(case.game.any(), &path, limits);
        // If the claim is refused, the period alone shows where it fails.
        let checked = certifier.certify_period(Some(claim)).or_else(|error| match error.kind() {
            ErrorKind::Failed => certifier.certify_period(None),
            _ => Err(error),
        });
        let said = certifier.unchecked.filter(|_| checked.is_err());
        self.unchecked =
            said.and_then(|header| words::describe_unchecked(&header, case.position.turn()));
        let checked = checked?;
        self.record(path, checked.facts, &checked.lemmas);
        let no_period = || Error::undecided("no period was found");
        let theory = checked.heap_theory.as_ref().ok_or_else(no_period)?;
        let (start, length) = theory.period_of_starts().ok_or_else(no_period)?;
        if !checked.header.all_sizes {
            let mut sizes = theory.sizes_from(first).ok_or_else(no_period)?;
            let size = sizes.find(|&size| theory.nimber_of_start(size).is_some_and(contradicts));
            return self.refute(&bindings(
                size.ok_or_else(|| Error::failed("two proofs of one case differ"))?,
            ));
        }
        self.verdict.conclusion = Conclusion::Proved;
        self.verdict.finding = format!(
            "it holds for all {key} from {first}, as the values have period {length} from {start}"
        );
        Ok(())
    }

    /// Certifies a case that is already known to be false.
    fn refute(&mut self, bindings: &Bindings) -> Result<()> {
        bail_if!(self.decide(bindings)?, Error::failed("two proofs of one case differ"));
        Ok(())
    }

    /// Whether the claim holds in one case. If not, that is the verdict.
    fn decide(&mut self, bindings: &Bindings) -> Result<bool> {
        let label = label(bindings);
        let path = self.certificate_path(&label);
        let at_case = |error: Error| if label.is_empty() { error } else { error.at(&label) };
        let mut said = None;
        let decided = match self.claim.case(self.catalog, bindings)? {
            Case::Game(case) => {
                let mut certifier = Certifier::new(case.game.any(), &path, &self.settings.limits);
                let decided = self.decide_game(&case, &mut certifier);
                said = certifier
                    .unchecked
                    .and_then(|header| words::describe_unchecked(&header, case.position.turn()));
                decided
            }
            Case::Puzzle(case) => case.decide(&path, &self.settings.limits, &mut said),
        };
        let of_case =
            |text: String| if label.is_empty() { text } else { format!("{label}: {text}") };
        if decided.as_ref().is_err_and(|error| error.kind() == ErrorKind::Undecided) {
            self.unchecked = self.unchecked.take().or(said.map(of_case));
        }
        let Decision { holds, text, facts, lemmas, counterexample } = decided.map_err(at_case)?;
        self.record(path, facts, &lemmas);
        self.verdict.finding = of_case(text);
        self.verdict.counterexample = counterexample;
        if !holds {
            self.verdict.conclusion = Conclusion::Refuted;
        }
        Ok(holds)
    }

    fn decide_game(&self, case: &GameCase, certifier: &mut Certifier<'_>) -> Result<Decision> {
        let Settings { seed, limits, .. } = self.settings;
        limits.check()?;
        if let Some(source) = Source::of(self.catalog, self.claim, case)? {
            let catalog = self.catalog.reading_from(&self.claim.folder);
            let mut strategy = source.into_strategy(&catalog, case, *seed, limits)?;
            deciding::about_strategy(case, &mut *strategy, self.claim.has_symmetry(), certifier)
        } else if case.period.or(case.preperiod).is_some() {
            deciding::about_period(case, certifier)
        } else {
            deciding::about_position(case, certifier, limits)
        }
    }

    fn record(&mut self, path: PathBuf, facts: u64, lemmas: &[&'static str]) {
        self.verdict.certificates.push(path.to_string_lossy().into());
        self.verdict.facts += facts;
        for lemma in lemmas {
            if !self.verdict.lemmas.contains(lemma) {
                self.verdict.lemmas.push(lemma);
            }
        }
    }

    /// Only letters and digits of the user's text go into a file's name.
    fn certificate_path(&self, label: &str) -> PathBuf {
        let slug = |text: &str, longest| {
            let words =
                text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
            let joined = String::from_iter(words.flat_map(|word| ["-", word])).to_lowercase();
            String::from_iter(joined.chars().take(longest))
        };
        // Two labels may have one slug, so a case is numbered too.
        let number = self.verdict.certificates.len() + 1;
        let case =
            if label.is_empty() { String::new() } else { format!("-{number}{}", slug(label, 60)) };
        let (claim, name) = (self.settings.number, slug(&self.claim.name, 48));
        self.settings.folder.join(format!("{claim:03}{}{case}.cert", name.trim_end_matches('-')))
    }
}
