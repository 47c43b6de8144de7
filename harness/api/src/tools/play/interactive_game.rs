//! A game between a person and an engine, whose moves can be taken back.

use std::time::Duration;

use parlour_catalog::BoundGame;
use parlour_catalog::records::{Record, Replay};
use parlour_rules::{
    AnyEngine, Error, ErrorKind, Knowledge, Player, Position, Reply, Result, Rng, Turn,
};

use crate::Parlour;

const HINT_TIME: Duration = Duration::from_secs(5);

pub(super) struct InteractiveGame<'a> {
    parlour: &'a Parlour,
    pub(super) game: BoundGame,
    engine: Box<dyn AnyEngine>,
    rng: Rng,
    pub(super) position: Position,
    /// Each move, with the position before it.
    made: Vec<(Position, String)>,
}

impl<'a> InteractiveGame<'a> {
    pub(super) fn new(
        parlour: &'a Parlour,
        game: &str,
        engine: &str,
        opening: &str,
    ) -> Result<Self> {
        let game = parlour.catalog.game(game)?;
        // An engine may take long to prepare, so a slip in the opening is found first.
        let mut record = Record::default();
        (record.place, record.moves) = ("--moves".into(), opening.into());
        let Replay { plies: made, end: position, .. } = Replay::new(game.any().clone(), record)?;
        let engine = parlour.catalog.engine(&game, engine, &parlour.limits)?();
        let rng = parlour.rng_for_play();
        let made = made.into_iter().map(|ply| (ply.before, ply.text)).collect();
        Ok(Self { parlour, game, engine, rng, position, made })
    }

    /// The moves so far, separated by spaces.
    pub(super) fn history(&self) -> String {
        Vec::from_iter(self.made.iter().map(|(_, text)| text.as_str())).join(" ")
    }

    pub(super) fn play(&mut self, text: &str) -> Result<()> {
        let (before, mut spelling) = (self.position.clone(), String::new());
        self.position.play_and_record(text, &mut spelling)?;
        self.made.push((before, spelling));
        Ok(())
    }

    /// Goes back to before the last move of `player`, if there is one.
    pub(super) fn take_back(&mut self, player: Player) -> bool {
        let Some(last) = self.made.iter().rposition(|(before, _)| before.turn() == player) else {
            return false;
        };
        self.position = self.made[last].0.clone();
        self.made.truncate(last);
        true
    }

    fn engines_choice(&mut self) -> Result<String> {
        let (history, mut text) = (self.history(), String::new());
        let mut turn = Turn::new(&mut self.rng, self.parlour.limits.stop());
        // There is no referee to stop a repetition.
        (turn.history, turn.repetitions) = (&history, 0);
        let reply = self.engine.choose(&self.position, &mut turn, &mut text)?;
        self.parlour.limits.check()?;
        if reply == Reply::Moved { Ok(text) } else { Err(Error::input("the engine gives up")) }
    }

    /// Returns the move.
    pub(super) fn let_engine_move(&mut self) -> Result<String> {
        let text = self.engines_choice()?;
        self.play(&text).map(|()| text)
    }

    /// The truth and a best move, if the solver finds them in time; else the engine's choice.
    pub(super) fn hint(&mut self) -> Result<String> {
        let limits =
            self.parlour.limits.clone().with_time(self.parlour.time_limit.unwrap_or(HINT_TIME));
        let solved = self.game.oracle_knowing(&self.position, Knowledge::Value, &limits);
        match solved.and_then(|oracle| {
            Ok((oracle.evaluate(&self.position)?, oracle.best_move(&self.position)?))
        }) {
            Ok((truth, best)) => {
                let advice = best.map_or(String::new(), |text| format!("; play {text}"));
                Ok(format!("For you it is a {truth}{advice}"))
            }
            Err(error) if error.kind() == ErrorKind::Undecided => Ok(format!(
                "The solver cannot tell; the engine would play {}",
                self.engines_choice()?
            )),
            Err(error) => Err(error),
        }
    }
}
