//! Checked facts in words.

use parlour_check::{Checked, LineEnd, Theory};
use parlour_files::binary::{Fact, Header, Purpose};
use parlour_rules::text::counted;
use parlour_rules::{Outcome, Player, Score, Value};

pub(crate) const NO_STRATEGY: &str = "the theorem shows that the win exists, but gives no strategy";

/// Of a game's full spec.
pub(crate) fn is_misere(game: &str) -> bool {
    game.split([':', ',']).any(|setting| setting == "misere=true")
}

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

/// What `fact` says, of a position of `game` in which `mover` is to move. A position's text need not tell
/// which player that is.
pub(crate) fn describe(fact: &Fact, mover: Option<Player>, game: &str) -> String {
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
        let bounds = [(true, fact.lower), (false, fact.upper.map(|upper| -upper))];
        for (is_mover, score) in bounds.into_iter().filter_map(|(side, score)| Some((side, score?)))
        {
            let who = match (mover, is_mover) {
                (Some(mover), _) => format!("the {} player", if is_mover { mover } else { !mover }),
                (None, true) => "the side to move".into(),
                (None, false) => "the other side".into(),
            };
            parts.push(match score {
                Score::DRAW => format!("{who} gets at least a draw"),
                _ => format!("{who} scores at least {score}"),
            });
        }
    }
    let name = if is_misere(game) { "misere Grundy value" } else { "nimber" };
    parts.extend(fact.nimber.map(|nimber| format!("{name} {nimber}")));
    let lengths = |(shortest, longest)| format!("games last {shortest} to {}", plies(longest));
    parts.extend(fact.lengths.map(lengths));
    parts.join("; ")
}

pub(crate) fn moves<'a>(moves: impl Iterator<Item = &'a String>) -> String {
    let list = Vec::from_iter(moves.map(String::as_str)).join(" ");
    if list.is_empty() { "none".into() } else { list }
}

/// What a solver put in `header`, if it says anything of its position or of a period.
pub(crate) fn describe_unchecked(header: &Header, mover: Player) -> Option<String> {
    let said = describe(&header.claims[0], Some(mover), &header.game);
    let values =
        if is_misere(&header.game) { "images in the misere quotient" } else { "Grundy values" };
    let period = header
        .period
        .map(|(start, length)| format!("the {values} have period {length} from heap {start}"));
    if said.is_empty() || header.all_sizes { period } else { Some(said) }
}

/// The period of an octal game and the order of its misere quotient, as far as they are checked.
pub(crate) fn describe_heaps(checked: &Checked) -> Option<String> {
    let Some(Theory::Heaps(theory)) = &checked.theory else { return None };
    let whose = if theory.game().is_daisy { " of Kayles" } else { "" };
    let period =
        checked.header.period.map(|(start, length)| format!("period {length} from heap {start}"));
    Some(
        match (theory.quotient_order().map(|order| counted(order, ["element", "elements"])), period)
        {
            (Some(order), Some(period)) => {
                format!("the misere quotient{whose} has {order}, and {period}")
            }
            (Some(order), None) => {
                format!("for the heaps that it lists, the misere quotient{whose} has {order}")
            }
            (None, period) => format!("the Grundy values{whose} have {}", period?),
        },
    )
}

fn describe_all_sizes(checked: &Checked) -> String {
    let steps = checked.header.steps_of_sizes();
    let sizes = match &checked.theory {
        Some(Theory::Sprouts(_)) => {
            return "for all sizes: each further spot adds 2 plies to the shortest, and 3 to the longest".into();
        }
        Some(Theory::Heaps(theory)) if steps == [1] => {
            let larger = if theory.game().is_daisy { "number of petals" } else { "heap" };
            return format!("the same holds for all sizes: for every larger {larger} too");
        }
        Some(Theory::Heaps(theory)) if theory.game().is_daisy => "petals",
        Some(Theory::Heaps(_)) => "heaps",
        _ => "columns and rows",
    };
    let steps = Vec::from_iter(steps.iter().map(u64::to_string)).join(" and ");
    format!(
        "the same holds for all sizes that follow when the {sizes} grow by {steps}, any number of times"
    )
}

/// All that the checker has established of a file's first position, and no more.
pub fn describe_checked(checked: &Checked) -> String {
    let (header, root) = (&checked.header, &checked.header.claims[0]);
    let mut parts = vec![describe(root, None, &header.game)];
    let is_bound =
        root.exact().is_none() && root.lower.or(root.upper).and_then(Score::plies) > Some(0);
    match header.purpose {
        Purpose::Table => {
            let measure = if root.margin.is_some() { "margin" } else { "distance" };
            parts.push(format!("every position of the table has its true value and {measure}"))
        }
        Purpose::Strategy => parts.push("by the strategy in the file, whatever the replies".into()),
        _ => parts.extend(is_bound.then(|| {
            "that is a bound: that nothing is faster was at most searched, not checked".into()
        })),
    }
    parts.extend(header.all_sizes.then(|| describe_all_sizes(checked)));
    let has_no_strategy =
        checked.lemmas.iter().any(|lemma| parlour_check::NO_STRATEGY.contains(lemma));
    parts.extend(has_no_strategy.then(|| NO_STRATEGY.into()));
    parts.extend(header.every_move.then(|| "the value after every move".into()));
    parts.extend(checked.lost_sets.map(|lost| format!("{lost} of the sets of its coins are lost")));
    parts.extend(describe_heaps(checked));
    parts.extend(checked.line_end.map(|end| {
        let end = match end {
            LineEnd::Over(value) => format!("ends in a {value} for the side that began it"),
            LineEnd::Repeats if header.symmetry => "repeats a position, up to symmetry".into(),
            LineEnd::Repeats => "repeats a position".into(),
            _ => "does not end the game".into(),
        };
        format!("a line of {} legal moves, which {end}", header.line.len() - 1)
    }));
    parts.retain(|part| !part.is_empty());
    parts.join("; ")
}
