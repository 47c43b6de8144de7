//! Replaying a decision tree against every secret.

use parlour_puzzle_rules::{SecretPuzzle, Situation, Tree};
use parlour_rules::text::counted;
use parlour_rules::{Error, Limits, Result};

use crate::errors::{agree, other_kind};
use crate::lower_bound::is_impossible;
use crate::rows::{check_numbers, read_tree};
use crate::{Fault, Finding, Findings, Goal, Proof, least_total};

const SYMMETRY: &str = "that a query stands for all of its kind, by the puzzle's symmetries";
const COUNTING: &str =
    "the counting bound: a query divides the secrets into no more classes than there are replies";

/// Plays `tree` against each secret of `situation`. The finding has the tree's numbers, or else a
/// fault that names the first secret on which it fails.
///
/// # Errors
/// If the limits run out.
pub fn replay(
    rules: &dyn SecretPuzzle,
    situation: &Situation,
    tree: &Tree,
    limits: &Limits,
) -> Result<Finding> {
    let mut lengths = Vec::new();
    for (number, &secret) in situation.secrets.iter().enumerate() {
        if number % 1024 == 0 {
            limits.check()?;
        }
        match play(rules, situation, tree, secret, |_, _| {}) {
            Ok(length) => {
                lengths.resize(lengths.len().max(length + 1), 0);
                lengths[length] += 1;
            }
            Err(cause) => return Ok(failure(rules, situation, tree, secret, &cause)),
        }
    }
    let steps = lengths.len() as u64 - 1;
    let total = (0..).zip(&lengths).map(|(length, count)| length * count).sum();
    let statement = format!(
        "the strategy finds {} within {}, {total} in all",
        counted(situation.secrets.len() as u64, ["secret", "secrets"]),
        counted(steps, rules.nouns())
    );
    Ok(Finding { statement, steps: Some(steps), total: Some(total), lengths, ..Finding::default() })
}

/// The number of queries, or what goes wrong. `note` hears each query and its reply.
fn play(
    rules: &dyn SecretPuzzle,
    situation: &Situation,
    mut tree: &Tree,
    secret: u32,
    mut note: impl FnMut(&[u32], u8),
) -> Result<usize, String> {
    let mut length = 0;
    loop {
        match tree {
            Tree::Answer(answer) if *answer != rules.answer(secret) => {
                return Err(format!("it answers {}", rules.answer_text(*answer)));
            }
            Tree::Answer(_) if rules.winning_reply().is_some() && !situation.is_won(rules) => {
                return Err("it names the secret but never plays it as a move".into());
            }
            Tree::Answer(_) => return Ok(length),
            Tree::Ask(query, _) => {
                let reply = rules.reply(query, secret);
                note(query, reply);
                length += 1;
                if let Some(limit) = rules.aim().limit
                    && situation.asked.len() + length > limit as usize
                {
                    let limit = counted(limit, rules.nouns());
                    return Err(format!("it goes past the limit of {limit}"));
                }
                if Some(reply) == rules.winning_reply() {
                    return Ok(length);
                }
                tree = tree.branch(reply).ok_or("it does not say what to do next")?;
            }
        }
    }
}

fn failure(
    rules: &dyn SecretPuzzle,
    situation: &Situation,
    tree: &Tree,
    secret: u32,
    cause: &str,
) -> Finding {
    let mut line = Vec::new();
    let _ = play(rules, situation, tree, secret, |query, reply| {
        line.push((rules.query_text(query), rules.replies()[usize::from(reply)].clone()));
    });
    let clues: Vec<_> = line.iter().map(|(query, reply)| format!("{query}={reply}")).collect();
    let when =
        if clues.is_empty() { "at once".into() } else { format!("after {}", clues.join(" ")) };
    let secret = rules.secret_text(secret);
    Finding {
        statement: format!("the strategy fails on the secret {secret}: {when} {cause}"),
        fault: Some(Fault { line, ending: format!("the secret is {secret}, and {cause}") }),
        ..Finding::default()
    }
}

