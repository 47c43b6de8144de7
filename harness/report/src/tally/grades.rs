//! An engine's moves against the truth.

use std::collections::BTreeMap;

use parlour_arena::journal::{GameRecord, GameResult, Grading};
use parlour_rules::{Player, Value};

/// Longer distances are counted as this one.
pub(crate) const DISTANCE_LIMIT: u64 = 1000;

/// Moves from some kind of position, and how many of them made its value worse.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MistakeCount {
    pub(crate) moves: u64,
    pub(crate) mistakes: u64,
}

impl MistakeCount {
    fn add(&mut self, mistake: bool) {
        self.moves += 1;
        self.mistakes += u64::from(mistake);
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Grades {
    pub(crate) moves: u64,
    pub(crate) in_won: MistakeCount,
    pub(crate) in_drawn: MistakeCount,
    /// Games in which the engine had the move in a won position.
    pub(crate) won_positions: u64,
    /// Those of them that it won.
    pub(crate) converted: u64,
    /// What its moves took from its margins, in a game that is won on points.
    pub(crate) points_lost: Option<u64>,
    /// Moves in won positions, by the plies to the end with best play.
    pub(crate) by_distance: BTreeMap<u64, MistakeCount>,
    /// Moves in won or drawn positions, by the moves that had been made.
    pub(crate) by_moves_made: BTreeMap<u64, MistakeCount>,
}

impl Grades {
    /// Adds a game that the engine played as `player`.
    pub(super) fn add(
        &mut self,
        grading: &Grading,
        player: Player,
        record: &GameRecord,
        forfeited: bool,
    ) {
        let mut had_a_win = false;
        let mut latest = grading.opening_value().map(|value| value.value_for(player));
        for (made, graded) in (u64::from(record.opening_plies)..).zip(grading.moves()) {
            latest = Some(if graded.mover == player { graded.after } else { !graded.after });
            if graded.mover != player {
                continue;
            }
            self.moves += 1;
            if let Some(points) = graded.points_lost {
                *self.points_lost.get_or_insert(0) += u64::from(points);
            }
            let mistake = graded.after < graded.before;
            match graded.before {
                Value::Loss => continue,
                Value::Draw => self.in_drawn.add(mistake),
                Value::Win => {
                    had_a_win = true;
                    self.in_won.add(mistake);
                    if let Some(distance) = graded.distance {
                        let bin = self.by_distance.entry(distance.min(DISTANCE_LIMIT));
                        bin.or_default().add(mistake);
                    }
                }
            }
            self.by_moves_made.entry(made.min(DISTANCE_LIMIT)).or_default().add(mistake);
        }
        if had_a_win || forfeited && latest == Some(Value::Win) {
            self.won_positions += 1;
            self.converted += u64::from(record.result.value_for(player) == Value::Win);
        }
    }
}

/// The move after which the loser was lost for good, with its ply from 1. There is none in a draw,
/// in a game that was lost from its opening on, or in one given up while it was not lost.
pub(crate) fn losing_move(record: &GameRecord) -> Option<(usize, &str)> {
    let (grading, loser) = (record.grading.as_ref()?, loser(record.result)?);
    let plies = (record.opening_plies as usize..).zip(grading.moves());
    let (index, last_mistake) = plies.filter(|(_, graded)| graded.after < graded.before).last()?;
    let lost = last_mistake.mover == loser && last_mistake.after == Value::Loss;
    Some((index + 1, record.moves.split(' ').nth(index).filter(|_| lost)?))
}

pub(super) fn loser(result: GameResult) -> Option<Player> {
    Player::BOTH.into_iter().find(|&player| result.value_for(player) == Value::Loss)
}
