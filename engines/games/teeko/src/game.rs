//! The rules.

use std::sync::LazyLock;

use parlour_games_common::bit_sets::nth_member;
use parlour_games_common::drop_and_slide::{Pieces, already_won};
use parlour_games_common::grid::letter;
use parlour_rules::{
    Cell, CellShape, Error, Game, LOOPING_PLAYOUT_PLIES, Outcome, Player, Ranked, Result, Rng,
    Symmetric, bail, bail_if,
};

use crate::playout::slides_to_a_win;
use crate::squares::{
    BOARD, CELLS, CENTRE, GRID, PIECES, Patterns, SYMMETRIES, Set, around, cells,
};

pub(crate) const PATTERNS: [(&str, Patterns); 2] =
    [("44", Patterns::Standard), ("58", Patterns::Advanced)];
/// Bit k says that the opponent chooses where a side's piece number k + 1 drops.
pub(crate) const DROPS: [(&str, u8); 8] = [
    ("standard", 0b0000),
    ("alternate", 0b1111),
    ("alternate-1", 0b0001),
    ("alternate-2", 0b0011),
    ("alternate-3", 0b0111),
    ("standard-1", 0b1110),
    ("standard-2", 0b1100),
    ("standard-3", 0b1000),
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Teeko {
    pub(crate) patterns: Patterns,
    pub(crate) centre: bool,
    pub(crate) opponents_drops: u8,
}

/// The mover is the side whose piece goes next, whoever chooses where; the waiter is the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub(crate) movers: Set,
    pub(crate) waiters: Set,
    pub(crate) mover: Player,
    pub(crate) placed: u8,
}

impl State {
    #[inline]
    pub(crate) fn empty(&self) -> Set {
        BOARD & !(self.movers | self.waiters)
    }

    #[inline]
    pub(crate) fn is_sliding(&self) -> bool {
        usize::from(self.placed) == 2 * PIECES
    }

    /// The mover's pieces with their count, and the waiter's.
    #[inline]
    pub(crate) fn sides(&self) -> [(usize, Set); 2] {
        let placed = usize::from(self.placed);
        [(placed / 2, self.movers), (placed.div_ceil(2), self.waiters)]
    }

    fn pieces(&self) -> Pieces {
        Pieces { movers: self.movers.into(), waiters: self.waiters.into(), mover: self.mover }
    }

    #[inline]
    fn owner(&self, cell: usize) -> Option<Player> {
        // With no branch, since which cells are taken cannot be foreseen.
        let side = (self.movers >> cell & 1) + 2 * (self.waiters >> cell & 1);
        [None, Some(self.mover), Some(!self.mover), None][side as usize]
    }
}

/// The cells that change: one for a drop, two for a slide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Move(pub(crate) Set);

impl Teeko {
    /// Whether the waiter chooses the mover's next drop when `placed` pieces are on the board.
    #[inline]
    pub(crate) fn opponent_chooses(&self, placed: usize) -> bool {
        self.opponents_drops >> (placed / 2) & 1 == 1
    }

    /// The cells that no drop may take, empty or not.
    #[inline]
    pub(crate) fn banned(&self, placed: usize) -> Set {
        Set::from(placed == 0 && !self.centre) << CENTRE
    }

    /// Each side's pieces count for every pattern that the other has not entered, the more the fuller.
    pub(crate) fn open_patterns(&self, state: &State) -> i32 {
        const WORTH_BY_PIECES: [i32; PIECES + 1] = [0, 1, 6, 30, 0];
        static PATTERN_SETS: LazyLock<[Vec<Set>; 2]> = LazyLock::new(|| {
            let sets = crate::sets::family(PIECES).sets.iter().copied();
            PATTERNS
                .map(|(_, patterns)| sets.clone().filter(|&set| patterns.contain(set)).collect())
        });
        let worth = |own: Set, other: Set| -> i32 {
            let open = PATTERN_SETS[self.patterns as usize].iter().filter(|&set| set & other == 0);
            open.map(|set| WORTH_BY_PIECES[(set & own).count_ones() as usize]).sum()
        };
        let for_mover = worth(state.movers, state.waiters) - worth(state.waiters, state.movers);
        if self.turn(state) == state.mover { for_mover } else { -for_mover }
    }
}

