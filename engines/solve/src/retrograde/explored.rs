use std::collections::VecDeque;
use std::sync::Arc;

use parlour_rules::{
    Error, Evaluation, Gain, Game, KeyIndex, Limits, Oracle, Result, SolvedVisitor, Solver,
    Transition, list_moves,
};

use super::graph::{Graph, Solution};
use crate::estimate::refuse_if_hopeless;

/// Keeps node numbers and distances within the bits that edges and cells have for them.
const MOST_CLASSES: usize = 1 << 29;
/// A cell, its code and two offsets; the key is counted apart.
const BYTES_PER_CLASS: usize = 28;
/// An edge may be held in both directions.
const BYTES_PER_EDGE: usize = 8;
/// Positions and moves between two looks at the limits.
const WORK_BETWEEN_CHECKS: usize = 4096;

/// Retrograde analysis of all the classes that can be reached from the root. It needs nothing but
/// the rules.
#[derive(Clone, Copy, Debug, Default)]
pub struct Retrograde;

impl<G: Game> Solver<G> for Retrograde {
    fn name(&self) -> &'static str {
        super::NAME
    }

    fn solve(&self, game: &Arc<G>, root: &G::State, limits: &Limits) -> Result<Arc<dyn Oracle<G>>> {
        refuse_if_hopeless(&**game, root, limits)?;
        let solved = Solved::from_root(&**game, root, None, limits)?;
        let limits = limits.clone().without_time_limit();
        Ok(Arc::new(ExploredOracle { game: game.clone(), solved, limits }))
    }
}

/// The classes of levelled states, and their gains.
struct Solved {
    classes: KeyIndex,
    solution: Solution,
    /// A position of each class, a line each, if there is a cache to save them in.
    texts: String,
}

impl Solved {
    /// Solves what can follow `root`, stopping wherever `known` has the answer. It visits every class
    /// breadth first, which is also the order of their numbers.
    fn from_root<G: Game>(
        game: &G,
        root: &G::State,
        known: Option<&Self>,
        limits: &Limits,
    ) -> Result<Self> {
        let (mut classes, mut texts) = (KeyIndex::default(), String::new());
        let mut graph = Graph::new(game.lead(root).is_some());
        let (mut key, mut moves, mut edges) = (Vec::new(), Vec::new(), Vec::new());
        let mut queue = VecDeque::from([game.levelled(root)]);
        game.write_class(&queue[0], &mut key);
        classes.insert(&key);
        let mut work = WORK_BETWEEN_CHECKS;

        while let Some(state) = queue.pop_front() {
            if work >= WORK_BETWEEN_CHECKS {
                work = 0;
                // A state may own as much again on the heap, and more.
                let owned = if std::mem::needs_drop::<G::State>() { 3 } else { 1 };
                let waiting = queue.len() * size_of::<G::State>() * owned;
                check_size(&classes, &graph, texts.len() + waiting, limits)?;
            }
            work += 1;
            if limits.cache().is_some() {
                game.write_position(&state, &mut texts);
                texts.push('\n');
            }
            let finished = Evaluation::of_finished(game, &state).and_then(Evaluation::gain);
            if let Some(gain) =
                finished.or_else(|| known?.by_key(classes.key(graph.nodes() as u32)))
            {
                graph.add_settled(gain);
                continue;
            }
            list_moves(game, &state, &mut moves)?;
            work += moves.len();
            edges.clear();
            for listed in &moves {
                let mut child = game.child(&state, listed);
                let transition = Transition::between(game, &state, &child);
                if game.lead(&child).is_some() {
                    child = game.levelled(&child);
                }
                key.clear();
                game.write_class(&child, &mut key);
                let (number, is_new) = classes.insert(&key);
                edges.push((number, transition));
                if is_new {
                    queue.push_back(child);
                }
            }
            graph.add_open(&mut edges);
        }
        Ok(Self { classes, solution: graph.solve(game.can_repeat(), limits)?, texts })
    }

    /// `lead` reads the lead from a position's text.
    fn for_each(&self, lead: &dyn Fn(&str) -> Option<i32>, visit: &mut SolvedVisitor<'_>) {
        for (number, text) in (0..).zip(self.texts.lines()) {
            if let Some(gain) = self.solution.gain(number) {
                visit(self.classes.key(number), text, Evaluation::of_gain(lead(text), gain));
            }
        }
    }

    fn by_key(&self, key: &[u8]) -> Option<Gain> {
        self.solution.gain(self.classes.find(key)?)
    }

    fn by_state<G: Game>(&self, game: &G, state: &G::State) -> Option<Evaluation> {
        Evaluation::of_finished(game, state).or_else(|| {
            let mut key = Vec::new();
            game.write_class(&game.levelled(state), &mut key);
            Some(Evaluation::of_gain(game.lead(state), self.by_key(&key)?))
        })
    }
}

fn check_size(
    classes: &KeyIndex,
    graph: &Graph,
    other_bytes: usize,
    limits: &Limits,
) -> Result<()> {
    limits.check()?;
    let count = classes.len();
    if count > MOST_CLASSES {
        return Err(Error::undecided(format_args!("there are over {MOST_CLASSES} positions")));
    }
    let bytes = classes.memory() + count * BYTES_PER_CLASS + graph.edge_words() * BYTES_PER_EDGE;
    limits.check_memory(
        (bytes + other_bytes) as f64,
        format_args!("the first {count} positions need"),
    )
}

struct ExploredOracle<G> {
    game: Arc<G>,
    solved: Solved,
    limits: Limits,
}

impl<G: Game> Oracle<G> for ExploredOracle<G> {
    fn evaluate(&self, state: &G::State) -> Result<Evaluation> {
        let game = &*self.game;
        if let Some(evaluation) = self.solved.by_state(game, state) {
            return Ok(evaluation);
        }
        // Keys need not be perfectly canonical, so a reachable state may have a new one.
        let more = Solved::from_root(game, state, Some(&self.solved), &self.limits)?;
        more.by_state(game, state).ok_or_else(|| Error::failed("a state has two class keys"))
    }

    fn for_each_solved(&self, visit: &mut SolvedVisitor<'_>) {
        let (game, has_points) = (&*self.game, self.game.lead(&self.game.start()).is_some());
        let lead =
            |text: &str| has_points.then(|| game.lead(&game.parse_position(text).ok()?)).flatten();
        self.solved.for_each(&lead, visit);
    }

    fn covers(&self, state: &G::State) -> bool {
        self.solved.by_state(&*self.game, state).is_some()
    }
}
