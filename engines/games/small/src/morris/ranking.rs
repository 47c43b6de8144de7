//! Positions numbered up to symmetry and colour.

use std::sync::OnceLock;

use parlour_games_common::bit_sets::{CHOOSE, members, number_of, sets_of_size};
use parlour_rules::{Player, Rank, Ranked, Symmetric};

use super::board::{ALL_SYMMETRIES, Board, Set};
use super::moves::Phase;
use super::slices::{FEWEST_MEN, MOST_MEN, Shape};
use super::{Morris, State};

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
            let bits = images.iter().rfold(0, |bits, &image| bits << 1 | u16::from(image == least));
            classes.push((class, bits));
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

impl Ranked for Morris {
    fn slice_lengths(&self) -> Vec<u64> {
        let slices = self.slices.shapes.iter();
        slices.map(|shapes| shapes.iter().map(|(_, length)| length).sum()).collect()
    }

    fn next_slices(&self, slice: usize) -> Vec<usize> {
        let mut next = Vec::new();
        for &(Shape { dropped, movers, waiters }, _) in &self.slices.shapes[slice] {
            let drops = usize::from(dropped < 2 * self.men);
            let after =
                |left| Shape { dropped: dropped + drops, movers: left, waiters: movers + drops };
            let capture = waiters.checked_sub(1).filter(|_| movers + drops >= 3);
            let shapes = [waiters].into_iter().chain(capture).map(after);
            next.extend(shapes.filter_map(|shape| Some(self.slices.start(shape)?.slice)));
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
    use crate::morris::slices::class_counts;

    #[test]
    fn burnsides_counts_are_those_of_the_leaders() {
        for (rings, largest) in [(2, 6), (3, 5)] {
            let board = Board::new(rings);
            let leaders = (0..=largest).map(|size| Family::of(&board, size).leaders.len() as u64);
            assert_eq!(Vec::from_iter(leaders), class_counts(&board)[..=largest]);
        }
    }
}
