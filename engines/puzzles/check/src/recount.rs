//! Counts the solutions of an arrangement by trying every choice in turn. Partial solutions that leave the
//! same problem to solve are counted together.

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashMapExt};
use indexmap::IndexSet;
use parlour_puzzle_rules::arrangement::{Count, Cover, Model, Node, Operator, Problem, Term};
use parlour_rules::{Error, Limits, Result};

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
    let ((conditions, kept), mut open) = (conditions(&model), Vec::<&Condition>::new());
    // What is left of the open conditions; and for each of those the sets of used values, with their ways.
    let mut remainders = IndexSet::<Vec<Term>, RandomState>::from_iter([Vec::new()]);
    let (mut ways, terms) = (vec![vec![(0_u128, 1_u128)]], &mut model.terms);
    let mut held = 0;
    for (number, unknown) in model.unknowns.iter().enumerate() {
        open.extend(conditions.iter().filter(|own| own.span[0] == number));
        // Those that are settled now come first, since they most often end a branch.
        let (mut order, later): (Vec<_>, Vec<_>) =
            (0..open.len()).partition(|&own| open[own].span[1] == number);
        order.extend(later);
        let done =
            |&(value, _): &(i64, _)| HashMap::from_iter([(unknown.term, terms.constant(value))]);
        let mut substitutions = Vec::from_iter(unknown.domain.iter().map(done));
        let (mut next, mut next_ways) = (IndexSet::default(), Vec::<Vec<_>>::new());
        let (mut after, mut bytes) = (Vec::new(), 0);
        for (before, by_used) in remainders.iter().zip(&ways) {
            let worked_out = terms.count() + substitutions.iter().map(HashMap::len).sum::<usize>();
            check(held + bytes + BYTES_AN_ENTRY * worked_out, limits)?;
            let always_used = by_used.iter().fold(u128::MAX, |all, own| all & own.0);
            'values: for done in &mut substitutions {
                let mut taken = 0_u128;
                after.clear();
                for &place in &order {
                    let &Condition { term, span, base } = open[place];
                    let term = terms.substitute(*before.get(place).unwrap_or(&term), number, done);
                    match (base, terms.value(term)) {
                        (None, Some(0)) => continue 'values,
                        _ if span[1] > number => after.push(term),
                        (Some(base), Some(value))
                            if (taken | always_used) >> (value - base) & 1 == 0 =>
                        {
                            taken |= 1 << (value - base)
                        }
                        (Some(_), _) => continue 'values,
                        (None, _) => {}
                    }
                }
                let mut free = by_used.iter().filter(|own| own.0 & taken == 0).peekable();
                if free.peek().is_some() {
                    let place = next.get_index_of(&after).unwrap_or_else(|| {
                        bytes += 8 * after.len() + 2 * BYTES_AN_ENTRY;
                        next_ways.push(Vec::new());
                        next.insert_full(after.clone()).0
                    });
                    let target = &mut next_ways[place];
                    let known = target.len();
                    target
                        .extend(free.map(|&(used, count)| ((used | taken) & kept[number], count)));
                    bytes += (target.len() - known) * BYTES_AN_ENTRY / 2;
                }
            }
        }
        for by_used in next_ways.iter_mut().filter(|own| own.len() > 1) {
            let mut sums = HashMap::with_capacity(by_used.len());
            by_used
                .drain(..)
                .try_for_each(|(used, count)| add(sums.entry(used).or_default(), count))?;
            *by_used = sums.into_iter().collect();
            limits.check()?;
        }
        open.retain(|own| own.span[1] > number);
        (remainders, ways, held) = (next, next_ways, bytes);
    }
    terms.fault.map_or(Ok(ways.iter().flatten().map(|own| own.1).sum()), |cause| {
        Err(Error::undecided(cause))
    })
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
