//! Dynamic programming over choices that are made level by level.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashSet;
use foldhash::fast::FixedState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use parlour_puzzle_rules::arrangement::{Choice, Count};
use parlour_rules::{Limits, Result, sort_by};
use rayon::prelude::*;

/// A level is split by hash into parts of about this many states, so that each is merged within the cache.
const STATES_A_PART: usize = 1 << 13;
const MOST_PARTS: usize = 1 << 10;
/// Between two looks at the limits.
const STATES_A_CHECK: usize = 64;
/// A dead end of fewer steps is quicker to search again than to keep.
const LARGE_DEAD_END: u64 = 100;

/// Is shown a choice, or `None` if there was none to make, and the state after it.
pub(super) type Emit<'a> = dyn FnMut(Option<Choice>, &[u64]) + 'a;

/// A problem as a layered graph, in which each path through all levels is a solution. A state holds all that
/// the later levels depend on.
pub(super) trait Levels: Sync {
    /// The words in a state before each level, and after the last. The first state is all 0.
    fn widths(&self) -> &[usize];

    /// The working memory for [`expand`](Self::expand).
    fn scratch(&self) -> Vec<i64> {
        Vec::new()
    }

    /// Emits each successor of `state`, which it builds in `after`.
    fn expand(
        &self,
        at: (usize, &[u64]),
        after: &mut [u64],
        scratch: &mut [i64],
        emit: &mut Emit<'_>,
    );
}

/// The last two words of a row are its number of paths.
fn paths(row: &[u64]) -> u128 {
    u128::from(row[row.len() - 1]) << 64 | u128::from(row[row.len() - 2])
}

fn hash(state: &[u64]) -> u64 {
    state.iter().fold(0, |hash, word| FixedState::default().hash_one(hash ^ word))
}

/// The rows of `sources`, with each state once.
fn merged(sources: &[Vec<u64>], width: usize) -> Result<Vec<u64>> {
    let most = sources.iter().map(Vec::len).sum::<usize>();
    let mut places = HashTable::<usize>::with_capacity(most / (width + 2));
    let mut rows: Vec<u64> = Vec::with_capacity(most);
    for row in sources.iter().flat_map(|source| source.chunks_exact(width + 2)) {
        let is_same = |&place: &usize| rows[place..][..width].iter().zip(row).all(|(a, b)| a == b);
        match places.entry(hash(&row[..width]), is_same, |&place| hash(&rows[place..][..width])) {
            Entry::Occupied(known) => {
                let own = &mut rows[*known.get()..][..width + 2];
                let sum = paths(own).checked_add(paths(row)).ok_or_else(Count::overflow)?;
                (own[width], own[width + 1]) = (sum as u64, (sum >> 64) as u64);
            }
            Entry::Vacant(free) => {
                free.insert(rows.len());
                row.iter().for_each(|&word| rows.push(word));
            }
        }
    }
    Ok(rows)
}

