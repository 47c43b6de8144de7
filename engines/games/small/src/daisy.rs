//! Daisy: a ring of petals; take one, or two that were neighbours at the start.

use std::fmt::Write;

use parlour_catalog::{Binding, GameEntry};
use parlour_games_common::heaps::{
    MISERE, parse_number, partition_count, split_turn, write_multiset,
};
use parlour_rules::drawing::Drawing;
use parlour_rules::interaction::{Gesture, Introduction, Locate};
use parlour_rules::text::{counted, quoted};
use parlour_rules::{Encoded, Error, Game, Key, Outcome, Player, Result, Symmetric, bail, bail_if};
use parlour_solve::OctalCode;
use smallvec::{SmallVec, smallvec};

use crate::heap_pictures::{petal_lines, petal_marks};
use crate::octal_solvers::{OctalHeaps, OctalSolver, Shape};

const MOST_PETALS: usize = 10_000;

pub(crate) fn entry() -> GameEntry {
    let keys = [Key::new("petals", "13", "petals in the ring, 1 to 10000").for_the_start(), MISERE];
    GameEntry::new("daisy", "Take one petal of a ring, or two neighbours", &keys, |params| {
        let daisy = Daisy {
            petals: params.number("petals", 1..=MOST_PETALS)?,
            misere: params.flag("misere")?,
        };
        Ok(Binding::new(daisy)
            .symmetric()
            .encoded()
            .solver(OctalSolver::Sequence)
            .solver(OctalSolver::Quotient)
            .finish())
    })
}

struct Daisy {
    petals: usize,
    misere: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Ring {
    present: SmallVec<[u64; 2]>,
    places: usize,
    turn: Player,
}

/// A petal, from 0, and perhaps the next one round the ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Take {
    petal: usize,
    pair: bool,
}

impl Ring {
    fn from_fn(places: usize, turn: Player, has: impl Fn(usize) -> bool) -> Self {
        let mut present: SmallVec<[u64; 2]> = smallvec![0; places.div_ceil(64)];
        (0..places).for_each(|petal| present[petal / 64] |= u64::from(has(petal)) << (petal % 64));
        Self { present, places, turn }
    }

    fn has(&self, petal: usize) -> bool {
        self.present[petal / 64] >> (petal % 64) & 1 == 1
    }

    fn next(&self, petal: usize) -> usize {
        if petal + 1 == self.places { 0 } else { petal + 1 }
    }

    fn count(&self) -> usize {
        self.present.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// In a ring of one or two, the last petal and the first are not a pair of their own.
    fn starts_a_pair(&self, petal: usize) -> bool {
        self.places > 2 || petal + 1 < self.places
    }

    /// The lengths of the rows, or `None` for an unbroken ring of three or more.
    fn rows(&self) -> Option<SmallVec<[u64; 24]>> {
        let Some(gap) = (0..self.places).find(|&petal| !self.has(petal)) else {
            return (self.places <= 2).then(|| smallvec![self.places as u64]);
        };
        let (mut rows, mut length) = (SmallVec::new(), 0);
        for petal in (gap + 1..self.places).chain(0..=gap) {
            if self.has(petal) {
                length += 1;
            } else if length > 0 {
                rows.push(std::mem::take(&mut length));
            }
        }
        Some(rows)
    }

    fn pair_of(&self, one: usize, other: usize) -> Option<Take> {
        let leads = |petal, follower| self.starts_a_pair(petal) && self.next(petal) == follower;
        let petal = leads(one, other).then_some(one).or(leads(other, one).then_some(other))?;
        Some(Take { petal, pair: true })
    }
}

impl Game for Daisy {
    type State = Ring;
    type Move = Take;

    fn spec(&self) -> String {
        format!("daisy:petals={},misere={}", self.petals, self.misere)
    }

    fn is_built_in(&self) -> bool {
        true
    }

    fn introduction(&self) -> Option<Introduction> {
        Some(Introduction::impartial(
            format!("Daisy with {}", counted(self.petals as u64, ["petal", "petals"])),
            self.misere,
            "Click two neighbouring petals to take both: 4+5. Click a petal twice to take it alone: 4.",
        ))
    }

    fn start(&self) -> Ring {
        Ring::from_fn(self.petals, Player::First, |_| true)
    }

    fn turn(&self, ring: &Ring) -> Player {
        ring.turn
    }

    fn outcome(&self, ring: &Ring) -> Option<Outcome> {
        let is_bare = ring.present.iter().all(|&word| word == 0);
        is_bare.then(|| Outcome::without_a_move(ring.turn, self.misere))
    }

    fn moves(&self, ring: &Ring, moves: &mut Vec<Take>) {
        for petal in (0..ring.places).filter(|&petal| ring.has(petal)) {
            moves.push(Take { petal, pair: false });
            if ring.starts_a_pair(petal) && ring.has(ring.next(petal)) {
                moves.push(Take { petal, pair: true });
            }
        }
    }

    fn play(&self, ring: &mut Ring, take: &Take) {
        let last = if take.pair { ring.next(take.petal) } else { take.petal };
        for petal in [take.petal, last] {
            ring.present[petal / 64] &= !(1 << (petal % 64));
        }
        ring.turn = !ring.turn;
    }

