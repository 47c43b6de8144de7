use std::sync::Arc;

use parlour_rules::{
    Engine, Error, Evaluation, Game, MoveDistribution, Oracle, Result, Rng, Score, Turn, Value,
    evaluate_move, list_moves,
};

/// With more moves than this, the oracle's shortlist is used if it has one.
const LONG_LIST: u128 = 10_000;

/// Where more classes than this can follow a lost position, a search values only a sample: so many
/// replies to each of so many moves.
const LARGE_GAME: f64 = 1e6;
const SAMPLE: usize = 4;
/// So does any oracle without distances, where there are more moves than this.
const MANY_MOVES: u128 = 200;

/// Plays from an oracle: the fastest win, the slowest loss or the best margin, with ties broken at
/// random. Lost and without distances, it leaves the opponent the smallest share of winning replies.
pub struct Perfect<G: Game> {
    oracle: Arc<dyn Oracle<G>>,
    mistakes: f64,
    tempts: bool,
}

impl<G: Game> Perfect<G> {
    /// A player that makes the share `mistakes` of its moves at random.
    pub fn new(oracle: Arc<dyn Oracle<G>>, mistakes: f64) -> Self {
        Self { oracle, mistakes, tempts: false }
    }

    /// With `tempts`, it plays of the moves that keep a draw or a loss the one with the largest share of wrong
    /// replies. It still hurries to a win.
    #[must_use]
    pub fn tempting(self, tempts: bool) -> Self {
        Self { tempts, ..self }
    }

    /// Those that get less of a value or a margin than the best reply.
    fn share_of_wrong_replies(&self, game: &G, state: &G::State, listed: &G::Move) -> Result<f64> {
        let child = game.child(state, listed);
        if game.outcome(&child).is_some() || game.turn(&child) == game.turn(state) {
            return Ok(0.0);
        }
        let result = |worth: Evaluation| (worth.value, worth.margin);
        let best = result(self.oracle.evaluate(&child)?);
        if best == (Value::Loss, None) {
            return Ok(0.0);
        }
        let replies = self.worths(game, &child, &self.moves_worth_valuing(game, &child)?)?;
        Ok(replies.iter().filter(|&&worth| result(worth) < best).count() as f64
            / replies.len() as f64)
    }

    #[inline(never)]
    fn moves_worth_valuing(&self, game: &G, state: &G::State) -> Result<Vec<G::Move>> {
        let is_long = game.move_count_bound(state).is_some_and(|count| count > LONG_LIST);
        let mut moves = if is_long { self.oracle.shortlist(state) } else { Vec::new() };
        if moves.is_empty() {
            list_moves(game, state, &mut moves)?;
        }
        Ok(moves)
    }

    /// What each move is worth to the mover.
    #[inline(never)]
    fn worths(&self, game: &G, state: &G::State, moves: &[G::Move]) -> Result<Vec<Evaluation>> {
        let mut worths = Vec::with_capacity(moves.len());
        for listed in moves {
            worths.push(evaluate_move(game, &*self.oracle, state, listed)?);
        }
        Ok(worths)
    }

    /// The same choice from an oracle that is asked for few values: it must search for each, or the moves are many.
    fn choose_sparingly(
        &self,
        game: &G,
        state: &G::State,
        value: Value,
        rng: &mut Rng,
    ) -> Result<G::Move> {
        let is_large = self.oracle.covers(state)
            || !self.oracle.is_quick(state)
                && game.class_count_estimate(state).is_some_and(|classes| classes > LARGE_GAME);
        let most = if is_large && value == Value::Loss { SAMPLE } else { usize::MAX };
        // A move that ends the game is the one whose distance is known: the fastest win, or loss.
        let ends = |listed: &G::Move| game.outcome(&game.child(state, listed)).is_some();
        let (later, mut moves): (Vec<_>, _) =
            (self.sampled_moves(game, state, most, rng)?.into_iter())
                .partition(|listed| ends(listed) == (value == Value::Loss));
        moves.extend(later);
        if value == Value::Loss {
            return self.hardest_to_answer(game, state, moves, most, rng);
        }
        for listed in moves {
            if self.move_value_if_easy(game, state, &listed)? == Some(value) {
                return Ok(listed);
            }
        }
        self.oracle.move_achieving(state, Score::new(value, None))?.ok_or_else(misfit)
    }