pub(crate) fn check(
    rules: &dyn SecretPuzzle,
    situation: &Situation,
    proof: &Proof,
    checked: &mut Findings,
    limits: &Limits,
) -> Result<()> {
    let (Proof::Tree { after, .. } | Proof::NoTree { after }) = proof else {
        return Err(other_kind());
    };
    let mut situation = situation.clone();
    if let Some(text) = after {
        if situation.pending.is_some() || situation.is_won(rules) {
            return Err(Error::failed("no move can be made in the position"));
        }
        situation.pending = Some(rules.parse_query(text)?);
    }
    checked.facts += situation.secrets.len() as u64;
    let mut finding = match proof {
        Proof::Tree { goal, total, rows, .. } => {
            let tree = read_tree(rules, rows, limits)?;
            if let Some(due) = &situation.pending
                && !matches!(&tree, Tree::Ask(own, _) if own == due)
            {
                return Err(Error::failed("the strategy does not begin with the given move"));
            }
            let mut finding = replay(rules, &situation, &tree, limits)?;
            match (finding.steps, goal) {
                (None, Goal::Fails) => {}
                (None, _) => return Err(Error::failed(finding.statement)),
                (Some(_), Goal::Fails) => return Err(Error::failed("the strategy does not fail")),
                (Some(_), _) => {
                    agree("the total", *total, finding.total.unwrap_or(0))?;
                    check_numbers(rules, &situation.secrets, &tree, rows, limits)?;
                    check_optimality(rules, &situation, *goal, &mut finding, checked, limits)?;
                }
            }
            finding
        }
        _ => no_tree(rules, &situation, checked, limits)?,
    };
    if let Some(text) = after {
        finding.statement = format!("beginning with {text}, {}", finding.statement);
    }
    checked.findings.push(finding);
    Ok(())
}

/// Checks that the tree of `finding` is a best one, if that is within reach, and adds the outcome to it.
fn check_optimality(
    rules: &dyn SecretPuzzle,
    situation: &Situation,
    goal: Goal,
    finding: &mut Finding,
    checked: &mut Findings,
    limits: &Limits,
) -> Result<()> {
    let (steps, total) = (finding.steps.unwrap_or(0), finding.total.unwrap_or(0));
    let (is_least, [better, measure], number) = match goal {
        Goal::LeastSteps | Goal::LeastTotal if steps == 0 => {
            finding.is_least = true;
            return Ok(());
        }
        Goal::LeastSteps => (
            is_impossible(rules, situation, Some(steps as u32 - 1), limits)?,
            ["shorter", "worst case"],
            steps,
        ),
        Goal::LeastTotal => {
            (least_total::is_least(rules, situation, total, limits)?, ["smaller", "total"], total)
        }
        _ => return Ok(()),
    };
    let limit = rules.aim().limit.filter(|_| goal == Goal::LeastTotal);
    let within =
        limit.map(|limit| format!(" within {}", counted(limit, rules.nouns()))).unwrap_or_default();
    finding.statement += &match is_least {
        Some(false) => {
            return Err(Error::failed(format_args!("another strategy has a {better} {measure}")));
        }
        Some(true) => {
            checked.trust(SYMMETRY);
            checked.trust(COUNTING);
            format!("; none{within} has a {better} {measure}")
        }
        None => format!(
            "; so the least {measure}{within} is at most {number}, and whether it is less is too much work to check"
        ),
    };
    finding.is_least = is_least.is_some();
    Ok(())
}

fn no_tree(
    rules: &dyn SecretPuzzle,
    situation: &Situation,
    checked: &mut Findings,
    limits: &Limits,
) -> Result<Finding> {
    let limit = rules.aim().limit;
    let left = limit.map(|limit| limit.saturating_sub(situation.asked.len() as u32));
    match is_impossible(rules, situation, left, limits)? {
        Some(true) => [SYMMETRY, COUNTING].into_iter().for_each(|lemma| checked.trust(lemma)),
        Some(false) => return Err(Error::failed("there is a strategy")),
        None => {
            return Err(Error::undecided(
                "it takes the checker too long to rule out every strategy",
            ));
        }
    }
    let within = limit.map(|limit| format!(" within {}", counted(limit, rules.nouns())));
    let statement = format!("no strategy finds every secret{}", within.unwrap_or_default());
    Ok(Finding { statement, is_least: true, ..Finding::default() })
}
