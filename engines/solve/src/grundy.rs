//! Nimbers of an impartial game, by the Sprague-Grundy theorem: a sum has the XOR of its summands'
//! nimbers, and a summand the least nimber that none of its children has. In misere play a position
//! is a single summand, and a finished one has the value 1.

use std::sync::{Arc, Mutex, PoisonError};

use parlour_rules::{
    Evaluation, Game, KeyIndex, Knowledge, Limits, Oracle, Result, Solver, list_moves, mex,
};

use crate::estimate::refuse_if_hopeless;

/// The exhaustive solver for games with [`summands`](Game::summands). It knows no distances.
#[derive(Clone, Copy, Debug, Default)]
pub struct Grundy;

impl<G: Game> Solver<G> for Grundy {
    fn name(&self) -> &'static str {
        "grundy"
    }

    fn knows(&self, game: &G, knowledge: Knowledge) -> bool {
        match game.summands(&game.start()) {
            Some(_) => matches!(knowledge, Knowledge::Value | Knowledge::Nimber),
            None => knowledge == Knowledge::MisereGrundy,
        }
    }

    fn solve(&self, game: &Arc<G>, root: &G::State, limits: &Limits) -> Result<Arc<dyn Oracle<G>>> {
        summands(&**game, root)
            .iter()
            .try_for_each(|summand| refuse_if_hopeless(&**game, summand, limits))?;
        let mut table = NimberTable::default();
        table.nimber(&**game, root, limits)?;
        let limits = limits.clone().without_time_limit();
        Ok(Arc::new(GrundyOracle { game: game.clone(), table: Mutex::new(table), limits }))
    }
}

fn summands<G: Game>(game: &G, state: &G::State) -> Vec<G::State> {
    game.summands(state).unwrap_or_else(|| vec![state.clone()])
}

/// The nimbers of summands, by class.
#[derive(Default)]
struct NimberTable {
    classes: KeyIndex,
    nimbers: Vec<u64>,
}

/// A summand whose children are being valued. The search keeps its own stack, as games may be long.
struct Frame<G: Game> {
    key: Vec<u8>,
    state: G::State,
    moves_left: Vec<G::Move>,
    options: Vec<u64>,
}

impl NimberTable {
    fn nimber<G: Game>(&mut self, game: &G, root: &G::State, limits: &Limits) -> Result<u64> {
        let mut stack = Vec::<Frame<G>>::new();
        loop {
            if let Some(frame) = stack.pop_if(|frame| frame.moves_left.is_empty()) {
                self.insert(&frame.key, frame.options, limits)?;
                continue;
            }
            let child = stack
                .last()
                .and_then(|frame| Some(game.child(&frame.state, frame.moves_left.last()?)));
            match (self.sum_or_frame(game, child.as_ref().unwrap_or(root))?, stack.last_mut()) {
                (Ok(nimber), None) => return Ok(nimber),
                (Ok(nimber), Some(frame)) => {
                    frame.moves_left.pop();
                    frame.options.push(nimber);
                }
                (Err(frame), _) => {
                    limits.check()?;
                    stack.push(frame);
                }
            }
        }
    }

    /// The nimber of `state`, or else a frame for its first summand that has none yet.
    fn sum_or_frame<G: Game>(&self, game: &G, state: &G::State) -> Result<Result<u64, Frame<G>>> {
        let (mut sum, mut key) = (0, Vec::new());
        for state in summands(game, state) {
            if let Some(outcome) = game.outcome(&state) {
                sum ^= u64::from(outcome.winner() == Some(game.turn(&state)));
                continue;
            }
            key.clear();
            game.write_class(&state, &mut key);
            let Some(number) = self.classes.find(&key) else {
                let mut moves_left = Vec::new();
                list_moves(game, &state, &mut moves_left)?;
                return Ok(Err(Frame { key, state, moves_left, options: Vec::new() }));
            };
            sum ^= self.nimbers[number as usize];
        }
        Ok(Ok(sum))
    }

    fn insert(&mut self, key: &[u8], options: Vec<u64>, limits: &Limits) -> Result<()> {
        if self.classes.insert(key).1 {
            self.nimbers.push(mex(options));
        }
        let bytes = self.classes.memory() + size_of_val(&self.nimbers[..]);
        limits.check_memory(
            bytes as f64,
            format_args!("the first {} nimbers need", self.nimbers.len()),
        )
    }
}

struct GrundyOracle<G> {
    game: Arc<G>,
    table: Mutex<NimberTable>,
    limits: Limits,
}

impl<G: Game> Oracle<G> for GrundyOracle<G> {
    fn evaluate(&self, state: &G::State) -> Result<Evaluation> {
        let mut table = self.table.lock().unwrap_or_else(PoisonError::into_inner);
        let nimber = table.nimber(&*self.game, state, &self.limits)?;
        Ok(Evaluation::of_nimber(&*self.game, state, nimber))
    }

    fn covers(&self, state: &G::State) -> bool {
        let table = self.table.lock().unwrap_or_else(PoisonError::into_inner);
        matches!(table.sum_or_frame(&*self.game, state), Ok(Ok(_)))
    }
}