    #[inline(never)]
    fn move_value_if_easy(
        &self,
        game: &G,
        state: &G::State,
        listed: &G::Move,
    ) -> Result<Option<Value>> {
        let child = game.child(state, listed);
        let finished = Evaluation::of_finished(game, &child).map(|end| Ok(Some(end.value)));
        let value = finished.unwrap_or_else(|| self.oracle.value_if_easy(&child))?;
        Ok(value.map(|value| if game.turn(&child) == game.turn(state) { value } else { !value }))
    }

    /// At most `most` moves, in a random order.
    #[inline(never)]
    fn sampled_moves(
        &self,
        game: &G,
        state: &G::State,
        most: usize,
        rng: &mut Rng,
    ) -> Result<Vec<G::Move>> {
        let mut moves = self.moves_worth_valuing(game, state)?;
        rng.shuffle(&mut moves);
        moves.truncate(most);
        Ok(moves)
    }

    /// Of losing `moves`, the first with the least share of replies that keep the win, among at most
    /// `most` replies each.
    #[inline(never)]
    fn hardest_to_answer(
        &self,
        game: &G,
        state: &G::State,
        moves: Vec<G::Move>,
        most: usize,
        rng: &mut Rng,
    ) -> Result<G::Move> {
        let (mut best, mut least_share) = (None, f64::INFINITY);
        for listed in moves {
            let share =
                self.share_of_winning_replies(game, state, &listed, (most, least_share), rng)?;
            if share < least_share {
                (best, least_share) = (Some(listed), share);
            }
        }
        best.ok_or_else(misfit)
    }

    /// Among at most `most` replies to a losing move. It stops counting once the share reaches `enough`.
    fn share_of_winning_replies(
        &self,
        game: &G,
        state: &G::State,
        listed: &G::Move,
        (most, enough): (usize, f64),
        rng: &mut Rng,
    ) -> Result<f64> {
        let child = game.child(state, listed);
        if game.outcome(&child).is_some() || game.turn(&child) == game.turn(state) {
            return Ok(1.0);
        }
        let (replies, mut winning, mut share) =
            (self.sampled_moves(game, &child, most, rng)?, 0.0, 0.0);
        for reply in &replies {
            // A reply that is too hard counts as one that wins, which keeps the game where it can be solved.
            if share < enough
                && self
                    .move_value_if_easy(game, &child, reply)?
                    .is_none_or(|value| value == Value::Win)
            {
                winning += 1.0;
                share = winning / replies.len() as f64;
            }
        }
        Ok(share)
    }

    /// For each listed move, whether it is among those from which [`choose`](Engine::choose) draws. Where
    /// that values only a sample of a lost position's moves, this values them all.
    fn best_moves(&self, game: &G, state: &G::State) -> Result<Vec<bool>> {
        let mut moves = Vec::new();
        list_moves(game, state, &mut moves)?;
        let values = self.worths(game, state, &moves)?;
        if self.tempts {
            return most_tempting(&values, &|place| {
                self.share_of_wrong_replies(game, state, &moves[place])
            });
        }
        let cost = |best: Evaluation, place: usize| {
            let listed = &moves[place];
            Ok(match best.value {
                Value::Loss => {
                    let all = (usize::MAX, f64::INFINITY);
                    self.share_of_winning_replies(game, state, listed, all, &mut Rng::seeded(0))?
                }
                Value::Draw if !self.oracle.covers(state) => {
                    f64::from(game.outcome(&game.child(state, listed)).is_none())
                }
                _ => 0.0,
            })
        };
        best_and_cheapest(&values, &cost)
    }
}

fn best_of(worths: &[Evaluation]) -> Result<Evaluation> {
    worths.iter().copied().max_by(Evaluation::preference).ok_or_else(misfit)
}

