//! One thread's search. Scores are for the side to move, so an extra turn keeps its sign and window.

use std::collections::HashSet;

use parlour_rules::{Evaluation, Game, Meter, Oracle, Rng, list_or_sample_moves};

use super::Heuristic;
use super::scores::{self, INFINITE};
use super::table::{Entry, TO_THE_END, TranspositionTable, key_of};

/// A position with more moves than this gets a random sample of them.
const WIDEST_NODE: usize = 2048;

pub(super) struct Task<'a, G: Game> {
    pub(super) game: &'a G,
    pub(super) depth: u32,
    pub(super) heuristic: Option<Heuristic<G>>,
    pub(super) endgames: Option<&'a dyn Oracle<G>>,
    /// The keys of the positions at which the referee would stop the game.
    pub(super) stopping: HashSet<u64>,
}

impl<G: Game> Task<'_, G> {
    fn guess(&self, state: &G::State) -> i32 {
        match self.heuristic {
            Some(heuristic) => scores::of_guess(heuristic(self.game, state)),
            None => scores::of_lead(self.game.lead(state)),
        }
    }

    /// What a move looks to be worth without a search.
    fn first_impression(&self, state: &G::State, chosen: &G::Move) -> i32 {
        let child = self.game.child(state, chosen);
        let finished = Evaluation::of_finished(self.game, &child);
        let score = finished.map_or_else(|| self.guess(&child), |end| scores::of_truth(end, 0));
        if self.game.turn(&child) == self.game.turn(state) { score } else { -score }
    }
}

/// What one thread found among its share of the root's moves.
pub(super) struct Findings<M> {
    pub(super) positions: u64,
    /// The best score and move of each finished depth, from 1.
    pub(super) by_depth: Vec<(i32, M)>,
    /// The best move, counting the depth that was cut short.
    pub(super) latest: Option<M>,
    /// Whether a deeper search would find the same.
    pub(super) is_final: bool,
}

/// The working memory of one ply.
struct Frame<M> {
    moves: Vec<M>,
    /// Places in `moves`, each after what it is sorted by.
    order: Vec<(i32, u16)>,
    /// The last move that was good enough at this ply.
    killer: Option<M>,
}

impl<M> Default for Frame<M> {
    fn default() -> Self {
        Self { moves: Vec::new(), order: Vec::new(), killer: None }
    }
}

/// What a thread keeps between moves, for its memory alone.
pub(super) struct Search<G: Game> {
    table: TranspositionTable,
    frames: Vec<Frame<G::Move>>,
}

impl<G: Game> Default for Search<G> {
    fn default() -> Self {
        Self { table: TranspositionTable::default(), frames: Vec::new() }
    }
}

impl<G: Game> Search<G> {
    pub(super) fn run(
        &mut self,
        task: &Task<'_, G>,
        root: &G::State,
        rng: &mut Rng,
        meter: &mut Meter<'_>,
    ) -> Findings<G::Move> {
        self.table.clear();
        self.frames.resize_with(task.depth as usize + 1, Frame::default);
        self.frames.iter_mut().for_each(|frame| frame.killer = None);
        let (mut all, (thread, threads)) = (Vec::new(), meter.seat());
        list_or_sample_moves(task.game, root, WIDEST_NODE, rng, &mut all);
        let is_forced = all.len() == 1;
        let urgency = |place: usize| (-task.first_impression(root, &all[place]), rng.bits(), place);
        let mut order: Vec<_> = (thread..all.len()).step_by(threads).map(urgency).collect();
        order.sort_unstable();
        let mut moves: Vec<_> = order.into_iter().map(|(.., place)| all[place].clone()).collect();

        let (mut by_depth, mut is_final) = (Vec::new(), moves.is_empty());
        let path = vec![key_of(root)];
        let mut walk =
            Walk { task, search: self, rng, meter, path, horizons: 0, oldest_repeated: 0 };
        while !is_final {
            let (depth, horizons) = (by_depth.len() as u32 + 1, walk.horizons);
            let Some(score) = walk.best_first(root, &mut moves, depth) else { break };
            by_depth.push((score, moves[0].clone()));
            is_final = is_forced
                || depth == task.depth
                || walk.horizons == horizons
                || scores::distance(score).is_some_and(|plies| plies <= depth);
        }
        Findings { positions: meter.done(), by_depth, latest: moves.into_iter().next(), is_final }
    }
}

/// A search under way. Its methods return `None` once the budget is spent.
struct Walk<'a, 'b, G: Game> {
    task: &'a Task<'a, G>,
    search: &'a mut Search<G>,
    rng: &'a mut Rng,
    meter: &'a mut Meter<'b>,
    /// The keys of the positions above the one being searched.
    path: Vec<u64>,
    /// How often a score was only a guess.
    horizons: u64,
    /// The least ply on the path that the search below has come back to.
    oldest_repeated: usize,
}

impl<G: Game> Walk<'_, '_, G> {
    /// Brings each move that is the best so far to the front, and returns the best score.
    fn best_first(&mut self, root: &G::State, moves: &mut [G::Move], depth: u32) -> Option<i32> {
        let mut best = -INFINITE;
        for place in 0..moves.len() {
            let score = self.score_move(root, &moves[place], depth, [best, INFINITE])?;
            if score > best {
                best = score;
                (0..place).rev().for_each(|earlier| moves.swap(earlier, earlier + 1));
            }
        }
        Some(best)
    }

