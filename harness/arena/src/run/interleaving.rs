//! The order of play, which goes back and forth between a tournament's games.

use parlour_rules::sort_by;

use crate::journal::Schedule;
use crate::shard::{GameRanges, common, count};

/// A turn at one game adds this fraction to what the run has played there, or at least a pair of seats.
/// So a stopped run has about the same share of each, and engines are seldom set up anew.
const GROWTH: u64 = 16;

/// `missing` in the order of play. The numbers of each game keep their order.
pub(super) fn interleave(schedule: &Schedule, missing: GameRanges) -> GameRanges {
    let (mut turns, mut start) = (Vec::new(), 0);
    for end in schedule.ends() {
        let own =
            common(&GameRanges::from_iter(Some(std::mem::replace(&mut start, end)..end)), &missing);
        let (total, mut done) = (count(&own), 0);
        for mut games in own {
            while !games.is_empty() {
                let next = games.end.min(((games.start + done / GROWTH) | 1) + 1);
                turns.push((done as f64 / total as f64, games.start..next));
                (done, games.start) = (done + next - games.start, next);
            }
        }
    }
    sort_by(&mut turns, |a, b| a.0.total_cmp(&b.0));
    turns.into_iter().map(|(_, games)| games).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::journal::{EngineSetup, GameSetup, Setup};

    #[test]
    fn any_number_of_rounds_takes_few_turns_and_keeps_the_games_level() {
        for rounds in [1, 50, 1_000_000_000_000] {
            let mut setup = Setup { rounds, ..Setup::default() };
            setup.engines = ["a", "b"].map(EngineSetup::new).into();
            setup.games = ["x", "y", "z"].map(|game| GameSetup::new(game, game)).into();
            let schedule = Schedule::new(&setup).unwrap();
            let turns = interleave(&schedule, GameRanges::from_iter(Some(0..schedule.total())));
            let mut played = [0; 3];
            for (turn, games) in turns.iter().enumerate() {
                assert_eq!(games.start, 2 * rounds * (turn as u64 % 3) + played[turn % 3]);
                played[turn % 3] += games.end - games.start;
            }
            assert!(played == [2 * rounds; 3] && turns.len() < 1500);
        }
    }
}
