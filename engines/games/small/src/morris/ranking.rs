//! Positions numbered up to symmetry and colour.
//!
//! A *shape* is how many men have been dropped, and how many the mover and the waiter have on the board.
//! While men are dropped each shape is a slice. After that, a shape and its opposite lead to each other
//! and share one.

use std::sync::OnceLock;

use parlour_games_common::bit_sets::{CHOOSE, members, number_of, sets_of_size};
use parlour_rules::{Player, Rank, Ranked, Symmetric};

use super::board::{ALL_SYMMETRIES, Board, Set};
use super::{FEWEST_MEN, MOST_MEN, Morris, Phase, State};

#[derive(Clone, Copy, PartialEq)]
struct Shape {
    dropped: usize,
    movers: usize,
    waiters: usize,
}

/// The least set of a class.
struct Leader {
    set: Set,
    /// The points outside it, in order, and each point's place among them.
    free: [u8; 24],
    places: [u8; 24],
}

/// All sets of one size on one board.
struct Family {
    sets: Vec<Set>,
    /// For each: its class, and as bits the symmetries that take it to that class's leader.
    classes: Vec<(u32, u16)>,
    leaders: Vec<Leader>,
}

impl Family {
    #[inline]
    fn of(board: &Board, size: usize) -> &'static Self {
        static FAMILIES: [[OnceLock<Family>; MOST_MEN + 1]; 2] =
            [const { [const { OnceLock::new() }; MOST_MEN + 1] }; 2];
        FAMILIES[board.rings % 2][size].get_or_init(|| Self::new(board, size))
    }

    #[cold]
    fn new(board: &Board, size: usize) -> Self {
        let sets = sets_of_size(size, board.cells.len());
        let (mut classes, mut leaders) = (Vec::<(u32, u16)>::with_capacity(sets.len()), Vec::new());
        for &set in &sets {
            let images = board.images(set);
            let least = images.into_iter().fold(set, Set::min);
            let class = classes
                .get(number_of(members(least)))
                .map_or(leaders.len() as u32, |class| class.0);
            classes.push((
                class,
                images.iter().rfold(0, |bits, &image| bits << 1 | u16::from(image == least)),
            ));
            if least == set {
                let mut leader = Leader { set, free: [0; 24], places: [0; 24] };
                for (place, point) in members(board.all ^ set).enumerate() {
                    (leader.free[place], leader.places[point]) = (point as u8, place as u8);
                }
                leaders.push(leader);
            }
        }
        Self { sets, classes, leaders }
    }
}

/// How many classes of sets there are of each size. By Burnside's lemma that is the mean number of sets
/// that a symmetry leaves as they are, which are unions of its cycles.
fn class_counts(board: &Board) -> [u64; MOST_MEN + 1] {
    let mut sums = [0; MOST_MEN + 1];
    for symmetry in 0..ALL_SYMMETRIES {
        let (mut unions, mut rest) = ([0; MOST_MEN + 1], board.all);
        unions[0] = 1;
        while let Some(point) = members(rest).next() {
            let cycle = (0..4).fold(1 << point, |cycle, _| cycle | board.image(symmetry, cycle));
            let length = cycle.count_ones() as usize;
            (length..=MOST_MEN).rev().for_each(|size| unions[size] += unions[size - length]);
            rest ^= cycle;
        }
        sums.iter_mut().zip(unions).for_each(|(sum, count)| *sum += count);
    }
    sums.map(|sum| sum / ALL_SYMMETRIES as u64)
}

pub(super) struct Slices {
    /// The shapes of each slice, with how many indices each has.
    shapes: Vec<Vec<(Shape, u64)>>,
    /// By a shape's three counts: the rank of its first index.
    starts: Vec<[[Option<Rank>; MOST_MEN + 1]; MOST_MEN + 1]>,
}

impl Slices {
    pub(super) fn new(board: &Board, men: usize) -> Self {
        let is_possible = |&Shape { dropped, movers, waiters }: &Shape| {
            movers + men - dropped / 2 >= FEWEST_MEN - 1
                && waiters + men - dropped.div_ceil(2) >= FEWEST_MEN
        };
        let mut groups: Vec<Vec<Shape>> = Vec::new();
        for more in FEWEST_MEN..=men {
            for fewer in FEWEST_MEN - 1..=more {
                let shape = |movers, waiters| Shape { dropped: 2 * men, movers, waiters };
                groups.push(vec![shape(fewer, more), shape(more, fewer)]);
            }
        }
        for dropped in (0..2 * men).rev() {
            for movers in 0..=dropped / 2 {
                groups.extend(
                    (0..=dropped.div_ceil(2))
                        .map(|waiters| vec![Shape { dropped, movers, waiters }]),
                );
            }
        }
        let (classes, points) = (class_counts(board), board.cells.len());
        let mut slices = Self { shapes: Vec::new(), starts: vec![Default::default(); 2 * men + 1] };
        for mut group in groups {
            group.dedup();
            let mut start = Rank { slice: slices.shapes.len(), index: 0 };
            let placed = |shape: Shape| {
                let length = classes[shape.waiters]
                    * u64::from(CHOOSE[shape.movers][points - shape.waiters]);
                slices.starts[shape.dropped][shape.movers][shape.waiters] = Some(start);
                start.index += length;
                (shape, length)
            };
            let shapes: Vec<_> = group.into_iter().filter(is_possible).map(placed).collect();
            slices.shapes.extend((!shapes.is_empty()).then_some(shapes));
        }
        slices
    }

