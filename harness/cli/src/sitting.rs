//! A game between a person and an engine, whose moves can be taken back.

use std::time::Duration;

use parlour_catalog::BoundGame;
use parlour_rules::{
    AnyEngine, Error, ErrorKind, Knowledge, Player, Position, Reply, Result, Rng, Turn,
};

use crate::context::Context;

pub(crate) struct Sitting<'a> {
    context: &'a Context,
    game: BoundGame,
    engine: Box<dyn AnyEngine>,
    rng: Rng,
    position: Position,
    /// Each move, with the position before it.
    made: Vec<(Position, String)>,
}

impl<'a> Sitting<'a> {
    /// Without a seed, each sitting goes its own way.
    pub(crate) fn new(
        context: &'a Context,
        game: &str,
        engine: &str,
        opening: &str,
    ) -> Result<Self> {
        let game = context.catalog.game(game)?;
        let position = game.any().start();
        // An engine may take long to prepare, so a slip in the opening is found first.
        position.clone().play_line(opening).map_err(|error| error.at("--moves"))?;
        let engine = context.catalog.engine(&game, engine, &context.limits)?();
        let now = || std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64);
        let rng = Rng::seeded(context.seed.unwrap_or_else(now));
        let mut sitting = Self { context, game, engine, rng, position, made: Vec::new() };
        opening.split_whitespace().try_for_each(|text| sitting.play(text))?;
        Ok(sitting)
    }

    pub(crate) fn spec(&self) -> String {
        self.game.any().spec()
    }

    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    /// The moves so far, separated by spaces.
    pub(crate) fn history(&self) -> String {
        Vec::from_iter(self.made.iter().map(|(_, text)| text.as_str())).join(" ")
    }

    pub(crate) fn play(&mut self, text: &str) -> Result<()> {
        let (before, mut spelling) = (self.position.clone(), String::new());
        self.position.play_and_record(text, &mut spelling)?;
        self.made.push((before, spelling));
        Ok(())
    }

    /// Goes back to before the last move of `player`, if there is one.
    pub(crate) fn take_back(&mut self, player: Player) -> bool {
        let Some(last) = self.made.iter().rposition(|(before, _)| before.turn() == player) else {
            return false;
        };
        self.position = self.made[last].0.clone();
        self.made.truncate(last);
        true
    }

    fn engines_choice(&mut self) -> Result<String> {
        let (history, mut text) = (self.history(), String::new());
        let mut turn = Turn::new(&mut self.rng, self.context.limits.stop());
        // There is no referee to stop a repetition.
        (turn.history, turn.repetitions) = (&history, 0);
        let reply = self.engine.choose(&self.position, &mut turn, &mut text)?;
        self.context.limits.check()?;
        if reply == Reply::Moved { Ok(text) } else { Err(Error::input("the engine gives up")) }
    }

    /// Returns the move.
    pub(crate) fn let_engine_move(&mut self) -> Result<String> {
        let text = self.engines_choice()?;
        self.play(&text).map(|()| text)
    }

    /// The truth and a best move, if the solver finds them in `time`; else the engine's choice.
    pub(crate) fn hint(&mut self, time: Duration) -> Result<String> {
        let limits = self.context.limits_within(Some(time));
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
