//! Ratings from a table of results that any tool may have written.

mod cells;
mod pgn;
mod sheet;

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::path::Path;

use foldhash::HashMap;
use parlour_arena::journal::EngineSetup;
use parlour_files::{read_text, write_atomically};
use parlour_rules::text::quoted;
use parlour_rules::{Result, bail_if};
use parlour_stats::{Pool, Prior};
use serde::Serialize;
pub use sheet::Columns;
use sheet::Row;
use unicode_normalization::UnicodeNormalization;

use crate::numbers::counted;
use crate::rated::{Rated, RatedGame};
use crate::standings::Standings;
use crate::tally::{Meeting, Meetings, Played};
use crate::{Options, pages, plots, sections};

/// The most games, in the sense of Hex and Nim, in one file.
const GAME_LIMIT: usize = 1000;

/// The ratings of a file of results. It displays as the text for a terminal, and serialises as the
/// JSON of `parlour rate`.
#[derive(Clone, Debug, Serialize)]
pub struct Ratings {
    #[serde(flatten)]
    standings: Standings,
    /// With several games, the mean of those that are finite.
    first_move_elo: Option<f64>,
    games: u64,
    prior: Prior,
}

impl Ratings {
    /// Each engine with its Elo, if that is finite, in the order of the standings.
    pub fn ranking(&self) -> Vec<(&str, Option<f64>)> {
        self.standings.ranking()
    }
}

impl Display for Ratings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let section = sections::standings("Ratings", &self.standings);
        writeln!(formatter, "{section}\n{}", sections::method(&self.standings))
    }
}

/// Rates the results in a CSV or PGN file, as a program or a spreadsheet saved it.
///
/// # Errors
/// If the file cannot be read, lacks a column, has a row that is not a game, or has no games; the
/// message gives the line.
pub fn rate(path: &Path, columns: &Columns, options: &Options) -> Result<Ratings> {
    Results::read(path, columns, options)?.rate(options).map_err(|error| error.at(path.display()))
}

/// The same, and writes the tables, the plots and the page into `folder`.
///
/// # Errors
/// As [`rate`], or if a file cannot be written.
pub fn rate_into(
    path: &Path,
    columns: &Columns,
    options: &Options,
    folder: &Path,
) -> Result<Ratings> {
    let results = Results::read(path, columns, options)?;
    let ratings = results.rate(options).map_err(|error| error.at(path.display()))?;
    let (names, labels) = (results.reading.engines.all(), results.reading.games.all());
    let mut by_game = Vec::new();
    for meetings in results.meetings.chunk_by(|a, b| a.game == b.game).filter(|_| labels != [""]) {
        options.stop.check()?;
        by_game
            .push((labels[meetings[0].game], Standings::new(meetings, &names, &labels, options)?));
    }
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let rated = Rated {
        scope: &file,
        overall: &ratings.standings,
        games: by_game
            .iter()
            .map(|(label, standings)| RatedGame { label, spec: "", standings })
            .collect(),
        engines: &Vec::from_iter(names.iter().map(|name| EngineSetup::new(name))),
    };
    let plots = plots::of_ratings(&rated, options);
    crate::rating_outputs::write(folder, &rated, &plots, options)?;
    write_atomically(&folder.join("report.html"), |out| pages::write_ratings(out, &rated, &plots))?;
    Ok(ratings)
}

#[derive(Default)]
struct Reading {
    engines: Names,
    games: Names,
    meetings: Meetings,
    unfinished: u64,
    self_play: u64,
}

impl Reading {
    fn add(&mut self, row: &Row) -> Result<()> {
        let Some(result) = row.result else {
            self.unfinished += 1;
            return Ok(());
        };
        if row.engines[0] == row.engines[1] {
            self.self_play += 1;
            return Ok(());
        }
        let seats = row.engines.map(|name| self.engines.number(name, row.line));
        let game = self.games.number(row.game, row.line);
        for (names, limit, what) in
            [(&self.engines, Pool::ENGINE_LIMIT, "engines"), (&self.games, GAME_LIMIT, "games")]
        {
            bail_if!(names.listed.len() > limit, "at most {limit} different {what} can be rated");
        }
        let Row { forfeit, round, moves: line, .. } = *row;
        self.meetings.add(&Played { game, seats, result, forfeit, round, line });
        Ok(())
    }
}

/// A file that has been read.
struct Results {
    reading: Reading,
    meetings: Vec<Meeting>,
}

impl Results {
    fn read(path: &Path, columns: &Columns, options: &Options) -> Result<Self> {
        let (text, mut reading) = (read_text(path)?, Reading::default());
        let add = |row: &Row| options.stop.check().and_then(|()| reading.add(row));
        match pgn::is_pgn(&text) {
            true => pgn::for_each_game(&text, columns, add),
            false => sheet::for_each_row(&text, columns, add),
        }
        .map_err(|error| error.at(path.display()))?;
        Ok(Self { meetings: std::mem::take(&mut reading.meetings).finish(), reading })
    }

    fn rate(&self, options: &Options) -> Result<Ratings> {
        let Self { reading, meetings } = self;
        bail_if!(meetings.is_empty(), "there is no finished game between two engines");
        let mut standings =
            Standings::new(meetings, &reading.engines.all(), &reading.games.all(), options)?;
        for (count, which) in [
            (reading.unfinished, "marked unfinished"),
            (reading.self_play, "of an engine against itself"),
        ] {
            if count > 0 {
                standings.notes.push(format!("Left out: {} {which}.", counted(count, "game")));
            }
        }
        standings.notes.extend(reading.engines.look_alike().chain(reading.games.look_alike()));
        let finite: Vec<_> =
            standings.first_moves.iter().filter_map(|one| one.advantage.elo).collect();
        let first_move_elo =
            (!finite.is_empty()).then(|| finite.iter().sum::<f64>() / finite.len() as f64);
        Ok(Ratings { games: standings.games(), standings, first_move_elo, prior: options.prior })
    }
}

/// Numbers names in the order of their first lines.
#[derive(Default)]
struct Names {
    listed: Vec<(String, u64)>,
    numbers: HashMap<String, usize>,
}

impl Names {
    fn number(&mut self, name: &str, line: u64) -> usize {
        // An accented letter has two encodings.
        let name: Cow<str> = if name.is_ascii() { name.into() } else { name.nfc().collect() };
        let name = name.as_ref();
        self.numbers.get(name).copied().unwrap_or_else(|| {
            self.numbers.insert(name.into(), self.listed.len());
            self.listed.push((name.into(), line));
            self.listed.len() - 1
        })
    }

    fn all(&self) -> Vec<&str> {
        self.listed.iter().map(|(name, _)| name.as_str()).collect()
    }

    /// A warning for each name that may be another one mistyped.
    fn look_alike(&self) -> impl Iterator<Item = String> {
        let mut firsts = HashMap::default();
        self.listed.iter().filter_map(move |(name, line)| {
            let folded = cells::folded(name.trim_end_matches('.'));
            let first: &String = firsts.entry(folded).or_insert(name);
            (first != name).then(|| {
                let (name, first) = (quoted(name), quoted(first));
                format!(
                    "Line {line}: {name} is not spelt exactly like {first}, so it counts apart."
                )
            })
        })
    }
}
