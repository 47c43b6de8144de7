//! An engine for every game: it makes the move that does best in random playouts.

use std::sync::Arc;

use parlour::EngineEntry;
use parlour::rules::{AnyEngine, Key, Position, Reply, Result, Turn, Value};

const LONGEST_PLAYOUT: usize = 400;

pub fn entry() -> EngineEntry {
    let keys = [Key::new("playouts", "20", "random games after each move")];
    EngineEntry::new("flat", "Flat Monte Carlo", &keys, |_game, params, _limits| {
        let playouts = params.number("playouts", 1..=100_000)?;
        Ok(Arc::new(move || Box::new(Flat { playouts })))
    })
}

struct Flat {
    playouts: u32,
}

impl AnyEngine for Flat {
    fn choose(
        &mut self,
        position: &Position,
        turn: &mut Turn<'_>,
        text: &mut String,
    ) -> Result<Reply> {
        let mut scored = Vec::new();
        for (name, child) in position.options()?.into_iter() {
            let mut wins = 0;
            for _ in (0..self.playouts).take_while(|_| !turn.stop.is_requested()) {
                let mut end = child.clone();
                for _ in 0..LONGEST_PLAYOUT {
                    let Some(next) = end.random_move(turn.rng) else { break };
                    end.play(&next)?;
                }
                wins += u32::from(
                    end.outcome().is_some_and(|end| end.value_for(position.turn()) == Value::Win),
                );
            }
            scored.push((wins, name));
        }
        text.extend(scored.into_iter().max().map(|(_, name)| name));
        Ok(Reply::Moved)
    }
}
