//! Choosing among a game's solvers, and reusing what they have solved.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use parlour_rules::{
    Error, ErrorKind, Game, Knowledge, Limits, Oracle, Position, Result, Solver, unknown_name,
};
use parlour_solve::{Grundy, ProofSearch, Retrograde};

use crate::fallback::TableOrSearch;
use crate::{Binding, cache};

/// A solve that fits in this much takes a few seconds at most. A size, unlike a time, gives the same
/// answer on every run.
const QUICK_MEMORY: u64 = 192 << 20;

/// A table of this size takes some twenty seconds.
const MODEST_MEMORY: u64 = 1 << 30;
const BYTES_FILLED_A_SECOND: u64 = 32 << 20;
/// A solve in slices may be far larger than the memory. Past this, some ten minutes, it must be asked
/// for by name.
const MOST_UNASKED_BYTES: u64 = 16 << 30;

/// A game with no more classes than this has a modest table.
const MODEST_CLASSES: f64 = 1e7;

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

type Found<G> = Result<Arc<dyn Oracle<G>>>;

#[derive(Clone, Copy)]
pub(crate) enum Choice<'a> {
    Named(&'a str),
    /// Any solver but a search.
    Exhaustive,
    /// Any solver that is sure to answer all through a game.
    Dependable,
    Knowing(Knowledge),
}

pub(crate) struct Slot<G: Game> {
    solver: Arc<dyn Solver<G>>,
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

    fn covering(&self, root: &G::State) -> Option<Arc<dyn Oracle<G>>> {
        self.last().clone().filter(|oracle| oracle.covers(root))
    }

    /// Frees the old table before a new one grows.
    fn forget(&self) {
        *self.last() = None;
    }

    fn oracle(&self, binding: &Binding<G>, root: &G::State, limits: &Limits) -> Found<G> {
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
    own: Vec<Slot<G>>,
    retrograde: Slot<G>,
    /// It takes the place of `retrograde`, and keeps its own slices in the cache.
    ranked: Option<Slot<G>>,
    grundy: Slot<G>,
    own_search: Option<(Slot<G>, Pace)>,
    /// The largest table that is worth making before that search, if the game has a say.
    pub(crate) worthwhile_table: Option<u64>,
    search: Slot<G>,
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

    fn searches(&self) -> impl Iterator<Item = &Slot<G>> {
        self.search_at(Pace::Unknown).into_iter().chain([&self.search])
    }
}

fn is_undecided<T>(result: &Result<T>) -> bool {
    result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Undecided)
}

/// The search keeps a third of the time, in case no table is finished.
fn share_for_tables(limits: &Limits) -> Limits {
    let share = limits.time_left().map(|left| left - left / 3);
    share.into_iter().fold(limits.clone(), Limits::with_time)
}

impl<G: Game> Binding<G> {
    /// The solvers that suit the game's keys and `root`, in the order in which they are tried.
    pub(crate) fn usable_solvers(&self, root: &G::State) -> impl Iterator<Item = &Slot<G>> {
        let searches = self.solvers.searches();
        let suits = |slot: &&Slot<G>| slot.solver.knows(&self.game, Knowledge::Value);
        self.exhaustive_solvers(root, Knowledge::Value).into_iter().chain(searches.filter(suits))
    }

    /// Where a value is all that is asked, those that give a distance too come first.
    fn exhaustive_solvers(&self, root: &G::State, knowledge: Knowledge) -> Vec<&Slot<G>> {
        let Solvers { own, retrograde, ranked, grundy, .. } = &self.solvers;
        let suits_slices = |ranked: &&Slot<G>| {
            let position = Position::new(self.game.clone(), root.clone());
            ranked.covering(root).is_some()
                || self.any.ranking().is_some_and(|ranking| ranking.slices_for(&position).is_some())
        };
        let retrograde = ranked.as_ref().filter(suits_slices).unwrap_or(retrograde);
        let knows = |slot: &Slot<G>, knowledge| slot.solver.knows(&self.game, knowledge);
        let mut slots: Vec<_> =
            own.iter().chain([retrograde, grundy]).filter(|slot| knows(slot, knowledge)).collect();
        slots.sort_by_key(|slot| !knows(slot, Knowledge::Distance));
        slots
    }

    pub(crate) fn choose_oracle(
        &self,
        root: &G::State,
        choice: Choice<'_>,
        limits: &Limits,
    ) -> Found<G> {
        match choice {
            Choice::Named(name) => {
                match self.usable_solvers(root).find(|slot| slot.name().eq_ignore_ascii_case(name))
                {
                    Some(slot) => slot.oracle(self, root, limits),
                    None => {
                        Err(unknown_name("solver", name, self.usable_solvers(root).map(Slot::name)))
                    }
                }
            }
            Choice::Exhaustive => self.attempts(root, Knowledge::Value).within(limits, u64::MAX),
            Choice::Dependable => match self.solvers.search_at(Pace::Seconds) {
                Some(search) => {
                    let table = self.small_table_or(search, root, Knowledge::Value, limits)?;
                    if !table.covers(root) {
                        return Ok(table);
                    }
                    Ok(Arc::new(TableOrSearch {
                        table,
                        search: search.oracle(self, root, limits)?,
                    }))
                }
                None => self.choose_oracle(root, Choice::Exhaustive, limits),
            },
            Choice::Knowing(knowledge) => {
                let knows = |slot: &&Slot<G>| slot.solver.knows(&self.game, knowledge);
                match self.solvers.search_at(Pace::Unknown).filter(knows) {
                    Some(search) => self.small_table_or(search, root, knowledge, limits),
                    None if knows(&&self.solvers.search) => {
                        self.table_or_search(root, knowledge, limits)
                    }
                    None => self.attempts(root, knowledge).within(limits, u64::MAX),
                }
            }
        }
    }

