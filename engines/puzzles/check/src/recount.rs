//! Counts the solutions of an arrangement by trying every choice in turn. Partial solutions that leave the
//! same problem to solve are counted together.

use foldhash::HashMap;
use parlour_puzzle_rules::arrangement::{Count, Cover, Model, Node, Operator, Problem, Term};
use parlour_rules::{Limits, Result};

/// Roughly what an entry of a map takes, with the room for it to grow.
const BYTES_AN_ENTRY: usize = 100;

pub(crate) fn count(problem: Problem, limits: &Limits) -> Result<u128> {
    match problem {
        Problem::Model(model) => of_model(model, limits),
        Problem::Cover(cover) => of_cover(&cover, limits),
    }
}

fn add(total: &mut u128, more: u128) -> Result<()> {
    *total = total.checked_add(more).ok_or_else(Count::overflow)?;
    Ok(())
}

fn check(bytes: usize, limits: &Limits) -> Result<()> {
    limits.check()?;
    limits.check_memory(bytes as f64, "the recount has come to need")
}

/// A constraint, or one of some terms that must all differ.
struct Condition {
    term: Term,
    /// The unknowns with which it is begun and settled.
    span: [usize; 2],
    /// For the latter: the value that the lowest bit of the used values stands for.
    base: Option<i64>,
}

/// The conditions, and for each unknown the bits of used values that still matter after it.
fn conditions(model: &Model) -> (Vec<Condition>, Vec<u128>) {
    let (mut all, mut kept, mut bits) = (Vec::new(), vec![0; model.unknowns.len()], 0);
    let condition = |term, base| {
        let extent = model.terms.extent(term);
        Condition { term, span: [extent.first.min(extent.last), extent.last], base }
    };
    for &constraint in &model.constraints {
        if let Node::Apply(Operator::Different, operands) = model.terms.node(constraint) {
            let extents = operands.iter().map(|&operand| model.terms.extent(operand));
            let low = extents.clone().map(|own| own.low).min().unwrap_or(0);
            let width = extents.map(|own| own.high).max().unwrap_or(0) - low + 1;
            if bits + width < 128 {
                all.extend(operands.iter().map(|&operand| condition(operand, Some(low - bits))));
                let open = &mut kept[..model.terms.extent(constraint).last];
                open.iter_mut().for_each(|own| *own |= ((1 << width) - 1) << bits);
                bits += width;
                continue;
            }
        }
        all.push(condition(constraint, None));
    }
    (all, kept)
}

/// Puts each value in place of the next unknown, and simplifies.
fn of_model(mut model: Model, limits: &Limits) -> Result<u128> {
    if model.constraints.iter().any(|&own| model.terms.value(own) == Some(0)) {
        return check(0, limits).map(|()| 0);
    }
    let ((conditions, kept), mut open) = (conditions(&model), Vec::new());
    // By what is left of the open conditions, and then by the used values: the number of ways.
    let mut ways = HashMap::from_iter([(Vec::new(), HashMap::from_iter([(0_u128, 1_u128)]))]);
    let (terms, mut held) = (&mut model.terms, 0);
    for (number, unknown) in model.unknowns.iter().enumerate() {
        let begun = Vec::from_iter(conditions.iter().filter(|own| own.span[0] == number));
        open.extend(&begun);
        let (mut next, mut bytes) = (HashMap::<_, HashMap<_, _>>::default(), 0);
        for &(value, _) in &unknown.domain {
            let done = &mut HashMap::from_iter([(unknown.term, terms.constant(value))]);
            'remainders: for (before, by_used) in &ways {
                check(held + bytes + 2 * BYTES_AN_ENTRY * terms.count(), limits)?;
                let (mut after, mut taken) = (Vec::new(), 0_u128);
                let remainder = before.iter().copied().chain(begun.iter().map(|own| own.term));
                for (term, &&Condition { span, base, .. }) in remainder.zip(&open) {
                    let term = terms.substitute(term, number, done);
                    match (base, terms.value(term)) {
                        (None, Some(0)) => continue 'remainders,
                        _ if span[1] > number => after.push(term),
                        (Some(base), Some(value)) if taken >> (value - base) & 1 == 0 => {
                            taken |= 1 << (value - base)
                        }
                        (Some(_), _) => continue 'remainders,
                        (None, _) => {}
                    }
                }
                let mut free = by_used.iter().filter(|(used, _)| *used & taken == 0).peekable();
                if free.peek().is_some() {
                    let size = 8 * after.len() + 2 * BYTES_AN_ENTRY;
                    let target = next.entry(after).or_default();
                    let known = target.len();
                    for (used, &count) in free {
                        add(target.entry((used | taken) & kept[number]).or_default(), count)?;
                    }
                    bytes +=
                        (target.len() - known) * BYTES_AN_ENTRY + usize::from(known == 0) * size;
                }
            }
        }
        open.retain(|own| own.span[1] > number);
        (ways, held) = (next, bytes);
    }
    Ok(ways.values().flat_map(HashMap::values).sum())
}

/// Covers the first empty cell in every way.
fn of_cover(cover: &Cover, limits: &Limits) -> Result<u128> {
    // By the first empty cell, and then by a bit for each cell and the pieces that are left: the number of ways.
    let mut ways = vec![HashMap::<Vec<u16>, u128>::default(); cover.cells + 1];
    let mut start = Vec::from_iter(cover.supply.iter().map(|own| own.unwrap_or(0) as u16));
    let pieces = start.len();
    start.resize(pieces + cover.cells.div_ceil(16), 0);
    let size = 2 * start.len() + BYTES_AN_ENTRY;
    let is_empty = |state: &[u16], cell: usize| state[pieces + cell / 16] >> (cell % 16) & 1 == 0;
    ways[0].insert(start, 1);
    for first in 0..cover.cells {
        let here = Vec::from_iter(cover.placements.iter().filter(|own| own.cells[0] == first));
        for (number, (state, count)) in std::mem::take(&mut ways[first]).into_iter().enumerate() {
            if number % 256 == 0 {
                check(size * ways.iter().map(HashMap::len).sum::<usize>(), limits)?;
            }
            for placement in &here {
                let taken = cover.supply[placement.piece].map_or(0, |_| placement.copies as u16);
                if state[placement.piece] >= taken
                    && placement.cells.iter().all(|&cell| is_empty(&state, cell))
                {
                    let mut after = state.clone();
                    after[placement.piece] -= taken;
                    placement
                        .cells
                        .iter()
                        .for_each(|cell| after[pieces + cell / 16] |= 1 << (cell % 16));
                    let next = (first..cover.cells).find(|&cell| is_empty(&after, cell));
                    add(ways[next.unwrap_or(cover.cells)].entry(after).or_default(), count)?;
                }
            }
        }
    }
    let is_spent = |state: &[u16]| state[..pieces].iter().all(|&left| left == 0);
    Ok(ways[cover.cells].iter().filter(|(state, _)| is_spent(state)).map(|(_, ways)| ways).sum())
}
