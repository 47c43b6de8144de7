use std::array;

use parlour_rules::{Player, Value};

use crate::Counts;

/// All results between two engines in one game, from the side of the one called `engine`.
///
/// ```
/// # use parlour_rules::{Player, Value};
/// # use parlour_stats::{Counts, Pairing};
/// let mut pairing = Pairing::new(0, 0, 1);
/// pairing.add_pair(Value::Win, Value::Draw);
/// assert_eq!(pairing.counts(), Counts::Pairs([0, 0, 0, 1, 0]));
/// assert_eq!(pairing.seat(Player::Second), [0, 1, 0]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairing {
    pub(super) game: usize,
    pub(super) engine: usize,
    pub(super) opponent: usize,
    /// By seat and result.
    pub(super) singles: [[u64; 3]; 2],
    /// By the result as the first mover, and as the second.
    pub(super) pairs: [[u64; 3]; 3],
}

impl Pairing {
    /// No results yet. Games and engines are numbered from 0.
    pub fn new(game: usize, engine: usize, opponent: usize) -> Self {
        Self { game, engine, opponent, singles: [[0; 3]; 2], pairs: [[0; 3]; 3] }
    }

    /// Adds `count` independent games in which the engine had `seat` and got `result`.
    pub fn add_games(&mut self, seat: Player, result: Value, count: u64) {
        self.singles[seat.index()][result as usize] += count;
    }

    /// Adds the engine's two results from one opening, which count as one sample.
    pub fn add_pair(&mut self, as_first: Value, as_second: Value) {
        self.pairs[as_first as usize][as_second as usize] += 1;
    }

    /// The engine's losses, draws and wins in `seat`.
    pub fn seat(&self, seat: Player) -> [u64; 3] {
        array::from_fn(|result| {
            let paired = (0..3).map(|other| match seat {
                Player::First => self.pairs[result][other],
                Player::Second => self.pairs[other][result],
            });
            self.singles[seat.index()][result] + paired.sum::<u64>()
        })
    }

    /// The engine's losses, draws and wins in both seats.
    pub fn results(&self) -> [u64; 3] {
        let [first, second] = Player::BOTH.map(|seat| self.seat(seat));
        array::from_fn(|result| first[result] + second[result])
    }

    /// The whole pairs if there are any, else the single games.
    pub fn counts(&self) -> Counts {
        match self.pairs_by_points() {
            [0, 0, 0, 0, 0] => Counts::Games(self.results()),
            by_points => Counts::Pairs(by_points),
        }
    }

    /// By half points, from 0 to 4.
    pub(super) fn pairs_by_points(&self) -> [u64; 5] {
        let mut by_points = [0; 5];
        for (first, row) in self.pairs.iter().enumerate() {
            row.iter().enumerate().for_each(|(second, count)| by_points[first + second] += count);
        }
        by_points
    }
}
