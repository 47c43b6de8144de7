//! Writing a game's tables to files.

use std::path::Path;

use parlour_rules::{Game, Limits, Oracle, Result, list_moves, unknown_name};
use parlour_tables::{TableOptions, TextFormat, TextTable};

use crate::Binding;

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
pub(crate) fn format_of(path: &Path) -> Result<Option<TextFormat>> {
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

impl<G: Game> Binding<G> {
    /// The options of the deepest table of the start, up to symmetry, that stays small. `None` if
    /// even the start has too many moves.
    pub(crate) fn opening_table_options(
        &self,
        oracle: &dyn Oracle<G>,
        limits: &Limits,
    ) -> Result<Option<TableOptions>> {
        let (game, start) = (&*self.game, self.game.start());
        let mut moves = Vec::new();
        if list_moves(game, &start, &mut moves).is_err() || moves.len() as u64 > OPENING_TABLE_ROWS
        {
            return Ok(None);
        }
        let options_to = |depth| {
            let mut options = TableOptions::default();
            (options.depth, options.symmetry) = (Some(depth), true);
            options
        };
        let work_a_row = (moves.len() * game.position_text(&start).len()).max(1) as u64;
        let most_rows = OPENING_TABLE_ROWS.min(OPENING_TABLE_WORK / work_a_row);
        let (mut depth, mut rows) = (0, 1);
        // A search works for every row, so it lists only the start.
        let deepest = if oracle.covers(&start) { DEEPEST_OPENING_TABLE } else { 0 };
        // The next ply is planned only if it cannot be much too large.
        while depth < deepest && rows * moves.len() as u64 <= 100 * OPENING_TABLE_ROWS {
            let request = (options_to(depth + 1), TextFormat::Csv);
            let deeper = TextTable::plan(game, oracle, &start, request, None, limits)?.rows();
            if deeper == rows || deeper > most_rows {
                break;
            }
            (depth, rows) = (depth + 1, deeper);
        }
        Ok(Some(options_to(depth)))
    }
}
