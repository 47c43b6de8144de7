use std::time::{Duration, Instant};

use clap::Args;
use parlour_catalog::BoundGame;
use parlour_rules::{Clock, Result, Rng, Turn, parse_duration};
use serde::Serialize;

use crate::columns::aligned;
use crate::context::{Context, print, print_json};
use crate::exit::Exit;
use crate::progress::spinner;

/// Measure how fast engines search the start of each game
#[derive(Args)]
#[command(after_help = "Example: parlour bench hex:size=11 --engine uct --engine mcts:threads=2")]
pub(crate) struct Bench {
    /// The games [default: each one, with its default keys]
    games: Vec<String>,
    /// An engine to measure; may be repeated
    #[arg(long = "engine", value_name = "ENGINE", default_values = ["uct", "mcts"])]
    engines: Vec<String>,
    /// How long to measure each engine on each game
    #[arg(long, value_name = "D", default_value = "500ms", value_parser = parse_duration)]
    time: Duration,
}

#[derive(Serialize)]
struct Measure<'a> {
    game: &'a str,
    engine: &'a str,
    moves: u64,
    iterations: u64,
    seconds: f64,
    iterations_per_second: f64,
}

impl Bench {
    pub(crate) fn run(mut self, context: &Context) -> Result<Exit> {
        if self.games.is_empty() {
            self.games = context.catalog.games().iter().map(|game| game.name.into()).collect();
        }
        let games = self.games.iter().map(|spec| Ok((spec, context.catalog.game(spec)?)));
        let mut measures = Vec::new();
        for (spec, game) in games.collect::<Result<Vec<_>>>()? {
            for engine in &self.engines {
                let _spinner = spinner(format!("measuring {engine} on {spec}"));
                measures.push(self.measure(context, (spec, &game), engine)?);
            }
        }
        if context.json {
            measures.iter().try_for_each(print_json)?;
        } else {
            let mut rows = vec![["game", "engine", "iterations a second"].map(String::from)];
            rows.extend(measures.iter().map(|measure| {
                [
                    measure.game.into(),
                    measure.engine.into(),
                    format!("{:>19.0}", measure.iterations_per_second),
                ]
            }));
            print(aligned(&rows))?;
        }
        Ok(Exit::Done)
    }

    /// Asks for the first move again and again until the time is up. An engine that does not search
    /// counts one iteration a move.
    fn measure<'a>(
        &self,
        context: &Context,
        (spec, game): (&'a str, &BoundGame),
        engine: &'a str,
    ) -> Result<Measure<'a>> {
        let mut player = context.catalog.engine(game, engine, &context.limits)?();
        let (start, mut rng) = (game.any().start(), Rng::seeded(context.seed.unwrap_or(0)));
        let (mut moves, mut iterations, started) = (0, 0, Instant::now());
        while moves == 0 || started.elapsed() < self.time.mul_f64(0.9) {
            let mut turn = Turn::new(&mut rng, context.limits.stop());
            turn.clock = Clock::PerMove(self.time.saturating_sub(started.elapsed()));
            player.new_game();
            player.choose(&start, &mut turn, &mut String::new())?;
            context.limits.check()?;
            moves += 1;
            iterations += player.iterations().unwrap_or(1);
        }
        let seconds = started.elapsed().as_secs_f64();
        Ok(Measure {
            game: spec,
            engine,
            moves,
            iterations,
            seconds,
            iterations_per_second: iterations as f64 / seconds,
        })
    }
}
