//! The only tables that hold times, and so differ from run to run.

use std::path::Path;

use parlour_arena::journal::{Grading, Journal};
use parlour_files::spreadsheet_safe as text;
use parlour_rules::{Result, Stop};

use super::write_csv;
use crate::numbers::fixed;
use crate::summary::Summary;

pub(super) const MOVE_COLUMNS: &str =
    "game,number,ply,engine,move,seconds,nodes,score,value_before,value_after";

pub(super) fn write_effort(path: &Path, summary: &Summary) -> Result<()> {
    write_csv(path, "game,engine,moves,seconds_per_move,nodes_per_move", |csv| {
        for game in &summary.games {
            for row in &game.standings.rows {
                let Some(effort) = row.effort else { continue };
                let seconds = effort.seconds_per_move().map(|seconds| fixed(seconds, 9));
                let nodes = effort.nodes_per_move().map(|nodes| fixed(nodes, 1));
                csv.row((text(&game.game), text(&row.engine), effort.moves, seconds, nodes))?;
            }
        }
        Ok(())
    })
}

pub(super) fn write_moves(path: &Path, journal: &Journal, stop: &Stop) -> Result<()> {
    write_csv(path, MOVE_COLUMNS, |csv| {
        let mut number = 0_u64;
        journal.visit(|fixture, record| {
            number += 1;
            let game = text(&journal.setup.games[fixture.game].label);
            let chosen = (1_u32..).zip(record.moves.split(' ')).skip(record.opening_plies as usize);
            let mut graded = record.grading.iter().flat_map(Grading::moves);
            for ((ply, played), own) in chosen.zip(&record.by_move) {
                let engine = if own.by == 1 { &record.first } else { &record.second };
                let values = graded.next().map(|one| (one.before.name(), one.after.name())).unzip();
                // A spreadsheet reads a negative number as a number.
                let score = own.score.as_deref().map(|score| match score.parse::<f64>() {
                    Ok(_) => score.into(),
                    Err(_) => text(score),
                });
                let cost = (fixed(own.ns as f64 / 1e9, 9), own.nodes, score);
                csv.row(((&game, number, ply, text(engine), text(played)), cost, values))?;
            }
            stop.check()
        })
    })
}