    fn parse_move(&self, ring: &Ring, text: &str) -> Result<Take> {
        let petal = |text| match parse_number(text) {
            None => {
                Err(Error::input("write a move as a petal or two neighbours, such as 4 or 4+5"))
            }
            Some(number) if number == 0 || number > ring.places as u64 => Err(Error::input(
                format_args!("there is no petal {number}; they count from 1 to {}", ring.places),
            )),
            Some(number) if !ring.has(number as usize - 1) => {
                Err(Error::input(format_args!("petal {number} is already taken")))
            }
            Some(number) => Ok(number as usize - 1),
        };
        match text.split_once('+') {
            None => Ok(Take { petal: petal(text)?, pair: false }),
            Some((one, other)) => ring
                .pair_of(petal(one)?, petal(other)?)
                .ok_or_else(|| Error::input("the two petals are not neighbours")),
        }
    }

    fn write_move(&self, ring: &Ring, take: &Take, text: &mut String) {
        let _ = write!(text, "{}", take.petal + 1);
        if take.pair {
            let _ = write!(text, "+{}", ring.next(take.petal) + 1);
        }
    }

    fn parse_position(&self, text: &str) -> Result<Ring> {
        let (text, turn) = split_turn(text);
        if let Some((place, odd)) =
            (1..).zip(text.chars()).find(|(_, c)| !matches!(c, 'x' | 'X' | '.'))
        {
            let odd = quoted(&odd.to_string());
            bail!("place {place} is {odd}; write x for a petal and . for a gap");
        }
        bail_if!(!(1..=MOST_PETALS).contains(&text.len()), "a ring has 1 to {MOST_PETALS} places");
        Ok(Ring::from_fn(text.len(), turn, |petal| text.as_bytes()[petal] != b'.'))
    }

    fn write_position(&self, ring: &Ring, text: &mut String) {
        text.extend((0..ring.places).map(|petal| if ring.has(petal) { 'x' } else { '.' }));
    }

    fn write_class(&self, ring: &Ring, key: &mut Vec<u8>) {
        let rows = ring.rows().unwrap_or_else(|| {
            // No key of rows begins with a zero byte.
            key.push(0);
            smallvec![ring.places as u64]
        });
        write_multiset(rows, key);
    }

    fn summands(&self, ring: &Ring) -> Option<Vec<Ring>> {
        let row = |length: u64| {
            Ring::from_fn(length as usize + 1, ring.turn, |petal| petal < length as usize)
        };
        (!self.misere).then(|| {
            ring.rows()
                .map_or_else(|| vec![ring.clone()], |rows| rows.into_iter().map(row).collect())
        })
    }

    fn gestures(&self, _: &Ring, text: &str, locate: &Locate<'_>) -> Vec<Gesture> {
        let (one, other) = text.split_once('+').unwrap_or((text, text));
        locate(one).zip(locate(other)).map(<[_; 2]>::from).map(Gesture::on_ends).unwrap_or_default()
    }

    fn diagram(&self, ring: &Ring) -> String {
        format!(
            "{}{}",
            self.position_text(ring),
            petal_lines(ring.places, &|petal| ring.has(petal))
        )
    }

    fn draw(&self, start: &Ring, moves: &[Take]) -> Result<Drawing> {
        Ok(Drawing::of_states(self, start, moves, |old, new| {
            petal_marks(new.places, &|petal| [old.has(petal), new.has(petal)])
        }))
    }

    fn move_count_bound(&self, ring: &Ring) -> Option<u128> {
        Some(2 * ring.count() as u128)
    }

    fn class_count_estimate(&self, ring: &Ring) -> Option<f64> {
        let longest =
            ring.rows().map_or(ring.places as u64, |rows| rows.into_iter().max().unwrap_or(0));
        Some(partition_count(longest as f64))
    }
}

/// A row is a heap of Kayles, and any first move leaves one row.
impl OctalHeaps for Daisy {
    fn code(&self) -> OctalCode {
        "0.77".parse().expect("it is a code")
    }

    fn is_misere(&self) -> bool {
        self.misere
    }

    fn shape(&self, ring: &Ring) -> Shape {
        ring.rows().map_or(Shape::Ring(ring.places as u64), Shape::Heaps)
    }
}

/// Map 0 turns the ring by one petal, and map 1 mirrors it.
impl Symmetric for Daisy {
    fn symmetry_count(&self, _: &Ring) -> usize {
        2
    }

    fn map_state(&self, symmetry: usize, ring: &Ring) -> Ring {
        let last = ring.places - 1;
        let source =
            |petal| if symmetry == 0 { (petal + last) % ring.places } else { last - petal };
        Ring::from_fn(ring.places, ring.turn, |petal| ring.has(source(petal)))
    }

    fn map_move(&self, symmetry: usize, ring: &Ring, take: &Take) -> Take {
        let image = |petal| if symmetry == 0 { ring.next(petal) } else { ring.places - 1 - petal };
        let pair =
            ring.pair_of(image(take.petal), image(ring.next(take.petal))).filter(|_| take.pair);
        pair.unwrap_or(Take { petal: image(take.petal), pair: false })
    }
}

/// A number for each petal.
impl Encoded for Daisy {
    fn actions(&self) -> Box<dyn Iterator<Item = String> + '_> {
        let (start, mut moves) = (self.start(), Vec::new());
        self.moves(&start, &mut moves);
        Box::new(moves.into_iter().map(move |take| self.move_text(&start, &take)))
    }

    fn observation_shape(&self) -> Vec<usize> {
        vec![self.petals]
    }

    fn observe(&self, ring: &Ring, out: &mut [f32]) -> Result<()> {
        bail_if!(ring.places != self.petals, "the arrays are for a ring of {} places", self.petals);
        (0..ring.places).for_each(|petal| out[petal] = ring.has(petal).into());
        Ok(())
    }
}
