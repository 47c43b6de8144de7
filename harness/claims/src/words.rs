//! Checked facts in words.

use parlour_files::binary::Fact;
use parlour_rules::text::counted;
use parlour_rules::{Outcome, Player, Score, Value};

pub(crate) fn plies(count: u64) -> String {
    counted(count, ["ply", "plies"])
}

/// Such as ` by 3`, or nothing for a draw.
pub(crate) fn by_margin(margin: Option<i32>) -> String {
    margin
        .filter(|&margin| margin != 0)
        .map_or(String::new(), |margin| format!(" by {}", margin.unsigned_abs()))
}

pub(crate) fn outcome(outcome: Outcome) -> String {
    outcome.winner().map_or("a draw".into(), |winner| format!("the {winner} player wins"))
}

/// What `fact` says, of a position in which `mover` is to move. A position's text need not tell
/// which player that is.
pub fn describe(fact: &Fact, mover: Option<Player>) -> String {
    let mut parts = Vec::new();
    if let Some(value) = fact.value() {
        let bound = if value == Value::Win { fact.lower } else { fact.upper };
        let distance = match bound.and_then(Score::plies) {
            _ if fact.margin.is_some() => by_margin(fact.margin),
            Some(count) if fact.exact().is_some() || count == 0 => {
                format!(" in exactly {}", plies(count))
            }
            Some(count) => format!(" within {}", plies(count)),
            None => String::new(),
        };
        let result = match (mover, value) {
            (Some(mover), _) => outcome(value.outcome(mover)),
            (None, Value::Draw) => outcome(Outcome::DRAW),
            (None, Value::Win) => "the side to move wins".into(),
            (None, Value::Loss) => "the side to move loses".into(),
        };
        parts.push(result + &distance);
    } else {
        parts.extend(fact.lower.map(|score| format!("the side to move scores at least {score}")));
        parts.extend(fact.upper.map(|score| format!("the side to move scores at most {score}")));
    }
    parts.extend(fact.nimber.map(|nimber| format!("nimber {nimber}")));
    let lengths = |(shortest, longest)| format!("games last {shortest} to {}", plies(longest));
    parts.extend(fact.lengths.map(lengths));
    parts.join("; ")
}

pub(crate) fn moves<'a>(moves: impl Iterator<Item = &'a String>) -> String {
    let list = Vec::from_iter(moves.map(String::as_str)).join(" ");
    if list.is_empty() { "none".into() } else { list }
}