/// The number of solutions, breadth first. Only two levels are held at once.
pub(super) fn count(levels: &dyn Levels, limits: &Limits) -> Result<u128> {
    let widths = levels.widths();
    let mut parts = vec![[vec![0; widths[0]], vec![1, 0]].concat()];
    for (level, (&width, &next_width)) in widths.iter().zip(&widths[1..]).enumerate() {
        let words = parts.iter().map(Vec::len).sum::<usize>();
        let next_parts = (words / (width + 2) / STATES_A_PART).next_power_of_two().min(MOST_PARTS);
        let (held, taken) = (AtomicUsize::new(words), AtomicUsize::new(0));
        let expand = |_| -> Result<Vec<Vec<u64>>> {
            let (mut after, mut scratch) = (vec![0; next_width], levels.scratch());
            let mut found = vec![Vec::new(); next_parts];
            while let Some(part) = parts.get(taken.fetch_add(1, Ordering::Relaxed)) {
                for rows in part.chunks((width + 2) * STATES_A_CHECK) {
                    let mut added = 0;
                    for row in rows.chunks_exact(width + 2) {
                        levels.expand((level, row), &mut after, &mut scratch, &mut |_, after| {
                            // The table within a part uses the lowest and the highest bits.
                            let own = &mut found[(hash(after) >> 32) as usize & (next_parts - 1)];
                            after.iter().chain(&row[width..]).for_each(|&word| own.push(word));
                            added += next_width + 2;
                        });
                    }
                    let words = held.fetch_add(added, Ordering::Relaxed) + added;
                    limits.check()?;
                    limits.check_memory(16.0 * words as f64, "the count has come to need")?;
                }
            }
            Ok(found)
        };
        let workers = rayon::current_num_threads().min(parts.len());
        let mut sources = vec![Vec::new(); next_parts];
        for found in (0..workers).into_par_iter().map(expand).collect::<Vec<_>>() {
            sources.iter_mut().zip(found?).for_each(|(own, rows)| own.push(rows));
        }
        let merge = |own: Vec<Vec<u64>>| merged(&own, next_width);
        parts = sources
            .into_par_iter()
            .map(merge)
            .collect::<Vec<_>>()
            .into_iter()
            .collect::<Result<_>>()?;
    }
    let mut rows = parts.iter().flat_map(|part| part.chunks_exact(widths[widths.len() - 1] + 2));
    rows.try_fold(0, |sum: u128, row| sum.checked_add(paths(row))).ok_or_else(Count::overflow)
}

/// A depth-first search, at one level.
#[derive(Clone, Default)]
struct Frame {
    /// The states that the level before leads to, one after another, and the choice for each.
    states: Vec<u64>,
    choices: Vec<Option<Choice>>,
    /// How many have been entered. The last of those is on the current path.
    entered: usize,
    /// The steps and the solutions so far when it was entered.
    marks: (u64, u64),
    dead_ends: HashSet<Box<[u64]>>,
}

impl Frame {
    fn state(&self, width: usize) -> &[u64] {
        &self.states[(self.entered - 1) * width..][..width]
    }
}

/// Shows `visit` the solutions while it returns true. As far as memory allows, no large dead end is
/// entered twice.
pub(super) fn each_solution(
    levels: &dyn Levels,
    limits: &Limits,
    visit: &mut dyn FnMut(Vec<Choice>) -> Result<bool>,
) -> Result<()> {
    let (widths, mut scratch, mut after) = (levels.widths(), levels.scratch(), Vec::new());
    let (mut frames, mut room) = (vec![Frame::default(); widths.len()], limits.memory() / 2);
    (frames[0].states, frames[0].choices) = (vec![0; widths[0]], vec![None]);
    let (mut level, mut solutions) = (0, 0);
    for step in 0_u64.. {
        if step % STATES_A_CHECK as u64 == 0 {
            limits.check()?;
        }
        let (path, deeper) = frames.split_at_mut(level + 1);
        let (frame, width) = (&mut path[level], widths[level]);
        let is_dead = frame.marks.1 == solutions && step - frame.marks.0 > LARGE_DEAD_END;
        if frame.entered > 0 && is_dead && room > 0 {
            room = room.saturating_sub(8 * width as u64 + 80);
            frame.dead_ends.insert(frame.state(width).into());
        }
        if frame.entered == frame.choices.len() {
            let Some(above) = level.checked_sub(1) else { break };
            level = above;
            continue;
        }
        (frame.entered, frame.marks) = (frame.entered + 1, (step, solutions));
        if let Some(Frame { states, choices, entered, dead_ends, .. }) = deeper.first_mut() {
            states.clear();
            choices.clear();
            after.resize(widths[level + 1], 0);
            levels.expand(
                (level, frame.state(width)),
                &mut after,
                &mut scratch,
                &mut |choice, state| {
                    if !dead_ends.contains(state) {
                        states.extend(state);
                        choices.push(choice);
                    }
                },
            );
            (*entered, level) = (0, level + 1);
        } else {
            solutions += 1;
            let mut solution =
                Vec::from_iter(path.iter().filter_map(|own| own.choices[own.entered - 1]));
            sort_by(&mut solution, Ord::cmp);
            if !visit(solution)? {
                break;
            }
        }
    }
    Ok(())
}