/// Which of the moves that have these `worths` tempt most.
fn most_tempting(
    worths: &[Evaluation],
    share_of_wrong_replies: &dyn Fn(usize) -> Result<f64>,
) -> Result<Vec<bool>> {
    let best = best_of(worths)?;
    // A win and a gain of points must come nearer with every move.
    let is_free = best.value != Value::Win && best.margin.is_none();
    let mut shares = Vec::new();
    for (place, worth) in worths.iter().enumerate() {
        let is_equal =
            if is_free { worth.value == best.value } else { worth.preference(&best).is_eq() };
        shares.push(if is_equal { share_of_wrong_replies(place)? } else { -1.0 });
    }
    let order = |one: usize, other: usize| {
        shares[one].total_cmp(&shares[other]).then(worths[one].preference(&worths[other]))
    };
    let first = (0..worths.len()).max_by(|&one, &other| order(one, other)).ok_or_else(misfit)?;
    Ok((0..worths.len()).map(|place| order(place, first).is_eq()).collect())
}

/// Which moves are best. Where neither a distance nor a margin is known, the least `cost` breaks ties.
fn best_and_cheapest(
    worths: &[Evaluation],
    cost: &dyn Fn(Evaluation, usize) -> Result<f64>,
) -> Result<Vec<bool>> {
    let best = best_of(worths)?;
    let is_blind = best.plies.is_none() && best.margin.is_none();
    let mut costs = Vec::new();
    for (place, worth) in worths.iter().enumerate() {
        costs.push(match worth.preference(&best).is_eq() {
            false => f64::INFINITY,
            true if is_blind => cost(best, place)?,
            true => 0.0,
        });
    }
    let least = costs.iter().copied().fold(f64::INFINITY, f64::min);
    Ok(costs.into_iter().map(|cost| cost == least).collect())
}

fn with_mistakes(is_best: &[bool], mistakes: f64) -> MoveDistribution {
    let if_best = (1.0 - mistakes) / is_best.iter().filter(|&&best| best).count() as f64;
    let chance = |&best: &bool| mistakes / is_best.len() as f64 + f64::from(best) * if_best;
    MoveDistribution::Listed(is_best.iter().map(chance).collect())
}

fn misfit() -> Error {
    Error::failed("the solver's value of a position does not fit its moves")
}

impl<G: Game> Engine<G> for Perfect<G> {
    fn choose(&mut self, game: &G, state: &G::State, turn: &mut Turn<'_>) -> Result<G::Move> {
        if self.mistakes > 0.0 && turn.rng.chance(self.mistakes) {
            return Ok(game.random_move(state, turn.rng, &mut Vec::new()));
        }
        let has_many = || game.move_count_bound(state).is_some_and(|count| count > MANY_MOVES);
        if !self.tempts
            && (!self.oracle.covers(state) || has_many())
            && let Evaluation { value, plies: None, margin: None, .. } =
                self.oracle.evaluate(state)?
        {
            return self.choose_sparingly(game, state, value, turn.rng);
        }
        let mut moves = self.moves_worth_valuing(game, state)?;
        let worths = self.worths(game, state, &moves)?;
        let best = best_of(&worths)?;
        let is_best = match self.tempts {
            true => most_tempting(&worths, &|place| {
                self.share_of_wrong_replies(game, state, &moves[place])
            })?,
            false => best_and_cheapest(&worths, &|_, _| Ok(0.0))?,
        };
        let mut is_best = is_best.into_iter();
        moves.retain(|_| is_best.next() == Some(true));

        if !self.tempts
            && best.value == Value::Loss
            && best.plies.is_none()
            && best.margin.is_none()
        {
            turn.rng.shuffle(&mut moves);
            return self.hardest_to_answer(game, state, moves, usize::MAX, turn.rng);
        }
        Ok(moves.swap_remove(turn.rng.below(moves.len())))
    }

    fn distribution(&self, game: &G, state: &G::State) -> Option<Result<MoveDistribution>> {
        Some(self.best_moves(game, state).map(|best| with_mistakes(&best, self.mistakes)))
    }
}
