//! A game's solvers, each with what it solved last.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use parlour_rules::{Game, Limits, Oracle, Result, Solver};
use parlour_solve::{Grundy, ProofSearch, Retrograde};

use crate::{Binding, cache};

/// How soon a game's own search answers about any position at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Pace {
    /// In milliseconds: tournaments are graded by it.
    Instant,
    /// In seconds: `perfect` plays by it, and tournaments that ask for it are graded.
    Seconds,
    /// Perhaps never: it is used only for a question about one position.
    Unknown,
}

pub(crate) type Found<G> = Result<Arc<dyn Oracle<G>>>;

pub(crate) struct Slot<G: Game> {
    pub(crate) solver: Arc<dyn Solver<G>>,
    /// Whether its tables can be written to the cache.
    is_cached: bool,
    last_oracle: Mutex<Option<Arc<dyn Oracle<G>>>>,
}

impl<G: Game> Slot<G> {
    fn new(solver: impl Solver<G> + 'static, is_cached: bool) -> Self {
        Self { solver: Arc::new(solver), is_cached, last_oracle: Mutex::new(None) }
    }

    pub(crate) fn name(&self) -> &'static str {
        self.solver.name()
    }

    fn last(&self) -> MutexGuard<'_, Option<Arc<dyn Oracle<G>>>> {
        self.last_oracle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn covering(&self, root: &G::State) -> Option<Arc<dyn Oracle<G>>> {
        self.last().clone().filter(|oracle| oracle.covers(root))
    }

    /// Frees the old table before a new one grows.
    pub(crate) fn forget(&self) {
        *self.last() = None;
    }

    pub(crate) fn oracle(
        &self,
        binding: &Binding<G>,
        root: &G::State,
        limits: &Limits,
    ) -> Found<G> {
        if let Some(oracle) = self.covering(root) {
            return Ok(oracle);
        }
        self.forget();
        let oracle = match limits.cache().filter(|_| self.is_cached) {
            Some(folder) => cache::read_or_solve(binding, &self.solver, root, folder, limits)?,
            None => self.solver.solve(&binding.game, root, limits)?,
        };
        *self.last() = Some(oracle.clone());
        Ok(oracle)
    }
}

pub(crate) struct Solvers<G: Game> {
    pub(crate) own: Vec<Slot<G>>,
    pub(crate) retrograde: Slot<G>,
    /// It takes the place of `retrograde`, and keeps its own slices in the cache.
    pub(crate) ranked: Option<Slot<G>>,
    pub(crate) grundy: Slot<G>,
    own_search: Option<(Slot<G>, Pace)>,
    /// The largest table that is worth making before that search, if the game has a say.
    pub(crate) worthwhile_table: Option<u64>,
    pub(crate) search: Slot<G>,
}

impl<G: Game> Default for Solvers<G> {
    fn default() -> Self {
        Self {
            own: Vec::new(),
            retrograde: Slot::new(Retrograde, true),
            ranked: None,
            grundy: Slot::new(Grundy, false),
            own_search: None,
            worthwhile_table: None,
            search: Slot::new(ProofSearch, false),
        }
    }
}

impl<G: Game> Solvers<G> {
    pub(crate) fn set_ranked(&mut self, solver: impl Solver<G> + 'static) {
        self.ranked = Some(Slot::new(solver, false));
    }

    pub(crate) fn add_own(&mut self, solver: impl Solver<G> + 'static) {
        self.own.push(Slot::new(solver, false));
    }

    pub(crate) fn set_search(&mut self, solver: impl Solver<G> + 'static, pace: Pace) {
        self.own_search = Some((Slot::new(solver, false), pace));
    }

    /// The game's own search, if it keeps this pace.
    pub(crate) fn search_at(&self, pace: Pace) -> Option<&Slot<G>> {
        self.own_search.as_ref().filter(|(_, own)| *own <= pace).map(|(slot, _)| slot)
    }

    pub(crate) fn searches(&self) -> impl Iterator<Item = &Slot<G>> {
        self.search_at(Pace::Unknown).into_iter().chain([&self.search])
    }
}
