//! A range with no end: the positions whose sizes grow by fixed steps.

use parlour_check::{Checked, EmptyBoard, HeapGame, SproutsStart, Theory};
use parlour_files::binary::Fact;
use parlour_rules::{Error, Outcome, Result, Score, Spec};

use crate::claim::Claim;
use crate::game_case::GameCase;
use crate::range::Cases;
use crate::template::{mentions, slopes};

/// The cases with fewer counters than this are tried before a period is sought.
const FEW_COUNTERS: u64 = 300;
const FEW_IN_MISERE_PLAY: u64 = 30;

const NO_THEORY: &str = "only the heaps of an octal game, the petals of Daisy, the size of Hex or the spots \
    of Sprouts can range with no end, each as a number or a term such as {7n+2}";

impl Claim {
    /// If its range has no end: by how much each size grows from its `first` case to the next.
    pub(crate) fn steps(&self, first: &GameCase) -> Result<Option<Vec<u64>>> {
        let Cases::Endless { key: variable, .. } = &self.range.cases else { return Ok(None) };
        let refusal = || Error::input(NO_THEORY).at(&self.place);
        let (size_key, keys, asserted) = theory_of(first).ok_or_else(refusal)?;
        for (key, text) in &self.texts {
            let is_term = ["shortest", "longest"].contains(key)
                && slopes(&text.value).is_some_and(|terms| terms.len() == 1);
            let cause = if !keys.split(' ').any(|own| own == *key) {
                format!("over a range with no end, a claim about this game gives only {asserted}")
            } else if mentions(&text.value, variable) && !is_term && *key != "position" {
                "over a range with no end, this cannot depend on the variable so".into()
            } else {
                continue;
            };
            return Err(Error::input(cause).at(&text.place));
        }
        let mut spec = self.game.value.parse::<Spec>().map_err(|_| refusal())?;
        if self.sets_key(variable) {
            spec = spec.with(variable, format_args!("{{{variable}}}"));
        }
        let position = self.text("position").map(|text| text.value.trim_end_matches(":o"));
        let sets_rules = |(key, value): &(String, String)| {
            mentions(value, variable) && (key != size_key || position.is_some())
        };
        let sizes =
            position.or(spec.get(size_key)).filter(|_| !spec.settings().iter().any(sets_rules));
        let steps = sizes.and_then(slopes).filter(|steps| steps.iter().any(|&step| step > 0));
        let steps = steps.ok_or_else(refusal)?;
        Ok(Some(if size_key == "size" && steps.len() == 1 { steps.repeat(2) } else { steps }))
    }
}

/// The key of the game's sizes, the keys that a claim may have, and what those assert.
fn theory_of(case: &GameCase) -> Option<(&'static str, &'static str, &'static str)> {
    let (game, start) = (case.game.any(), case.game.any().start().text());
    let (who, who_or_nimber) = ("who wins the start", "who wins the start, or its nimber");
    Some(match HeapGame::of(game) {
        Some(HeapGame { code: None, .. }) => return None,
        Some(HeapGame { is_daisy: true, misere: true, .. }) => {
            ("petals", "winner at_least player", who)
        }
        Some(HeapGame { is_daisy: true, .. }) => {
            ("petals", "winner at_least player nimber", who_or_nimber)
        }
        Some(HeapGame { misere: true, .. }) => ("heaps", "position winner at_least player", who),
        Some(_) => ("heaps", "position winner at_least player nimber", who_or_nimber),
        None if EmptyBoard::of(game, &start).is_some() => ("size", "winner at_least player", who),
        None => SproutsStart::of(game, &start).map(|_| {
            ("spots", "shortest longest", "the shortest and the longest game from the start")
        })?,
    })
}

/// How many cases, from the `first`, are small.
pub(crate) fn small_cases(first: &GameCase, steps: &[u64]) -> Result<u64> {
    let Some(game) = HeapGame::of(first.game.any()) else { return Ok(0) };
    let sum = |sizes: &[u64]| sizes.iter().copied().fold(0, u64::saturating_add);
    let few = if game.misere { FEW_IN_MISERE_PLAY } else { FEW_COUNTERS };
    Ok(few.saturating_sub(sum(&game.heaps(&first.position.text())?)).div_ceil(sum(steps).max(1)))
}

/// The value and the nimber that are claimed of every case. These games have no draws.
pub(crate) fn claim_of(case: &GameCase) -> Fact {
    let outcome = case.winner.or(case.at_least.map(|(player, _)| Outcome::win(player)));
    let score = outcome.map(|outcome| Score::new(outcome.value_for(case.position.turn()), None));
    score.into_iter().fold(Fact { nimber: case.nimber, ..Fact::default() }, Fact::with_score)
}

/// Why the cases that were `checked` stand for all, as the end of a sentence.
pub(crate) fn reason(checked: &Checked) -> String {
    match &checked.theory {
        Some(Theory::Heaps(heaps)) if let Some((start, length)) = heaps.period_of_starts() => {
            let quotient = heaps
                .quotient_order()
                .map(|order| format!(", in a misere quotient of order {order}"));
            format!(
                ", as the values have period {length} from {start}{}",
                quotient.unwrap_or_default()
            )
        }
        Some(Theory::Sprouts(_)) => ", by two replayed games and the bounds that they reach".into(),
        _ => ", by a theorem".into(),
    }
}
