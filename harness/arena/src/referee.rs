//! One game: the referee alone judges moves, time and the result.

use std::time::Duration;

use parlour_rules::{
    AnyOracle, Outcome, Player, Position, Reply, Result, Rng, Status, Stop, if_decided,
};

use crate::Tournament;
use crate::adjudicator::Adjudicator;
use crate::entrant::{Attempt, Entrant, Failure, Request};
use crate::journal::{
    Effort, Fault, Fixture, GameRecord, Grading, MoveEffort, Reason, TimeControl,
};
use crate::openings::extend;

#[derive(Clone, Copy)]
pub(crate) struct Referee<'a> {
    pub(crate) tournament: &'a Tournament,
    /// How far an engine may overstep its time control.
    pub(crate) margin: Duration,
    /// As [`Request::retries`].
    pub(crate) retries: u32,
    pub(crate) stop: &'a Stop,
}

/// A game in progress.
struct Game<'a> {
    seats: [&'a mut dyn Entrant; 2],
    clocks: [Timekeeper; 2],
    rngs: [Rng; 2],
    position: Position,
    moves: String,
    plies: u32,
    effort: [Effort; 2],
    by_move: Vec<MoveEffort>,
    /// Who is being asked, and so who is to blame for a failure.
    asked: Player,
}

impl Referee<'_> {
    /// Plays `fixture` between `seats`.
    pub(crate) fn play(
        &self,
        fixture: Fixture,
        seats: [&mut dyn Entrant; 2],
    ) -> Result<GameRecord> {
        let setup = &self.tournament.setup;
        let (rules, prepared) = (&setup.games[fixture.game], &self.tournament.games[fixture.game]);
        let engines = fixture.seats.map(|engine| &setup.engines[engine]);
        let names = engines.map(|engine| engine.name.as_str());
        let identity = [&rules.spec, names[0], names[1], &fixture.round.to_string()];
        let mut rng = Rng::from_identity(setup.seed, &identity);

        let opening = prepared.opening(setup.seed, fixture.round);
        let mut first_position = prepared.game.start();
        first_position.play_line(&opening)?;
        let (opening_plies, opening_bytes) =
            (opening.split_whitespace().count() as u32, opening.len());
        let mut game = Game {
            seats: seats.map(|seat| seat as _),
            clocks: engines.map(|engine| Timekeeper::new(engine.time, self.margin)),
            rngs: [rng.fork(), rng.fork()],
            position: first_position.clone(),
            moves: opening,
            plies: opening_plies,
            effort: Default::default(),
            by_move: Vec::new(),
            asked: Player::First,
        };

        let begun = Player::BOTH.into_iter().try_for_each(|player| {
            game.asked = player;
            // 31 bits and never 0, which suits every engine's integer.
            let (seat, seed) = (player.index(), 1 + rng.below(i32::MAX as usize) as u32);
            game.seats[seat].begin(&prepared.game, engines[seat].time, seed, self.stop)
        });
        let mut adjudicator = Adjudicator::new(rules, prepared.oracle.as_ref());
        let ended = begun.and_then(|()| self.play_out(&mut game, &mut adjudicator));
        let (outcome, reason, fault) = match ended {
            Ok((outcome, reason)) => (outcome, reason, None),
            Err(Failure::Forfeit(reason, message)) => {
                let last_lines = game.seats[game.asked.index()].last_lines();
                (Outcome::win(!game.asked), reason, Some(Fault { message, last_lines }))
            }
            Err(Failure::Abort(error)) => {
                let engine = fixture.seats[game.asked.index()];
                return Err(error.at(&self.tournament.engine_places[engine]));
            }
        };
        let oracle = prepared.oracle.as_ref().filter(|_| rules.graded);
        let graded =
            |oracle| if_decided(grade(oracle, first_position, &game.moves[opening_bytes..]));
        let grading = oracle.map_or(Ok(None), graded)?;
        let record = GameRecord::new(&rules.spec, fixture.round, names, outcome.into());
        let Game { plies, moves, position, effort, by_move, .. } = game;
        let lead = match reason {
            Reason::Rules => position.lead(),
            Reason::Repetition | Reason::PlyLimit => position.lead_if_stopped(),
            _ => None,
        };
        let margin = lead.map(|lead| position.turn().signed(lead));
        let record = GameRecord { effort: Some(effort), by_move, ..record };
        Ok(GameRecord { margin, reason, plies, opening_plies, moves, fault, grading, ..record })
    }

    fn play_out(
        &self,
        game: &mut Game<'_>,
        adjudicator: &mut Adjudicator<'_>,
    ) -> Attempt<(Outcome, Reason)> {
        let mut text = String::new();
        loop {
            game.asked = match game.position.status() {
                Status::Over(outcome) => return Ok((outcome, Reason::Rules)),
                Status::ToMove(mover) => mover,
            };
            if let Some(ending) = adjudicator.judge(&game.position, game.plies)? {
                return Ok(ending);
            }
            let seat = game.asked.index();
            let own = &game.clocks[seat];
            let request = Request {
                position: &game.position,
                history: &game.moves,
                is_set_up: false,
                time: own.control,
                clocks: match own.reading() {
                    // A side without a clock is shown as level with the mover.
                    Some(reading) => game.clocks.map(|clock| clock.reading().unwrap_or(reading)),
                    None => Default::default(),
                },
                limit: own.credit.min(self.tournament.setup.timeout),
                repetitions: adjudicator.rules.repetitions,
                retries: self.retries,
                rng: &mut game.rngs[seat],
                stop: self.stop,
            };
            text.clear();
            let (reply, spent) = game.seats[seat].choose(request, &mut text)?;
            if reply == Reply::Resigned {
                return Ok((Outcome::win(!game.asked), Reason::Resign));
            }
            let nodes = game.seats[seat].nodes();
            let effort = Effort::new(spent, nodes);
            let own_row = self.tournament.setup.moves.then(|| {
                let score = game.seats[seat].score(&game.position, &text);
                MoveEffort { by: seat as u8 + 1, ns: effort.ns, nodes, score }
            });
            extend(&mut game.position, &mut game.moves, &text).map_err(Failure::illegal_move)?;
            game.effort[seat].add(effort);
            game.by_move.extend(own_row);
            game.clocks[seat].charge(spent);
            game.plies += 1;
        }
    }
}

