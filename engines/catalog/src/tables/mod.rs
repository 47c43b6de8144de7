//! Strategy tables as files: CSV, JSON, Markdown and DOT for people and their tools, or binary.

mod checking;
mod formats;
mod sample;
mod selection;
mod strategy;
mod text;
mod tree;

use std::collections::BTreeMap;
use std::path::Path;

pub use checking::check_text_table;
use formats::TextFormat;
use parlour_files::write_atomically;
use parlour_rules::{
    AnyOracle, Limits, Position, Result, Score, StrategyTree, Value, bail_if, unknown_name,
};
use selection::Selection;
pub use selection::TableOptions;
pub use strategy::MoveChooser;
use text::TextTable;

use crate::BoundGame;

/// An opening table goes as deep as it can within this many rows.
const OPENING_TABLE_ROWS: u64 = 5_000;
/// And within this product of rows, moves and the length of a position, which its time follows.
const OPENING_TABLE_WORK: u64 = 50_000_000;
const DEEPEST_OPENING_TABLE: u32 = 1_000;

/// How large a table is about to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableSize {
    /// The positions listed.
    pub rows: u64,
    /// An estimate of the file's size.
    pub bytes: u64,
}

/// The text form that the extension of `path` picks, or `None` for the binary one.
fn format_of(path: &Path) -> Result<Option<TextFormat>> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let text_forms = TextFormat::EXTENSIONS.map(|(name, format)| (name, Some(format)));
    let known = [&text_forms[..], &[("table", None), ("bin", None)]].concat();
    let found = known.iter().find(|(name, _)| name.eq_ignore_ascii_case(&extension));
    let unknown = || {
        unknown_name("extension", &extension, known.iter().map(|(name, _)| *name))
            .at(path.display())
    };
    found.map(|(_, format)| *format).ok_or_else(unknown)
}

impl BoundGame {
    /// Whether the extension of `path` names the binary form of table, and not a text form.
    ///
    /// # Errors
    /// If it names neither; the message lists those that do.
    #[doc(hidden)]
    pub fn is_binary_table(path: &Path) -> Result<bool> {
        format_of(path).map(|format| format.is_none())
    }

    /// Passes if `options` suit the form of table, which is worth knowing before a long solve.
    ///
    /// # Errors
    /// If they do not.
    #[doc(hidden)]
    pub fn check_table_options(
        &self,
        root: &Position,
        options: TableOptions,
        is_binary: bool,
    ) -> Result<()> {
        bail_if!(
            is_binary && (options.depth.is_some() || options.strategy),
            "a binary table holds every position; for a depth or a strategy, pick a text form"
        );
        bail_if!(
            is_binary && options.sample.is_some(),
            "a binary table holds every position; for a sample, pick a text form"
        );
        bail_if!(options.sample == Some(0), "a sample needs at least one position");
        if options.values_only {
            bail_if!(
                !is_binary,
                "only a binary table, such as values.table, can hold values alone"
            );
            parlour_prove::slices_of_values(self.any(), root)?;
        }
        Ok(())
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
        let format = format_of(path)?;
        self.check_table_options(root, options, format.is_none())?;
        let is_graph = format == Some(TextFormat::Dot);
        bail_if!(
            is_graph && options.sample.is_some(),
            "a graph cannot be sampled; write csv, json or md"
        );
        match format {
            Some(format) => {
                let table = TextTable::plan(self.any(), oracle, root, (options, format), limits)?;
                announce(TableSize { rows: table.rows(), bytes: table.estimated_bytes()? });
                write_atomically(path, |out| table.write_rows(out, u64::MAX)).map(|()| table.rows())
            }
            None if options.values_only => {
                parlour_prove::write_values(self.any(), oracle, root, path, limits)
            }
            None => parlour_prove::write_table(self.any(), oracle, root, path, limits),
        }
    }

    /// The winner's strategy, if the game has its own way to one.
    ///
    /// # Errors
    /// If it is too large, or the limits run out.
    #[doc(hidden)]
    pub fn own_tree(&self, root: &Position, limits: &Limits) -> Result<Option<StrategyTree>> {
        if root.outcome().is_some() { Ok(None) } else { self.0.own_tree(root, limits) }
    }

    /// The strategy of that table as a tree.
    ///
    /// # Errors
    /// If the limits run out.
    #[doc(hidden)]
    pub fn strategy_tree(
        &self,
        oracle: &AnyOracle,
        root: &Position,
        options: TableOptions,
        limits: &Limits,
    ) -> Result<StrategyTree> {
        // Where a position's text does not name its moves, only its class says which of them is which.
        let options = TableOptions {
            strategy: true,
            symmetry: options.symmetry || self.any().merges_moves(),
            ..options
        };
        let strategist =
            if oracle.evaluate(root)?.value == Value::Loss { !root.turn() } else { root.turn() };
        tree::of_selection(
            &Selection::new(self.any(), oracle, root, options, false, limits)?,
            root,
            strategist,
        )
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
        let mut counts = BTreeMap::new();
        Selection::new(self.any(), oracle, root, options, false, limits)?.for_each(
            &mut |position, _| {
                *counts.entry(oracle.evaluate(position)?.into()).or_default() += 1;
                Ok(true)
            },
        )?;
        Ok(counts)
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
        let start = self.any().start();
        let moves = start.moves().map_or(u64::MAX, |moves| moves.len() as u64);
        if moves > OPENING_TABLE_ROWS {
            return Ok(());
        }
        let options_to =
            |depth| TableOptions { depth: Some(depth), symmetry: true, ..TableOptions::default() };
        let work_a_row = (moves * start.text().len() as u64).max(1);
        let most_rows = OPENING_TABLE_ROWS.min(OPENING_TABLE_WORK / work_a_row);
        let (mut depth, mut rows) = (0, 1);
        // A search works for every row, so it lists only the start.
        let deepest = if oracle.covers(&start) { DEEPEST_OPENING_TABLE } else { 0 };
        // The next ply is planned only if it cannot be much too large.
        while depth < deepest && rows * moves <= 100 * OPENING_TABLE_ROWS {
            let deeper =
                Selection::new(self.any(), oracle, &start, options_to(depth + 1), false, limits)?
                    .count;
            if deeper == rows || deeper > most_rows {
                break;
            }
            (depth, rows) = (depth + 1, deeper);
        }
        self.write_table(oracle, &start, options_to(depth), path, &|_| {}, limits).map(drop)
    }
}
