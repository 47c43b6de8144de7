//! What a claim really says, in words that are generated from its keys.

use parlour_rules::Spec;

use crate::claim::Claim;
use crate::template::mentions;

/// For each key, what it asserts. `_` stands for its value.
const ASSERTIONS: [(&str, &str); 26] = [
    ("winner", "the winner is _"),
    ("at_least", "gets at least a _"),
    ("margin", "the first player's final lead is _"),
    ("plies", "best play lasts exactly _ plies"),
    ("nimber", "the nimber is _"),
    ("nimbers", "the nimbers are, in order: _"),
    ("winning_moves", "the winning moves are exactly: _"),
    ("shortest", "the shortest game lasts _ plies"),
    ("longest", "the longest game lasts _ plies"),
    ("period", "the Grundy values have the least period _"),
    ("preperiod", "the Grundy values repeat from heap _, and from no smaller one"),
    ("quotient_order", "the misere quotient has _ elements"),
    ("secret", "the secret is _"),
    ("replies", "the replies are: _"),
    ("steps", "the fewest steps are _"),
    ("within", "it can be done within _ steps"),
    ("total", "the least total is _"),
    ("optimum", "the best value is _"),
    ("solutions", "there are _ shortest solutions"),
    ("solution", "one solution is _"),
    ("reachable", "_ positions can be reached"),
    ("best_moves", "the best moves are exactly: _"),
    ("best_move_count", "there are _ best moves"),
    ("value", "the value for the first player is _"),
    ("guarantee", "its guarantee is _"),
    ("exploitability", "its exploitability is _"),
];

/// What a claim is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic {
    Game,
    Matrix,
    Arrangement,
    OtherPuzzle,
}

impl Claim {
    /// `specs` are the full specs of its cases.
    pub(crate) fn in_words(&self, specs: &[Spec], topic: Topic) -> String {
        let value = |key| self.text(key).map(|text| text.value.trim());
        let mut setting = vec![format!("in {}", self.full_game(specs))];
        let start = (topic != Topic::Arrangement).then(|| "from the start".into());
        setting.extend(value("position").map(|text| format!("from the position {text}")).or(start));
        setting.extend(
            value("moves")
                .filter(|moves| !moves.is_empty())
                .map(|moves| format!("after the moves {moves}")),
        );
        setting.extend(self.range.in_words());

        let mut parts =
            Vec::from_iter(value("strategy").map(|name| self.strategy_in_words(name, topic)));
        let (winner, has_strategy) = (value("winner").map(str::to_lowercase), !parts.is_empty());
        let player = value("player").unwrap_or_default().to_lowercase();
        let misere = specs.iter().filter(|spec| spec.get("misere") == Some("true")).count();
        for (key, usual) in ASSERTIONS {
            let words = match (key, winner.as_deref()) {
                ("winner", Some("first")) => "the first player wins",
                ("winner", Some("second")) => "the second player wins",
                ("winner", Some("draw")) => "it is a draw",
                ("at_least", _) if has_strategy => continue,
                ("at_least", _) => &format!("the {player} player {usual}"),
                ("nimber" | "nimbers", _) if misere == specs.len() => {
                    &usual.replace("nimber", "misere Grundy value")
                }
                ("nimber" | "nimbers", _) if misere > 0 => {
                    &format!("{usual} (in misere play, read misere Grundy value)")
                }
                ("period" | "preperiod", _) if misere == specs.len() => {
                    &usual.replace("Grundy values", "images in the misere quotient")
                }
                ("period" | "preperiod", _) if misere > 0 => {
                    &format!("{usual} (in misere play, the images in the quotient)")
                }
                ("within", _) if topic == Topic::Game => "the win takes at most _ plies",
                ("solutions", _)
                    if value(key).is_some_and(|own| own.eq_ignore_ascii_case("some")) =>
                {
                    "there is a solution"
                }
                ("solutions", _) if topic == Topic::Arrangement => "the number of solutions is _",
                ("margin", Some("first" | "draw") | None) => usual,
                ("margin", _) => "the margin is _",
                ("steps", _) if value(key).is_some_and(is_impossible) && !has_strategy => {
                    "it is impossible"
                }
                ("steps", _) if has_strategy => "it takes _ steps at worst",
                ("within", _) if has_strategy => "it takes at most _ steps",
                ("total", _) if has_strategy => "its total is _",
                _ => usual,
            };
            parts.extend(
                value(key)
                    .map(|text| words.replace('_', if text.is_empty() { "none" } else { text })),
            );
        }
        format!("{}: {}", setting.join(", "), parts.join("; "))
    }

    fn strategy_in_words(&self, name: &str, topic: Topic) -> String {
        match topic {
            Topic::Game => {
                let side =
                    if self.text("winner").is_some() { "the winner" } else { "the side to move" };
                let symmetry = if self.has_symmetry() { ", up to symmetry," } else { "" };
                let value = |key| self.text(key).map(|text| text.value.trim().to_lowercase());
                let aim = match value("player").zip(value("at_least")) {
                    Some((player, value)) => {
                        format!("gets at least a {value} for the {player} player")
                    }
                    None => format!("wins for {side}"),
                };
                format!("the strategy {name}{symmetry} {aim} against every reply")
            }
            Topic::Matrix => {
                let player = self.text("player").map_or("first", |text| &text.value);
                let has_number = self.text("guarantee").or(self.text("exploitability")).is_some();
                let verb = if has_number { "is played" } else { "is optimal" };
                format!("the {player} player's mix {name} {verb}")
            }
            _ => format!("the strategy {name} always succeeds"),
        }
    }

    /// The spec with every key, and with a placeholder where a variable sets one.
    fn full_game(&self, specs: &[Spec]) -> String {
        let (first, bindings) = (&specs[0], &self.bindings()[0]);
        let written = self.game.value.parse::<Spec>().ok();
        let Some(written) = written.filter(|written| written.name() == first.name()) else {
            return self.game.value.clone();
        };
        let keys = bindings
            .iter()
            .map(|(variable, _)| variable)
            .filter(|variable| self.sets_key(variable));
        let written = keys.fold(written, |spec, key| spec.with(key, format_args!("{{{key}}}")));
        let is_open = |value: &str| bindings.iter().any(|(variable, _)| mentions(value, variable));
        let fixed = first
            .settings()
            .iter()
            .filter(|(key, value)| specs.iter().all(|spec| spec.get(key) == Some(value)));
        // A key that only follows from another, as a start may from a size, is left out.
        let open = written.settings().iter().filter(|(_, value)| is_open(value));
        let bare = first.name().parse().unwrap_or_else(|_| first.clone());
        let in_order = first.settings().iter().filter(|(key, _)| {
            written.get(key).is_some() || fixed.clone().any(|(own, _)| own == key)
        });
        in_order
            .chain(open)
            .fold(bare, |spec: Spec, (key, value)| spec.with(key, value))
            .to_string()
    }
}

pub(crate) fn is_impossible(steps: &str) -> bool {
    ["impossible", "none"].iter().any(|word| word.eq_ignore_ascii_case(steps))
}
