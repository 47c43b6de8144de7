//! The games of a report, as its viewer reads them.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::time::Duration;

use parlour_arena::journal::{Fixture, GameRecord, GameResult, GameSetup, Journal, Reason};
use parlour_rules::interaction::Gesture;
use parlour_rules::text::printable;
use parlour_rules::{AnyGame, AnyOracle, Evaluation, Position, Result, Stop, sort_by};
use rayon::prelude::*;
use serde::Serialize;

use super::Sample;
use super::interner::{Board, Interner, SvgDrawing, gestures_in};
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

/// Finds a game of a run, so that the page can draw its boards; and its solution, for the better moves.
pub type Rules<'a> = dyn Fn(&GameSetup) -> Option<(AnyGame, Option<Solution>)> + 'a;

/// The truth about a game.
#[derive(Clone)]
pub struct Solution {
    /// It answers about every position of the game.
    pub oracle: AnyOracle,
    /// Whether it can be asked about every move. Then the first best one is shown, and else the one that
    /// a search happens to find.
    pub is_quick: bool,
}

#[derive(Serialize)]
pub(crate) struct Replays<'a> {
    played: u64,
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
    mistakes: Vec<Mistake>,
    losing: Option<usize>,
    board: Option<Board>,
}

#[derive(Serialize)]
struct Mistake {
    /// From 1.
    ply: usize,
    thrown: &'static str,
    better: Option<BetterJson>,
}

#[derive(Serialize)]
struct BetterJson {
    text: String,
    worth: usize,
    ways: Vec<usize>,
}

/// What the rules add to a record.
struct Drawn {
    movers: String,
    svg: SvgDrawing,
    /// For a mistake: its ply, and a move that keeps the value.
    better: Vec<(usize, String, Evaluation, Vec<Gesture>)>,
}

impl<'a> Replays<'a> {
    pub(crate) fn new(
        sample: Sample,
        journal: &'a Journal,
        rules: &Rules<'_>,
        stop: &Stop,
    ) -> Result<Self> {
        let (setup, mut replays, mut interner) = (&journal.setup, Vec::new(), Interner::default());
        let time = TIME_A_GAME.min(MOST_TIME / setup.games.len().max(1) as u32);
        for (game, mut kept) in
            setup.games.iter().zip(sample.finish()).filter(|(_, kept)| !kept.is_empty())
        {
            let most_bytes = interner.bytes + MOST_BYTES / setup.games.len();
            let mut rules = rules(game);
            if let Some(start) = rules.as_ref().map(|(rules, _)| rules.start()) {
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
                    stop.check().map(|()| rules.as_ref().and_then(|rules| draw(rules, record)))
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
            played: journal.played(),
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

/// The ply of each mistake from 1, and the value that it threw away.
fn mistakes(record: &GameRecord) -> impl Iterator<Item = (usize, &'static str)> {
    let graded = record.grading.iter().flat_map(|grading| grading.moves());
    let plies = (record.opening_plies as usize + 1..).zip(graded);
    plies
        .filter(|(_, graded)| graded.after < graded.before)
        .map(|(ply, graded)| (ply, graded.before.name()))
}

/// `None` if these rules refuse the moves.
fn draw((rules, solution): &(AnyGame, Option<Solution>), record: &GameRecord) -> Option<Drawn> {
    let (mut position, mut movers, mut better) = (rules.start(), String::new(), Vec::new());
    let (drawing, mut mistakes) = (position.draw(&record.moves).ok()?, mistakes(record).peekable());
    for (made, text) in record.moves.split_whitespace().enumerate() {
        movers.push(['0', '1'][position.turn().index()]);
        if let Some((ply, thrown)) = mistakes.next_if(|&(ply, _)| ply == made + 1)
            && let Some(Ok(Some((text, worth)))) =
                solution.as_ref().map(|known| known.best_move(&position))
            && worth.value.name() == thrown
        {
            let ways = gestures_in(&position, &drawing, made)(&text);
            better.push((ply, text, worth, ways));
        }
        position.play(text).ok()?;
    }
    Some(Drawn { movers, svg: SvgDrawing::of(&drawing), better })
}

impl Solution {
    fn best_move(&self, position: &Position) -> Result<Option<(String, Evaluation)>> {
        let (truth, listed) = (self.oracle.evaluate(position)?, position.moves());
        let texts = match listed {
            Ok(texts) if self.is_quick && !self.oracle.covers(position) => texts,
            _ => Vec::from_iter(self.oracle.best_move(position)?),
        };
        for text in texts {
            let worth = self.oracle.evaluate_move(position, &position.after(&text)?)?;
            if worth.keeps(&truth) {
                return Ok(Some((text, worth)));
            }
        }
        Ok(None)
    }
}

impl Replay {
    fn new(
        fixture: Fixture,
        record: &GameRecord,
        drawn: Option<Drawn>,
        interner: &mut Interner,
    ) -> Self {
        let (movers, svg, better) =
            drawn.map(|own| (own.movers, Some(own.svg), own.better)).unwrap_or_default();
        let graded = record.grading.iter().flat_map(|grading| grading.evaluations());
        let mut better = better.into_iter().peekable();
        let mistake = |(ply, thrown)| {
            let better =
                better.next_if(|own| own.0 == ply).map(|(_, text, worth, ways)| BetterJson {
                    text,
                    worth: interner.evaluation(worth),
                    ways: interner.gestures(ways),
                });
            Mistake { ply, thrown, better }
        };
        let mistakes = mistakes(record).map(mistake).collect();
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
            movers,
            opening: record.opening_plies,
            worths: graded.map(|(_, evaluation)| interner.evaluation(evaluation)).collect(),
            mistakes,
            losing: losing_move(record).map(|(ply, _)| ply),
            board: svg.map(|svg| interner.board(svg)),
        }
    }
}
