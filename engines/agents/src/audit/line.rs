//! A shortest line on which the engine falls short.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};

use parlour_rules::{Limits, Result, Value};

use super::graph::Graph;

const UNSEEN: u32 = u32::MAX;

/// The states from `root` to a finish below `value`. Failing that, those to a state in which the opponent can
/// make play endless for less than `value`, and round to it again.
pub(super) fn shortest(
    graph: &Graph,
    root: usize,
    value: Value,
    ceilings: &[Value],
    limits: &Limits,
) -> Result<Option<Vec<usize>>> {
    let (mut parents, mut order) = (vec![UNSEEN; graph.state_count()], vec![root as u32]);
    parents[root] = root as u32;
    let mut done = 0;
    while let Some(state) = order.get(done).map(|&state| state as usize) {
        if done % 4096 == 0 {
            limits.check()?;
        }
        if graph.is_over(state) && graph.result(state) < value {
            return Ok(Some(path(root, state, &|state| parents[state] as usize)));
        }
        for (next, _) in graph.successors(state) {
            if parents[next] == UNSEEN {
                parents[next] = state as u32;
                order.push(next as u32);
            }
        }
        done += 1;
    }
    let is_short = |state: usize| ceilings[state] < value && graph.result(state) < value;
    let mut best: Option<Vec<usize>> = None;
    for state in order.into_iter().map(|state| state as usize).filter(|&state| is_short(state)) {
        limits.check()?;
        let way_in = path(root, state, &|state| parents[state] as usize);
        let room =
            best.as_ref().map_or(usize::MAX, |best| best.len().saturating_sub(way_in.len() + 1));
        if room == 0 {
            break;
        }
        if let Some(cycle) = cycle_through(graph, state, room, &is_short) {
            best = Some([&way_in, &cycle[1..]].concat());
        }
    }
    Ok(best)
}

/// The states of a shortest way from `start` back to it, in at most `room` moves.
fn cycle_through(
    graph: &Graph,
    start: usize,
    room: usize,
    is_allowed: &dyn Fn(usize) -> bool,
) -> Option<Vec<usize>> {
    let (mut parents, mut queue) = (HashMap::new(), VecDeque::from([(start, 1)]));
    while let Some((state, moves)) = queue.pop_front().filter(|&(_, moves)| moves <= room) {
        for (next, _) in graph.successors(state).filter(|&(next, _)| is_allowed(next)) {
            if next == start {
                return Some([path(start, state, &|state| parents[&state]), vec![start]].concat());
            }
            if let Entry::Vacant(entry) = parents.entry(next) {
                entry.insert(state);
                queue.push_back((next, moves + 1));
            }
        }
    }
    None
}

fn path(first: usize, last: usize, parent: &dyn Fn(usize) -> usize) -> Vec<usize> {
    let mut states = Vec::from_iter(std::iter::successors(Some(last), |&state| {
        (state != first).then(|| parent(state))
    }));
    states.reverse();
    states
}
