//! The conformance kit catches each kind of fault planted in a tiny game.

use parlour_conformance::{check_rules, check_symmetries};
use parlour_rules::{Error, Game, Outcome, Player, Result, Rng, Symmetric, plain_playout};

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    MoveListedTwice,
    MoveLeftOut,
    PositionMisread,
    ClassesTooCoarse,
    BiasedRandomMove,
    BiasedPlayout,
    MoveNotMapped,
}

/// Two heaps of five; a move takes one counter or two from a heap.
struct TwoHeaps(Fault);

type State = ([usize; 2], Player);

impl Game for TwoHeaps {
    type State = State;
    type Move = (usize, usize);

    fn spec(&self) -> String {
        "two-heaps".into()
    }

    fn start(&self) -> State {
        ([5, 5], Player::First)
    }

    fn turn(&self, state: &State) -> Player {
        state.1
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        (state.0 == [0, 0]).then(|| Outcome::without_a_move(state.1, false))
    }

    fn moves(&self, state: &State, moves: &mut Vec<(usize, usize)>) {
        let most = if self.0 == Fault::MoveLeftOut { 1 } else { 2 };
        moves.extend(
            (0..2).flat_map(|heap| (1..=state.0[heap].min(most)).map(move |count| (heap, count))),
        );
        if self.0 == Fault::MoveListedTwice {
            moves.push(moves[0]);
        }
    }

    fn play(&self, state: &mut State, &(heap, count): &(usize, usize)) {
        state.0[heap] -= count;
        state.1 = !state.1;
    }

    fn parse_move(&self, state: &State, text: &str) -> Result<(usize, usize)> {
        let chosen = digits(text).map(|[heap, count]| (heap, count));
        let is_legal = |&(heap, count): &(usize, usize)| {
            heap < 2 && (1..=state.0[heap].min(2)).contains(&count)
        };
        chosen.filter(is_legal).ok_or_else(|| Error::input("illegal"))
    }

    fn write_move(&self, _: &State, (heap, count): &(usize, usize), text: &mut String) {
        *text += &format!("{heap}{count}");
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        let [a, b] = digits(text).ok_or_else(|| Error::input("malformed"))?;
        Ok(([a, if self.0 == Fault::PositionMisread { a } else { b }], Player::First))
    }

    fn write_position(&self, ([a, b], _): &State, text: &mut String) {
        *text += &format!("{a}{b}");
    }

    fn write_class(&self, &([a, b], _): &State, key: &mut Vec<u8>) {
        key.push((a + b) as u8);
        key.extend((self.0 != Fault::ClassesTooCoarse).then_some(a.min(b) as u8));
    }

    fn random_move(
        &self,
        state: &State,
        rng: &mut Rng,
        scratch: &mut Vec<(usize, usize)>,
    ) -> (usize, usize) {
        scratch.clear();
        self.moves(state, scratch);
        let is_biased = self.0 == Fault::BiasedRandomMove && rng.chance(0.4);
        scratch[if is_biased { 0 } else { rng.below(scratch.len()) }]
    }

    fn playout(&self, state: &State, rng: &mut Rng, scratch: &mut Vec<(usize, usize)>) -> Outcome {
        if self.0 == Fault::BiasedPlayout && rng.chance(0.3) {
            return Outcome::win(Player::First);
        }
        plain_playout(self, state, rng, scratch)
    }
}

impl Symmetric for TwoHeaps {
    fn symmetry_count(&self, _: &State) -> usize {
        1
    }

    fn map_state(&self, _: usize, &([a, b], turn): &State) -> State {
        ([b, a], turn)
    }

    fn map_move(&self, _: usize, _: &State, &(heap, count): &(usize, usize)) -> (usize, usize) {
        (if self.0 == Fault::MoveNotMapped { heap } else { 1 - heap }, count)
    }
}

fn digits(text: &str) -> Option<[usize; 2]> {
    let digits = text.chars().map(|digit| Some(digit.to_digit(10)? as usize));
    digits.collect::<Option<Vec<_>>>()?.try_into().ok()
}

#[test]
fn each_fault_is_named() {
    let check =
        |fault| check_rules(&TwoHeaps(fault)).and_then(|()| check_symmetries(&TwoHeaps(fault)));
    assert_eq!(check(Fault::None), Ok(()));
    for (fault, words) in [
        (Fault::MoveListedTwice, "listed twice"),
        (Fault::MoveLeftOut, "no listed move is like it"),
        (Fault::PositionMisread, "reads back as another position"),
        (Fault::ClassesTooCoarse, "same class but is another game"),
        (Fault::BiasedRandomMove, "not uniform"),
        (Fault::BiasedPlayout, "the playout gives"),
        (Fault::MoveNotMapped, "does not commute"),
    ] {
        let message = check(fault).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
