//! Nim and the octal games (Guy and Smith): take counters from a heap, and perhaps split what is left.

use std::fmt::Write;

use parlour_games_common::heaps::{parse_number, partition_count, split_turn, write_multiset};
use parlour_rules::drawing::Drawing;
use parlour_rules::interaction::{Gesture, Introduction, Locate};
use parlour_rules::text::quoted;
use parlour_rules::{Error, Game, Outcome, Params, Player, Result, Rng, bail, bail_if};
use parlour_solve::OctalCode;
use smallvec::SmallVec;

use crate::heap_pictures::{heap_lines, heap_marks, run_gestures, tail_gestures};

const MOST_HEAPS: usize = 1_000;

type Heaps = SmallVec<[u64; 6]>;

/// Which moves a heap allows. It is a type, since types are what keeps an oracle of one game from
/// taking the positions of another.
pub(crate) trait Rule: Send + Sync + 'static {
    /// `None` for Nim.
    fn code(&self) -> Option<&OctalCode>;
}

/// Nim's rule: a move takes any number, and never splits.
pub(crate) struct AnyCount;

impl Rule for AnyCount {
    fn code(&self) -> Option<&OctalCode> {
        None
    }
}

impl Rule for OctalCode {
    fn code(&self) -> Option<&OctalCode> {
        Some(self)
    }
}

pub(crate) type Nim = HeapGame<AnyCount>;

pub(crate) struct HeapGame<R> {
    pub(crate) rule: R,
    pub(crate) heaps: Heaps,
    pub(crate) misere: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub(crate) heaps: Heaps,
    turn: Player,
}

impl State {
    pub(crate) fn counters(&self) -> u128 {
        self.heaps.iter().map(|&size| u128::from(size)).sum()
    }
}

/// Takes `count` counters and, unless `part` is 0, splits the rest: `part`, the smaller, stays in the
/// heap's place, and the others follow as a new heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Take {
    pub(crate) heap: usize,
    pub(crate) count: u64,
    pub(crate) part: u64,
}

impl<R> HeapGame<R> {
    /// Reads the keys `heaps` and `misere`.
    pub(crate) fn new(rule: R, params: &Params) -> Result<Self> {
        let heaps = params.parsed("heaps", parse_heaps)?;
        Ok(Self { rule, heaps, misere: params.flag("misere")? })
    }
}

/// Reads `3-4-5`.
fn parse_heaps(text: &str) -> Result<Heaps> {
    bail_if!(text.split('-').nth(MOST_HEAPS).is_some(), "there can be at most {MOST_HEAPS} heaps");
    let parse = |(number, size): (usize, &str)| {
        parse_number(size).ok_or_else(|| {
            Error::input(format_args!(
                "heap {number}: {} is not a size from 0 to 2^64 - 1; write heaps as 3-4-5",
                quoted(size)
            ))
        })
    };
    (1..).zip(text.split('-')).map(parse).collect()
}

/// For each heap and count, a first listed move and how many there are, with `part` rising.
fn runs(code: &OctalCode, state: &State) -> impl Iterator<Item = (Take, u64)> {
    state.heaps.iter().enumerate().flat_map(move |(heap, &size)| {
        (0..=code.longest_take().min(size)).filter_map(move |count| {
            let rest = size - count;
            let whole = code.allows(count, u32::from(rest > 0));
            let splits = if code.allows(count, 2) { rest / 2 } else { 0 };
            let length = u64::from(whole) + splits;
            (length > 0).then_some((Take { heap, count, part: u64::from(!whole) }, length))
        })
    })
}

/// The listed moves, but at most `most` for each heap and count.
pub(crate) fn takes(code: &OctalCode, state: &State, most: u64) -> impl Iterator<Item = Take> {
    runs(code, state).flat_map(move |(first, length)| {
        (0..length.min(most)).map(move |step| Take { part: first.part + step, ..first })
    })
}

fn octal_move_count(code: &OctalCode, state: &State) -> u128 {
    runs(code, state).map(|(_, length)| u128::from(length)).sum()
}

impl<R: Rule> Game for HeapGame<R> {
    type State = State;
    type Move = Take;

    fn spec(&self) -> String {
        let start = self.rule.code().map_or("nim:".into(), |code| format!("octal:code={code},"));
        format!("{start}heaps={},misere={}", self.position_text(&self.start()), self.misere)
    }

    fn is_built_in(&self) -> bool {
        true
    }

    fn introduction(&self) -> Option<Introduction> {
        let heaps = self.position_text(&self.start()).replace('-', ", ");
        let heaps =
            format!("{} of {heaps}", if self.heaps.len() == 1 { "a heap" } else { "heaps" });
        let (title, moves) = match self.rule.code() {
            None => (
                format!("Nim with {heaps}"),
                "Click a counter to take it and all to its right. 1:2 takes 2 from heap 1.",
            ),
            Some(code) => (
                format!("Octal game {code} with {heaps}"),
                "Click the first and the last counter to take, or one counter twice. 1:2 takes 2 from heap 1, \
                 and 1:2:3 also splits the rest into 3 and what remains.",
            ),
        };
        Some(Introduction::impartial(title, self.misere, moves))
    }

    fn start(&self) -> State {
        State { heaps: self.heaps.clone(), turn: Player::First }
    }

    fn turn(&self, state: &State) -> Player {
        state.turn
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        let is_stuck = match self.rule.code() {
            None => state.heaps.iter().all(|&size| size == 0),
            Some(code) => runs(code, state).next().is_none(),
        };
        is_stuck.then(|| Outcome::without_a_move(state.turn, self.misere))
    }

