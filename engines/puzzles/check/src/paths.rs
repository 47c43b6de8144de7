//! Replaying a solution, and walking every shorter way to see that none reaches the goal.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use parlour_puzzle_rules::{PathPuzzle, START};
use parlour_rules::text::{counted, quoted};
use parlour_rules::{Error, Limits, Result};

use crate::errors::{agree, other_kind};
use crate::{Fault, Finding, Findings, Goal, Proof, TableRow};

const MOVES: [&str; 2] = ["move", "moves"];
const POSITIONS: [&str; 2] = ["position", "positions"];
/// Roughly what the checker keeps for a state, beside the state.
const BYTES_A_STATE: usize = 120;

/// The state that `position` names; `start` names the first.
///
/// # Errors
/// If it is malformed or illegal; the message quotes it.
pub fn path_root(rules: &dyn PathPuzzle, position: &str) -> Result<Vec<u8>> {
    let read =
        if position == START { Ok(rules.start()) } else { rules.parse_position(position.trim()) };
    read.map_err(|error| error.at(format_args!("position {}", quoted(position))))
}

pub(crate) fn check(
    rules: &dyn PathPuzzle,
    root: &[u8],
    proof: &Proof,
    checked: &mut Findings,
    limits: &Limits,
) -> Result<()> {
    let (after, goal, moves, solutions, reachable) = match proof {
        Proof::Path { after, goal, moves, solutions, reachable } => {
            (after, *goal, moves, solutions, *reachable)
        }
        Proof::Table { rows } => return check_table(rules, root, rows, checked, limits),
        _ => return Err(other_kind()),
    };
    let root = after
        .as_ref()
        .map_or(Ok(root.to_vec()), |text| rules.play(root, text).map(|(_, to)| to))?;
    let mut finding = moves.as_ref().map(|moves| replay(rules, &root, moves)).unwrap_or_default();
    checked.facts += moves.as_ref().map_or(0, Vec::len) as u64;
    match (goal, finding.fault.is_some()) {
        (Goal::Fails, true) => {}
        (_, true) => return Err(Error::failed(finding.statement)),
        (Goal::Works, false) if moves.is_some() && solutions.is_none() && reachable.is_none() => {}
        (Goal::LeastSteps, false) => {
            rules.lemma().into_iter().for_each(|lemma| checked.trust(lemma));
            let walk = walk(rules, root, reachable.is_some(), limits)?;
            checked.facts += walk.positions;
            if walk.steps != finding.steps {
                let steps = counted(walk.steps.unwrap_or_default(), MOVES);
                return Err(Error::failed(format_args!("there is a solution in {steps}")));
            }
            agree("the number of solutions", solutions.clone(), walk.solutions.to_string())?;
            agree("the number of positions", reachable, walk.positions)?;
            finding.solutions = Some(walk.solutions).filter(|&count| count < u128::MAX);
            // A puzzle with a lemma leaves out moves, so its walk counts too few positions.
            let is_counted =
                rules.lemma().is_none() && (reachable.is_some() || walk.steps.is_none());
            (finding.reachable, finding.is_least) = (is_counted.then_some(walk.positions), true);
            finding.statement = in_words(&finding);
        }
        _ => return Err(Error::failed("the proof does not show what it says")),
    }
    if let Some(text) = after {
        finding.steps = finding.steps.map(|steps| steps + 1);
        finding.statement = format!("after {text}, {}", finding.statement);
    }
    checked.findings.push(finding);
    Ok(())
}

fn in_words(finding: &Finding) -> String {
    let reachable =
        finding.reachable.map(|count| format!("; {} can be reached", counted(count, POSITIONS)));
    let solutions =
        finding.solutions.map(|count| format!(", in {}", counted(count, ["way", "ways"])));
    let answer = match finding.steps {
        Some(steps) => {
            format!("it takes exactly {}{}", counted(steps, MOVES), solutions.unwrap_or_default())
        }
        None => "there is no solution".into(),
    };
    answer + &reachable.unwrap_or_default()
}

