//! How fast engines search the start of a game.

use std::time::{Duration, Instant};

use parlour_catalog::BoundGame;
use parlour_rules::{Clock, Result, Rng, Turn};
use serde::Serialize;

use crate::Parlour;

#[derive(Serialize)]
pub struct Speed<'a> {
    pub game: &'a str,
    pub engine: &'a str,
    moves: u64,
    iterations: u64,
    seconds: f64,
    pub iterations_per_second: f64,
}

/// With no `games`, it measures each one with its default keys.
pub fn bench<'a>(
    parlour: &Parlour,
    games: &'a [String],
    engines: &'a [String],
    time: Duration,
) -> Result<Vec<Speed<'a>>> {
    let all = parlour.catalog.games().iter().map(|game| game.name).filter(|_| games.is_empty());
    let games = games
        .iter()
        .map(String::as_str)
        .chain(all)
        .map(|spec| Ok((spec, parlour.catalog.game(spec)?)));
    let games = games.collect::<Result<Vec<_>>>()?;
    let pairs = games.iter().flat_map(|game| engines.iter().map(move |engine| (game, engine)));
    parlour.on_own_threads(|| {
        pairs.map(|(game, engine)| measure(parlour, game, engine, time)).collect()
    })
}

/// Asks for the first move again and again until the time is up. An engine that does not search counts
/// one iteration a move.
fn measure<'a>(
    parlour: &Parlour,
    (spec, game): &(&'a str, BoundGame),
    engine: &'a str,
    time: Duration,
) -> Result<Speed<'a>> {
    parlour.begin(format_args!("measuring {engine} on {spec}"));
    let mut player = parlour.catalog.engine(game, engine, &parlour.limits)?();
    let (start, mut rng) = (game.any().start(), Rng::seeded(parlour.seed.unwrap_or(0)));
    let (mut moves, mut iterations, started) = (0, 0, Instant::now());
    while moves == 0 || started.elapsed() < time.mul_f64(0.9) {
        let mut turn = Turn::new(&mut rng, parlour.limits.stop());
        turn.clock = Clock::PerMove(time.saturating_sub(started.elapsed()));
        player.new_game();
        player.choose(&start, &mut turn, &mut String::new())?;
        parlour.limits.check()?;
        moves += 1;
        iterations += player.iterations().unwrap_or(1);
    }
    let seconds = started.elapsed().as_secs_f64();
    let iterations_per_second = iterations as f64 / seconds;
    Ok(Speed { game: spec, engine, moves, iterations, seconds, iterations_per_second })
}
