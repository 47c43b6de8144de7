//! The umpire's puzzle: which rule makes two `consistent` players take nearest to 15 rounds.

use parlour_puzzle_rules::arrangement::{
    Arrangement, Choice, Model, Notation, Objective, Operator, Problem,
};
use parlour_rules::{Result, unknown_name};

use super::game::{Asked, Eleusis, LETTERS};
use super::rules::{Family, RULES};

/// Holt's penalties, by how many rounds the players are out before or after round 15.
const PENALTIES: [i64; 6] = [0, 1, 2, 5, 8, 15];
const BEST_ROUND: usize = 15;

fn penalty(round: usize) -> i64 {
    PENALTIES[round.abs_diff(BEST_ROUND).min(PENALTIES.len() - 1)]
}

/// The round in which the second of the two is out. A player who is out asks no more.
fn last_round(game: &Eleusis, rule: usize) -> usize {
    let (mut asked, mut letters, mut round) = (Asked::default(), [LETTERS; 2], 0);
    let mut rules = Vec::from_iter(0..RULES);
    while letters != [0, 0] {
        round += 1;
        for left in letters.iter_mut().filter(|left| **left > 0) {
            let cell = game.likeliest_cell(&rules, &asked);
            let is_allowed = game.allows(rule, &asked, cell);
            rules.retain(|&own| game.allows(own, &asked, cell) == is_allowed);
            asked.add(cell, is_allowed);
            *left -= usize::from(is_allowed);
        }
    }
    round
}

/// The one unknown is the rule, and the objective its penalty.
pub(super) fn puzzle(game: &Eleusis) -> Result<Arrangement> {
    let rounds = Vec::from_iter((0..RULES).map(|rule| last_round(game, rule)));
    let mut model = Model::default();
    let mut operands = vec![model.add_unknown(&Vec::from_iter(0..RULES as i64))];
    operands.extend(rounds.iter().map(|&round| model.terms.constant(penalty(round))));
    let term = model.terms.apply(Operator::Element, operands);
    let mut rules = Arrangement::new(Problem::Model(model), Box::new(Rounds(rounds)), Vec::new())?;
    rules.objective = Some(Objective { term, is_maximum: false });
    Ok(rules)
}

/// By rule: the round in which the players are out.
struct Rounds(Vec<usize>);

impl Notation for Rounds {
    fn titles(&self) -> Vec<String> {
        vec!["rule".into()]
    }

    fn words(&self, solution: &[Choice]) -> Vec<Vec<String>> {
        vec![vec![Family::name(solution[0] as usize)]]
    }

    fn parse(&self, _: usize, words: &[&str]) -> Result<Vec<Choice>> {
        let (names, given) = (Vec::from_iter((0..RULES).map(Family::name)), words.join(" "));
        let found = names.iter().position(|name| name.eq_ignore_ascii_case(&given));
        let refusal = || unknown_name("rule", &given, names.iter().map(String::as_str));
        Ok(vec![found.ok_or_else(refusal)? as Choice])
    }

    fn picture(&self, solution: &[Choice]) -> Vec<String> {
        let (name, round) = (Family::name(solution[0] as usize), self.0[solution[0] as usize]);
        let penalty = penalty(round);
        vec![format!(
            "under the rule {name} both players are out in round {round}, for a penalty of {penalty}"
        )]
    }
}
