//! Proving what a claim turns on, and reading the verdict from what the checker accepts.

use std::collections::BTreeSet;

use num_traits::Zero;
use parlour_files::binary::Part;
use parlour_files::write_if_accepted;
use parlour_puzzle_check::{
    Certificate, Fault, Finding, Goal, Proof, check, path_root, read_strategy, replay,
};
use parlour_puzzle_rules::arrangement::Arrangement;
use parlour_puzzle_rules::{Fraction, Kind, Measure, PathPuzzle, SecretPuzzle, Situation};
use parlour_puzzle_solve::proofs::{
    equilibrium_proof, find_tree, path_proof, queries, texts, with_pending,
};
use parlour_puzzle_solve::{Method, Request, Solutions, Survey, equilibrium, shortest};
use parlour_rules::{Error, Limits, Result};

use super::stored::StoredProofs;
use super::{PuzzleCase, Strategy};
use crate::proofs::Proofs;
use crate::verdict::Decision;
use crate::{Counterexample, words};

/// What a proof is for.
enum Role {
    Steps,
    Total,
    /// What the puzzle comes to after this move.
    Move(String),
    Strategy,
    Value,
    /// An arrangement's best value and count, with the value of the claim's own solution.
    Solutions(Option<i64>),
    /// Whether the claim's own solution keeps the rules.
    Assignment,
}

#[derive(Default)]
struct Evidence {
    proofs: Vec<(Role, Proof)>,
    /// A shortest solution, to show if the claim is false.
    line: Vec<(String, String)>,
    /// The optimal values that the solvers found.
    said: Vec<String>,
    /// If there are these, they take the solvers' place.
    stored: Option<StoredProofs>,
}

fn agree<T: PartialEq>(claimed: &Option<T>, found: &Option<T>) -> bool {
    claimed.is_none() || claimed == found
}

/// Whether the least of something is `claimed`, where `found` is that least or else a bound on it.
fn is_least(claimed: Option<u64>, found: Option<u64>, is_exact: bool) -> Option<bool> {
    let is_beaten = claimed.is_none_or(|claimed| found < Some(claimed));
    if is_exact { Some(claimed == found) } else { is_beaten.then_some(false) }
}

impl PuzzleCase {
    /// Decides the case.
    ///
    /// # Errors
    /// `Undecided` if the limits run out, or only a bound can be had that leaves it open; `Failed`
    /// if the checker refuses a proof.
    pub(crate) fn decide(&self, proofs: &mut Proofs<'_>) -> Result<Decision> {
        let limits = proofs.limits;
        let (kind, mut evidence, patient) =
            (self.puzzle.kind()?, Evidence::default(), &Request::default().limits(limits));
        let (mut position, mut replies) = (self.position.clone(), None);
        if let Kind::Secret(rules) = kind {
            let situation = self.situation(kind)?;
            (position, replies) = (situation.text(&**rules), Some(situation.replies));
        }
        let read =
            |stored| StoredProofs::read(stored, (&self.puzzle, &position, &self.secret), limits);
        evidence.stored = proofs.stored().map(read).transpose()?;
        match (kind, &self.strategy) {
            (Kind::Secret(rules), _) => {
                self.prove_trees(&**rules, &self.situation(kind)?, &mut evidence, patient)?
            }
            (Kind::Path(rules), None) => self.prove_paths(&**rules, &mut evidence, patient)?,
            (Kind::Path(_), Some(_)) => {}
            (Kind::Arrangement(rules), _) => self.prove_solutions(rules, &mut evidence, patient)?,
            (Kind::Matrix(matrix), _) => {
                let proof = match &mut evidence.stored {
                    Some(stored) => {
                        stored.take(|proof| matches!(proof, Proof::Equilibrium { .. }))?
                    }
                    None => equilibrium_proof(&equilibrium(matrix, patient)?),
                };
                evidence.proofs.push((Role::Value, proof));
            }
        }
        evidence.proofs.extend(match &self.strategy {
            Some(Strategy::File(file)) => {
                Some((Role::Strategy, read_strategy(&self.puzzle, &position, file, limits)?))
            }
            Some(Strategy::Mix(mix)) => {
                Some((Role::Strategy, Proof::Mix { is_second: self.is_second, mix: texts(mix) }))
            }
            _ => None,
        });

        let (roles, list): (Vec<_>, _) = evidence.proofs.into_iter().unzip();
        let mut certificate = Certificate::new(&self.puzzle, position.clone(), list);
        certificate.secret.clone_from(&self.secret);
        proofs.said = (!evidence.said.is_empty()).then(|| evidence.said.join("; "));
        let (checked, paths) = if let Some(mut stored) = evidence.stored {
            let strategies = roles
                .iter()
                .zip(&certificate.proofs)
                .filter(|(role, _)| matches!(role, Role::Strategy));
            for (_, strategy) in strategies {
                stored.take(|proof| proof == strategy)?;
            }
            (check(&self.puzzle, &certificate, limits)?, stored.into_paths())
        } else {
            let path = proofs.next_path()?;
            let checked = write_if_accepted(&path, |path| {
                certificate.write(path)?;
                check(&self.puzzle, &Certificate::read(&Part::whole(path), limits)?, limits)
            })?;
            (checked, vec![path])
        };

        let gives = |secret| format!("the secret {secret} gives {position}");
        let mut parts = Vec::from_iter(self.secret.iter().map(gives));
        let (mut verdicts, mut moves) = (vec![Some(agree(&self.replies, &replies))], Vec::new());
        for (role, finding) in roles.iter().zip(&checked.findings) {
            let is_exact = finding.is_least;
            match role {
                Role::Move(text) => {
                    moves.push((text, self.cost(kind, finding).filter(|_| is_exact), is_exact))
                }
                _ => {
                    parts.push(finding.statement.clone());
                    verdicts.extend(self.judge(role, finding, is_exact));
                }
            }
        }
        if self.asks_best_moves() {
            let least = moves.iter().filter_map(|(_, cost, _)| *cost).min();
            let best = moves.iter().filter(|(_, cost, _)| cost.is_some() && *cost == least);
            let best = BTreeSet::from_iter(best.map(|(text, ..)| *text));
            let holds =
                self.best_moves.as_ref().is_none_or(|claimed| best == claimed.iter().collect())
                    && agree(&self.best_move_count, &Some(best.len()));
            verdicts.push(moves.iter().all(|(.., is_exact)| *is_exact).then_some(holds));
            let is_settled = verdicts.last() != Some(&None);
            parts.push(match is_settled {
                true => format!("best moves: {}", words::moves(best.into_iter())),
                false => "of some moves only an upper bound can be checked".into(),
            });
        }

        let (text, holds) = (parts.join("; "), !verdicts.contains(&Some(false)));
        if holds && verdicts.contains(&None) {
            return Err(Error::undecided(format_args!("only \"at most\" can be shown: {text}")));
        }
        let solution = (!evidence.line.is_empty()).then(|| Fault::new(evidence.line, text.clone()));
        let fault = checked.findings.iter().find_map(|finding| finding.fault.clone());
        let counterexample = fault
            .or(solution)
            .filter(|_| !holds)
            .map(|fault| Counterexample::of_puzzle(certificate.game, position, fault));
        for (number, path) in paths.iter().enumerate() {
            proofs.record(path, if number == 0 { checked.facts } else { 0 }, &checked.lemmas);
        }
        Ok(Decision { holds, text, counterexample })
    }