    #[inline]
    fn start(&self, Shape { dropped, movers, waiters }: Shape) -> Option<Rank> {
        self.starts[dropped][movers][waiters]
    }
}

impl Ranked for Morris {
    fn slice_lengths(&self) -> Vec<u64> {
        self.slices
            .shapes
            .iter()
            .map(|shapes| shapes.iter().map(|(_, length)| length).sum())
            .collect()
    }

    fn next_slices(&self, slice: usize) -> Vec<usize> {
        let mut next = Vec::new();
        for &(Shape { dropped, movers, waiters }, _) in &self.slices.shapes[slice] {
            let drops = usize::from(dropped < 2 * self.men);
            let after =
                |left| Shape { dropped: dropped + drops, movers: left, waiters: movers + drops };
            let capture = waiters.checked_sub(1).filter(|_| movers + drops >= 3);
            next.extend(
                [waiters]
                    .into_iter()
                    .chain(capture)
                    .filter_map(|left| Some(self.slices.start(after(left))?.slice)),
            );
        }
        next.retain(|&lower| lower < slice);
        next
    }

    /// The board is turned until the waiter's men are a leader. An un-move leaves the mover's men as
    /// they are, so the parents of a position lie close together.
    #[inline]
    fn rank(&self, state: &State) -> Rank {
        let [movers, waiters] = state.counts.map(usize::from);
        let family = Family::of(&self.board, waiters);
        let (class, symmetries) = family.classes[number_of(members(state.waiters))];
        let image = members(symmetries)
            .map(|symmetry| self.board.image(symmetry, state.movers))
            .fold(Set::MAX, Set::min);
        let places = &family.leaders[class as usize].places;
        let number = number_of(members(image).map(|point| places[point].into())) as u64;
        let each = u64::from(CHOOSE[movers][self.board.cells.len() - waiters]);
        let start = self.slices.start(Shape { dropped: state.dropped.into(), movers, waiters });
        let start = start.expect("every legal position has a possible shape");
        Rank { index: start.index + u64::from(class) * each + number, ..start }
    }

    #[inline]
    fn unrank(&self, rank: Rank) -> Option<State> {
        let (Shape { dropped, movers, waiters }, index) = match self.slices.shapes[rank.slice][..] {
            [(_, length), (second, _)] if rank.index >= length => (second, rank.index - length),
            ref shapes => (shapes.first()?.0, rank.index),
        };
        let each = u64::from(CHOOSE[movers][self.board.cells.len() - waiters]);
        let leader = Family::of(&self.board, waiters).leaders.get((index / each) as usize)?;
        let places = Family::of(&self.board, movers).sets[(index % each) as usize];
        let state = State {
            movers: members(places).fold(0, |set, place| set | 1 << leader.free[place]),
            waiters: leader.set,
            counts: [movers as u8, waiters as u8],
            mover: Player::BOTH[dropped % 2],
            dropped: dropped as u8,
        };
        (self.rank(&state) == rank).then_some(state)
    }

    fn expand(&self, state: &State, states: &mut Vec<State>) {
        let first = states.len();
        for image in (0..ALL_SYMMETRIES).map(|symmetry| self.map_state(symmetry, state)) {
            if !states[first..].contains(&image) {
                states.push(image);
                states.extend(
                    (self.phase(state) != Phase::Dropping)
                        .then_some(State { mover: !image.mover, ..image }),
                );
            }
        }
    }

    #[inline]
    fn unmoves(&self, state: &State, parents: &mut Vec<State>) {
        if self.phase(state) == Phase::Dropping || usize::from(state.counts[0]) < FEWEST_MEN {
            return;
        }
        let (before, empty) = (state.passed(), self.board.all & !(state.movers | state.waiters));
        // A man that stands in a mill took another when it came.
        for to in members(before.movers & !self.board.closing(before.movers)) {
            for from in members(self.reach(&before, to) & empty) {
                parents.push(State { movers: before.movers ^ (1 << from | 1 << to), ..before });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn burnsides_counts_are_those_of_the_leaders() {
        for (rings, largest) in [(2, 6), (3, 5)] {
            let board = Board::new(rings);
            let leaders = (0..=largest).map(|size| Family::of(&board, size).leaders.len() as u64);
            assert_eq!(Vec::from_iter(leaders), class_counts(&board)[..=largest]);
        }
    }
}
