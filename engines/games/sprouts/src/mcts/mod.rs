//! `mcts` for Sprouts: a tree search on couples, which shares its budget with an exact search.
//!
//! Random play says little about a game of parity, so whatever can be solved is. Solved lands leave
//! the tree for a nim-heap, playouts stop where they become exact, and proofs close nodes.

mod exact;
mod graph;
mod playout;
mod settings;
#[cfg(test)]
mod tests;
mod work_budget;

use exact::{Couple, ExactSearch};
use graph::{Graph, ROOT};
use parlour_rules::{Budget, Engine, Result, Rng, RootMove, Turn, Value};
pub(crate) use settings::Settings;
use work_budget::WorkBudget;

use crate::convention::Convention;
use crate::game::{Sprouts, State};
use crate::key;
use crate::layout::Layout;
use crate::link::Link;

const SHORTEST_SLICE: u64 = 128;
const LONGEST_SLICE: u64 = 16_384;

pub(super) struct Mcts<R: Convention> {
    budget: Budget,
    settings: Settings,
    graphs: Vec<Graph<R>>,
    iterations: u64,
}

impl<R: Convention> Mcts<R> {
    pub(super) fn new(budget: Budget, settings: Settings) -> Self {
        Self { budget, settings, graphs: Vec::new(), iterations: 0 }
    }
}

impl<R: Convention> Engine<Sprouts> for Mcts<R> {
    fn new_game(&mut self) {
        self.graphs.clear();
    }

    fn choose(&mut self, _game: &Sprouts, state: &State, turn: &mut Turn<'_>) -> Result<Link> {
        let found = self.budget.run(state.turn, turn, &mut self.graphs, |graph, rng, meter| {
            graph.settings = self.settings;
            search(graph, &state.layout, rng, &mut WorkBudget::new(meter));
            (meter.done().max(1), best_move(graph, &state.layout, rng))
        });
        self.iterations = found.iter().map(|(iterations, _)| iterations).sum();
        let best = found.into_iter().map(|(_, best)| best).max_by(|a, b| a.0.total_cmp(&b.0));
        Ok(best.expect("there is a thread").1)
    }

    fn iterations(&self) -> Option<u64> {
        Some(self.iterations)
    }

    fn root_moves(&self) -> Vec<RootMove<Link>> {
        let mut pooled: Vec<(Link, u64, u64, Option<bool>)> = Vec::new();
        for graph in &self.graphs {
            for (&link, &child) in graph.root_moves.iter().zip(&graph.node(ROOT).children) {
                let place =
                    pooled.iter().position(|(known, ..)| *known == link).unwrap_or_else(|| {
                        pooled.push((link, 0, 0, None));
                        pooled.len() - 1
                    });
                let (node, (_, visits, wins, is_won)) = (graph.node(child), &mut pooled[place]);
                (*visits, *wins) = (*visits + u64::from(node.visits), *wins + u64::from(node.wins));
                *is_won = is_won.or(node.is_won);
            }
        }
        let root_move = |(chosen, visits, wins, is_won): (Link, u64, u64, Option<bool>)| RootMove {
            chosen,
            visits,
            mean: (visits > 0).then(|| 2.0 * wins as f64 / visits as f64 - 1.0),
            proved: is_won.map(|is_won| if is_won { Value::Win } else { Value::Loss }),
        };
        pooled.into_iter().map(root_move).collect()
    }
}

/// Searches until the budget ends, a winning move is found, or there is proved to be none.
fn search<R: Convention>(
    graph: &mut Graph<R>,
    root: &Layout,
    rng: &mut Rng,
    budget: &mut WorkBudget,
) {
    graph.reset(root, budget);
    for round in 0.. {
        let target = match graph.proof(ROOT) {
            None => ROOT,
            // All is lost, but there must be moves to choose from.
            Some(true) => return graph.iterate(rng, budget),
            Some(false) => {
                graph.list(ROOT, rng, budget);
                let mut open = graph.node(ROOT).children.clone();
                if open.iter().any(|&child| graph.proof(child) == Some(true)) {
                    return;
                }
                // The exact search has seen the move that wins under another key.
                open.retain(|&child| graph.node(child).is_won.is_none());
                open.get(round % open.len().max(1)).copied().unwrap_or(ROOT)
            }
        };
        if budget.is_spent() {
            return;
        }
        let before = budget.iterations();
        let slice = (budget.work_done() / 4).min(budget.work_left() / 2);
        let is_advanced = graph.advance(target, slice.clamp(SHORTEST_SLICE, LONGEST_SLICE), budget);
        if is_advanced && graph.proof(target).is_some() {
            continue;
        }
        let count = if is_advanced {
            (budget.iterations() - before) / graph.settings.exact_share
        } else {
            16
        };
        for _ in 0..count.max(1) {
            if budget.start_iteration() {
                graph.iterate(rng, budget);
            }
        }
    }
}

/// The move to play, and its merit: the higher, the better.
fn best_move<R: Convention>(graph: &mut Graph<R>, root: &Layout, rng: &mut Rng) -> (f64, Link) {
    let is_lost = graph.proof(ROOT) == Some(true);
    let is_in_reach = ExactSearch::<R>::is_in_reach(graph.couple(ROOT));
    let mut best = (f64::MIN, playout::grouped_move(root, rng));
    for place in 0..graph.root_moves.len() {
        let child = graph.node(ROOT).children[place];
        let (proof, couple, node) = (graph.proof(child), graph.couple(child), graph.node(child));
        let merit = match proof {
            Some(true) => f64::INFINITY,
            // A move that is nearly proved wins more often than one that playouts like.
            None if !is_lost && is_in_reach => 1.0 / f64::from(graph.exact.proof_number(couple)),
            None if !is_lost => 1.0 + f64::from(node.visits) + f64::from(node.wins),
            _ => -1.0 / room_for_mistakes(couple),
        };
        let merit = merit * (1.0 + 1e-9 * rng.below(1_000) as f64);
        if merit > best.0 {
            best = (merit, graph.root_moves[place]);
        }
    }
    best
}

/// The larger the unsolved lands, the likelier it is that the opponent cannot solve them either.
fn room_for_mistakes(couple: Couple) -> f64 {
    1.0 + key::lands(couple.parts).map(|land| key::lives(land).pow(2)).sum::<usize>() as f64
}
