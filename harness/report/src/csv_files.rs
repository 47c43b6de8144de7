//! The CSV files of a run.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use parlour_arena::journal::{GameRecord, GameResult, Grading};
use parlour_files::{spreadsheet_safe as text, write_atomically};
use parlour_rules::Result;

use crate::numbers::{fixed, share};
use crate::standings::Standings;
use crate::summary::Summary;
use crate::tally::{Record, losing_move};

/// The columns that `games.csv` begins with.
pub(crate) const GAME_COLUMNS: &str = "game,round,first,second,result,reason,plies,moves";

/// A CSV file in the making.
struct CsvWriter<W: Write>(csv::Writer<W>);

impl<W: Write> CsvWriter<W> {
    fn new(mut out: W, header: &str) -> Result<Self> {
        writeln!(out, "{header}")?;
        Ok(Self(csv::WriterBuilder::new().has_headers(false).from_writer(out)))
    }

    /// Adds a tuple of cells. Inner tuples and arrays are spread out.
    fn row(&mut self, cells: impl serde::Serialize) -> Result<()> {
        Ok(self.0.serialize(cells).map_err(io::Error::other)?)
    }

    fn finish(mut self) -> Result<()> {
        Ok(self.0.flush()?)
    }
}

/// `games.csv`, which is written while the journal is read.
pub(crate) struct Games<W: Write>(CsvWriter<W>);

impl<W: Write> Games<W> {
    pub(crate) fn new(out: W) -> Result<Self> {
        let header =
            format!("{GAME_COLUMNS},opening_plies,opening_value,losing_ply,losing_move,margin");
        CsvWriter::new(out, &header).map(Self)
    }

    pub(crate) fn add(&mut self, label: &str, record: &GameRecord) -> Result<()> {
        let value = record.grading.as_ref().and_then(Grading::opening_value);
        let (losing_ply, losing_move) = losing_move(record).unzip();
        self.0.row((
            (text(label), record.round, text(&record.first), text(&record.second)),
            (record.result.name(), record.reason.name(), record.plies, text(&record.moves)),
            (record.opening_plies, value.map(GameResult::name), losing_ply, losing_move.map(text)),
            record.margin,
        ))
    }

    pub(crate) fn finish(self) -> Result<()> {
        self.0.finish()
    }
}

fn write_csv(
    path: &Path,
    header: &str,
    fill: impl FnOnce(&mut CsvWriter<&mut dyn Write>) -> Result<()>,
) -> Result<()> {
    write_atomically(path, |out| {
        let mut csv = CsvWriter::new(out as &mut dyn Write, header)?;
        fill(&mut csv)?;
        csv.finish()
    })
}

fn elo(elo: Option<f64>) -> Option<String> {
    elo.map(|elo| fixed(elo, 2))
}

fn fraction(share: Option<f64>) -> Option<String> {
    share.map(|share| fixed(share, 6))
}

fn results(record: Record) -> ([u64; 4], Option<String>) {
    ([record.games(), record.wins, record.draws, record.losses], fraction(record.score()))
}

/// Writes every CSV file but `games.csv`, and returns a warning if it had to leave one out.
pub(crate) fn write_tables(folder: &Path, summary: &Summary) -> Result<Option<String>> {
    let mut warning = None;
    let by_game = summary.games.iter().map(|game| (game.game.as_str(), &game.standings));
    let all: Vec<_> = by_game.chain([("overall", &summary.overall)]).collect();
    write_standings(&folder.join("standings.csv"), &all)?;
    write_crosstable(&folder.join("crosstable.csv"), &all)?;
    if summary.games.iter().any(|game| !game.openings.is_empty()) {
        let path = folder.join("openings.csv");
        if is_users_list(&path) {
            warning =
                Some(format!("{} is not from a report, so it was left as it is", path.display()));
        } else {
            write_openings(&path, summary)?;
        }
    }
    if summary.games.iter().any(|game| game.grading.is_some()) {
        write_grading(&folder.join("grading.csv"), summary)?;
        write_mistakes(&folder.join("mistakes.csv"), summary)?;
    }
    Ok(warning)
}

/// Users give their own lists of openings the same name as our table of them.
fn is_users_list(path: &Path) -> bool {
    const OURS: &[u8] = b"game,opening,";
    let mut start = Vec::new();
    let read = |file: File| file.take(OURS.len() as u64).read_to_end(&mut start);
    path.is_file() && File::open(path).and_then(read).is_ok() && !OURS.starts_with(&start)
}

fn write_standings(path: &Path, all: &[(&str, &Standings)]) -> Result<()> {
    let header = "game,rank,engine,games,wins,draws,losses,score,elo,low,high,forfeits,part,first_move_elo,mean_margin";
    write_csv(path, header, |csv| {
        for (game, standings) in all {
            let first_move = match &standings.first_moves[..] {
                [only] => elo(only.advantage.elo),
                _ => None,
            };
            for row in &standings.rows {
                let rating = [row.rating.elo, row.rating.low, row.rating.high].map(elo);
                let who = (text(game), row.rank, text(&row.engine));
                let rest = (row.forfeits, row.part, &first_move, fraction(row.mean_margin));
                csv.row((who, results(row.record), rating, rest))?;
            }
        }
        Ok(())
    })
}

fn write_crosstable(path: &Path, all: &[(&str, &Standings)]) -> Result<()> {
    write_csv(path, "game,engine,opponent,games,wins,draws,losses,score", |csv| {
        for (game, standings) in all {
            for (&(engine, opponent), &record) in &standings.crosstable {
                let names = [engine, opponent].map(|place| text(&standings.rows[place].engine));
                csv.row((text(game), names, results(record)))?;
            }
        }
        Ok(())
    })
}

fn write_openings(path: &Path, summary: &Summary) -> Result<()> {
    let header = "game,opening,true_value,games,first_wins,draws,second_wins,first_score";
    write_csv(path, header, |csv| {
        for game in &summary.games {
            for opening in &game.openings {
                let (moves, value) = (text(&opening.moves), opening.value.map(GameResult::name));
                csv.row((text(&game.game), moves, value, results(opening.first_mover)))?;
            }
        }
        Ok(())
    })
}

fn write_grading(path: &Path, summary: &Summary) -> Result<()> {
    let header = "game,engine,moves,mistake_share,moves_in_won,wins_thrown,moves_in_drawn,\
                  draws_thrown,won_positions,converted,converted_share,points_lost";
    write_csv(path, header, |csv| {
        for game in &summary.games {
            for row in game.grading.iter().flat_map(|grading| &grading.engines) {
                csv.row((
                    (text(&game.game), text(&row.engine), row.moves, fraction(row.mistake_share)),
                    (row.moves_in_won, row.wins_thrown, row.moves_in_drawn, row.draws_thrown),
                    (row.won_positions, row.converted, fraction(row.converted_share)),
                    row.points_lost,
                ))?;
            }
        }
        Ok(())
    })
}

fn write_mistakes(path: &Path, summary: &Summary) -> Result<()> {
    write_csv(path, "game,engine,measure,distance,moves,mistakes,mistake_share", |csv| {
        for game in &summary.games {
            let Some(grading) = &game.grading else { continue };
            let measure = if grading.true_distances { "best-play" } else { "as-played" };
            for row in &grading.engines {
                for (distance, count) in &row.by_distance {
                    let who = (text(&game.game), text(&row.engine), measure);
                    let share = fraction(share(count.mistakes, count.moves));
                    csv.row((who, distance, count.moves, count.mistakes, share))?;
                }
            }
        }
        Ok(())
    })
}
