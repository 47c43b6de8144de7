//! Tables, plots and pages from a journal, and ratings from the results of other tools.
//!
//! ```no_run
//! # use parlour_report::Options;
//! let summary = parlour_report::write("results/ladder".as_ref(), &Options::default(), &|_| None)?;
//! print!("{summary}");
//! # Ok::<(), parlour_rules::Error>(())
//! ```

mod csv_files;
pub mod drawing;
mod file_names;
mod latex;
mod numbers;
mod options;
pub mod pages;
pub mod panels;
pub mod pictures;
mod plots;
mod rate;
mod rated;
mod rating_outputs;
mod rating_tables;
mod sections;
mod standings;
mod strategy;
mod summary;
mod table;
mod tally;
mod tuning;

use std::path::Path;

pub use options::Options;
use parlour_arena::journal::{Fixture, GameRecord, Journal};
use parlour_files::{write_atomically, write_json};
use parlour_rules::Result;
pub use rate::{Columns, Ratings, rate, rate_into};
pub use strategy::WrittenStrategy;
pub use summary::Summary;
use tally::Tally;
pub use tuning::write_tuning;

/// The files that both [`write()`] and [`rate_into`] may replace.
pub const RATING_FILES: &[&str] = &[
    "standings.csv",
    "crosstable.csv",
    "differences.csv",
    "by-game.csv",
    "plot-keys.csv",
    "report.html",
    "plots/*.svg",
    "plots/*.png",
];
/// The others that [`write()`] may replace.
pub const RUN_FILES: &[&str] =
    &["games.csv", "openings.csv", "grading.csv", "mistakes.csv", "effort.csv", "summary.json"];

/// Writes every output of the run in `folder`, from its journal alone. `rules` finds a game for
/// the page.
///
/// # Errors
/// If the journal is missing or damaged, a file cannot be written, or the work is stopped.
pub fn write(folder: &Path, options: &Options, rules: &pages::Rules<'_>) -> Result<Summary> {
    let journal = Journal::open(folder)?;
    let mut has_moves = journal.setup.moves;
    let (mut summary, sample) = write_atomically(&folder.join("games.csv"), |out| {
        let mut games = csv_files::Games::new(out)?;
        let (tally, sample) = read_games(&journal, options, &mut |fixture, record| {
            has_moves |= !record.by_move.is_empty();
            games.add(&journal.setup.games[fixture.game], record)
        })?;
        let summary = Summary::new(&journal, tally, options)?;
        games.finish().map(|()| (summary, sample))
    })?;
    let moves = has_moves.then_some(&journal);
    summary.warnings = csv_files::write_tables(folder, &summary, moves, &options.stop)?;
    write_json(&folder.join("summary.json"), &summary)?;
    let plots = plots::of_run(&summary, options);
    rating_outputs::write(folder, &summary.rated(), &plots, options)?;
    if options.latex {
        latex::write_grading(folder, &summary)?;
    }
    let replays = pages::Replays::new(sample, &journal, rules, &options.stop)?;
    write_atomically(&folder.join("report.html"), |out| {
        pages::write_report(out, &summary, &plots, &replays, false)
    })?;
    Ok(summary)
}

/// The page of a run as it stands, which asks its server for news, and how many games it counts. It writes no file.
///
/// # Errors
/// If the journal is missing or damaged, or the work is stopped.
pub fn live_page(
    folder: &Path,
    options: &Options,
    rules: &pages::Rules<'_>,
) -> Result<(Vec<u8>, u64)> {
    let (journal, mut page) = (Journal::open(folder)?, Vec::new());
    let (tally, sample) = read_games(&journal, options, &mut |_, _| Ok(()))?;
    let summary = Summary::new(&journal, tally, options)?;
    let replays = pages::Replays::new(sample, &journal, rules, &options.stop)?;
    pages::write_report(&mut page, &summary, &plots::of_run(&summary, options), &replays, true)?;
    Ok((page, journal.played()))
}

/// One pass over the games, which `each` sees too.
fn read_games(
    journal: &Journal,
    options: &Options,
    each: &mut dyn FnMut(Fixture, &GameRecord) -> Result<()>,
) -> Result<(Tally, pages::Sample)> {
    let (mut tally, mut sample) = (Tally::new(&journal.setup), pages::Sample::new(&journal.setup));
    journal.visit(|fixture, record| {
        options.stop.check()?;
        tally.add(fixture, record);
        sample.offer(fixture, record);
        each(fixture, record)
    })?;
    Ok((tally, sample))
}
