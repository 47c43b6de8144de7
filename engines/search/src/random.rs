use parlour_rules::{Engine, Game, MoveDistribution, Result, Turn};

/// Plays each listed move with the same probability.
pub struct Random<G: Game> {
    scratch: Vec<G::Move>,
}

impl<G: Game> Default for Random<G> {
    fn default() -> Self {
        Self { scratch: Vec::new() }
    }
}

impl<G: Game> Engine<G> for Random<G> {
    fn choose(&mut self, game: &G, state: &G::State, turn: &mut Turn<'_>) -> Result<G::Move> {
        Ok(game.random_move(state, turn.rng, &mut self.scratch))
    }

    fn distribution(&self, _: &G, _: &G::State) -> Option<Result<MoveDistribution>> {
        Some(Ok(MoveDistribution::Uniform))
    }
}