    /// A game's own search is far faster than any table, which is worth a wait only for its distances:
    /// a few seconds, or longer where that solves the whole game.
    fn small_table_or(
        &self,
        search: &Slot<G>,
        root: &G::State,
        knowledge: Knowledge,
        limits: &Limits,
    ) -> Found<G> {
        let classes = self.game.class_count_estimate(&self.game.start());
        let is_modest = classes.is_some_and(|classes| classes <= MODEST_CLASSES);
        let memory = if is_modest { MODEST_MEMORY } else { QUICK_MEMORY };
        let memory = self.solvers.worthwhile_table.unwrap_or(memory);
        let mut attempts = self.attempts(root, knowledge);
        attempts.slots.retain(|slot| slot.solver.knows(&self.game, Knowledge::Distance));
        if attempts.slots.is_empty() {
            return search.solver.solve_for(&self.game, root, knowledge, limits);
        }
        let table = attempts.within(&share_for_tables(limits), memory);
        if is_undecided(&table) { search.oracle(self, root, limits) } else { table }
    }

    /// A table knows more, but a search may need a thousandth of the time. So a table comes first only
    /// if it is likely to be done in the time allowed.
    fn table_or_search(&self, root: &G::State, knowledge: Knowledge, limits: &Limits) -> Found<G> {
        let time_left = limits.time_left();
        let fillable =
            time_left.map_or(0, |left| left.as_secs().saturating_mul(BYTES_FILLED_A_SECOND));
        let mut attempts = self.attempts(root, knowledge);
        let table = attempts.within(&share_for_tables(limits), fillable.max(MODEST_MEMORY));
        if !is_undecided(&table) {
            return table;
        }
        let search = self.solvers.search.oracle(self, root, limits)?;
        let searched = search.evaluate(root).map(|_| search);
        if !is_undecided(&searched) || time_left.is_some() {
            return searched;
        }
        self.solvers.search.forget();
        match (attempts.within(limits, u64::MAX), searched) {
            (Err(table), Err(search)) if table.kind() == ErrorKind::Undecided => {
                Err(Error::undecided(format_args!("{table}; and {search}")))
            }
            (table, _) => table,
        }
    }

    /// An oracle for the start, if one is to be had quickly. The cache is left out, as the answer
    /// must not depend on it.
    pub(crate) fn oracle_if_quick(&self, limits: &Limits) -> Result<Option<Arc<dyn Oracle<G>>>> {
        let start = self.game.start();
        let memory = self.solvers.worthwhile_table.unwrap_or(QUICK_MEMORY);
        let found = self
            .attempts(&start, Knowledge::Value)
            .within(&limits.clone().with_cache(None), memory);
        if !is_undecided(&found) {
            return found.map(Some);
        }
        let search = self.solvers.search_at(Pace::Instant);
        search.map(|search| search.oracle(self, &start, limits)).transpose()
    }

    fn attempts<'a>(&'a self, root: &'a G::State, knowledge: Knowledge) -> Attempts<'a, G> {
        let refusal = Error::input(match knowledge {
            Knowledge::Distance => "a game that is won on points has margins, not distances",
            Knowledge::Margin => "only a game that is won on points has margins",
            _ => "only impartial games in normal play have nimbers",
        });
        Attempts {
            binding: self,
            root,
            slots: self.exhaustive_solvers(root, knowledge),
            size_tried: 0,
            refusal,
        }
    }
}

/// Exhaustive solvers, tried with more and more memory.
struct Attempts<'a, G: Game> {
    binding: &'a Binding<G>,
    root: &'a G::State,
    /// Those that more memory may help.
    slots: Vec<&'a Slot<G>>,
    size_tried: u64,
    refusal: Error,
}

impl<G: Game> Attempts<'_, G> {
    /// The first oracle whose table is no larger than `size`. Any solver that is quick comes before any
    /// that is slow.
    fn within(&mut self, limits: &Limits, size: u64) -> Found<G> {
        for size in [QUICK_MEMORY.min(size), size] {
            if size <= self.size_tried {
                continue;
            }
            let has_more_memory = std::mem::replace(&mut self.size_tried, size) < limits.memory();
            let step = limits.clone().with_memory(size.min(limits.memory()));
            let step = step.with_patience(size.min(MOST_UNASKED_BYTES));
            for slot in std::mem::take(&mut self.slots) {
                let ranked = self.binding.solvers.ranked.as_ref();
                if !has_more_memory && !ranked.is_some_and(|ranked| std::ptr::eq(ranked, slot)) {
                    continue;
                }
                match slot.oracle(self.binding, self.root, &step) {
                    Err(error) if error.kind() == ErrorKind::Undecided => {
                        self.slots.extend(error.lacks_memory().then_some(slot));
                        self.refusal = error;
                    }
                    found => return found,
                }
            }
        }
        Err(self.refusal.clone())
    }
}