    fn moves(&self, state: &State, moves: &mut Vec<Take>) {
        if let Some(code) = self.rule.code() {
            moves.extend(takes(code, state, u64::MAX));
        } else {
            for (heap, &size) in state.heaps.iter().enumerate() {
                moves.extend((1..=size).map(|count| Take { heap, count, part: 0 }));
            }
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
        let numbers: Vec<_> = text.split(':').map(parse_number).collect();
        let (number, count, part) = match (&numbers[..], self.rule.code()) {
            (&[Some(number), Some(count)], _) => (number, count, 0),
            (&[Some(number), Some(count), Some(part @ 1..)], Some(_)) => (number, count, part),
            (_, None) => bail!("write a move as HEAP:COUNT, such as 1:2"),
            (_, Some(_)) => {
                let advice = "write a move as HEAP:COUNT, or HEAP:COUNT:PART to split the rest";
                return Err(Error::input(advice));
            }
        };
        let last = state.heaps.len();
        if !(1..=last as u64).contains(&number) {
            let cause = format_args!("there is no heap {number}; they count from 1 to {last}");
            return Err(Error::input(cause));
        }
        let heap = number as usize - 1;
        let size = state.heaps[heap];
        let rest = size.checked_sub(count).filter(|&rest| part == 0 || part < rest);
        let rest =
            rest.ok_or_else(|| Error::input(format_args!("heap {number} has only {size}")))?;
        let heaps_left = u32::from(rest > 0) + u32::from(part > 0);
        match self.rule.code() {
            None if count == 0 => Err(Error::input("a move takes at least one counter")),
            Some(code) if !code.allows(count, heaps_left) => {
                let left = ["nothing", "one heap", "two heaps"][heaps_left as usize];
                let cause = format_args!("in {code}, no move takes {count} and leaves {left}");
                Err(Error::input(cause))
            }
            _ => Ok(Take { heap, count, part: part.min(rest - part) }),
        }
    }

    fn write_move(&self, _: &State, take: &Take, text: &mut String) {
        let _ = write!(text, "{}:{}", take.heap + 1, take.count);
        if take.part > 0 {
            let _ = write!(text, ":{}", take.part);
        }
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        let (heaps, turn) = split_turn(text);
        Ok(State { heaps: parse_heaps(heaps)?, turn })
    }

    fn write_position(&self, state: &State, text: &mut String) {
        for (index, size) in state.heaps.iter().enumerate() {
            let _ = write!(text, "{}{size}", if index == 0 { "" } else { "-" });
        }
    }

    fn write_class(&self, state: &State, key: &mut Vec<u8>) {
        write_multiset(state.heaps.iter().copied().collect(), key);
    }

    fn summands(&self, state: &State) -> Option<Vec<State>> {
        let alone = |&size| State { heaps: [size][..].into(), turn: state.turn };
        (!self.misere).then(|| state.heaps.iter().filter(|&&size| size > 0).map(alone).collect())
    }

    fn move_count_bound(&self, state: &State) -> Option<u128> {
        Some(
            self.rule.code().map_or_else(|| state.counters(), |code| octal_move_count(code, state)),
        )
    }

    fn class_count_estimate(&self, state: &State) -> Option<f64> {
        let Some(code) = self.rule.code() else {
            // With the largest heaps first, the k-th has at least this many choices for each class of
            // those before it.
            let mut sizes = state.heaps.clone();
            sizes.sort_unstable();
            let choices = |(k, &size): (i32, &u64)| 1.0 + size as f64 / f64::from(k);
            return Some((1..).zip(sizes.iter().rev()).map(choices).product());
        };
        let largest = state.heaps.iter().copied().max().unwrap_or(0) as f64;
        // A split that takes k counters leaves far fewer ways to divide a heap as k grows.
        match (0..=code.longest_take()).find(|&count| code.allows(count, 2)) {
            Some(count) => Some(partition_count(largest * 2.0 / (count.max(1) + 1) as f64)),
            None => Some(largest / code.longest_take().max(1) as f64),
        }
    }

    fn gestures(&self, state: &State, text: &str, _: &Locate<'_>) -> Vec<Gesture> {
        let Ok(Take { heap, count, part }) = self.parse_move(state, text) else {
            return Vec::new();
        };
        let size = state.heaps[heap];
        let firsts = [size - count - part, part];
        match self.rule.code() {
            None => tail_gestures(heap, firsts[0]..size),
            Some(_) => firsts.map(|first| run_gestures(heap, first..first + count)).concat(),
        }
    }

    fn diagram(&self, state: &State) -> String {
        format!("{}{}", self.position_text(state), heap_lines(&state.heaps))
    }

    fn draw(&self, start: &State, moves: &[Take]) -> Result<Drawing> {
        Ok(Drawing::of_states(self, start, moves, |old, new| heap_marks(&old.heaps, &new.heaps)))
    }

    fn random_move(&self, state: &State, rng: &mut Rng, _: &mut Vec<Take>) -> Take {
        let Some(code) = self.rule.code() else {
            let (mut counter, mut heap) = (rng.below_wide(state.counters()), 0);
            while counter >= u128::from(state.heaps[heap]) {
                counter -= u128::from(state.heaps[heap]);
                heap += 1;
            }
            return Take { heap, count: counter as u64 + 1, part: 0 };
        };
        let mut number = rng.below_wide(octal_move_count(code, state));
        let mut is_within = |length: u64| {
            number.checked_sub(length.into()).inspect(|&rest| number = rest).is_none()
        };
        let drawn = runs(code, state).find(|&(_, length)| is_within(length));
        let (first, _) = drawn.expect("the number is below the count of moves");
        Take { part: first.part + number as u64, ..first }
    }
}
