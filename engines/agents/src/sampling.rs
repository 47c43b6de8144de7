//! Unfinished positions of a game, drawn independently. They depend only on the game and the seed.

use parlour_rules::{
    AnyGame, KeyIndex, LOOPING_PLAYOUT_PLIES, Limits, Position, RankSampler, Result, Rng, bail_if,
};

/// A game without a ranking is listed if it has no more positions than this, and moves to try.
const MOST_LISTED: usize = 1_000_000;
const MOST_MOVES_TRIED: usize = 30_000_000;
const LONGEST_RANDOM_GAME: usize = 10_000;

/// Draws positions: uniformly from the game's table if it can, and else from random games.
pub struct Sampler<'a> {
    game: &'a AnyGame,
    source: Source<'a>,
    rng: Rng,
    limits: &'a Limits,
}

enum Source<'a> {
    Ranks(RankSampler<'a>),
    List(Positions),
    RandomGames,
}

/// The unfinished positions in breadth-first order, and the parent and the move that first led to each.
struct Positions {
    positions: Vec<Position>,
    arrivals: Vec<(u32, u32)>,
}

impl<'a> Sampler<'a> {
    /// Lists the positions, if that is how they are drawn.
    ///
    /// # Errors
    /// If the game is over at the start, or the limits run out.
    pub fn new(game: &'a AnyGame, seed: u64, limits: &'a Limits) -> Result<Self> {
        let start = game.start();
        bail_if!(start.outcome().is_some(), "{} is over before any move", game.spec());
        let mut rng = Rng::from_identity(seed, &["sample"]);
        let source = match game.ranking() {
            Some(ranking) => Source::Ranks(RankSampler::new(ranking, &start, &mut rng)?),
            None => list(start, limits)?.map_or(Source::RandomGames, Source::List),
        };
        Ok(Self { game, source, rng, limits })
    }

    /// Whether every position of the game's table is as likely as any other.
    pub fn is_uniform(&self) -> bool {
        !matches!(self.source, Source::RandomGames)
    }

    /// The next position, and the moves to it if they are wanted and known.
    ///
    /// # Errors
    /// If the limits run out.
    pub fn draw(&mut self, wants_history: bool) -> Result<(Position, String)> {
        match &mut self.source {
            Source::Ranks(sampler) => loop {
                let mut tries = (0..256).filter_map(|_| sampler.try_position(&mut self.rng));
                if let Some(position) = tries.find(|position| position.outcome().is_none()) {
                    return Ok((position, String::new()));
                }
                self.limits.check()?;
            },
            Source::List(list) => {
                let number = self.rng.below(list.positions.len());
                Ok((
                    list.positions[number].clone(),
                    if wants_history { list.history(number)? } else { String::new() },
                ))
            }
            Source::RandomGames => self.of_random_game(),
        }
    }

    fn of_random_game(&mut self) -> Result<(Position, String)> {
        self.limits.check()?;
        let longest =
            if self.game.can_repeat() { LOOPING_PLAYOUT_PLIES } else { LONGEST_RANDOM_GAME };
        let (mut position, mut line, mut drawn) =
            (self.game.start(), Vec::new(), (self.game.start(), 0));
        while let Some(text) = position.random_move(&mut self.rng).filter(|_| line.len() < longest)
        {
            if self.rng.below(line.len() + 1) == 0 {
                drawn = (position.clone(), line.len());
            }
            position.play(&text)?;
            line.push(text);
        }
        Ok((drawn.0, line[..drawn.1].join(" ")))
    }
}

/// `None` if there are too many.
fn list(start: Position, limits: &Limits) -> Result<Option<Positions>> {
    if start.class_count_estimate().is_some_and(|classes| classes > MOST_LISTED as f64) {
        return Ok(None);
    }
    let (mut seen, mut text, mut tried) = (KeyIndex::default(), start.text(), 0);
    seen.insert(text.as_bytes());
    let (mut positions, mut arrivals, mut done) = (vec![start], vec![(0, 0)], 0);
    while let Some(position) = positions.get(done).cloned() {
        limits.check()?;
        let mut place = 0;
        let listed = position.for_each_child(&mut |child, _| {
            text = child.text();
            if child.outcome().is_none() && seen.insert(text.as_bytes()).1 {
                positions.push(child.clone());
                arrivals.push((done as u32, place));
            }
            place += 1;
            Ok(())
        });
        // A long position counts as several moves.
        tried += place as usize * (1 + text.len() / 32);
        if listed.is_err() || positions.len() > MOST_LISTED || tried > MOST_MOVES_TRIED {
            return Ok(None);
        }
        done += 1;
    }
    Ok(Some(Positions { positions, arrivals }))
}

impl Positions {
    fn history(&self, mut number: usize) -> Result<String> {
        let mut moves = Vec::new();
        while number > 0 {
            let (parent, place) = self.arrivals[number];
            number = parent as usize;
            moves.push(self.positions[number].moves()?.swap_remove(place as usize));
        }
        moves.reverse();
        Ok(moves.join(" "))
    }
}
