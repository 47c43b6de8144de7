//! An engine as an audit sees it.

use parlour_rules::{
    AnyEngine, Error, ErrorKind, Limits, MoveDistribution, Position, Result, seeded_move,
};

/// So many positions go to an engine at once.
pub(crate) const BATCH: usize = 1024;

/// An engine that is a distribution over moves, or else a function of the position and the seed.
pub struct Agent<'a> {
    /// It is asked about each position once.
    pub engine: &'a mut dyn AnyEngine,
    /// For an engine that gives no distributions.
    pub seed: u64,
    /// Of the whole job.
    pub limits: &'a Limits,
}

impl Agent<'_> {
    /// What it plays in each of the unfinished `positions`. No move at all means that it resigns. `history`
    /// gives the moves that lead to the position at a place.
    pub(crate) fn ask(
        &mut self,
        positions: &[&Position],
        history: &dyn Fn(usize) -> String,
    ) -> Result<Vec<MoveDistribution>> {
        self.limits.check()?;
        if positions.is_empty() {
            return Ok(Vec::new());
        }
        let blame = |error: Error| {
            if error.kind() == ErrorKind::Crashed { error.at("the engine") } else { error }
        };
        self.engine
            .distributions(positions, self.limits)
            .map(|all| all.map_err(blame))
            .unwrap_or_else(|| {
                let ask = |(place, position): (usize, &&Position)| {
                    let chosen = seeded_move(
                        self.engine,
                        position,
                        &|| Ok(history(place)),
                        self.seed,
                        self.limits,
                    )?;
                    Ok(MoveDistribution::Named(
                        chosen.map(|text| (text, 1.0)).into_iter().collect(),
                    ))
                };
                positions.iter().enumerate().map(ask).collect()
            })
    }
}

/// The position after an engine's move, and that move as the game spells it.
pub(crate) fn after(position: &Position, text: &str) -> Result<(Position, String)> {
    let (mut child, mut spelling) = (position.clone(), String::new());
    let place = |error: Error| error.at(format_args!("the engine's move in {}", position.text()));
    child.play_and_record(text, &mut spelling).map_err(place)?;
    Ok((child, spelling))
}
