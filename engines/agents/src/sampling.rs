//! Unfinished positions of a game, drawn independently. They depend only on the game and the seed.

use parlour_rules::{
    AnyGame, AnyRanking, KeyIndex, LOOPING_PLAYOUT_PLIES, Limits, Position, Rank, Result, Rng,
    bail_if, slices_from,
};

/// A game without a ranking is listed if it has no more positions than this, and moves to try.
const MOST_LISTED: usize = 1_000_000;
const MOST_MOVES_TRIED: usize = 30_000_000;
const LONGEST_RANDOM_GAME: usize = 10_000;
/// So many ranks are looked at to learn how many positions one may have.
const PILOT_DRAWS: usize = 4096;

/// Draws positions: uniformly from the game's table if it can, and else from random games.
pub struct Sampler<'a> {
    game: &'a AnyGame,
    source: Source<'a>,
    rng: Rng,
    limits: &'a Limits,
}

enum Source<'a> {
    /// With each slice that can follow the start and the indices in those before it, the sum of all, and the most
    /// positions that one rank has been seen to have.
    Ranks {
        ranking: &'a dyn AnyRanking,
        slices: Vec<(usize, u128)>,
        indices: u128,
        widest: usize,
    },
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
        let source = match game.ranking() {
            Some(ranking) => {
                let following = slices_from(ranking.rank_of(&start)?.slice, &|slice| {
                    ranking.next_slices(slice)
                });
                let (mut slices, mut indices) = (Vec::new(), 0);
                for slice in following {
                    slices.push((slice, indices));
                    indices += u128::from(ranking.lengths()[slice]);
                }
                Source::Ranks { ranking, slices, indices, widest: 1 }
            }
            None => list(start, limits)?.map_or(Source::RandomGames, Source::List),
        };
        let mut sampler = Self { game, source, rng: Rng::from_identity(seed, &["sample"]), limits };
        if game.ranking().is_some() {
            (0..PILOT_DRAWS).for_each(|_| drop(sampler.try_rank()));
        }
        Ok(sampler)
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
        match &self.source {
            Source::Ranks { .. } => loop {
                if let Some(position) = (0..256).find_map(|_| self.try_rank()) {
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

    /// Rejection sampling: a rank and a place, at which there may be no position.
    fn try_rank(&mut self) -> Option<Position> {
        let Source::Ranks { ranking, slices, indices, widest } = &mut self.source else {
            return None;
        };
        let number = self.rng.below_wide(*indices);
        let (slice, before) = slices[slices.partition_point(|&(_, before)| before <= number) - 1];
        let rank = Rank { slice, index: (number - before) as u64 };
        let (count, position) = ranking.one_position_at(rank, self.rng.below(*widest));
        *widest = count.max(*widest);
        position.filter(|position| position.outcome().is_none())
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
