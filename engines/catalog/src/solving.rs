//! Choosing among a game's solvers.

use std::sync::Arc;

use parlour_rules::{
    Error, ErrorKind, Game, Knowledge, Limits, Oracle, Position, Result, unknown_name,
};

use crate::Binding;
use crate::fallback::TableOrSearch;
use crate::solvers::{Found, Pace, Slot, Solvers};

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

#[derive(Clone, Copy)]
pub(crate) enum Choice<'a> {
    Named(&'a str),
    /// Any solver but a search.
    Exhaustive,
    /// Any solver that is sure to answer all through a game.
    Dependable,
    Knowing(Knowledge),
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
        let slots = own.iter().chain([retrograde, grundy]).filter(|slot| knows(slot, knowledge));
        let (with_distances, others): (Vec<_>, _) =
            slots.partition(|slot| knows(slot, Knowledge::Distance));
        [with_distances, others].concat()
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
