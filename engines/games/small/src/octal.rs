//! Octal games (Guy and Smith): take counters from a heap, and perhaps split what is left.

use std::fmt::Write;

use parlour_catalog::{Binding, GameEntry};
use parlour_games_common::heaps::{
    Heaps, MISERE, State, heap_index, parse_heaps, parse_number, partition_count, write_heaps,
    write_multiset,
};
use parlour_rules::drawing::Drawing;
use parlour_rules::{Error, Game, Key, Outcome, Player, Result, Rng};
use parlour_solve::OctalCode;

use crate::grundy_sequence::{BySequence, HeapValues};
use crate::heap_pictures::heap_marks;

pub(crate) fn entry() -> GameEntry {
    let keys = [
        Key::new(
            "code",
            "0.77",
            "digit k: taking k may leave nothing (1), one heap (2), two heaps (4)",
        ),
        Key::new("heaps", "12", "sizes of the heaps"),
        MISERE,
    ];
    GameEntry::new("octal", "Take-and-break games, such as Kayles (0.77)", &keys, |params| {
        let octal = Octal {
            code: params.parsed("code", str::parse)?,
            heaps: params.parsed("heaps", parse_heaps)?,
            misere: params.flag("misere")?,
        };
        Ok(Binding::new(octal).solver(BySequence).finish())
    })
}

struct Octal {
    code: OctalCode,
    heaps: Heaps,
    misere: bool,
}

/// Takes `count` counters and, unless `part` is 0, splits the rest: `part`, the smaller, stays in the
/// heap's place, and the others follow as a new heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Take {
    heap: usize,
    count: u64,
    part: u64,
}

impl Octal {
    /// For each heap and count, a first listed move and how many there are, with `part` rising.
    fn runs<'a>(&'a self, state: &'a State) -> impl Iterator<Item = (Take, u64)> + 'a {
        state.heaps.iter().enumerate().flat_map(move |(heap, &size)| {
            (0..=self.code.longest_take().min(size)).filter_map(move |count| {
                let rest = size - count;
                let whole = self.code.allows(count, u32::from(rest > 0));
                let splits = if self.code.allows(count, 2) { rest / 2 } else { 0 };
                let length = u64::from(whole) + splits;
                (length > 0).then_some((Take { heap, count, part: u64::from(!whole) }, length))
            })
        })
    }

    fn move_count(&self, state: &State) -> u128 {
        self.runs(state).map(|(_, length)| u128::from(length)).sum()
    }
}

impl Game for Octal {
    type State = State;
    type Move = Take;

    fn spec(&self) -> String {
        format!(
            "octal:code={},heaps={},misere={}",
            self.code,
            self.position_text(&self.start()),
            self.misere
        )
    }

    fn start(&self) -> State {
        State { heaps: self.heaps.clone(), turn: Player::First }
    }

    fn turn(&self, state: &State) -> Player {
        state.turn
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        self.runs(state).next().is_none().then(|| Outcome::without_a_move(state.turn, self.misere))
    }

    fn moves(&self, state: &State, moves: &mut Vec<Take>) {
        for (first, length) in self.runs(state) {
            moves.extend((0..length).map(|step| Take { part: first.part + step, ..first }));
        }
    }

    fn play(&self, state: &mut State, &Take { heap, count, part }: &Take) {
        state.heaps[heap] -= count;
        if part > 0 {
            state.heaps[heap] -= part;
            state.heaps.insert(heap, part);
        }
        state.turn = !state.turn;
    }

    fn parse_move(&self, state: &State, text: &str) -> Result<Take> {
        let (number, count, part) = match text.split(':').map(parse_number).collect::<Vec<_>>()[..]
        {
            [Some(number), Some(count)] => (number, count, 0),
            [Some(number), Some(count), Some(part @ 1..)] => (number, count, part),
            _ => {
                return Err(Error::input(
                    "write a move as HEAP:COUNT, or HEAP:COUNT:PART to split the rest",
                ));
            }
        };
        let heap = heap_index(number, &state.heaps)?;
        let size = state.heaps[heap];
        let rest = size.checked_sub(count).filter(|&rest| part == 0 || part < rest);
        let rest =
            rest.ok_or_else(|| Error::input(format_args!("heap {number} has only {size}")))?;
        let heaps_left = u32::from(rest > 0) + u32::from(part > 0);
        if !self.code.allows(count, heaps_left) {
            let left = ["nothing", "one heap", "two heaps"][heaps_left as usize];
            return Err(Error::input(format_args!(
                "in {}, no move takes {count} and leaves {left}",
                self.code
            )));
        }
        Ok(Take { heap, count, part: part.min(rest - part) })
    }

    fn write_move(&self, _: &State, take: &Take, text: &mut String) {
        let _ = write!(text, "{}:{}", take.heap + 1, take.count);
        if take.part > 0 {
            let _ = write!(text, ":{}", take.part);
        }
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
        Some(self.move_count(state))
    }

    fn class_count_estimate(&self, state: &State) -> Option<f64> {
        let largest = state.heaps.iter().copied().max().unwrap_or(0) as f64;
        // A split that takes k counters leaves far fewer ways to divide a heap as k grows.
        match (0..=self.code.longest_take()).find(|&count| self.code.allows(count, 2)) {
            Some(count) => Some(partition_count(largest * 2.0 / (count.max(1) + 1) as f64)),
            None => Some(largest / self.code.longest_take().max(1) as f64),
        }
    }

    fn draw(&self, start: &State, moves: &[Take]) -> Result<Drawing> {
        Ok(Drawing::of_states(self, start, moves, |old, new| heap_marks(&old.heaps, &new.heaps)))
    }

    fn random_move(&self, state: &State, rng: &mut Rng, _: &mut Vec<Take>) -> Take {
        let mut number = rng.below_wide(self.move_count(state));
        let drawn =
            self.runs(state).find_map(|(first, length)| match number.checked_sub(length.into()) {
                Some(rest) => {
                    number = rest;
                    None
                }
                None => Some(Take { part: first.part + number as u64, ..first }),
            });
        drawn.expect("the number is below the count of moves")
    }
}

impl HeapValues for Octal {
    fn code(&self) -> Option<OctalCode> {
        (!self.misere).then(|| self.code.clone())
    }

    fn nimber(&self, state: &State, value: &mut dyn FnMut(u64) -> Result<u64>) -> Result<u64> {
        state.heaps.iter().try_fold(0, |sum, &heap| Ok(sum ^ value(heap)?))
    }
}
