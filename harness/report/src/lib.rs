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
mod numbers;
mod options;
pub mod pages;
pub mod panels;
pub mod pictures;
mod plots;
mod rate;
mod sections;
mod standings;
mod summary;
mod table;
mod tally;

use std::path::Path;

pub use options::Options;
use parlour_arena::journal::Journal;
use parlour_files::{write_atomically, write_json};
use parlour_rules::{AnyGame, Result};
pub use rate::{Columns, Ratings, rate};
use rayon::prelude::*;
pub use summary::Summary;
use tally::Tally;

/// The files that [`write()`] may replace, besides the pictures in `plots/`.
pub const FILES: &[&str] = &[
    "games.csv",
    "standings.csv",
    "crosstable.csv",
    "openings.csv",
    "grading.csv",
    "mistakes.csv",
    "summary.json",
    "report.html",
];

/// Writes every output of the run in `folder`, from its journal alone. `rules` finds a game by its
/// spec, so that the page can draw its boards.
///
/// # Errors
/// If the journal is missing or damaged, a file cannot be written, or the work is stopped.
pub fn write(
    folder: &Path,
    options: &Options,
    rules: &dyn Fn(&str) -> Option<AnyGame>,
) -> Result<Summary> {
    let journal = Journal::open(folder)?;
    let mut sample = pages::Sample::new(&journal.setup);
    let mut summary = write_atomically(&folder.join("games.csv"), |out| {
        let mut games = csv_files::Games::new(out)?;
        let mut tally = Tally::new(&journal.setup);
        journal.visit(|fixture, record| {
            options.stop.check()?;
            tally.add(fixture, record);
            sample.offer(fixture, record);
            games.add(&journal.setup.games[fixture.game].label, record)
        })?;
        let summary = Summary::new(&journal, tally, options.prior)?;
        games.finish().map(|()| summary)
    })?;
    summary.warnings = csv_files::write_tables(folder, &summary)?.into_iter().collect();
    write_json(&folder.join("summary.json"), &summary)?;
    let plots = plots::all(&summary);
    plots.par_iter().try_for_each(|plot| {
        options.stop.check()?;
        plot.figure.save(&folder.join("plots").join(&plot.name))
    })?;
    let replays = pages::Replays::new(sample, &journal.setup, rules, &options.stop)?;
    write_atomically(&folder.join("report.html"), |out| {
        pages::write_report(out, &summary, &plots, &replays)
    })?;
    Ok(summary)
}