/// The finding has the number of moves, or else a fault.
pub(crate) fn replay(rules: &dyn PathPuzzle, root: &[u8], moves: &[String]) -> Finding {
    let (mut state, mut line) = (root.to_vec(), Vec::new());
    let failure = |line, ending: String| Finding {
        statement: format!("the solution fails: {ending}"),
        fault: Some(Fault { line, ending }),
        ..Finding::default()
    };
    for (number, text) in (1..).zip(moves) {
        match rules.play(&state, text) {
            Ok((step, after)) => {
                line.push((step.text, rules.position_text(&after)));
                state = after;
            }
            Err(error) => {
                return failure(line, format!("move {number}, {}: {error}", quoted(text)));
            }
        }
    }
    if !rules.is_goal(&state) {
        let end = rules.position_text(&state);
        return failure(line, format!("it ends at {end}, which is not the goal"));
    }
    let steps = moves.len() as u64;
    let statement = format!("the solution reaches the goal in {}", counted(steps, MOVES));
    Finding { statement, steps: Some(steps), ..Finding::default() }
}

struct Walk {
    steps: Option<u64>,
    solutions: u128,
    positions: u64,
}

/// Goes out from `root` one move at a time, to the first goal or else `to_the_end`.
fn walk(rules: &dyn PathPuzzle, root: Vec<u8>, to_the_end: bool, limits: &Limits) -> Result<Walk> {
    let bytes_a_state = root.len() + BYTES_A_STATE;
    let (mut seen, mut layer) = (HashSet::default(), HashMap::from_iter([(root, 1_u128)]));
    let (mut steps, mut solutions) = (None, 0_u128);
    for distance in 0.. {
        let at_goals =
            layer.iter().filter(|(state, _)| rules.is_goal(state)).map(|(_, &ways)| ways);
        if let (None, Some(ways)) = (steps, at_goals.reduce(u128::saturating_add)) {
            (steps, solutions) = (Some(distance), ways);
        }
        seen.extend(layer.keys().cloned());
        if layer.is_empty() || steps.is_some() && !to_the_end {
            break;
        }
        let mut next = HashMap::<_, u128>::default();
        for (number, (state, ways)) in layer.into_iter().enumerate() {
            if number % 64 == 0 {
                limits.check()?;
                let bytes = (seen.len() + next.len()) * bytes_a_state;
                limits.check_memory(bytes as f64, "the checker needs more than")?;
            }
            let mut children = BTreeSet::new();
            rules.moves(&state, &mut |child, _| {
                if !seen.contains(child) {
                    children.insert(child.to_vec());
                }
            });
            for child in children {
                let sum = next.entry(child).or_default();
                *sum = sum.saturating_add(ways);
            }
        }
        layer = next;
    }
    Ok(Walk { steps, solutions, positions: seen.len() as u64 })
}

/// Distances are true if each is 0 at a goal and elsewhere one more than the least one move later.
fn check_table(
    rules: &dyn PathPuzzle,
    root: &[u8],
    rows: &[TableRow],
    checked: &mut Findings,
    limits: &Limits,
) -> Result<()> {
    let state_and_steps = |row: &TableRow| {
        limits.check().and_then(|()| Ok((path_root(rules, &row.position)?, row.steps)))
    };
    let table: HashMap<_, _> = rows.iter().map(state_and_steps).collect::<Result<_>>()?;
    let steps_at = |state: &[u8]| {
        let missing =
            || Error::failed(format_args!("there is no row for {}", rules.position_text(state)));
        table.get(state).copied().ok_or_else(missing)
    };
    let check_row = |row: &TableRow| {
        let state = path_root(rules, &row.position)?;
        let valued = |(step, after): (parlour_puzzle_rules::Step, Vec<u8>)| {
            Ok((step.text, steps_at(&after)?.map(|steps| u64::from(steps) + 1)))
        };
        let options = rules.options(&state).into_iter().map(valued).collect::<Result<Vec<_>>>()?;
        let least = options.iter().filter_map(|(_, steps)| *steps).min();
        let steps = if rules.is_goal(&state) { Some(0) } else { least };
        let best =
            options.iter().filter(|(_, own)| own.is_some() && *own == steps).map(|(text, _)| text);
        if steps != row.steps.map(u64::from) {
            Err(Error::failed("its steps do not follow from those one move later"))
        } else if best.collect::<HashSet<_>>() != row.best_moves.iter().collect() {
            Err(Error::failed("those are not its best moves"))
        } else {
            Ok(())
        }
    };
    for row in rows {
        limits.check()?;
        check_row(row)
            .map_err(|error| error.at(format_args!("the row for {}", quoted(&row.position))))?;
    }
    rules.lemma().into_iter().for_each(|lemma| checked.trust(lemma));
    checked.facts += rows.len() as u64;
    let mut finding =
        Finding { steps: steps_at(root)?.map(u64::from), is_least: true, ..Finding::default() };
    finding.statement =
        format!("{}; every position of the table has its true distance", in_words(&finding));
    checked.findings.push(finding);
    Ok(())
}
