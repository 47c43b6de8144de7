use std::path::Path;
use std::sync::Arc;

use parlour_files::binary::{FileReader, StoredTable};
use parlour_rules::{
    AnyGame, AnyOracle, Budget, Encoding, EngineFactory, Error, Key, Knowledge, Limits, Params,
    Position, Result, StrategyTree, Workload,
};
use parlour_solve::RankedRetrograde;

use crate::solver_choice::{Choice, Solvers};

/// The generic code, compiled for one game.
pub(crate) trait Operations: Send + Sync {
    fn solvers(&self) -> &Solvers;
    fn perft(&self, root: &Position, depth: u32, limits: &Limits) -> Result<u64>;
    fn check_conformance(&self) -> Result<()>;
    fn encoding(&self) -> Option<Result<Arc<Encoding>>>;
    fn mcts_keys(&self) -> &[Key];
    fn random(&self) -> EngineFactory;
    fn perfect(&self, oracle: &AnyOracle, mistakes: f64, tempts: bool) -> Result<EngineFactory>;
    fn perfect_by_theorem(&self, mistakes: f64) -> Option<EngineFactory>;
    fn own_tree(&self, root: &Position, limits: &Limits) -> Result<Option<StrategyTree>>;
    fn searcher(
        &self,
        searcher: Searcher<'_>,
        budget: Budget,
        table: Option<&AnyOracle>,
    ) -> Result<EngineFactory>;
}

#[derive(Clone, Copy)]
pub(crate) enum Searcher<'a> {
    Uct { exploration: f32 },
    Mcts(&'a Params),
    AlphaBeta { depth: Option<u32> },
}

/// A game with its parameters, its solvers and its engines, all with their types erased. Clones
/// share what has been solved.
#[derive(Clone)]
pub struct BoundGame(pub(crate) Arc<dyn Operations>);

impl BoundGame {
    /// The rules.
    pub fn any(&self) -> &AnyGame {
        &self.0.solvers().game
    }

    /// Its actions and observations.
    ///
    /// # Errors
    /// If it has none.
    #[doc(hidden)]
    pub fn encoding(&self) -> Result<Arc<Encoding>> {
        let none = || Err(Error::input("it gives no fixed set of moves, so it has no arrays"));
        self.0.encoding().unwrap_or_else(none).map_err(|error| error.at(self.any().spec()))
    }

    /// The names of the solvers, in the order in which they are tried.
    pub fn solver_names(&self) -> Vec<&'static str> {
        self.0.solvers().names(&self.any().start()).collect()
    }

    /// An oracle for `root` and all that can follow it, from the named solver or else from the
    /// first exhaustive one that fits the limits.
    ///
    /// # Errors
    /// If there is no such solver; `Undecided` if none fits.
    pub fn oracle(
        &self,
        root: &Position,
        solver: Option<&str>,
        limits: &Limits,
    ) -> Result<AnyOracle> {
        let choice = solver.map_or(Choice::Exhaustive(Knowledge::Value), Choice::Named);
        self.0.solvers().choose_oracle(root, choice, limits)
    }

    /// The same from an exhaustive solver that knows distances or margins, as a binary table needs.
    ///
    /// # Errors
    /// `Undecided` if none fits.
    #[doc(hidden)]
    pub fn exact_oracle(&self, root: &Position, limits: &Limits) -> Result<AnyOracle> {
        let knowledge =
            if self.any().has_points() { Knowledge::Margin } else { Knowledge::Distance };
        self.0.solvers().choose_oracle(root, Choice::Exhaustive(knowledge), limits)
    }

    /// An oracle that can tell `knowledge` about `root`: from an exhaustive solver, or from a proof
    /// search where that is likely to be faster. A search may yet fail to decide other positions.
    ///
    /// # Errors
    /// If the game has no such values; `Undecided` if no solver fits.
    pub fn oracle_knowing(
        &self,
        root: &Position,
        knowledge: Knowledge,
        limits: &Limits,
    ) -> Result<AnyOracle> {
        self.0.solvers().choose_oracle(root, Choice::Knowing(knowledge), limits)
    }

    /// What it would take to solve all that can follow `root`, slice by slice.
    ///
    /// # Errors
    /// If the game has no ranking.
    #[doc(hidden)]
    pub fn workload(&self, root: &Position, limits: &Limits) -> Result<Workload> {
        let top = self.any().ranking().map(|ranking| ranking.rank_of(root)).transpose()?;
        let workload =
            top.and_then(|top| RankedRetrograde::workload(self.any(), top.slice, limits));
        let cause = "is not solved in slices, so its size is not known beforehand";
        workload.ok_or_else(|| Error::input(format_args!("{} {cause}", self.any().spec())))
    }

    /// An oracle that reads a table file block by block.
    ///
    /// # Errors
    /// If the file is damaged, is not a table, or is for other rules.
    pub fn stored_oracle(&self, path: &Path) -> Result<AnyOracle> {
        parlour_files::record_input(path);
        let table = Box::new(StoredTable::open(path, self.any())?);
        Ok((self.0.solvers().make_oracle)(self.any(), table))
    }

    /// The same for a table of the whole game.
    ///
    /// # Errors
    /// As [`stored_oracle`](Self::stored_oracle), or if the table lacks the start.
    #[doc(hidden)]
    pub fn whole_table(&self, path: &Path) -> Result<AnyOracle> {
        let table = self.stored_oracle(path)?;
        let partial =
            || Error::input("the table lacks the start, and this needs one of the whole game");
        table.probe(&self.any().start())?.map(|_| table).ok_or_else(|| partial().at(path.display()))
    }

    /// Whether moves that keep a win by this `table` may never finish the game, as it has no distances.
    ///
    /// # Errors
    /// If the file is damaged.
    #[doc(hidden)]
    pub fn may_repeat_by(&self, table: &Path) -> Result<bool> {
        Ok(self.any().can_repeat() && FileReader::open(table)?.has_only_values())
    }

    /// An oracle for the whole game, however long that takes: from an exhaustive solver, or from a
    /// search of the game's own that is sure to answer.
    ///
    /// # Errors
    /// `Undecided` if there is none within the limits.
    pub fn dependable_oracle(&self, limits: &Limits) -> Result<AnyOracle> {
        self.0.solvers().choose_oracle(&self.any().start(), Choice::Dependable, limits)
    }

    /// An oracle for the whole game, if it takes no more than a few seconds to solve.
    ///
    /// # Errors
    /// If interrupted.
    #[doc(hidden)]
    pub fn quick_oracle(&self, limits: &Limits) -> Result<Option<AnyOracle>> {
        self.0.solvers().oracle_if_quick(limits)
    }

    /// Counts the paths of exactly `depth` moves.
    ///
    /// # Errors
    /// As [`parlour_rules::perft`].
    pub fn perft(&self, root: &Position, depth: u32, limits: &Limits) -> Result<u64> {
        self.0.perft(root, depth, limits)
    }

    /// Runs the conformance kit on the rules and on each ability that the game declares.
    ///
    /// # Errors
    /// At the first contract that does not hold.
    pub fn check_conformance(&self) -> Result<()> {
        self.0.check_conformance()
    }
}