fn name_of<T: PartialEq>(choices: &[(&'static str, T)], chosen: T) -> &'static str {
    choices.iter().find(|(_, choice)| *choice == chosen).map_or("", |(name, _)| name)
}

impl Game for Teeko {
    type State = State;
    type Move = Move;

    fn spec(&self) -> String {
        let (patterns, drops) =
            (name_of(&PATTERNS, self.patterns), name_of(&DROPS, self.opponents_drops));
        format!("teeko:patterns={patterns},centre={},drops={drops}", self.centre)
    }

    fn is_built_in(&self) -> bool {
        true
    }

    fn start(&self) -> State {
        State { movers: 0, waiters: 0, mover: Player::First, placed: 0 }
    }

    #[inline]
    fn turn(&self, state: &State) -> Player {
        if self.opponent_chooses(state.placed.into()) { !state.mover } else { state.mover }
    }

    #[inline]
    fn outcome(&self, state: &State) -> Option<Outcome> {
        self.patterns.contain(state.waiters).then(|| Outcome::win(!state.mover))
    }

    #[inline]
    fn moves(&self, state: &State, moves: &mut Vec<Move>) {
        let empty = state.empty();
        if !state.is_sliding() {
            return moves.extend(
                cells(empty & !self.banned(state.placed.into())).map(|cell| Move(1 << cell)),
            );
        }
        for from in cells(state.movers) {
            moves.extend(cells(around(from) & empty).map(|to| Move(1 << from | 1 << to)));
        }
    }

    #[inline]
    fn play(&self, state: &mut State, chosen: &Move) {
        let placed = state.placed + u8::from(!state.is_sliding());
        *state = State {
            movers: state.waiters,
            waiters: state.movers ^ chosen.0,
            mover: !state.mover,
            placed,
        };
    }

    fn parse_move(&self, state: &State, text: &str) -> Result<Move> {
        let change = match state.is_sliding() {
            true => state.pieces().parse_slide(&GRID, text, |from| around(from).into()),
            false => state.pieces().parse_drop(&GRID, text),
        }? as Set;
        let is_banned = change == self.banned(state.placed.into());
        if is_banned { Err(Error::input("this game has centre=false")) } else { Ok(Move(change)) }
    }

    fn write_move(&self, state: &State, chosen: &Move, text: &mut String) {
        state.pieces().write_move(&GRID, chosen.0.into(), text);
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        let mut sets: [Set; 2] = [0; 2];
        let turn = GRID.parse_position(text, |cell, player| sets[player.index()] |= 1 << cell)?;
        let [x, o] = sets.map(|set| set.count_ones() as usize);
        let mover = match (x, o) {
            (PIECES, PIECES) => turn,
            _ if x <= PIECES && x == o => Player::First,
            _ if x <= PIECES && x == o + 1 => Player::Second,
            _ => {
                bail!("x has {x} pieces and o has {o}; they drop four each in turn, x first");
            }
        };
        let state = State {
            movers: sets[mover.index()],
            waiters: sets[(!mover).index()],
            mover,
            placed: (x + o) as u8,
        };
        if self.turn(&state) != turn {
            let chooser = letter(self.turn(&state));
            bail!("with {} pieces dropped it is {chooser} who chooses the next drop", x + o);
        }
        bail_if!(self.patterns.contain(state.movers), already_won(mover));
        Ok(state)
    }

    fn write_position(&self, state: &State, text: &mut String) {
        GRID.write_position(self.turn(state), |cell| state.owner(cell), text);
    }

    #[inline]
    fn write_class(&self, state: &State, key: &mut Vec<u8>) {
        let rank = self.rank(state);
        key.extend_from_slice(&((rank.slice as u32) << CELLS | rank.index as u32).to_le_bytes());
    }

    fn can_repeat(&self) -> bool {
        true
    }

    #[inline]
    fn random_move(&self, state: &State, rng: &mut Rng, _: &mut Vec<Move>) -> Move {
        if !state.is_sliding() {
            let open = state.empty() & !self.banned(state.placed.into());
            return Move(1 << nth_member(open.into(), rng.below(open.count_ones() as usize)));
        }
        // A random piece and a random direction, drawn again until legal, make all slides equally likely.
        const STEPS: [i32; 8] = [-6, -5, -4, -1, 1, 4, 5, 6];
        let mut pieces = cells(state.movers);
        let pieces: [usize; PIECES] = std::array::from_fn(|_| pieces.next().unwrap_or(0));
        loop {
            let bits = rng.bits() as usize;
            let from = pieces[bits % PIECES];
            let to = (1_u32 << from).rotate_left(STEPS[bits / PIECES % 8] as u32)
                & around(from)
                & state.empty();
            if to != 0 {
                return Move(1 << from | to);
            }
        }
    }

    fn playout(&self, state: &State, rng: &mut Rng, scratch: &mut Vec<Move>) -> Outcome {
        let (mut state, mut plies_left) = (*state, LOOPING_PLAYOUT_PLIES);
        while self.outcome(&state).is_none() && !state.is_sliding() {
            state = self.child(&state, &self.random_move(&state, rng, scratch));
            plies_left -= 1;
        }
        self.outcome(&state).unwrap_or_else(|| {
            let plies =
                slides_to_a_win(self.patterns, [state.movers, state.waiters], plies_left, rng);
            plies.map_or(Outcome::DRAW, |plies| {
                Outcome::win(if plies % 2 == 1 { state.mover } else { !state.mover })
            })
        })
    }

    fn cells(&self, state: &State) -> Vec<Cell> {
        GRID.picture_cells(CellShape::Square, |cell| state.owner(cell))
    }

    fn diagram(&self, state: &State) -> String {
        GRID.diagram(0, |cell| state.owner(cell))
    }
}

impl Symmetric for Teeko {
    fn symmetry_count(&self, _: &State) -> usize {
        SYMMETRIES
    }

    fn map_state(&self, symmetry: usize, state: &State) -> State {
        State {
            movers: GRID.image_of_set(symmetry, state.movers),
            waiters: GRID.image_of_set(symmetry, state.waiters),
            ..*state
        }
    }

    fn map_move(&self, symmetry: usize, _: &State, chosen: &Move) -> Move {
        Move(GRID.image_of_set(symmetry, chosen.0))
    }
}
