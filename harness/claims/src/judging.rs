//! Whether checked facts make a case true or false. They may do neither.

use parlour_files::binary::Fact;
use parlour_rules::{Player, Score, Value};

use crate::game_case::GameCase;

/// False if one part is; else unknown if one is.
pub(crate) fn all(parts: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let both = |one: Option<bool>, other: Option<bool>| match (one, other) {
        (Some(false), _) | (_, Some(false)) => Some(false),
        _ => one.and(other),
    };
    parts.into_iter().fold(Some(true), both)
}

pub(crate) fn agrees<T: PartialEq>(claimed: Option<T>, found: Option<T>) -> Option<bool> {
    claimed.map_or(Some(true), |claimed| Some(claimed == found?))
}

/// All that two true facts say of one position.
pub(crate) fn joined(one: Fact, other: &Fact) -> Fact {
    Fact {
        lower: one.lower.max(other.lower),
        upper: one.upper.into_iter().chain(other.upper).min(),
        nimber: one.nimber.or(other.nimber),
        lengths: one.lengths.or(other.lengths),
        margin: one.margin.or(other.margin),
        ..one
    }
}

/// The least and the most that the side to move gets.
fn bounds(fact: &Fact) -> [Score; 2] {
    let [least, most] = match fact.value() {
        Some(Value::Win) => [Score::WIN, Score::win_in(0)],
        Some(Value::Draw) => [Score::DRAW; 2],
        Some(Value::Loss) => [Score::loss_in(0), Score::LOSS],
        None => [Score::loss_in(0), Score::win_in(0)],
    };
    [
        fact.lower.map_or(least, |lower| lower.max(least)),
        fact.upper.map_or(most, |upper| upper.min(most)),
    ]
}

impl GameCase {
    /// By a `fact` about its position. The winning moves are left out.
    pub(crate) fn holds_by(&self, fact: &Fact) -> Option<bool> {
        let [least, most] = bounds(fact);
        let gets = |player: Player, score: Score| {
            let [least, most] =
                if player == self.position.turn() { [least, most] } else { [-most, -least] };
            (least >= score || most < score).then_some(least >= score)
        };
        let by_winner = self.winner.map(|outcome| match outcome.winner() {
            Some(winner) => gets(winner, self.within.map_or(Score::WIN, Score::win_in)),
            None => all(Player::BOTH.map(|player| gets(player, Score::DRAW))),
        });
        let by_plies = self.plies.map(|plies| {
            let is_possible = |score| (least..=most).contains(&score);
            match self.position.outcome() {
                Some(_) => Some(plies == 0),
                None if [Score::win_in(plies), Score::loss_in(plies)]
                    .into_iter()
                    .any(is_possible) =>
                {
                    (least == most).then_some(true)
                }
                None => Some(false),
            }
        });
        let at_least = self.at_least.map(|(player, value)| gets(player, Score::new(value, None)));
        let (shortest, longest) = fact.lengths.unzip();
        let numbers = [
            agrees(self.margin, fact.margin),
            agrees(self.nimber, fact.nimber),
            agrees(self.shortest, shortest),
            agrees(self.longest, longest),
        ];
        all([by_winner, by_plies, at_least].into_iter().flatten().chain(numbers))
    }
}
