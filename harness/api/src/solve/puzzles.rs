//! Answering one position of a puzzle.

use num_traits::ToPrimitive;
use parlour_puzzle_check::{Certificate, Finding, Goal, Proof, check, path_root};
use parlour_puzzle_rules::arrangement::Arrangement;
use parlour_puzzle_rules::{Matrix, PathPuzzle, Puzzle};
use parlour_puzzle_solve::proofs::{equilibrium_proof, path_proof, texts};
use parlour_puzzle_solve::{Method, Outline, Request, Solutions, Survey, equilibrium, shortest};
use parlour_rules::text::counted;
use parlour_rules::{ErrorKind, Limits, Player, Result, bail_if};

use super::SolveRequest;
use crate::{Answer, MoveAnswer, Share, Valuation};

const MOVES: [&str; 2] = ["move", "moves"];

pub(super) struct Job<'a> {
    pub(super) request: &'a SolveRequest,
    pub(super) method: Method,
    pub(super) limits: Limits,
    pub(super) answer: Answer,
    pub(super) proofs: Vec<Proof>,
}

impl<'a> Job<'a> {
    pub(super) fn new(
        request: &'a SolveRequest,
        puzzle: &Puzzle,
        from: Request,
        limits: &Limits,
    ) -> Result<Self> {
        let (game, position) = (puzzle.spec().into(), from.root(puzzle)?.trim().into());
        let answer =
            Answer { game, position, valuation: Valuation::of_payoff(None), ..Answer::default() };
        let (method, limits) = (from.method(puzzle.kind()?)?, from.limits(limits));
        Ok(Self { request, method, limits, answer, proofs: Vec::new() })
    }

    /// Has the proofs checked and saved, if a certificate is wanted.
    pub(super) fn finish(
        self,
        solved: Result<()>,
        puzzle: &Puzzle,
        limits: &Limits,
    ) -> Result<Answer> {
        let Self { mut answer, proofs, request, .. } = self;
        let proved = solved.and_then(|()| {
            let Some(path) = &request.certificate else { return Ok(()) };
            let certificate = Certificate::new(puzzle, answer.position.clone(), proofs);
            let checked = check(puzzle, &certificate, limits).map_err(|error| error.at("no certificate"))?;
            let is_open = |(proof, finding): (&Proof, &Finding)| {
                matches!(proof, Proof::Tree { goal: Goal::LeastSteps | Goal::LeastTotal, .. }) && !finding.is_least
            };
            if certificate.proofs.iter().zip(&checked.findings).any(is_open) {
                answer.explanation += "\nthe certificate proves only \"at most\": that nothing is better is too much work to check";
            }
            answer.certificate = Some(path.to_string_lossy().into());
            certificate.write(path)
        });
        match proved {
            Err(error) if error.kind() == ErrorKind::Undecided => {
                let start = if answer.summary.is_empty() { "" } else { "; the rest is " };
                answer.summary += &format!("{start}unknown ({error})");
                answer.reason = Some(error.to_string());
            }
            other => other?,
        }
        Ok(Answer { board: answer.position.clone(), ..answer })
    }

    pub(super) fn explain(&mut self, lines: impl IntoIterator<Item = String>) {
        self.answer.explanation.extend(lines.into_iter().flat_map(|line| ["\n".into(), line]));
    }

    pub(super) fn add_move(&mut self, text: String, valuation: Valuation) {
        self.answer.moves.get_or_insert_default().push(MoveAnswer { text, valuation });
    }

    /// Each move's notation, its words, and what comes of it.
    pub(super) fn list(&mut self, line: Vec<(String, String, String)>) {
        let width = line.len().to_string().len();
        self.explain(
            (1..)
                .zip(&line)
                .map(|(number, (_, words, result))| format!("{number:width$}. {words}: {result}")),
        );
        let (solution, words) = line.into_iter().map(|(text, words, _)| (text, words)).unzip();
        (self.answer.puzzle.solution, self.answer.puzzle.words) = (Some(solution), Some(words));
    }

