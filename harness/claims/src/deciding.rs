//! Deciding one case of a claim about a game.

use std::cell::RefCell;
use std::collections::BTreeSet;

use parlour_check::{Checked, LineEnd, Rules, Task, with_rules};
use parlour_files::binary::Fact;
use parlour_prove::{Certifier, Failure, Question, Strategy};
use parlour_rules::{AnyOracle, Error, Knowledge, Limits, Outcome, Position, Result, Value};

use crate::counterexample::Counterexample;
use crate::game_case::GameCase;
use crate::verdict::Decision;
use crate::words;

pub(crate) fn about_position(
    case: &GameCase,
    certifier: &mut Certifier<'_>,
    limits: &Limits,
) -> Result<Decision> {
    let (game, position) = (case.game.any(), &case.position);
    let mut question = Question::default();
    question.value = case.winner.is_some();
    question.distance = case.plies.is_some();
    question.margin = case.margin.is_some();
    question.nimber = case.nimber.is_some();
    question.every_move = case.winning_moves.is_some();
    question.lengths = case.shortest.or(case.longest).is_some();
    let first_oracle = RefCell::new(None::<AnyOracle>);
    let oracles = |knowledge: Knowledge| {
        let oracle = case.game.oracle_knowing(position, knowledge, limits)?;
        first_oracle.borrow_mut().get_or_insert_with(|| oracle.clone());
        Ok(oracle)
    };
    let checked = certifier.certify(position, question, &oracles)?;

    let root = &checked.header.claims[0];
    let mut text = words::describe(root, Some(position.turn()));
    let mut disputed_move = None;
    if let Some(claimed) = &case.winning_moves {
        let winning = winning_moves(position, &checked.header.claims[1..])?;
        let dispute = Dispute { claimed, winning: &winning, by_equivalence: game.merges_moves() };
        disputed_move = with_rules(game, true, dispute)?;
        text += &format!("; winning moves: {}", words::moves(winning.iter().map(|(text, _)| text)));
    }
    let plies = position.outcome().map(|_| 0).or_else(|| root.exact()?.plies());
    let agree = |claimed: Option<u64>, found: Option<u64>| claimed.is_none() || claimed == found;
    let holds = case.winner.is_none_or(|winner| {
        Some(winner) == root.value().map(|value| value.outcome(position.turn()))
    }) && agree(case.plies, plies)
        && case.margin.is_none_or(|margin| root.margin == Some(margin))
        && agree(case.nimber, root.nimber)
        && agree(case.shortest, root.lengths.map(|(shortest, _)| shortest))
        && agree(case.longest, root.lengths.map(|(_, longest)| longest))
        && disputed_move.is_none();

    let opening = disputed_move.as_deref();
    let counterexample = match first_oracle.into_inner() {
        _ if holds => None,
        Some(oracle) => Some(Counterexample::best_play(game, position, opening, &oracle, limits)?),
        None => Some(Counterexample::new(game, position, &[], text.clone())),
    };
    Ok(Decision { holds, text, facts: checked.facts, lemmas: checked.lemmas, counterexample })
}

/// The listed moves that win, by the checked `claims` about the positions after them.
fn winning_moves(position: &Position, claims: &[Fact]) -> Result<Vec<(String, Position)>> {
    let options = position.options()?.into_iter().zip(claims);
    let wins = |((_, child), claim): &((String, Position), &Fact)| {
        claim.value().map(|value| value.outcome(child.turn()))
            == Some(Outcome::win(position.turn()))
    };
    Ok(options.filter(wins).map(|(option, _)| option).collect())
}

/// Finds a claimed move that does not win, or else a winning move that is not claimed.
struct Dispute<'a> {
    claimed: &'a [(String, Position)],
    winning: &'a [(String, Position)],
    /// Where the game lists one move of each kind, a move stands for all that are equivalent to it.
    by_equivalence: bool,
}

impl Task for Dispute<'_> {
    type Output = Option<String>;

    fn run<R: Rules>(self, rules: &R) -> Result<Option<String>> {
        let identity = |(text, after): &(String, Position)| match self.by_equivalence {
            true => Ok((None, Some(rules.key(&rules.parse(&after.text())?)))),
            false => Ok((Some(text.clone()), None)),
        };
        for (these, those) in [(self.claimed, self.winning), (self.winning, self.claimed)] {
            let those = those.iter().map(identity).collect::<Result<BTreeSet<_>>>()?;
            for option in these {
                if !those.contains(&identity(option)?) {
                    return Ok(Some(option.0.clone()));
                }
            }
        }
        Ok(None)
    }
}

pub(crate) fn about_period(case: &GameCase, certifier: &mut Certifier<'_>) -> Result<Decision> {
    let checked = certifier.certify_period(None)?;
    let (start, length) =
        checked.header.period.ok_or_else(|| Error::undecided("no period was found"))?;
    let holds = case.period.is_none_or(|period| period == length)
        && case.preperiod.is_none_or(|preperiod| preperiod == start);
    let text = format!("the Grundy values have period {length} from heap {start}");
    Ok(Decision { holds, text, facts: checked.facts, lemmas: checked.lemmas, counterexample: None })
}

pub(crate) fn about_strategy(
    case: &GameCase,
    strategy: &mut dyn Strategy,
    symmetry: bool,
    certifier: &mut Certifier<'_>,
) -> Result<Decision> {
    let (game, position) = (case.game.any(), &case.position);
    let strategist = case.winner.and_then(Outcome::winner).unwrap_or(position.turn());
    let replay = certifier.replay_strategy(position, (strategy, strategist), symmetry)?;
    let Checked { header, facts, lemmas, line_end, .. } = replay.checked;
    let Some((failure, steps)) = replay.failure else {
        let claim = words::describe(&header.claims[0], Some(position.turn()));
        let text = format!("by this strategy {claim}, whatever the replies");
        return Ok(Decision { holds: true, text, facts, lemmas, counterexample: None });
    };
    let for_strategist = |value: Value| value.outcome(position.turn()).value_for(strategist);
    let after = words::plies(steps.len() as u64);
    let text = match (failure, line_end) {
        (Failure::Ends(value), Some(LineEnd::Over(seen))) if for_strategist(seen) == value => {
            let verb = if value == Value::Draw { "only draws" } else { "loses" };
            format!("the strategy {verb} in {after}")
        }
        (Failure::NoAnswer(last), Some(LineEnd::Open)) => {
            format!("the strategy has no move for {last}, after {after}")
        }
        (Failure::Endless, Some(LineEnd::Repeats)) => {
            format!("the strategy lets play repeat, after {after}")
        }
        _ => return Err(Error::failed("the checker sees the strategy's line end otherwise")),
    };
    let counterexample = Some(Counterexample::new(game, position, &steps, text.clone()));
    Ok(Decision { holds: false, text, facts, lemmas, counterexample })
}
