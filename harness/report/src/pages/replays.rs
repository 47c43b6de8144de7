//! The games of a report, as its viewer reads them.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::time::Duration;

use parlour_arena::journal::{Fixture, GameRecord, GameResult, Reason, Setup};
use parlour_rules::text::printable;
use parlour_rules::{AnyGame, Position, Result, Stop, sort_by};
use rayon::prelude::*;
use serde::Serialize;

use super::Sample;
use super::interner::{Board, Interner, SvgDrawing};
use crate::tally::losing_move;

/// Boards are drawn until they take about this much of the page.
const MOST_BYTES: usize = 4 << 20;
/// Estimated CPU time for the boards of each of the tournament's games, and of all. Within the latter,
/// a few are drawn however long they take.
const TIME_A_GAME: Duration = Duration::from_millis(1_500);
const MOST_TIME: Duration = Duration::from_secs(8);
const FEW: usize = 4;
const TIME_A_MARK: Duration = Duration::from_nanos(60);
/// So many are drawn at once. It is fixed, so that the page is the same on any number of threads.
const BATCH: usize = 16;

#[derive(Serialize)]
pub(crate) struct Replays<'a> {
    engines: Vec<Cow<'a, str>>,
    games: Vec<Cow<'a, str>>,
    /// In schedule order.
    replays: Vec<Replay>,
    stock: Interner,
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
    /// For each move after the opening, the number of its evaluation in the interner.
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
        let (mut replays, mut interner) = (Vec::new(), Interner::default());
        let time = TIME_A_GAME.min(MOST_TIME / setup.games.len().max(1) as u32);
        for (game, mut kept) in
            setup.games.iter().zip(sample.finish()).filter(|(_, kept)| !kept.is_empty())
        {
            let most_bytes = interner.bytes + MOST_BYTES / setup.games.len();
            let mut rules = rules(&game.spec);
            if let Some(start) = rules.as_ref().map(AnyGame::start) {
                match affordable(&start, &kept, time) {
                    0 => rules = None,
                    count => kept.truncate(count),
                }
            }
            for batch in kept.chunks(BATCH) {
                if interner.bytes > most_bytes {
                    break;
                }
                let draw = |(_, record): &(_, GameRecord)| {
                    stop.check()
                        .map(|()| rules.as_ref().and_then(|rules| draw(rules, &record.moves)))
                };
                let drawn: Vec<_> = batch.par_iter().map(draw).collect::<Result<_>>()?;
                let pairs = batch.iter().zip(drawn);
                replays.extend(pairs.map(|((fixture, record), drawn)| {
                    Replay::new(*fixture, record, drawn, &mut interner)
                }));
            }
        }
        sort_by(&mut replays, |one, other| one.number.cmp(&other.number));
        Ok(Self {
            engines: setup.engines.iter().map(|engine| printable(&engine.name)).collect(),
            games: setup.games.iter().map(|game| printable(&game.label)).collect(),
            replays,
            stock: interner,
        })
    }

    pub(super) fn count(&self) -> u64 {
        self.replays.len() as u64
    }
}

/// How many of `games` can be drawn in about `time`.
fn affordable(start: &Position, games: &[(Fixture, GameRecord)], time: Duration) -> usize {
    let marks =
        LazyCell::new(|| start.draw("").map_or(0, |drawing| drawing.marks().count() as u32));
    let mut spent = Duration::ZERO;
    let fits = |(place, (_, record)): &(usize, &(Fixture, GameRecord))| {
        let own = start.drawing_time(record.plies as usize);
        spent += own.unwrap_or_else(|| TIME_A_MARK * *marks * (record.plies + 1));
        spent <= if *place < FEW { MOST_TIME } else { time }
    };
    games.iter().enumerate().take_while(fits).count()
}

/// The movers and the picture, unless these rules refuse the moves.
fn draw(rules: &AnyGame, moves: &str) -> Option<(String, SvgDrawing)> {
    let (mut position, mut movers) = (rules.start(), String::new());
    for text in moves.split_whitespace() {
        movers.push(['0', '1'][position.turn().index()]);
        position.play(text).ok()?;
    }
    Some((movers, SvgDrawing::of(&rules.start().draw(moves).ok()?)))
}

impl Replay {
    fn new(
        fixture: Fixture,
        record: &GameRecord,
        drawn: Option<(String, SvgDrawing)>,
        interner: &mut Interner,
    ) -> Self {
        let (movers, svg) = drawn.unzip();
        let graded = || record.grading.iter().flat_map(|grading| grading.evaluations());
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
            worths: graded().map(|(_, evaluation)| interner.evaluation(evaluation)).collect(),
            mistakes: mistakes.map(|(ply, (graded, _))| (ply, graded.before.name())).collect(),
            losing: losing_move(record).map(|(ply, _)| ply),
            board: svg.map(|svg| interner.board(svg)),
        }
    }
}