    pub(super) fn path(&mut self, rules: &dyn PathPuzzle) -> Result<()> {
        let root = path_root(rules, &self.answer.position)?;
        let found = shortest(rules, &root, Survey::IfQuick, &self.limits)?;
        self.proofs.push(path_proof(&found, None, false));
        let steps = found.solution.as_ref().map(|line| line.len() as u64);
        self.answer.valuation = Valuation::of_steps(steps, None, true, MOVES);
        let details = &mut self.answer.puzzle;
        (details.solver, details.solutions, details.reachable) =
            (Some("bfs"), found.solutions, found.reachable);
        let positions = found.reachable.map(|count| counted(count, ["position", "positions"]));
        match (found.solution, steps) {
            (Some(line), Some(steps)) => {
                let count = found
                    .solutions
                    .map(|count| counted(count, ["shortest solution", "shortest solutions"]));
                let count = count.unwrap_or("too many shortest solutions to count".into());
                let positions = positions
                    .map(|positions| format!("; {positions} can be reached"))
                    .unwrap_or_default();
                self.answer.summary =
                    format!("{}, and no fewer; {count}{positions}", counted(steps, MOVES));
                self.list(
                    line.into_iter()
                        .map(|(step, after)| (step.text, step.words, rules.position_text(&after)))
                        .collect(),
                );
            }
            _ => {
                self.answer.summary = format!(
                    "impossible: {} can be reached, and none is the goal",
                    positions.unwrap_or_default()
                )
            }
        }
        if self.request.each_move {
            self.answer.moves = Some(Vec::new());
            for (step, child) in rules.options(&root) {
                let found = shortest(rules, &child, Survey::No, &self.limits)?;
                self.proofs.push(path_proof(&found, Some(step.text.clone()), false));
                let steps = found.solution.map(|line| line.len() as u64 + 1);
                self.add_move(step.text, Valuation::of_steps(steps, None, true, MOVES));
            }
        }
        Ok(())
    }

    pub(super) fn arrangement(&mut self, rules: &Arrangement) -> Result<()> {
        bail_if!(self.request.each_move, "this puzzle has no moves; `table` lists its solutions");
        let mut found = Solutions::one(rules, &self.limits)?;
        // These stand even if the count meets a limit.
        (self.answer.puzzle.solver, self.answer.puzzle.optimum) = (Some("exact"), found.optimum);
        self.answer.summary = found.summary(rules);
        if let Some(example) = found.listed.first() {
            self.answer.puzzle.solution = Some(rules.parts(example));
            self.explain(["one solution:".into()]);
            self.explain(rules.notation.picture(example).iter().map(|line| format!("  {line}")));
        }
        let count = found.count(rules, &self.limits)?;
        let value = if count.distinct > 0 { "win" } else { "loss" };
        self.answer.valuation = Valuation::of_payoff(Some(value.into()));
        let details = &mut self.answer.puzzle;
        (details.solutions, details.before_symmetry) =
            (Some(count.distinct), count.before_symmetry);
        self.answer.summary = found.summary(rules);
        if self.request.certificate.is_some() {
            found.list_if_few(rules, &self.limits)?;
            self.proofs.push(found.proof(rules));
        }
        Ok(())
    }

    pub(super) fn matrix(&mut self, matrix: &Matrix) -> Result<()> {
        let read = |(player, text): &(Player, String)| {
            matrix
                .parse_mix(*player, text)
                .map(|mix| (*player, mix))
                .map_err(|error| error.at("the strategy"))
        };
        let given = self.request.strategy.as_ref().map(read).transpose()?;
        let found = equilibrium(matrix, &self.limits)?;
        self.proofs.push(equilibrium_proof(&found));
        let shares = Player::BOTH.map(|player| {
            let moves =
                matrix.moves(player).iter().cloned().zip(texts(&found.mixes[player.index()]));
            Some(moves.map(|(text, probability)| Share { text, probability }).collect())
        });
        self.answer.valuation = Valuation::of_payoff(Some(found.value.to_string()));
        let details = &mut self.answer.puzzle;
        ([details.first, details.second], details.solver) = (shares, Some("simplex"));
        details.margin = found.value.to_f64();
        let outline = Outline::of_equilibrium(matrix, &found);
        self.answer.summary = outline.branches[0].to_string();
        self.explain(outline.lines().skip(1));
        if let Some((player, mix)) = given {
            let (least, reply) = matrix.guarantee(player, &mix);
            let loss = if player == Player::First {
                &found.value - &least
            } else {
                -&found.value - &least
            };
            let (reply, shown) = (matrix.moves(!player)[reply].clone(), texts(&mix).join("-"));
            self.explain([format!("the {player} player's mix {shown} gets {least} against {reply}: its exploitability is {loss}")]);
            self.proofs.push(Proof::Mix { is_second: player == Player::Second, mix: texts(&mix) });
            let answer = &mut self.answer.puzzle;
            (answer.guarantee, answer.exploitability) =
                (Some(least.to_string()), Some(loss.to_string()));
            answer.best_reply = Some(reply);
        }
        for (row, text) in
            matrix.moves(Player::First).iter().enumerate().filter(|_| self.request.each_move)
        {
            let value = (-matrix.mean_payoff(Player::Second, &found.mixes[1], row)).to_string();
            self.add_move(text.clone(), Valuation::of_payoff(Some(value)));
        }
        Ok(())
    }
}
