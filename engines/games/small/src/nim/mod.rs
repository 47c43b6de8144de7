//! Nim: take any number of counters from one heap.

mod bouton;

use std::fmt::Write;

use parlour_catalog::{Binding, GameEntry};
use parlour_games_common::heaps::{
    Heaps, MISERE, State, heap_index, parse_heaps, parse_number, write_heaps, write_multiset,
};
use parlour_rules::drawing::Drawing;
use parlour_rules::{Error, Game, Key, Outcome, Player, Result, Rng, Symmetric};

use crate::heap_pictures::heap_marks;

pub(crate) fn entry() -> GameEntry {
    let keys = [Key::new("heaps", "3-4-5", "sizes of the heaps"), MISERE];
    GameEntry::new("nim", "Take any number of counters from one heap", &keys, |params| {
        let heaps = params.parsed("heaps", parse_heaps)?;
        let nim = Nim { heaps, misere: params.flag("misere")? };
        Ok(Binding::new(nim).symmetric().solver(bouton::Bouton).finish())
    })
}

struct Nim {
    heaps: Heaps,
    misere: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Take {
    heap: usize,
    count: u64,
}

impl Game for Nim {
    type State = State;
    type Move = Take;

    fn spec(&self) -> String {
        format!("nim:heaps={},misere={}", self.position_text(&self.start()), self.misere)
    }

    fn start(&self) -> State {
        State { heaps: self.heaps.clone(), turn: Player::First }
    }

    fn turn(&self, state: &State) -> Player {
        state.turn
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        let is_empty = state.heaps.iter().all(|&size| size == 0);
        is_empty.then(|| Outcome::without_a_move(state.turn, self.misere))
    }

    fn moves(&self, state: &State, moves: &mut Vec<Take>) {
        for (heap, &size) in state.heaps.iter().enumerate() {
            moves.extend((1..=size).map(|count| Take { heap, count }));
        }
    }

    fn play(&self, state: &mut State, take: &Take) {
        state.heaps[take.heap] -= take.count;
        state.turn = !state.turn;
    }

    fn parse_move(&self, state: &State, text: &str) -> Result<Take> {
        let numbers = text
            .split_once(':')
            .and_then(|(heap, count)| parse_number(heap).zip(parse_number(count)));
        let (number, count) =
            numbers.ok_or_else(|| Error::input("write a move as HEAP:COUNT, such as 1:2"))?;
        let heap = heap_index(number, &state.heaps)?;
        match state.heaps[heap] {
            _ if count == 0 => Err(Error::input("a move takes at least one counter")),
            size if count > size => {
                Err(Error::input(format_args!("heap {number} has only {size}")))
            }
            _ => Ok(Take { heap, count }),
        }
    }

    fn write_move(&self, _: &State, take: &Take, text: &mut String) {
        let _ = write!(text, "{}:{}", take.heap + 1, take.count);
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        Ok(State { heaps: parse_heaps(text)?, turn: Player::First })
    }

    fn write_position(&self, state: &State, text: &mut String) {
        write_heaps(&state.heaps, text);
    }

    fn write_class(&self, state: &State, key: &mut Vec<u8>) {
        write_multiset(state.heaps.iter().copied().collect(), key);
    }

    fn summands(&self, state: &State) -> Option<Vec<State>> {
        (!self.misere).then(|| state.each_heap_alone())
    }

    fn move_count_bound(&self, state: &State) -> Option<u128> {
        Some(state.counters())
    }

    fn class_count_estimate(&self, state: &State) -> Option<f64> {
        // With the largest heaps first, the k-th has at least this many choices for each class of
        // those before it.
        let mut sizes = state.heaps.clone();
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        Some((1..).zip(sizes).map(|(k, size)| 1.0 + size as f64 / f64::from(k)).product())
    }

    fn draw(&self, start: &State, moves: &[Take]) -> Result<Drawing> {
        Ok(Drawing::of_states(self, start, moves, |old, new| heap_marks(&old.heaps, &new.heaps)))
    }

    fn random_move(&self, state: &State, rng: &mut Rng, _: &mut Vec<Take>) -> Take {
        let mut counter = rng.below_wide(state.counters());
        let mut heap = 0;
        while counter >= u128::from(state.heaps[heap]) {
            counter -= u128::from(state.heaps[heap]);
            heap += 1;
        }
        Take { heap, count: counter as u64 + 1 }
    }
}

/// Map k exchanges heaps k and k + 1; together they give every order.
impl Symmetric for Nim {
    fn symmetry_count(&self, state: &State) -> usize {
        state.heaps.len() - 1
    }

    fn map_state(&self, symmetry: usize, state: &State) -> State {
        let mut image = state.clone();
        image.heaps.swap(symmetry, symmetry + 1);
        image
    }

    fn map_move(&self, symmetry: usize, _: &State, take: &Take) -> Take {
        let is_exchanged = (symmetry..=symmetry + 1).contains(&take.heap);
        Take { heap: if is_exchanged { 2 * symmetry + 1 - take.heap } else { take.heap }, ..*take }
    }
}