/// One side's time.
#[derive(Clone, Copy)]
struct Timekeeper {
    control: TimeControl,
    margin: Duration,
    /// What is on the clock, plus the margin: the margin is a loan for the game, not a gift a move.
    credit: Duration,
}

impl Timekeeper {
    fn new(control: TimeControl, margin: Duration) -> Self {
        let credit = match control {
            TimeControl::MoveTime(time) | TimeControl::Clock { base: time, .. } => time + margin,
            _ => Duration::MAX,
        };
        Self { control, margin, credit }
    }

    /// The time left and the increment, if this is a running clock.
    fn reading(&self) -> Option<(Duration, Duration)> {
        let TimeControl::Clock { increment, .. } = self.control else { return None };
        Some((self.credit.saturating_sub(self.margin).max(Duration::from_millis(1)), increment))
    }

    fn charge(&mut self, spent: Duration) {
        if let TimeControl::Clock { increment, .. } = self.control {
            self.credit = self.credit.saturating_sub(spent).saturating_add(increment);
        }
    }
}

fn grade(oracle: &AnyOracle, mut position: Position, moves: &str) -> Result<Grading> {
    let mut grading = Grading::default();
    grading.push(position.turn(), oracle.evaluate(&position)?);
    for text in moves.split_whitespace() {
        position.play(text)?;
        grading.push(position.turn(), oracle.evaluate(&position)?);
    }
    Ok(grading)
}
