//! A stated symmetry as permutations of a model's choices.

use parlour_puzzle_rules::arrangement::{Choice, Model, Node, Operator};
use parlour_rules::{Result, bail, bail_if};

use super::expansion::{Expansion, Scalar, Value};
use super::syntax::Expression;

pub(super) fn generators<'a>(
    expansion: &mut Expansion<'a>,
    stated: &Expression<'a>,
) -> Result<Vec<Vec<Choice>>> {
    let Expression::Call("interchangeable", arguments) = stated else {
        let mapping = expansion.expand(stated)?;
        let ends = expansion.flat(&mapping)?;
        expansion.spend(expansion.model.choices())?;
        return Ok(vec![permutation(&expansion.model, &ends)?]);
    };
    let mut items =
        arguments.iter().map(|own| expansion.expand(own)).collect::<Result<Vec<_>>>()?;
    if let [Value::List(list, _)] = &items[..] {
        items = list.iter().map(|item| item.1.clone()).collect();
    }
    let swap = |pair: &[Value]| {
        let (one, other) = (expansion.flat(&pair[0])?, expansion.flat(&pair[1])?);
        bail_if!(one.len() != other.len(), "lists that are interchangeable have equal lengths");
        let ends = Vec::from_iter(one.into_iter().zip(other).flat_map(|(a, b)| [a, b, b, a]));
        expansion.spend(expansion.model.choices())?;
        permutation(&expansion.model, &ends)
    };
    items.windows(2).map(swap).collect()
}

/// `ends` has each source, and then what it goes to.
fn permutation(model: &Model, ends: &[Scalar]) -> Result<Vec<Choice>> {
    let mut images = vec![None; model.choices()];
    for pair in ends.chunks_exact(2) {
        let (from, to) = (choices(model, pair[0])?, choices(model, pair[1])?);
        let is_alike = pair[0].is_name == pair[1].is_name
            && from.iter().map(|own| own.0).eq(to.iter().map(|own| own.0));
        bail_if!(!is_alike, "unknowns that take each other's place must have the same values");
        for ((_, from), (_, to)) in from.into_iter().zip(to) {
            let before = images[from as usize].replace(to);
            bail_if!(before.is_some_and(|own| own != to), "it sends one thing to two places");
        }
    }
    let images = Vec::from_iter((0..).zip(images).map(|(own, image)| image.unwrap_or(own)));
    let mut is_taken = vec![false; images.len()];
    if images.iter().any(|&image| std::mem::replace(&mut is_taken[image as usize], true)) {
        bail!("it sends two things to one place; what it does not move stays, and `<->` swaps");
    }
    Ok(images)
}

/// The choices of an unknown, each with its value; or the one choice that makes `x == 3` true.
fn choices(model: &Model, end: Scalar) -> Result<Vec<(Option<i64>, Choice)>> {
    let domain = |term| match model.terms.node(term) {
        Node::Unknown(number) => Some(model.unknowns[*number].domain.iter()),
        _ => None,
    };
    if let Some(all) = domain(end.term) {
        return Ok(all.map(|&(value, choice)| (Some(value), choice)).collect());
    }
    if let Node::Apply(Operator::Within(low, high), operands) = model.terms.node(end.term)
        && low == high
        && let Some(&(_, choice)) =
            domain(operands[0]).and_then(|mut all| all.find(|own| own.0 == *low))
    {
        return Ok(vec![(None, choice)]);
    }
    bail!("a symmetry moves unknowns, or single values of them such as `x == 3`");
}
