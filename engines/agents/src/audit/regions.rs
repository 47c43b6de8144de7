//! What needs no arithmetic in a game with loops: where the opponent can keep play going for ever, and
//! where it wins with probability 1. These hold however small the engine's chance of a slip.

use parlour_rules::{Limits, Result, Value};

use super::graph::{Graph, is_engines};

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Outside,
    Inside,
    /// It may not join the set.
    Barred,
}

/// When an opponent's state joins a set. The engine's does once any move that it may make leads there.
#[derive(Clone, Copy, PartialEq)]
enum Joins {
    ByAnyMove,
    IfForced,
}

/// The edges of a graph, by the node that they lead to.
pub(super) struct Predecessors<'a> {
    graph: &'a Graph,
    starts: Vec<usize>,
    /// Each is `parent << 2`, plus 2 if the engine may take the edge, plus 1 if the mover changes.
    links: Vec<u32>,
    limits: &'a Limits,
}

impl<'a> Predecessors<'a> {
    /// A counting sort.
    pub(super) fn new(graph: &'a Graph, limits: &'a Limits) -> Result<Self> {
        let nodes = graph.state_count() / 2;
        let (mut starts, mut links) = (vec![0; nodes + 1], vec![0; graph.edges.len()]);
        graph.edges.iter().for_each(|&edge| starts[edge as usize >> 1] += 1);
        (1..=nodes).for_each(|node| starts[node] += starts[node - 1]);
        for node in 0..nodes {
            if node % 4096 == 0 {
                limits.check()?;
            }
            for place in graph.places(node) {
                let edge = graph.edges[place];
                let free = &mut starts[edge as usize >> 1];
                *free -= 1;
                links[*free] =
                    (node as u32) << 2 | u32::from(graph.is_possible(place)) << 1 | edge & 1;
            }
        }
        Ok(Self { graph, starts, links, limits })
    }

    /// Lowers the ceiling of each state from which the opponent can make play endless to the result of that.
    pub(super) fn lower_for_endless_play(&self, ceilings: &mut [Value]) -> Result<()> {
        let graph = self.graph;
        for result in [Value::Draw, Value::Loss] {
            let may_stay = |state| !graph.is_over(state) && graph.result(state) == result;
            if (0..ceilings.len()).any(may_stay) {
                let mark = |state| if may_stay(state) { Mark::Outside } else { Mark::Inside };
                let marks = self.attractor(mark, Joins::IfForced)?;
                let stays =
                    ceilings.iter_mut().zip(marks).filter(|(_, mark)| *mark == Mark::Outside);
                stays.for_each(|(ceiling, _)| *ceiling = result);
            }
        }
        Ok(())
    }

    /// Lowers to a loss the ceiling of each state from which the opponent reaches one with probability 1.
    pub(super) fn lower_for_almost_sure_losses(&self, ceilings: &mut [Value]) -> Result<()> {
        let is_lost = |state: usize| ceilings[state] == Value::Loss;
        // Inside are the states in which the engine has some chance of more.
        let mut hopeful = vec![Mark::Outside; ceilings.len()];
        let losing = loop {
            let mark = |state| match hopeful[state] {
                Mark::Inside => Mark::Barred,
                _ if is_lost(state) => Mark::Inside,
                _ => Mark::Outside,
            };
            let losing = self.attractor(mark, Joins::ByAnyMove)?;
            if !losing.contains(&Mark::Outside) {
                break losing;
            }
            let mark = |state| match losing[state] {
                _ if is_lost(state) => Mark::Barred,
                Mark::Inside => Mark::Outside,
                _ => Mark::Inside,
            };
            hopeful = self.attractor(mark, Joins::IfForced)?;
        };
        let lost = ceilings.iter_mut().zip(losing).filter(|(_, mark)| *mark == Mark::Inside);
        lost.for_each(|(ceiling, _)| *ceiling = Value::Loss);
        Ok(())
    }

    /// The set that `mark` gives, and all the states from which play may be led into it.
    fn attractor(&self, mark: impl Fn(usize) -> Mark, joins: Joins) -> Result<Vec<Mark>> {
        let states = 0..self.graph.state_count();
        let mut marks = Vec::from_iter(states.clone().map(mark));
        let mut ways_out =
            Vec::from_iter((0..states.end / 2).map(|node| self.graph.places(node).len() as u32));
        let mut added = Vec::from_iter(
            states.filter(|&state| marks[state] == Mark::Inside).map(|state| state as u32),
        );
        while !added.is_empty() {
            // In order, the links are read from front to back.
            added.sort_unstable();
            for states in std::mem::take(&mut added).chunks(4096) {
                self.limits.check()?;
                for &state in states {
                    let node = state as usize >> 1;
                    for &link in &self.links[self.starts[node]..self.starts[node + 1]] {
                        let parent = (link >> 2 << 1 | (link ^ state) & 1) as usize;
                        if marks[parent] != Mark::Outside {
                            continue;
                        }
                        let is_in = if is_engines(parent) {
                            link & 2 != 0
                        } else {
                            joins == Joins::ByAnyMove || {
                                ways_out[parent >> 1] -= 1;
                                ways_out[parent >> 1] == 0
                            }
                        };
                        if is_in {
                            marks[parent] = Mark::Inside;
                            added.push(parent as u32);
                        }
                    }
                }
            }
        }
        Ok(marks)
    }
}
