//! The shortest and the longest way to finish a game, by trying every move.

use foldhash::HashMap;
use parlour_check::Rules;
use parlour_files::binary::Fact;
use parlour_rules::{Limits, Result};

use crate::prover::check_size;

type Lengths = (u64, u64);

/// The lengths from `position`, and the facts that prove them. The game must not repeat.
pub(crate) fn prove<R: Rules>(
    rules: &R,
    position: &str,
    limits: &Limits,
) -> Result<(Lengths, Vec<Fact>)> {
    let root = rules.parse(position)?;
    let (mut known, mut facts, mut stack) = (HashMap::default(), Vec::new(), Vec::new());
    sum(rules, &root, &known, &mut stack);
    while let Some(part) = stack.last().cloned() {
        check_size(known.len() + stack.len(), limits)?;
        let (key, height) = (rules.key(&part), stack.len());
        if !known.contains_key(&key) {
            let options = rules
                .children_of(&part)?
                .into_iter()
                .map(|(child, _)| sum(rules, &child, &known, &mut stack));
            let (shortest, longest) =
                options.fold((u64::MAX - 1, 0), |(a, b), (c, d)| (a.min(c), b.max(d)));
            if stack.len() > height {
                continue;
            }
            let lengths = (shortest + 1, longest + 1);
            known.insert(key, lengths);
            facts.push(Fact { lengths: Some(lengths), ..Fact::about(rules.text(&part)) });
        }
        stack.pop();
    }
    Ok((sum(rules, &root, &known, &mut stack), facts))
}

/// Adds up the lengths of the parts of `state`. Those not yet known go to `missing` instead.
fn sum<R: Rules>(
    rules: &R,
    state: &R::State,
    known: &HashMap<R::Key, Lengths>,
    missing: &mut Vec<R::State>,
) -> Lengths {
    let mut total = (0, 0);
    for part in rules.summands(state).unwrap_or_else(|| vec![state.clone()]) {
        match known.get(&rules.key(&part)) {
            Some((shortest, longest)) => total = (total.0 + shortest, total.1 + longest),
            None => missing.extend(rules.ending(&part).is_none().then_some(part)),
        }
    }
    total
}
