//! The games in a CSV file.

use parlour_arena::journal::{GameResult, first_moves};
use parlour_files::Sheet;
use parlour_rules::Result;

use super::cells;
use crate::csv_files::GAME_COLUMNS;
use crate::tally::FORFEITS;

/// The columns of Lichess's games, and of the results of Benzene's `twogtp`.
const OTHER_TOOLS: [[&str; 3]; 2] =
    [["white_id", "black_id", "winner"], ["black", "white", "res_b"]];

/// The titles of the columns that hold a game. Letter case, spaces and punctuation do not matter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns {
    /// The engine that moved first.
    pub first: String,
    /// The other engine.
    pub second: String,
    /// The result, from the first one's side.
    pub result: String,
}

impl Default for Columns {
    fn default() -> Self {
        Self { first: "first".into(), second: "second".into(), result: "result".into() }
    }
}

/// One game.
pub(super) struct Row<'a> {
    pub(super) line: u64,
    pub(super) engines: [&'a str; 2],
    /// `None` if it is unfinished.
    pub(super) result: Option<GameResult>,
    /// This and the rest are known only from a `games.csv` of ours.
    pub(super) round: Option<u64>,
    pub(super) game: &'a str,
    pub(super) forfeit: bool,
    /// The opening, and all the moves.
    pub(super) moves: Option<(&'a str, &'a str)>,
}

/// Shows `each` the games of `text`.
pub(super) fn for_each_row(
    text: &str,
    columns: &Columns,
    mut each: impl FnMut(&Row) -> Result<()>,
) -> Result<()> {
    let titles = [&*columns.first, &columns.second, &columns.result];
    let find = |titles| {
        Sheet::find(text, titles, "name the columns with --first, --second and --result")
            .map(|sheet| (sheet, titles))
    };
    let others = OTHER_TOOLS.into_iter().filter(|_| *columns == Columns::default());
    let (sheet, titles) = find(titles)
        .or_else(|error| others.filter_map(|titles| find(titles).ok()).next().ok_or(error))?;
    // Elsewhere `game` may be a serial number, `round` a day, and `moves` a count.
    let ours = GAME_COLUMNS.split(',').all(|title| sheet.column(title).is_some());
    let [round, game, reason, moves, opening_plies] =
        ["round", "game", "reason", "moves", "opening_plies"]
            .map(|title| sheet.column(title).filter(|_| ours));
    sheet.for_each_row(|row| {
        let ([first, second, result], moves) = (row.needed, row.cell(moves));
        let plies = cells::count(row.cell(opening_plies))?.unwrap_or(0);
        let opening = first_moves(moves, plies as usize);
        each(&Row {
            line: row.line,
            engines: [first, second],
            result: cells::result(result, [first, second], [titles[0], titles[1]])?,
            round: cells::count(row.cell(round))?,
            game: row.cell(game),
            forfeit: FORFEITS.iter().any(|forfeit| forfeit.name() == row.cell(reason)),
            moves: (!moves.is_empty()).then_some((opening, moves)),
        })
    })
}
