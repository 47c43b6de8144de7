//! Table files as oracles, and the folder in which slow explorations keep theirs.
//!
//! An entry appears by an atomic rename, so processes may share the folder without a lock: the worst
//! case is that two of them solve the same game.

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use parlour_files::binary::{
    Fact, Header, Purpose, StoredTable, WORTH_KEEPING, cache_path, write_bucketed_table,
};
use parlour_files::remove_abandoned_drafts;
use parlour_rules::{AnyGame, AnyOracle, Error, Evaluation, Knowledge, Limits, Position, Result};

use crate::solvers::{AnySolver, Lookup, MakeOracle};

impl Lookup for StoredTable {
    fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        self.find(position)?.ok_or_else(|| Error::undecided("the position is not in the table"))
    }

    fn covers(&self, position: &Position) -> bool {
        self.evaluate(position).is_ok()
    }

    fn probe(&self, position: &Position) -> Result<Option<Evaluation>> {
        self.find(position)
    }
}

/// A solver that keeps its slow solves in the cache.
#[derive(Clone)]
pub(crate) struct Caching {
    pub(crate) game: AnyGame,
    pub(crate) solver: Arc<dyn AnySolver>,
    pub(crate) make_oracle: MakeOracle,
}

impl Caching {
    fn solve_into(&self, path: &Path, root: &Position, limits: &Limits) -> Result<AnyOracle> {
        let started = Instant::now();
        let oracle = self.solver.solve(root, None, limits)?;
        if started.elapsed() >= WORTH_KEEPING || path.exists() {
            path.parent().inspect(|folder| remove_abandoned_drafts(folder));
            let written = oracle.evaluate(root).and_then(|truth| {
                let claim = Fact::about(root.text()).with_evaluation(truth);
                let header = Header::new(Purpose::Table, self.game.spec(), vec![claim]);
                write_bucketed_table(path, header, &|visit| oracle.for_each_solved(visit))
            });
            limits.note_cache_write(&written);
        }
        Ok(oracle)
    }
}

impl AnySolver for Caching {
    fn name(&self) -> &'static str {
        self.solver.name()
    }

    fn knows(&self, knowledge: Knowledge) -> bool {
        self.solver.knows(knowledge)
    }

    fn solve(&self, root: &Position, _: Option<Knowledge>, limits: &Limits) -> Result<AnyOracle> {
        let Some(folder) = limits.cache() else { return self.solver.solve(root, None, limits) };
        let path = cache_path(folder, &self.game.cache_key(), &root.text());
        let Some(table) =
            StoredTable::open(&path, &self.game).ok().filter(|table| table.covers(root))
        else {
            return self.solve_into(&path, root, limits);
        };
        // The limits may be those of a quick first try, which a new solve need not fit.
        let limits =
            Limits::default().with_stop(limits.stop().clone()).with_cache(Some(folder.into()));
        let (own, root) = (self.clone(), root.clone());
        let solve_again = Box::new(move || own.solve_into(&path, &root, &limits));
        let cached = Cached { table, solve_again, fresh: OnceLock::new() };
        Ok((self.make_oracle)(&self.game, Box::new(cached)))
    }
}

/// An entry that was found. Its blocks are verified only as they are read, so damage may show late;
/// the game is then solved again, and the entry replaced.
struct Cached {
    table: StoredTable,
    solve_again: Box<dyn Fn() -> Result<AnyOracle> + Send + Sync>,
    fresh: OnceLock<AnyOracle>,
}

impl Lookup for Cached {
    fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        if let Some(fresh) = self.fresh.get() {
            return fresh.evaluate(position);
        }
        self.table.evaluate(position).or_else(|_| {
            // No lock is held during the solve, which may run on the threads that would wait for it.
            let fresh = (self.solve_again)()?;
            self.fresh.get_or_init(|| fresh).evaluate(position)
        })
    }

    fn covers(&self, position: &Position) -> bool {
        self.fresh.get().map_or_else(|| self.table.covers(position), |fresh| fresh.covers(position))
    }
}
