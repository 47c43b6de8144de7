//! Table files as oracles, and the folder in which slow explorations keep theirs.
//!
//! An entry appears by an atomic rename, so processes may share the folder without a lock: the worst
//! case is that two of them solve the same game.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use parlour_rules::{Error, Evaluation, Game, Limits, Oracle, Position, Result, Solver};
use parlour_tables::{
    Fact, Header, Purpose, StoredTable, WORTH_KEEPING, cache_path, write_bucketed_table,
};

use crate::Binding;

struct Stored<G> {
    game: Arc<G>,
    table: StoredTable,
}

impl<G: Game> Stored<G> {
    fn open(binding: &Binding<G>, path: &Path) -> Result<Self> {
        Ok(Self { game: binding.game.clone(), table: StoredTable::open(path, &binding.any)? })
    }
}

impl<G: Game> Oracle<G> for Stored<G> {
    fn evaluate(&self, state: &G::State) -> Result<Evaluation> {
        self.probe(state)?.ok_or_else(|| Error::undecided("the position is not in the table"))
    }

    fn probe(&self, state: &G::State) -> Result<Option<Evaluation>> {
        self.table.find(&Position::new(self.game.clone(), state.clone()))
    }

    fn covers(&self, state: &G::State) -> bool {
        self.evaluate(state).is_ok()
    }
}

pub(crate) fn open<G: Game>(binding: &Binding<G>, path: &Path) -> Result<Arc<dyn Oracle<G>>> {
    Ok(Arc::new(Stored::open(binding, path)?))
}

/// One solve, and the file that keeps it.
struct Entry<G: Game> {
    game: Arc<G>,
    solver: Arc<dyn Solver<G>>,
    root: G::State,
    path: PathBuf,
}

impl<G: Game> Entry<G> {
    fn solve(&self, limits: &Limits) -> Result<Arc<dyn Oracle<G>>> {
        let started = Instant::now();
        let oracle = self.solver.solve(&self.game, &self.root, limits)?;
        if started.elapsed() >= WORTH_KEEPING || self.path.exists() {
            // A cache that cannot be written costs only time.
            let _ = self.save(&oracle);
        }
        Ok(oracle)
    }

    fn save(&self, oracle: &Arc<dyn Oracle<G>>) -> Result<u64> {
        let claim = Fact::about(self.game.position_text(&self.root));
        let claim = claim.with_evaluation(oracle.evaluate(&self.root)?);
        let header = Header::new(Purpose::Table, self.game.spec(), vec![claim]);
        write_bucketed_table(&self.path, header, &|visit| oracle.for_each_solved(visit))
    }
}

/// An entry that was found. Its blocks are verified only as they are read, so damage may show late;
/// the game is then solved again, and the entry replaced.
struct Cached<G: Game> {
    stored: Stored<G>,
    entry: Entry<G>,
    limits: Limits,
    fresh: OnceLock<Arc<dyn Oracle<G>>>,
}

impl<G: Game> Oracle<G> for Cached<G> {
    fn evaluate(&self, state: &G::State) -> Result<Evaluation> {
        if let Some(fresh) = self.fresh.get() {
            return fresh.evaluate(state);
        }
        self.stored.evaluate(state).or_else(|_| {
            // No lock is held during the solve, which may run on the threads that would wait for it.
            let fresh = self.entry.solve(&self.limits)?;
            self.fresh.get_or_init(|| fresh).evaluate(state)
        })
    }

    fn covers(&self, state: &G::State) -> bool {
        self.fresh.get().map_or_else(|| self.stored.covers(state), |fresh| fresh.covers(state))
    }
}

pub(crate) fn read_or_solve<G: Game>(
    binding: &Binding<G>,
    solver: &Arc<dyn Solver<G>>,
    root: &G::State,
    folder: &Path,
    limits: &Limits,
) -> Result<Arc<dyn Oracle<G>>> {
    let game = binding.game.clone();
    let path = cache_path(folder, &game.spec(), &game.position_text(root));
    let entry = Entry { game, solver: solver.clone(), root: root.clone(), path };
    match Stored::open(binding, &entry.path) {
        Ok(stored) if stored.covers(root) => {
            // The limits may be those of a quick first try, which a new solve need not fit.
            let limits =
                Limits::default().with_stop(limits.stop().clone()).with_cache(Some(folder.into()));
            Ok(Arc::new(Cached { stored, entry, limits, fresh: OnceLock::new() }))
        }
        _ => entry.solve(limits),
    }
}
