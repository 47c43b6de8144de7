//! What searches learnt about the root's moves, and the choice among them.

use std::cmp::Ordering;

use parlour_rules::{Budget, Evaluation, Meter, Player, Rng, RootMove, Turn, Value};

/// A loss, a draw and a win score 0, 1 and 2, which keeps sums exact.
#[inline]
pub(crate) fn half_points(value: Value) -> u64 {
    value as u64
}

/// One root move, seen from the mover's side.
pub(crate) struct Tally<M> {
    pub(crate) chosen: M,
    pub(crate) visits: u64,
    pub(crate) half_points: u64,
    /// How many results those points are from. Where positions merge, other lines add to them.
    pub(crate) results: u64,
    pub(crate) proof: Option<Evaluation>,
}

/// One thread's results.
pub(crate) struct Findings<M> {
    pub(crate) iterations: u64,
    pub(crate) tallies: Vec<Tally<M>>,
}

/// The threads of a player, each with a tree `T` of its own.
pub(crate) struct RootParallel<T, M> {
    budget: Budget,
    trees: Vec<T>,
    pub(crate) iterations: u64,
    /// Of the last search, over all threads.
    tallies: Vec<Tally<M>>,
}

impl<T: Default + Send, M: Clone + PartialEq + Send> RootParallel<T, M> {
    pub(crate) fn new(budget: Budget) -> Self {
        Self { budget, trees: Vec::new(), iterations: 0, tallies: Vec::new() }
    }

    /// Picks the fastest proved win, else the most visited move that is not proved lost, else the slowest loss.
    pub(crate) fn choose(
        &mut self,
        mover: Player,
        turn: &mut Turn<'_>,
        search: impl Fn(&mut T, &mut Rng, &mut Meter<'_>) -> Findings<M> + Sync,
    ) -> M {
        let findings = self.budget.run(mover, turn, &mut self.trees, search);
        self.iterations = findings.iter().map(|found| found.iterations).sum();
        self.tallies = pool(findings);
        let best = self.tallies.iter().max_by(|one, other| compare(one, other));
        best.expect("the first iteration tries a move").chosen.clone()
    }

    pub(crate) fn root_moves(&self) -> Vec<RootMove<M>> {
        let root_move = |tally: &Tally<M>| RootMove {
            chosen: tally.chosen.clone(),
            visits: tally.visits,
            mean: (tally.results > 0)
                .then(|| tally.half_points as f64 / tally.results as f64 - 1.0),
            proved: tally.proof.map(|proof| proof.value),
        };
        self.tallies.iter().map(root_move).collect()
    }
}

fn pool<M: PartialEq>(findings: Vec<Findings<M>>) -> Vec<Tally<M>> {
    let mut threads = findings.into_iter().map(|found| found.tallies);
    let mut pooled = threads.next().unwrap_or_default();
    for tally in threads.flatten() {
        match pooled.iter_mut().find(|known| known.chosen == tally.chosen) {
            Some(known) => {
                known.visits += tally.visits;
                known.half_points += tally.half_points;
                known.results += tally.results;
                known.proof = known.proof.or(tally.proof);
            }
            None => pooled.push(tally),
        }
    }
    pooled
}

fn compare<M>(one: &Tally<M>, other: &Tally<M>) -> Ordering {
    let proved = |tally: &Tally<M>| tally.proof.unwrap_or(Evaluation::new(Value::Draw, None));
    let record = |tally: &Tally<M>| (tally.visits, tally.half_points);
    proved(one).preference(&proved(other)).then_with(|| record(one).cmp(&record(other)))
}
