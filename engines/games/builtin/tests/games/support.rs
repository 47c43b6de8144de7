use std::collections::HashMap;

use parlour_catalog::BoundGame;
use parlour_rules::{AnyEngine, AnyOracle, Evaluation, Limits, Position, Rng, Stop, Turn, Value};

pub(crate) fn game(spec: &str) -> BoundGame {
    parlour_games::builtin().game(spec).unwrap()
}

pub(crate) fn solved(game: &BoundGame, solver: Option<&str>) -> AnyOracle {
    game.oracle(&game.any().start(), solver, &Limits::default()).unwrap()
}

/// The evaluation of the start.
pub(crate) fn verdict(game: &BoundGame, solver: Option<&str>) -> Evaluation {
    solved(game, solver).evaluate(&game.any().start()).unwrap()
}

pub(crate) fn rows(file: &str) -> Vec<HashMap<String, String>> {
    let path = format!("{}/../reference/{file}", env!("CARGO_MANIFEST_DIR"));
    let rows: Vec<_> =
        csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect();
    assert!(!rows.is_empty());
    rows
}

/// In a game whose turns alternate.
pub(crate) fn winning_moves(oracle: &AnyOracle, position: &Position) -> Vec<String> {
    let value_after = |text: &str| oracle.evaluate(&position.after(text).unwrap()).unwrap().value;
    let wins = |text: &String| value_after(text) == Value::Loss;
    position.moves().unwrap().into_iter().filter(wins).collect()
}

pub(crate) fn engine(game: &BoundGame, spec: &str) -> Box<dyn AnyEngine> {
    parlour_games::builtin().engine(game, spec, &Limits::default()).unwrap()()
}

/// The engine's move, and the position after it.
pub(crate) fn reply(
    engine: &mut dyn AnyEngine,
    position: &Position,
    history: &str,
) -> (String, Position) {
    let (mut rng, stop, mut text) = (Rng::seeded(1), Stop::default(), String::new());
    let mut turn = Turn::new(&mut rng, &stop);
    turn.history = history;
    engine.choose(position, &mut turn, &mut text).unwrap();
    (text.clone(), after(position, &text))
}

pub(crate) fn after(position: &Position, line: &str) -> Position {
    let mut position = position.clone();
    position.play_line(line).unwrap();
    position
}

/// So many unfinished positions of random games from `root`.
pub(crate) fn samples(root: &Position, count: usize) -> Vec<Position> {
    let (mut rng, mut position, mut found) = (Rng::seeded(1), root.clone(), Vec::new());
    while found.len() < count {
        match position.random_move(&mut rng).filter(|_| !rng.chance(0.03)) {
            Some(text) => {
                found.push(position.clone());
                position.play(&text).unwrap();
            }
            None => position = root.clone(),
        }
    }
    found
}
