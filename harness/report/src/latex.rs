//! Tables for a paper: each file is one `tabular`, with the rules of the package `booktabs`.

use std::path::Path;

use parlour_files::{latex_text, write_text};
use parlour_rules::Result;
use parlour_rules::text::printable;

use crate::file_names::FileNames;
use crate::rated::Rated;
use crate::standings::Standings;
use crate::summary::Summary;
use crate::table::{Column, TextTable};
use crate::{rating_tables, sections};

pub(crate) fn write_ratings(folder: &Path, rated: &Rated<'_>) -> Result<()> {
    let of_game = rated.several_games().iter().map(|game| (game.label, game.standings));
    let mut names = FileNames::default();
    type Tabulate = fn(&Standings) -> TextTable;
    let kinds: [(_, Tabulate); 3] = [
        ("standings", rating_tables::standings),
        ("crosstable", |standings| rating_tables::crosstable(standings, None)),
        ("differences", rating_tables::neighbours),
    ];
    for (game, standings) in [("", rated.overall)].into_iter().chain(of_game) {
        for (kind, table) in kinds {
            write(folder, &names.take(&[kind, game]), &table(standings), &standings.notes)?;
        }
    }
    rating_tables::by_game(rated).map_or(Ok(()), |table| write(folder, "by-game", &table, &[]))
}

pub(crate) fn write_grading(folder: &Path, summary: &Summary) -> Result<()> {
    let mut names = FileNames::default();
    summary.games.iter().try_for_each(|game| {
        let Some(grading) = &game.grading else { return Ok(()) };
        write(folder, &names.take(&["grading", &game.game]), &sections::grades(grading), &[])
    })
}

/// The `notes` become comments, for the author of the caption.
fn write(folder: &Path, name: &str, table: &TextTable, notes: &[String]) -> Result<()> {
    let line = |row: &Vec<String>| {
        let cell = |(text, column): (&String, &Column)| match column.numeric {
            true if text == "-" => "--".into(),
            true => latex_text(text).replace("{-}", "$-$"),
            false => latex_text(text),
        };
        Vec::from_iter(row.iter().zip(&table.columns).map(cell)).join(" & ") + " \\\\\n"
    };
    let comments = String::from_iter(notes.iter().map(|note| format!("% {}\n", printable(note))));
    let alignment =
        String::from_iter(table.columns.iter().map(|one| if one.numeric { 'r' } else { 'l' }));
    let titles =
        Vec::from_iter(table.columns.iter().map(|column| latex_text(&column.title))).join(" & ");
    let rows = String::from_iter(table.rows.iter().map(line));
    let text = format!(
        "{comments}\\begin{{tabular}}{{{alignment}}}\n\\toprule\n{titles} \\\\\n\\midrule\n{rows}\\bottomrule\n\\end{{tabular}}\n"
    );
    write_text(&folder.join("latex").join(name).with_added_extension("tex"), text)
}