    fn score_move(
        &mut self,
        state: &G::State,
        chosen: &G::Move,
        depth: u32,
        [alpha, beta]: [i32; 2],
    ) -> Option<i32> {
        let (game, child) = (self.task.game, self.task.game.child(state, chosen));
        if game.turn(&child) == game.turn(state) {
            self.score(&child, depth - 1, [alpha, beta])
        } else {
            Some(-self.score(&child, depth - 1, [-beta, -alpha])?)
        }
    }

    /// The score that the rules, a repetition or the table of endgames gives.
    fn settled(&mut self, state: &G::State) -> Option<i32> {
        let (Task { game, endgames, stopping, .. }, ply) = (self.task, self.path.len());
        if let Some(finished) = Evaluation::of_finished(*game, state) {
            return Some(scores::of_truth(finished, ply));
        }
        if game.can_repeat() {
            let key = key_of(state);
            if stopping.contains(&key) {
                return Some(scores::of_margin(game.lead_if_stopped(state)));
            }
            if let Some(earlier) = self.path.iter().position(|&above| above == key) {
                self.oldest_repeated = self.oldest_repeated.min(earlier);
                return Some(scores::of_margin(game.lead(state)));
            }
        }
        Some(scores::of_truth((*endgames)?.probe(state).ok()??, ply))
    }

    /// The score if it is within the window, and else a bound on it that is outside.
    fn score(&mut self, state: &G::State, depth: u32, [alpha, beta]: [i32; 2]) -> Option<i32> {
        self.meter.tick().then_some(())?;
        if let Some(score) = self.settled(state) {
            return Some(score);
        }
        if depth == 0 {
            self.horizons += 1;
            return Some(self.task.guess(state));
        }
        let (key, ply) = (key_of(state), self.path.len());
        let known = self.search.table.get(key);
        if let Some(entry) = known.filter(|entry| u32::from(entry.depth) >= depth) {
            let Entry { is_at_least, is_at_most, .. } = entry;
            let score = scores::nearer(entry.score, -(ply as i32));
            if is_at_least && (is_at_most || score >= beta) || is_at_most && score <= alpha {
                self.horizons += u64::from(entry.depth != TO_THE_END);
                return Some(score);
            }
        }

        let (horizons, repeated) =
            (self.horizons, std::mem::replace(&mut self.oldest_repeated, ply));
        let mut frame = std::mem::take(&mut self.search.frames[ply]);
        self.path.push(key);
        let found =
            self.try_moves(state, &mut frame, known.map(|entry| entry.best), depth, [alpha, beta]);
        self.path.pop();
        self.search.frames[ply] = frame;
        let (score, best) = found?;

        // A score that rests on a return to a position above holds only on this path.
        let is_general = self.oldest_repeated >= ply;
        self.oldest_repeated = self.oldest_repeated.min(repeated);
        let entry = Entry {
            score: scores::nearer(score, ply as i32),
            best,
            depth: if self.horizons == horizons { TO_THE_END } else { depth as u8 },
            is_at_least: is_general && score > alpha,
            is_at_most: is_general && score < beta,
        };
        self.search.table.set(key, entry);
        Some(score)
    }

    /// The best score and the place of its move. The move from the table goes first, then the killer,
    /// and only then are the others sorted, as they are mostly not needed.
    fn try_moves(
        &mut self,
        state: &G::State,
        Frame { moves, order, killer }: &mut Frame<G::Move>,
        hint: Option<u16>,
        depth: u32,
        [alpha, beta]: [i32; 2],
    ) -> Option<(i32, u16)> {
        let is_complete = list_or_sample_moves(self.task.game, state, WIDEST_NODE, self.rng, moves);
        self.horizons += u64::from(!is_complete || moves.len() > usize::from(u16::MAX));
        moves.truncate(u16::MAX.into());
        let hint = hint.filter(|&place| usize::from(place) < moves.len());
        let killing = moves.iter().position(|listed| Some(listed) == killer.as_ref());
        let favourites =
            [hint, killing.map(|place| place as u16).filter(|&place| Some(place) != hint)];
        order.clear();
        order.extend(favourites.iter().flatten().map(|&place| (0, place)));

        let mut best = (-INFINITE, 0);
        for turn in 0..moves.len() {
            if turn == order.len() {
                let others =
                    (0..moves.len() as u16).filter(|&place| !favourites.contains(&Some(place)));
                // Next to the horizon, a first impression costs as much as the search.
                let urgency = |place: u16| match depth {
                    1 => 0,
                    _ => -self.task.first_impression(state, &moves[usize::from(place)]),
                };
                order.extend(others.map(|place| (urgency(place), place)));
                order[turn..].sort_unstable();
            }
            let (place, chosen) = (order[turn].1, &moves[usize::from(order[turn].1)]);
            let score = self.score_move(state, chosen, depth, [alpha.max(best.0), beta])?;
            if score > best.0 {
                best = (score, place);
            }
            if score >= beta {
                *killer = Some(chosen.clone());
                break;
            }
        }
        Some(best)
    }
}
