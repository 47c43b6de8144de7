//! Alpha-beta search with iterative deepening.

mod scores;
mod search;
mod table;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use parlour_rules::{Budget, Engine, Game, Oracle, Result, Turn};
pub use scores::{DEEPEST_SEARCH, Heuristic};
use search::{Findings, Search, Task};
use table::key_of;

/// Positions a move, with no count, time, clock or depth.
const USUAL_POSITIONS: u64 = 100_000;

/// The `alphabeta` player. An iteration is one position. Threads share out the root's moves, and of
/// moves that are worth the same it plays any.
pub struct AlphaBeta<G: Game> {
    budget: Budget,
    depth: u32,
    heuristic: Option<Heuristic<G>>,
    endgames: Option<Arc<dyn Oracle<G>>>,
    searches: Vec<Search<G>>,
    iterations: u64,
    /// Of the last finished depth.
    score: Option<i32>,
}

impl<G: Game> AlphaBeta<G> {
    /// A player that searches within `budget` and to at most `depth` plies. Without a `heuristic`, a
    /// position at the horizon is worth its lead, or nothing. What `endgames` covers is not searched.
    pub fn new(
        budget: Budget,
        depth: Option<u32>,
        heuristic: Option<Heuristic<G>>,
        endgames: Option<Arc<dyn Oracle<G>>>,
    ) -> Self {
        Self {
            budget: budget.or_iterations(if depth.is_some() { u64::MAX } else { USUAL_POSITIONS }),
            depth: depth.unwrap_or(u32::MAX).clamp(1, DEEPEST_SEARCH),
            heuristic,
            endgames,
            searches: Vec::new(),
            iterations: 0,
            score: None,
        }
    }
}

impl<G: Game> Engine<G> for AlphaBeta<G> {
    fn choose(&mut self, game: &G, state: &G::State, turn: &mut Turn<'_>) -> Result<G::Move> {
        let task = Task {
            game,
            depth: self.depth,
            heuristic: self.heuristic,
            endgames: self.endgames.as_deref(),
            stopping: stopping_positions(game, state, turn).unwrap_or_default(),
        };
        let findings =
            self.budget.run(game.turn(state), turn, &mut self.searches, |search, rng, meter| {
                search.run(&task, state, rng, meter)
            });
        self.iterations = findings.iter().map(|found| found.positions).sum();
        let chosen;
        (self.score, chosen) = conclude(findings);
        Ok(chosen.unwrap_or_else(|| game.random_move(state, turn.rng, &mut Vec::new())))
    }

    fn iterations(&self) -> Option<u64> {
        Some(self.iterations)
    }

    fn score(&self) -> Option<String> {
        self.score.map(scores::text)
    }
}

/// The keys of the positions that the referee would stop the game at, if they arose once more. `None`
/// if the history does not lead to `state`.
fn stopping_positions<G: Game>(
    game: &G,
    state: &G::State,
    turn: &Turn<'_>,
) -> Option<HashSet<u64>> {
    (game.can_repeat() && turn.repetitions > 0).then_some(())?;
    let mut earlier = game.start();
    let mut counts = HashMap::from([(key_of(&earlier), 1)]);
    for text in turn.history.split_whitespace() {
        game.outcome(&earlier).is_none().then_some(())?;
        let chosen = game.parse_move(&earlier, text).ok()?;
        game.play(&mut earlier, &chosen);
        *counts.entry(key_of(&earlier)).or_default() += 1;
    }
    counts.retain(|_, count| *count + 1 >= turn.repetitions);
    (earlier == *state).then(|| counts.into_keys().collect())
}

/// The score and the best move at the greatest depth that all threads have reached.
fn conclude<M: Clone>(mut findings: Vec<Findings<M>>) -> (Option<i32>, Option<M>) {
    if let [only] = &mut findings[..] {
        return (only.by_depth.last().map(|(score, _)| *score), only.latest.take());
    }
    let unsettled = findings.iter().filter(|found| !found.is_final);
    let depths = unsettled.map(|found| found.by_depth.len().max(1)).min().unwrap_or(usize::MAX);
    let choices = findings.iter().filter_map(|found| match found.is_final {
        true => found.by_depth.last(),
        false => found.by_depth.get(depths - 1),
    });
    choices.max_by_key(|(score, _)| score).cloned().unzip()
}
