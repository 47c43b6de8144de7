use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use parlour_rules::{
    AnyGame, AnyOracle, Error, Knowledge, Limits, Position, Result, Score, Workload,
};
use parlour_solve::RankedRetrograde;
use parlour_tables::TableOptions;

use crate::operations::Operations;
use crate::solving::Choice;
use crate::{TableSize, tabulating};

/// A game with its parameters, its solvers and its engines, all with their types erased. Clones
/// share what has been solved.
#[derive(Clone)]
pub struct BoundGame(pub(crate) Arc<dyn Operations>, pub(crate) AnyGame);

impl BoundGame {
    /// The rules.
    pub fn any(&self) -> &AnyGame {
        &self.1
    }

    /// The names of the solvers, in the order in which they are tried.
    pub fn solver_names(&self) -> Vec<&'static str> {
        self.0.solver_names()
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
        self.0.oracle(root, solver.map_or(Choice::Exhaustive, Choice::Named), limits)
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
        self.0.oracle(root, Choice::Knowing(knowledge), limits)
    }

    /// What it would take to solve all that can follow `root`, slice by slice.
    ///
    /// # Errors
    /// If the game has no ranking.
    #[doc(hidden)]
    pub fn workload(&self, root: &Position, limits: &Limits) -> Result<Workload> {
        let top = self.1.ranking().map(|ranking| ranking.rank_of(root)).transpose()?;
        let workload = top.and_then(|top| RankedRetrograde::workload(&self.1, top.slice, limits));
        workload.ok_or_else(|| {
            Error::input(format_args!(
                "{} is not solved in slices, so its size is not known beforehand",
                self.1.spec()
            ))
        })
    }

    /// An oracle that reads a table file block by block.
    ///
    /// # Errors
    /// If the file is damaged, is not a table, or is for other rules.
    pub fn stored_oracle(&self, path: &Path) -> Result<AnyOracle> {
        self.0.stored_oracle(path)
    }

    /// An oracle for the whole game, however long that takes: from an exhaustive solver, or from a
    /// search of the game's own that is sure to answer.
    ///
    /// # Errors
    /// `Undecided` if there is none within the limits.
    pub fn dependable_oracle(&self, limits: &Limits) -> Result<AnyOracle> {
        self.0.oracle(&self.1.start(), Choice::Dependable, limits)
    }

    /// An oracle for the whole game, if it takes no more than a few seconds to solve.
    ///
    /// # Errors
    /// If interrupted.
    #[doc(hidden)]
    pub fn quick_oracle(&self, limits: &Limits) -> Result<Option<AnyOracle>> {
        self.0.quick_oracle(limits)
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

    /// Passes if the extension of `path` names a form of table, which is worth knowing before a
    /// long solve.
    ///
    /// # Errors
    /// If it does not; the message lists those that do.
    #[doc(hidden)]
    pub fn check_table_path(path: &Path) -> Result<()> {
        tabulating::format_of(path).map(drop)
    }

    /// Writes the table of `root` in the form that the extension of `path` picks, and returns its
    /// number of rows. `announce` hears the size of a text table before anything is written.
    ///
    /// # Errors
    /// If the file cannot be written, or the limits run out; an older file then stays.
    pub fn write_table(
        &self,
        oracle: &AnyOracle,
        root: &Position,
        options: TableOptions,
        path: &Path,
        announce: &dyn Fn(TableSize),
        limits: &Limits,
    ) -> Result<u64> {
        match tabulating::format_of(path)? {
            Some(format) => {
                self.0.write_text_table(oracle, root, (options, format), path, announce, limits)
            }
            None if options.depth.is_some() || options.strategy => Err(Error::input(
                "a binary table holds every position; for a depth or a strategy, pick a text form",
            )),
            None => parlour_prove::write_table(self.any(), oracle, root, path, limits),
        }
    }

    /// How many of the positions of that table have each score.
    ///
    /// # Errors
    /// If the limits run out.
    #[doc(hidden)]
    pub fn histogram(
        &self,
        oracle: &AnyOracle,
        root: &Position,
        options: TableOptions,
        limits: &Limits,
    ) -> Result<BTreeMap<Score, u64>> {
        self.0.histogram(oracle, root, options, limits)
    }

    /// Writes the table of the start, up to symmetry and to the greatest depth that stays within
    /// 5,000 rows. It writes nothing if the start alone has more moves than that.
    ///
    /// # Errors
    /// As [`write_table`](Self::write_table).
    #[doc(hidden)]
    pub fn write_opening_table(
        &self,
        oracle: &AnyOracle,
        path: &Path,
        limits: &Limits,
    ) -> Result<()> {
        match self.0.opening_table_options(oracle, limits)? {
            Some(options) => {
                self.write_table(oracle, &self.1.start(), options, path, &|_| {}, limits).map(drop)
            }
            None => Ok(()),
        }
    }
}
