//! The tables that a run and a file of results both have.

use std::path::Path;

use parlour_files::{spreadsheet_safe as text, write_atomically};
use parlour_rules::Result;

use super::{CsvWriter, fraction, results, write_csv};
use crate::numbers::fixed;
use crate::rated::{Rated, RatedGame};

fn elo(elo: Option<f64>) -> Option<String> {
    elo.map(|elo| fixed(elo, 2))
}

pub(crate) fn write_ratings(folder: &Path, rated: &Rated<'_>) -> Result<()> {
    let overall = RatedGame { label: "overall", spec: "", standings: rated.overall };
    let all = Vec::from_iter(rated.games.iter().chain([&overall]));
    write_standings(&folder.join("standings.csv"), &all)?;
    write_crosstable(&folder.join("crosstable.csv"), &all)?;
    write_differences(&folder.join("differences.csv"), &all)?;
    match rated.several_games() {
        [] => Ok(()),
        _ => write_by_game(&folder.join("by-game.csv"), &all, rated),
    }
}

fn write_standings(path: &Path, all: &[&RatedGame<'_>]) -> Result<()> {
    let header = "game,rank,engine,games,wins,draws,losses,score,elo,low,high,forfeits,part,\
                  first_move_elo,mean_margin,needs_prior,nash_weight,nash_score,spec";
    write_csv(path, header, |csv| {
        for RatedGame { label, spec, standings } in all {
            let first_move = match &standings.first_moves[..] {
                [only] => elo(only.advantage.elo),
                _ => None,
            };
            for row in &standings.rows {
                let rating = [row.rating.elo, row.rating.low, row.rating.high].map(elo);
                let who = (text(label), row.rank, text(&row.engine));
                let rest = (row.forfeits, row.part, &first_move, fraction(row.mean_margin));
                let nash = [row.nash.map(|nash| nash.weight), row.nash.map(|nash| nash.score)];
                let last = (row.needs_prior, nash.map(fraction), text(spec));
                csv.row((who, results(row.record), rating, rest, last))?;
            }
        }
        Ok(())
    })
}

fn write_crosstable(path: &Path, all: &[&RatedGame<'_>]) -> Result<()> {
    write_csv(path, "game,engine,opponent,games,wins,draws,losses,score", |csv| {
        for RatedGame { label, standings, .. } in all {
            for (&(engine, opponent), &record) in &standings.crosstable {
                let names = [engine, opponent].map(|place| text(&standings.rows[place].engine));
                csv.row((text(label), names, results(record)))?;
            }
        }
        Ok(())
    })
}

fn write_differences(path: &Path, all: &[&RatedGame<'_>]) -> Result<()> {
    write_csv(path, "game,engine,opponent,elo,low,high,needs_prior", |csv| {
        for RatedGame { label, standings, .. } in all {
            for one in &standings.comparisons.differences {
                let lead = [one.lead.elo, one.lead.low, one.lead.high].map(elo);
                csv.row((
                    text(label),
                    text(&one.engine),
                    text(&one.opponent),
                    lead,
                    one.needs_prior,
                ))?;
            }
        }
        Ok(())
    })
}

fn write_by_game(path: &Path, all: &[&RatedGame<'_>], rated: &Rated<'_>) -> Result<()> {
    write_atomically(path, |out| {
        let mut csv = CsvWriter::untitled(out);
        csv.row(("engine", Vec::from_iter(all.iter().map(|game| text(game.label)))))?;
        for row in &rated.overall.rows {
            let elos = all.iter().map(|game| elo(game.standings.of(row.number)?.rating.elo));
            csv.row((text(&row.engine), Vec::from_iter(elos)))?;
        }
        csv.finish()
    })
}
