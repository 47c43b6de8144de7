//! The engine's expected score against its best response, one strongly connected component at a time.

use parlour_rules::{Limits, Result, Value};

use super::component;
use super::graph::Graph;
use super::regions::Predecessors;

const UNSEEN: u32 = 0;
const SOLVED: u32 = u32::MAX;

pub(super) struct Response {
    /// For each state, a result that the opponent can hold the engine to. In a finished one it is the result.
    pub(super) ceilings: Vec<Value>,
    /// Upper bounds, which are exact once their states are solved.
    scores: Vec<f64>,
    /// For Tarjan's algorithm: the lowest place on its stack, from 1, that each state is known to reach.
    lowest: Vec<u32>,
}

impl Response {
    pub(super) fn new(graph: &Graph, can_repeat: bool, limits: &Limits) -> Result<Self> {
        let ceiling = |state| if graph.is_over(state) { graph.result(state) } else { Value::Win };
        let mut ceilings = Vec::from_iter((0..graph.state_count()).map(ceiling));
        if can_repeat && !graph.is_cut_short {
            let predecessors = Predecessors::new(graph, limits)?;
            predecessors.lower_for_endless_play(&mut ceilings)?;
            predecessors.lower_for_almost_sure_losses(&mut ceilings)?;
        }
        let is_settled = |state| graph.is_over(state) || ceilings[state] == Value::Loss;
        let lowest = (0..ceilings.len())
            .map(|state| if is_settled(state) { SOLVED } else { UNSEEN })
            .collect();
        let scores = ceilings.iter().map(|&ceiling| f64::from(ceiling as u8) / 2.0).collect();
        Ok(Self { ceilings, scores, lowest })
    }

    pub(super) fn score(&mut self, graph: &Graph, root: usize, limits: &Limits) -> Result<f64> {
        if graph.is_cut_short {
            return Ok(0.0);
        }
        // Each state on the path has its place among the unsolved, and the edges that are still to follow.
        let (mut unsolved, mut path) = (Vec::new(), Vec::new());
        let mut next = Some(root).filter(|&root| self.lowest[root] == UNSEEN);
        for steps in 0_u64.. {
            if steps % 65_536 == 0 {
                limits.check()?;
            }
            if let Some(state) = next.take() {
                unsolved.push(state);
                self.lowest[state] = unsolved.len() as u32;
                path.push((state, unsolved.len(), graph.places(state >> 1)));
            }
            let Some((state, place, edges)) = path.last_mut() else { break };
            while let Some(edge) = edges.clone().next() {
                match graph.follow(*state, edge) {
                    // The edge is looked at again once its child is done.
                    Some(child) if self.lowest[child] == UNSEEN => {
                        next = Some(child);
                        break;
                    }
                    Some(child) => {
                        self.lowest[*state] = self.lowest[*state].min(self.lowest[child])
                    }
                    None => {}
                }
                edges.next();
            }
            if next.is_none() {
                if self.lowest[*state] == *place as u32 {
                    let states = &unsolved[*place - 1..];
                    component::solve(graph, states, &mut self.scores, limits)?;
                    unsolved.drain(*place - 1..).for_each(|state| self.lowest[state] = SOLVED);
                }
                path.pop();
            }
        }
        Ok(self.scores[root])
    }
}
