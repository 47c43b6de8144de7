//! The games of a report, as its viewer reads them.

use std::borrow::Cow;

use parlour_arena::journal::{Fixture, GameRecord, GameResult, Reason, Setup};
use parlour_rules::text::printable;
use parlour_rules::{AnyGame, Result, Stop};
use rayon::prelude::*;
use serde::Serialize;

use super::Sample;
use super::stock::{Board, Sketch, Stock};
use crate::tally::losing_move;

/// Boards are drawn until they take about this much of the page.
const MOST_BYTES: usize = 4 << 20;
/// So many are drawn at once. It is fixed, so that the page is the same on any number of threads.
const BATCH: usize = 16;

#[derive(Serialize)]
pub(crate) struct Replays<'a> {
    engines: Vec<Cow<'a, str>>,
    games: Vec<Cow<'a, str>>,
    /// In schedule order.
    replays: Vec<Replay>,
    stock: Stock,
}

#[derive(Serialize)]
struct Replay {
    /// Its place in the schedule, from 1.
    number: u64,
    game: usize,
    round: u64,
    seats: [usize; 2],
    result: GameResult,
    reason: Reason,
    margin: Option<i32>,
    fault: Option<String>,
    moves: String,
    /// A digit a move: the mover's index. Empty if the rules are unknown.
    movers: String,
    opening: u32,
    /// For each move after the opening, its worth in the stock.
    worths: Vec<usize>,
    /// The ply of each mistake, from 1, and the value that it threw away.
    mistakes: Vec<(usize, &'static str)>,
    losing: Option<usize>,
    board: Option<Board>,
}

impl<'a> Replays<'a> {
    pub(crate) fn new(
        sample: Sample,
        setup: &'a Setup,
        rules: &dyn Fn(&str) -> Option<AnyGame>,
        stop: &Stop,
    ) -> Result<Self> {
        let (mut replays, mut stock) = (Vec::new(), Stock::default());
        for (game, kept) in
            setup.games.iter().zip(sample.finish()).filter(|(_, kept)| !kept.is_empty())
        {
            let (rules, most_bytes) =
                (rules(&game.spec), stock.bytes + MOST_BYTES / setup.games.len());
            for batch in kept.chunks(BATCH) {
                stop.check()?;
                if stock.bytes > most_bytes {
                    break;
                }
                let drawn: Vec<_> = batch
                    .par_iter()
                    .map(|(_, record)| draw(rules.as_ref()?, &record.moves))
                    .collect();
                let pairs = batch.iter().zip(drawn);
                replays.extend(pairs.map(|((fixture, record), drawn)| {
                    Replay::new(*fixture, record, drawn, &mut stock)
                }));
            }
        }
        replays.sort_by_key(|replay| replay.number);
        Ok(Self {
            engines: setup.engines.iter().map(|engine| printable(&engine.name)).collect(),
            games: setup.games.iter().map(|game| printable(&game.label)).collect(),
            replays,
            stock,
        })
    }

    pub(super) fn count(&self) -> u64 {
        self.replays.len() as u64
    }
}

/// The movers and the picture, unless these rules refuse the moves.
fn draw(rules: &AnyGame, moves: &str) -> Option<(String, Sketch)> {
    let (mut position, mut movers) = (rules.start(), String::new());
    for text in moves.split_whitespace() {
        movers.push(['0', '1'][position.turn().index()]);
        position.play(text).ok()?;
    }
    Some((movers, Sketch::of(&rules.start().draw(moves).ok()?)))
}

impl Replay {
    fn new(
        fixture: Fixture,
        record: &GameRecord,
        drawn: Option<(String, Sketch)>,
        stock: &mut Stock,
    ) -> Self {
        let (movers, sketch) = drawn.unzip();
        let graded = || record.grading.iter().flat_map(|grading| grading.worths());
        let plies = (record.opening_plies as usize + 1..).zip(graded());
        let mistakes = plies.filter(|(_, (graded, _))| graded.after < graded.before);
        Self {
            number: fixture.number + 1,
            game: fixture.game,
            round: record.round,
            seats: fixture.seats,
            result: record.result,
            reason: record.reason,
            margin: record.margin,
            fault: record.fault.as_ref().map(|fault| printable(&fault.message).into()),
            moves: record.moves.clone(),
            movers: movers.unwrap_or_default(),
            opening: record.opening_plies,
            worths: graded().map(|(_, worth)| stock.worth(worth)).collect(),
            mistakes: mistakes.map(|(ply, (graded, _))| (ply, graded.before.name())).collect(),
            losing: losing_move(record).map(|(ply, _)| ply),
            board: sketch.map(|sketch| stock.board(sketch)),
        }
    }
}
