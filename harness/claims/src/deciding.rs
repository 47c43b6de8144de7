//! Deciding one case of a claim about a game.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use parlour_check::{Checked, LineEnd, Rules, Task, Theory, with_rules};
use parlour_files::binary::{Fact, FileReader};
use parlour_prove::{Aim, Failure, Question, Replay, Strategy};
use parlour_rules::{AnyOracle, Error, Knowledge, Outcome, Position, Result, Value};

use crate::counterexample::Counterexample;
use crate::game_case::GameCase;
use crate::judging::{agrees, all, joined};
use crate::proofs::Proofs;
use crate::stored::StoredGame;
use crate::verdict::Decision;
use crate::words;

/// The claims that the checker has accepted, by position.
type Known = HashMap<String, Fact>;

struct Finding {
    holds: bool,
    text: String,
    /// A move that is claimed to win and does not, or the reverse.
    disputed_move: Option<String>,
}

pub(crate) fn about_position(case: &GameCase, proofs: &mut Proofs<'_>) -> Result<Decision> {
    let (game, position, limits) = (case.game.any(), &case.position, proofs.limits);
    let (mut known, first_oracle) = (Known::new(), RefCell::new(None::<AnyOracle>));
    let mut learn = |checked: &Checked| {
        for claim in &checked.header.claims {
            let earlier = known.remove(&claim.position).unwrap_or_default();
            known.insert(claim.position.clone(), joined(earlier, claim));
        }
        judge(case, &known)
    };
    let Finding { holds, text, disputed_move } = if let Some(stored) = proofs.stored() {
        let root = position.text();
        let is_about_root = |claim: &Fact| claim.position == root && !claim.is_empty();
        let fits = |one: &StoredGame| {
            one.header.claims.iter().any(is_about_root)
                || one.header.every_move
                    && one.header.claims.first().is_some_and(|claim| claim.position == root)
        };
        proofs.search((stored, game), fits, learn)?
    } else {
        let oracles = |knowledge: Knowledge| {
            let oracle = case.game.oracle_knowing(position, knowledge, limits)?;
            first_oracle.borrow_mut().get_or_insert_with(|| oracle.clone());
            Ok(oracle)
        };
        let checked = proofs.certify(game, position.turn(), |certifier| {
            certifier.certify(position, question(case), &oracles)
        })?;
        learn(&checked)?.ok_or_else(|| Error::undecided("the proof leaves it open"))?
    };
    let opening = disputed_move.as_deref();
    let counterexample = match first_oracle.into_inner() {
        _ if holds => None,
        Some(oracle) => Some(Counterexample::best_play(game, position, opening, &oracle, limits)?),
        None => Some(Counterexample::new(game, position, &[], text.clone())),
    };
    Ok(Decision { holds, text, counterexample })
}

fn question(case: &GameCase) -> Question {
    let mut question = Question::default();
    let defender = case.at_least.filter(|&(_, value)| value == Value::Draw);
    question.never_loses = defender.map(|(player, _)| player);
    question.value = case.winner.is_some() || case.at_least != defender;
    (question.distance, question.within) = (case.plies.is_some(), case.within);
    question.margin = case.margin.is_some();
    question.nimber = case.nimber.is_some();
    question.every_move = case.winning_moves.is_some();
    question.lengths = case.shortest.or(case.longest).is_some();
    question.allows_theorem = true;
    question
}

/// `None` if what is `known` leaves the case open.
fn judge(case: &GameCase, known: &Known) -> Result<Option<Finding>> {
    let (game, position) = (case.game.any(), &case.position);
    let root = known.get(&position.text()).cloned().unwrap_or_default();
    let mut text = words::describe(&root, Some(position.turn()), &game.spec());
    let (mut has_its_moves, mut disputed_move) =
        (case.winning_moves.is_none().then_some(true), None);
    if let Some(claimed) = &case.winning_moves
        && let Some(winning) = winning_moves(position, known)?
    {
        let dispute = Dispute { claimed, winning: &winning, by_equivalence: game.merges_moves() };
        disputed_move = with_rules(game, true, dispute)?;
        has_its_moves = Some(disputed_move.is_none());
        text += &format!("; winning moves: {}", words::moves(winning.iter().map(|(text, _)| text)));
    }
    Ok(all([case.holds_by(&root), has_its_moves]).map(|holds| Finding {
        holds,
        text,
        disputed_move,
    }))
}

/// The listed moves that win, if the value after each is `known`.
fn winning_moves(position: &Position, known: &Known) -> Result<Option<Vec<(String, Position)>>> {
    let mut winning = Vec::new();
    for (text, child) in position.options()? {
        let Some(value) = known.get(&child.text()).and_then(Fact::value) else { return Ok(None) };
        if value.outcome(child.turn()) == Outcome::win(position.turn()) {
            winning.push((text, child));
        }
    }
    Ok(Some(winning))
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

pub(crate) fn about_period(case: &GameCase, proofs: &mut Proofs<'_>) -> Result<Decision> {
    let game = case.game.any();
    let judge = |checked: &Checked| {
        let (start, length) = checked.header.period?;
        let Some(Theory::Heaps(theory)) = &checked.theory else { return None };
        let holds = all([
            agrees(case.period, Some(length)),
            agrees(case.preperiod, Some(start)),
            agrees(case.quotient_order, theory.quotient_order()),
        ])?;
        Some(Decision { holds, text: words::describe_heaps(checked)?, counterexample: None })
    };
    match proofs.stored() {
        Some(stored) => proofs.search(
            (stored, game),
            |one| one.header.period.is_some(),
            |checked| Ok(judge(checked)),
        ),
        None => {
            let checked = proofs
                .certify(game, case.position.turn(), |certifier| certifier.certify_period())?;
            judge(&checked).ok_or_else(|| Error::undecided("no period was found"))
        }
    }
}

/// A stored certificate is known to be of this strategy only by replaying that.
pub(crate) fn about_strategy(
    case: &GameCase,
    strategy: &mut dyn Strategy,
    symmetry: bool,
    proofs: &mut Proofs<'_>,
) -> Result<Decision> {
    let (game, position) = (case.game.any(), &case.position);
    let winner = case.winner.and_then(Outcome::winner).unwrap_or(position.turn());
    let (strategist, at_least) = case.at_least.unwrap_or((winner, Value::Win));
    let aim = Aim { strategist, at_least, within: case.within, symmetry };
    let mut replay = Replay::of(game, position, strategy, aim, proofs.limits)?;
    let line_end = match proofs.stored() {
        Some(stored) => {
            let holds_it = |one: &StoredGame| replay.is_in(&FileReader::open_part(&one.part)?);
            // The checker is to say what is wrong with a damaged one.
            let fits = |one: &StoredGame| one.header == replay.header && holds_it(one) != Ok(false);
            proofs.search((stored, game), fits, |checked| Ok(Some(checked.line_end)))?
        }
        None => {
            proofs
                .certify(game, position.turn(), |certifier| certifier.certify_replay(&mut replay))?
                .line_end
        }
    };
    let Some((failure, steps)) = replay.failure else {
        let claim = words::describe(&replay.header.claims[0], Some(position.turn()), &game.spec());
        let text = format!("by this strategy {claim}, whatever the replies");
        return Ok(Decision { holds: true, text, counterexample: None });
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
        (Failure::Slow, Some(LineEnd::Open)) => format!("the strategy has not won after {after}"),
        _ => return Err(Error::failed("the checker sees the strategy's line end otherwise")),
    };
    let counterexample = Some(Counterexample::new(game, position, &steps, text.clone()));
    Ok(Decision { holds: false, text, counterexample })
}
