//! The CSV files of a run.

mod effort;
mod ratings;
mod writer;

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use parlour_arena::journal::{GameRecord, GameResult, GameSetup, Grading, Journal};
use parlour_files::spreadsheet_safe as text;
use parlour_rules::{Result, Stop};
use parlour_stats::share_interval;
pub(crate) use ratings::write_ratings;
pub(crate) use writer::{CsvWriter, write_csv};

use crate::numbers::{fixed, share};
use crate::summary::Summary;
use crate::tally::{Record, losing_move};

/// The columns that `games.csv` begins with.
pub(crate) const GAME_COLUMNS: &str = "game,round,first,second,result,reason,plies,moves";

/// `games.csv`, which is written while the journal is read.
pub(crate) struct Games<W: Write>(CsvWriter<W>);

impl<W: Write> Games<W> {
    pub(crate) fn new(out: W) -> Result<Self> {
        let header = format!(
            "{GAME_COLUMNS},opening_plies,opening_value,losing_ply,losing_move,margin,spec"
        );
        CsvWriter::new(out, &header).map(Self)
    }

    pub(crate) fn add(&mut self, game: &GameSetup, record: &GameRecord) -> Result<()> {
        let value = record.grading.as_ref().and_then(Grading::opening_value);
        let (losing_ply, losing_move) = losing_move(record).unzip();
        self.0.row((
            (text(&game.label), record.round, text(&record.first), text(&record.second)),
            (record.result.name(), record.reason.name(), record.plies, text(&record.moves)),
            (record.opening_plies, value.map(GameResult::name), losing_ply, losing_move.map(text)),
            (record.margin, text(&game.spec)),
        ))
    }

    pub(crate) fn finish(self) -> Result<()> {
        self.0.finish()
    }
}

fn fraction(share: Option<f64>) -> Option<String> {
    share.map(|share| fixed(share, 6))
}

fn results(record: Record) -> ([u64; 4], Option<String>) {
    ([record.games(), record.wins, record.draws, record.losses], fraction(record.score()))
}

const OPENING_COLUMNS: &str =
    "game,opening,true_value,games,first_wins,draws,second_wins,first_score";

/// Writes the CSV files that only a run has, but for `games.csv`. Returns a warning for each that it had to leave out.
pub(crate) fn write_tables(
    folder: &Path,
    summary: &Summary,
    moves: Option<&Journal>,
    stop: &Stop,
) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    let mut unless_users =
        |name: &str, header: &str| {
            let path = folder.join(name);
            let is_users = is_users_list(&path, header);
            warnings.extend(is_users.then(|| {
                format!("{} is not from a report, so it was left as it is", path.display())
            }));
            (!is_users).then_some(path)
        };
    if summary.games.iter().any(|game| !game.openings.is_empty())
        && let Some(path) = unless_users("openings.csv", OPENING_COLUMNS)
    {
        write_openings(&path, summary)?;
    }
    if let Some(journal) = moves
        && let Some(path) = unless_users("moves.csv", effort::MOVE_COLUMNS)
    {
        effort::write_moves(&path, journal, stop)?;
    }
    if summary.games.iter().any(|game| game.grading.is_some()) {
        write_grading(&folder.join("grading.csv"), summary)?;
        write_mistakes(&folder.join("mistakes.csv"), summary)?;
    }
    effort::write_effort(&folder.join("effort.csv"), summary)?;
    Ok(warnings)
}

/// Users give their own lists of openings the same names as our tables. Ours begin with their `header`.
fn is_users_list(path: &Path, header: &str) -> bool {
    let ours = &header.as_bytes()[.."game,opening,".len()];
    let mut start = Vec::new();
    let read = |file: File| file.take(ours.len() as u64).read_to_end(&mut start);
    path.is_file() && File::open(path).and_then(read).is_ok() && !ours.starts_with(&start)
}

fn write_openings(path: &Path, summary: &Summary) -> Result<()> {
    write_csv(path, OPENING_COLUMNS, |csv| {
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
    write_csv(path, "game,engine,measure,distance,moves,mistakes,mistake_share,low,high", |csv| {
        for game in &summary.games {
            let Some(grading) = &game.grading else { continue };
            let measure = if grading.true_distances { "best-play" } else { "moves-made" };
            for row in &grading.engines {
                for (distance, count) in &row.by_distance {
                    let who = (text(&game.game), text(&row.engine), measure);
                    let share = share(count.mistakes, count.moves);
                    let (low, high) = share.map(|share| share_interval(share, count.moves)).unzip();
                    csv.row((
                        who,
                        distance,
                        count.moves,
                        count.mistakes,
                        [share, low, high].map(fraction),
                    ))?;
                }
            }
        }
        Ok(())
    })
}
