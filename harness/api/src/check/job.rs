//! The check of one certificate or table.

use parlour_catalog::{BoundGame, Subject, check_text_table};
use parlour_check::Theory;
use parlour_claims::describe_checked;
use parlour_files::binary::{FileReader, Part};
use parlour_files::has_extension;
use parlour_puzzle_check::{Certificate, read_strategy};
use parlour_puzzle_rules::{Files, Puzzle};
use parlour_rules::text::{printable, quoted};
use parlour_rules::{Error, ErrorKind, Limits, Result, Score};
use serde_json::json;

use super::checked::Checked;
use crate::{Parlour, Start};

pub(super) struct Job<'a> {
    /// What it must be about.
    pub(super) game: &'a Option<String>,
    pub(super) start: &'a Start,
    pub(super) part: &'a Part,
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

    pub(super) fn of_game(&self, parlour: &Parlour, limits: &Limits) -> Result<Checked> {
        let given = self.game.as_deref().map(|spec| self.start.resolve(parlour, spec));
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
        if expected.is_none() && self.start.is_given() {
            expected = Some(self.start.resolve(parlour, &header.game)?.1);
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
        let (subject, statement) =
            ([header.game.clone(), root.position.clone()], describe_checked(&checked));
        Ok(self.accepted(subject, statement, numbers, (checked.facts, checked.lemmas)))
    }

    pub(super) fn of_puzzle(&self, parlour: &Parlour, limits: &Limits) -> Result<Checked> {
        let strategy_for = self.game.as_ref().filter(|_| !Certificate::is_at(self.part));
        let (puzzle, certificate) = match strategy_for {
            Some(spec) => {
                let puzzle = parlour.catalog.puzzle(spec, &Files::default())?;
                let position = self.start.request()?.standard_root(&puzzle)?;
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
        Ok(self.accepted([game, position], statement, numbers, (checked.facts, checked.lemmas)))
    }

    fn accepted(
        &self,
        [game, position]: [String; 2],
        statement: String,
        numbers: serde_json::Value,
        (facts, lemmas): (u64, Vec<&'static str>),
    ) -> Checked {
        let (file, parts) = (self.part.path().to_string_lossy().into(), Vec::new());
        Checked { file, accepted: true, game, position, statement, numbers, facts, lemmas, parts }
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
        if let Some(spec) = &self.game
            && !matches!(catalog.subject(spec)?, Subject::Puzzle(wanted) if wanted.is_same(&puzzle))
        {
            let cause = format!("the proof is for {}, not {}", quoted(puzzle.spec()), quoted(spec));
            return Err(self.here(Error::failed(cause)));
        }
        if self.game.is_some() || self.start.is_given() {
            let expected = self.start.request()?.standard_root(&puzzle)?;
            self.require_position(&certificate.position, &expected)?;
        }
        Ok((puzzle, certificate))
    }
}
