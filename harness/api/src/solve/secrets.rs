//! Answering a puzzle of finding a secret.

use parlour_puzzle_check::{Finding, replay};
use parlour_puzzle_rules::{Measure, SecretPuzzle, Situation, Tree};
use parlour_puzzle_solve::Outline;
use parlour_puzzle_solve::proofs::{
    FoundTree, find_polished_tree, find_tree, queries, with_pending,
};
use parlour_rules::text::counted;
use parlour_rules::{Error, Result};

use super::puzzles::Job;
use crate::Valuation;

/// A strategy for at most so many secrets is printed with the answer.
const MOST_SECRETS_SHOWN: usize = 40;

impl Job<'_> {
    /// A strategy, and its numbers as the checker's replay finds them.
    fn strategy(
        &mut self,
        rules: &dyn SecretPuzzle,
        situation: &Situation,
        measure: Measure,
        after: Option<String>,
    ) -> Result<(FoundTree, Finding)> {
        let found = match measure == rules.aim().minimise {
            true => find_polished_tree(rules, situation, self.method, &self.limits)?,
            false => find_tree(rules, situation, (measure, self.method), &self.limits)?,
        };
        let unhurried = self.limits.clone().without_time_limit();
        let replayed = found.tree.as_ref().map(|tree| replay(rules, situation, tree, &unhurried));
        let finding = replayed.transpose()?.unwrap_or_default();
        if finding.fault.is_some() {
            return Err(Error::failed(finding.statement).at("the solver is wrong"));
        }
        if self.request.certificate.is_some() {
            self.proofs.push(found.proof(rules, &situation.secrets, measure, after, &unhurried)?);
        }
        self.answer.reason =
            self.answer.reason.take().or(found.cut_short.as_ref().map(Error::to_string));
        Ok((found, finding))
    }

    pub(super) fn secret(&mut self, rules: &dyn SecretPuzzle) -> Result<()> {
        let situation =
            Situation::read(rules, &self.answer.position, self.request.secret.as_deref())?;
        let (count, measure, nouns) =
            (situation.secrets.len(), rules.aim().minimise, rules.nouns());
        (self.answer.position, self.answer.puzzle.secrets) =
            (situation.text(rules), Some(count as u64));
        let (found, finding) = self.strategy(rules, &situation, measure, None)?;
        let mut steps = (finding.steps, found.is_best);
        if measure == Measure::Total && found.is_best && finding.steps.is_some() {
            let (shallowest, finding) = self.strategy(rules, &situation, Measure::Worst, None)?;
            steps = (finding.steps.min(steps.0), shallowest.is_best);
        }
        self.answer.valuation = Valuation::of_steps(steps.0, finding.total, steps.1, nouns);
        self.answer.puzzle.solver = Some(if found.is_best { "exact" } else { "knuth" });
        match (&found.tree, steps.0) {
            (Some(tree), Some(_)) => self.describe(rules, &situation, tree, &finding)?,
            _ => {
                let within =
                    rules.aim().limit.map(|limit| format!(" within {}", counted(limit, nouns)));
                self.answer.summary = format!(
                    "impossible: no strategy finds every secret{}",
                    within.unwrap_or_default()
                );
            }
        }
        if self.request.each_move {
            self.answer.moves = Some(Vec::new());
            for query in queries(rules, &situation)? {
                self.limits.check()?;
                let text = rules.query_text(&query);
                let (found, finding) = self.strategy(
                    rules,
                    &with_pending(&situation, query),
                    measure,
                    Some(text.clone()),
                )?;
                let total = finding.total.filter(|_| measure == Measure::Total);
                self.add_move(
                    text,
                    Valuation::of_steps(finding.steps, total, found.is_best, nouns),
                );
            }
        }
        Ok(())
    }

    fn describe(
        &mut self,
        rules: &dyn SecretPuzzle,
        situation: &Situation,
        tree: &Tree,
        finding: &Finding,
    ) -> Result<()> {
        let (count, total, nouns) =
            (situation.secrets.len(), finding.total.unwrap_or(0), rules.nouns());
        let [least, own] = [self.answer.valuation.steps, finding.steps]
            .map(|steps| counted(steps.unwrap_or(0), nouns));
        let mean = total as f64 / count as f64;
        let sum = format!(
            "{total} in all over {}, {mean:.3} on average",
            counted(count as u64, ["secret", "secrets"])
        );
        let why = self
            .answer
            .reason
            .as_ref()
            .map(|reason| format!(" (the exact search stopped: {reason})"));
        self.answer.summary = match (self.answer.valuation.exact, rules.aim().minimise) {
            (false, _) => format!(
                "at most {own} by Knuth's rule, and {sum}: upper bounds, not known to be least{}",
                why.unwrap_or_default()
            ),
            (true, Measure::Worst) => {
                format!("{least} in the worst case, and no fewer; this strategy takes {sum}")
            }
            (true, Measure::Total) if least == own => {
                format!("{sum}, and no fewer; {own} in the worst case, and no fewer")
            }
            (true, Measure::Total) => format!(
                "{sum}, and no fewer; this strategy may take {own}, and the least worst case is {least}"
            ),
        };
        (self.answer.puzzle.mean, self.answer.puzzle.lengths) =
            (Some(mean), Some(finding.lengths[1..].into()));
        if let Tree::Ask(query, _) = tree {
            self.answer.puzzle.opening = Some(rules.query_text(query));
        }
        if let Some(text) = &self.request.secret {
            self.play(rules, tree, rules.parse_secret(text.trim())?);
        } else if count <= MOST_SECRETS_SHOWN {
            self.explain(Outline::of_tree(rules, &situation.secrets, tree, None).lines());
        } else if let Tree::Ask(query, _) = tree {
            self.explain([format!(
                "first {}; `table` writes the whole strategy",
                rules.query_words(query)
            )]);
        }
        Ok(())
    }

    fn play(&mut self, rules: &dyn SecretPuzzle, tree: &Tree, secret: u32) {
        let (mut node, mut line) = (Some(tree), Vec::new());
        while let Some(tree @ Tree::Ask(query, _)) = node {
            let reply = rules.reply(query, secret);
            let text =
                format!("{}={}", rules.query_text(query), rules.replies()[usize::from(reply)]);
            line.push((text, rules.query_words(query), rules.reply_words(reply)));
            node = tree.branch(reply);
        }
        self.list(line);
    }
}
