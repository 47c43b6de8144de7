//! The scores in one strongly connected component, given those of all that follows it.
//!
//! Value iteration lowers upper bounds until nothing moves. A loop that is seldom left would take it for
//! ever, so now and then the opponent's current strategy is valued exactly, as in policy iteration.

use std::collections::HashMap;

use parlour_rules::{Error, Limits, Result, bail_if};

use super::graph::{Graph, is_engines};

/// A smaller change is rounding. The score is then too high by at most this for each ply that play lasts.
const TOLERANCE: f64 = 1e-15;
/// With more of the engine's states than this, the matrix for exact values is too large.
const LARGEST_MATRIX: usize = 3_000;
const MOST_SWEEPS: usize = 100_000;

pub(super) fn solve(
    graph: &Graph,
    states: &[usize],
    scores: &mut [f64],
    limits: &Limits,
) -> Result<()> {
    if let &[state] = states
        && graph.successors(state).all(|(next, _)| next != state)
    {
        scores[state] = match is_engines(state) {
            true => graph.successors(state).map(|(next, chance)| chance * scores[next]).sum(),
            false => best_reply(graph, state, scores).0,
        }
        .min(scores[state]);
        return Ok(());
    }
    let size = states.iter().filter(|&&state| is_engines(state)).count();
    // The sweeps between two exact valuations cost about as much as one.
    let period = (size <= LARGEST_MATRIX).then(|| 16 + size * size / 500);
    // The opponent's move in each state, from when it last lowered the score. So it never goes in a circle.
    let mut replies = vec![None; states.len()];
    for sweep in 1.. {
        limits.check()?;
        let mut has_changed = false;
        for (&state, reply) in states.iter().zip(&mut replies).rev() {
            let old = scores[state];
            let (new, next) = match is_engines(state) {
                // Differences are exactly zero where nothing differs, however the chances round.
                true => (
                    old + graph
                        .successors(state)
                        .map(|(next, chance)| chance * (scores[next] - old))
                        .sum::<f64>(),
                    None,
                ),
                false => best_reply(graph, state, scores),
            };
            if new < old - TOLERANCE {
                (scores[state], *reply, has_changed) = (new.max(0.0), next, true);
            }
        }
        if !has_changed {
            break;
        }
        let count = states.len();
        bail_if!(
            sweep >= MOST_SWEEPS * period.unwrap_or(1),
            Error::undecided(format_args!(
                "the scores in a loop of {count} positions do not settle, as the engine leaves it too seldom"
            ))
        );
        if period.is_some_and(|period| sweep % period == 0) {
            value_exactly(graph, states, &replies, scores, limits)?;
        }
    }
    Ok(())
}

fn best_reply(graph: &Graph, state: usize, scores: &[f64]) -> (f64, Option<usize>) {
    let replies = graph.successors(state).map(|(next, _)| (scores[next], Some(next)));
    replies.min_by(|one, other| one.0.total_cmp(&other.0)).unwrap_or((scores[state], None))
}

/// Lowers `scores` to what the `replies` give, by state elimination (Grassmann, Taksar and Heyman). It never
/// subtracts, so tiny chances keep their precision.
fn value_exactly(
    graph: &Graph,
    states: &[usize],
    replies: &[Option<usize>],
    scores: &mut [f64],
    limits: &Limits,
) -> Result<()> {
    let replies: HashMap<_, _> =
        states.iter().zip(replies).filter_map(|(&state, &reply)| Some((state, reply?))).collect();
    let after_replies = |state| {
        std::iter::successors(Some(state), |state| replies.get(state).copied())
            .take(states.len() + 1)
            .last()
            .unwrap_or(state)
    };
    let engines = Vec::from_iter(states.iter().copied().filter(|&state| is_engines(state)));
    let numbers: HashMap<_, _> = engines.iter().copied().zip(0..).collect();

    // A row has the chance of leaving, the score that comes of that, and the chance of each engine's state.
    let mut rows = vec![vec![0.0; 2 + engines.len()]; engines.len()];
    for (row, &state) in rows.iter_mut().zip(&engines) {
        for (next, chance) in
            graph.successors(state).map(|(next, chance)| (after_replies(next), chance))
        {
            match numbers.get(&next) {
                Some(number) => row[2 + number] += chance,
                None => (row[0], row[1]) = (row[0] + chance, row[1] + chance * scores[next]),
            }
        }
    }
    for (last, &state) in engines.iter().enumerate().rev() {
        limits.check()?;
        let (earlier, rest) = rows.split_at_mut(last);
        let pivot = &mut rest[0][..2 + last];
        match pivot[0] + pivot[2..].iter().sum::<f64>() {
            // Play never leaves, so the bound stays as it is.
            0.0 => (pivot[0], pivot[1]) = (1.0, scores[state]),
            onward => pivot.iter_mut().for_each(|entry| *entry /= onward),
        }
        for row in earlier.iter_mut().filter(|row| row[2 + last] > 0.0) {
            let chance = row[2 + last];
            row.iter_mut().zip(&*pivot).for_each(|(entry, further)| *entry += chance * further);
        }
    }
    let mut exact = Vec::<f64>::new();
    for (row, &state) in rows.iter().zip(&engines) {
        let score =
            row[1] + row[2..].iter().zip(&exact).map(|(chance, score)| chance * score).sum::<f64>();
        scores[state] = scores[state].min(score);
        exact.push(score);
    }
    replies
        .keys()
        .for_each(|&state| scores[state] = scores[state].min(scores[after_replies(state)]));
    Ok(())
}