    fn asks_best_moves(&self) -> bool {
        self.best_moves.is_some() || self.best_move_count.is_some()
    }

    fn cost(&self, kind: &Kind, finding: &Finding) -> Option<u64> {
        match kind {
            Kind::Secret(rules) if rules.aim().minimise == Measure::Total => finding.total,
            _ => finding.steps,
        }
    }

    /// For each part of the claim that `finding` bears on: whether it holds, if that is known.
    fn judge(&self, role: &Role, finding: &Finding, is_exact: bool) -> Vec<Option<bool>> {
        let is_within =
            self.within.is_none_or(|most| finding.steps.is_some_and(|steps| steps <= most));
        match role {
            Role::Steps => vec![
                self.steps.map_or(Some(true), |claimed| is_least(claimed, finding.steps, is_exact)),
                Some(is_within).filter(|&holds| holds || is_exact),
                Some(agree(&self.solutions, &finding.solutions)),
                Some(agree(&self.reachable, &finding.reachable)),
            ],
            Role::Total => vec![is_least(self.total, finding.total, is_exact)],
            Role::Value => vec![Some(agree(&self.value, &finding.value))],
            Role::Strategy if matches!(self.strategy, Some(Strategy::Mix(_))) => {
                // With no number to meet, the claim is that the mix is optimal.
                let loss =
                    self.exploitability.clone().or(self.guarantee.is_none().then(Fraction::zero));
                vec![Some(
                    agree(&loss, &finding.exploitability) && agree(&self.guarantee, &finding.value),
                )]
            }
            Role::Strategy => {
                let has_numbers =
                    agree(&self.steps, &Some(finding.steps)) && agree(&self.total, &finding.total);
                vec![Some(finding.steps.is_some() && has_numbers && is_within)]
            }
            Role::Solutions(own_value) => vec![Some(
                agree(&self.solutions, &finding.solutions)
                    && agree(&self.optimum, &finding.optimum)
                    && !(self.claims_some && finding.solutions == Some(0))
                    && agree(own_value, &finding.optimum),
            )],
            Role::Assignment => vec![Some(finding.fault.is_none())],
            Role::Move(_) => Vec::new(),
        }
    }

