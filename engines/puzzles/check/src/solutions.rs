//! Checks what is said of an arrangement's solutions.

use foldhash::HashSet;
use parlour_puzzle_rules::arrangement::{Arrangement, Count};
use parlour_rules::{Error, Limits, Result, bail_if};

use crate::errors::{agree, other_kind};
use crate::{Fault, Finding, Findings, Goal, Proof, recount};

pub(crate) fn check(
    rules: &Arrangement,
    proof: &Proof,
    checked: &mut Findings,
    limits: &Limits,
) -> Result<()> {
    let finding = match proof {
        Proof::Solutions { count, listed } => {
            checked.facts += listed.len().max(1) as u64;
            counted(rules, count, listed, checked, limits)?
        }
        Proof::Assignment { goal, text } => {
            let finding = assignment(rules, text)?;
            let is_as_said = finding.fault.is_some() == (*goal == Goal::Fails);
            bail_if!(!is_as_said, Error::failed(&finding.statement));
            checked.facts += 1;
            finding
        }
        _ => return Err(other_kind()),
    };
    checked.findings.push(finding);
    Ok(())
}

/// Tests one assignment against the constraints, but not against others.
fn assignment(rules: &Arrangement, text: &str) -> Result<Finding> {
    let solution = rules.parse(text)?;
    let (text, optimum) = (rules.parts(&solution).join(" "), rules.value(&solution));
    let (statement, fault) = match (rules.fault(&solution), optimum) {
        (Some(cause), _) => (format!("{text} is no solution: {cause}"), Some(cause)),
        (None, Some(value)) => {
            (format!("{text} keeps the constraints, with the value {value}"), None)
        }
        (None, None) => (format!("{text} is a solution"), None),
    };
    let fault = fault.map(|cause| Fault::new(Vec::new(), cause));
    Ok(Finding { statement, optimum, fault, ..Finding::default() })
}

fn counted(
    rules: &Arrangement,
    count: &Option<String>,
    listed: &[String],
    checked: &mut Findings,
    limits: &Limits,
) -> Result<Finding> {
    // Where the list is whole, all its images are tested, and they must be all the solutions that there are.
    let is_whole = count.as_ref().is_some_and(|count| *count == listed.len().to_string());
    let (mut seen, mut optimum, mut images) = (HashSet::default(), None, 0);
    for (number, text) in (1..).zip(listed) {
        let here = |error: Error| error.at(format_args!("solution {number}"));
        let solution = rules.parse(text).map_err(here)?;
        let mut orbit = HashSet::from_iter(rules.images(&solution));
        orbit.remove(&solution);
        for (place, own) in
            [&solution].into_iter().chain(orbit.iter().filter(|_| is_whole)).enumerate()
        {
            limits.check()?;
            let whose = if place == 0 { "" } else { "after a symmetry, " };
            if let Some(cause) = rules.fault(own) {
                return Err(here(Error::failed(format_args!("{whose}{cause}"))));
            } else if let Some(value) = rules.value(own) {
                agree("the best value", Some(value), *optimum.get_or_insert(value))
                    .map_err(here)?;
            }
        }
        images += 1 + orbit.len() as u128;
        if !seen.insert(orbit.into_iter().fold(solution, Ord::min)) {
            return Err(here(Error::failed("it is an earlier one again, or a symmetry of one")));
        }
    }
    let mut parts =
        Vec::from_iter(rules.objective.zip(optimum).map(|(own, best)| own.in_words(best)));
    if let Some(better) = optimum.and_then(|value| rules.better_than(value))
        && recount::count(rules.within(Some(better))?, limits)? > 0
    {
        return Err(Error::failed("there is a better solution than those that are listed"));
    }
    let mut solutions = None;
    if let Some(stated) = count {
        let found = if is_whole {
            let all = recount::count(rules.within(optimum.map(|own| own..=own))?, limits)?;
            let lack = || format!("the list accounts for {images} solutions, but there are {all}");
            bail_if!(all != images, Error::failed(lack()));
            let distinct = listed.len() as u128;
            Count { distinct, before_symmetry: (rules.has_symmetries() && all > 0).then_some(all) }
        } else {
            let found = rules.count(optimum, &mut |problem| recount::count(problem, limits))?;
            found.before_symmetry.inspect(|_| checked.trust("Burnside's lemma"));
            agree("the number of solutions", Some(stated.clone()), found.distinct.to_string())?;
            found
        };
        solutions = Some(found.distinct);
        parts.push(found.to_string());
    }
    match listed {
        [] if solutions == Some(0) => {}
        [] => return Err(Error::failed("it lists no solution")),
        [only] if solutions == Some(1) => parts.push(format!("it is {only}")),
        [first, ..] => parts.push(format!("one solution is {first}")),
    }
    let statement = parts.join("; ");
    Ok(Finding { statement, solutions, optimum, is_least: true, ..Finding::default() })
}