    fn prove_trees(
        &self,
        rules: &dyn SecretPuzzle,
        situation: &Situation,
        evidence: &mut Evidence,
        limits: &Limits,
    ) -> Result<()> {
        let mut prove = |role: Role, from: &Situation, measure, method| -> Result<()> {
            let after = if let Role::Move(text) = &role { Some(text.clone()) } else { None };
            if let Some(stored) =
                evidence.stored.as_mut().filter(|_| !matches!(role, Role::Strategy))
            {
                evidence.proofs.push((role, stored.tree(after, measure)?));
                return Ok(());
            }
            let found = find_tree(rules, from, (measure, method), limits)?;
            let unhurried = &limits.clone().without_time_limit();
            if let (Some(tree), true, Role::Steps | Role::Total) =
                (&found.tree, found.is_best, &role)
            {
                evidence.said.push(match measure {
                    Measure::Worst => format!("the least worst case is {}", tree.depth()),
                    Measure::Total => format!(
                        "the least total is {}",
                        replay(rules, from, tree, unhurried)?.total.unwrap_or(0)
                    ),
                });
            }
            evidence.said.extend(
                (found.tree.is_none() && after.is_none()).then(|| "it is impossible".into()),
            );
            evidence
                .proofs
                .push((role, found.proof(rules, &from.secrets, measure, after, unhurried)?));
            Ok(())
        };
        match self.strategy {
            Some(Strategy::Knuth) => {
                return prove(Role::Strategy, situation, Measure::Worst, Method::Knuth);
            }
            Some(_) => return Ok(()),
            None => {}
        }
        if self.steps.is_some() || self.within.is_some() {
            prove(Role::Steps, situation, Measure::Worst, Method::Either)?;
        }
        if self.total.is_some() {
            prove(Role::Total, situation, Measure::Total, Method::Either)?;
        }
        for query in if self.asks_best_moves() { queries(rules, situation)? } else { Vec::new() } {
            limits.check()?;
            let role = Role::Move(rules.query_text(&query));
            prove(role, &with_pending(situation, query), rules.aim().minimise, Method::Exact)?;
        }
        Ok(())
    }

    fn prove_solutions(
        &self,
        rules: &Arrangement,
        evidence: &mut Evidence,
        limits: &Limits,
    ) -> Result<()> {
        let needs_count = self.solutions.is_some();
        if needs_count || self.claims_some || rules.objective.is_some() {
            let proof = if let Some(stored) = &mut evidence.stored {
                stored.take(|proof| {
                    matches!(proof, Proof::Solutions { count, .. } if count.is_some() >= needs_count)
                })?
            } else {
                let mut found = Solutions::one(rules, limits)?;
                if needs_count {
                    found.count(rules, limits)?;
                    found.list_if_few(rules, limits)?;
                }
                evidence.said.extend(Some(found.summary(rules)).filter(|said| !said.is_empty()));
                found.proof(rules)
            };
            let own_value = self.solution.as_ref().and_then(|solution| rules.value(solution));
            evidence.proofs.push((Role::Solutions(own_value), proof));
        }
        if let Some(solution) = &self.solution {
            let goal = if rules.fault(solution).is_some() { Goal::Fails } else { Goal::Works };
            let text = rules.parts(solution).join(" ");
            evidence.proofs.push((Role::Assignment, Proof::Assignment { goal, text }));
        }
        Ok(())
    }

    fn prove_paths(
        &self,
        rules: &dyn PathPuzzle,
        evidence: &mut Evidence,
        limits: &Limits,
    ) -> Result<()> {
        let root = path_root(rules, &self.position)?;
        let every_move = self.asks_best_moves() && !rules.is_goal(&root);
        let options = rules.options(&root).into_iter().filter(|_| every_move);
        if let Some(stored) = &mut evidence.stored {
            let counts = [self.solutions.is_some(), self.reachable.is_some()];
            evidence.proofs.push((Role::Steps, stored.path(None, counts)?));
            for (step, _) in options {
                let proof = stored.path(Some(step.text.clone()), [false; 2])?;
                evidence.proofs.push((Role::Move(step.text), proof));
            }
            return Ok(());
        }
        let survey = if self.reachable.is_some() { Survey::Yes } else { Survey::No };
        let found = shortest(rules, &root, survey, limits)?;
        evidence.proofs.push((Role::Steps, path_proof(&found, None, self.reachable.is_some())));
        let fewest =
            found.solution.as_ref().map(|line| format!("the fewest steps are {}", line.len()));
        evidence.said.push(fewest.unwrap_or("it is impossible".into()));
        let line = found.solution.iter().flatten();
        evidence.line =
            line.map(|(step, after)| (step.text.clone(), rules.position_text(after))).collect();
        for (step, child) in options {
            let found = shortest(rules, &child, Survey::No, limits)?;
            let proof = path_proof(&found, Some(step.text.clone()), false);
            evidence.proofs.push((Role::Move(step.text), proof));
        }
        Ok(())
    }
}
