//! Teeko (John Scarne): drop four pieces each, then slide them, to make a line or a square.

mod bits;
mod ranking;
mod sets;
mod squares;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use parlour_catalog::{Binding, GameEntry};
use parlour_games_common::drop_and_slide::{Pieces, already_won};
use parlour_games_common::grid::letter;
use parlour_rules::{
    Cell, CellShape, Error, Game, Key, Outcome, Player, Ranked, Result, Rng, Symmetric,
};
use squares::{BOARD, CELLS, CENTRE, GRID, PIECES, Patterns, SYMMETRIES, Set, around, cells};

const PATTERNS: [(&str, Patterns); 2] = [("44", Patterns::Standard), ("58", Patterns::Advanced)];
/// Bit k says that the opponent chooses where a side's piece number k + 1 drops.
const DROPS: [(&str, u8); 8] = [
    ("standard", 0b0000),
    ("alternate", 0b1111),
    ("alternate-1", 0b0001),
    ("alternate-2", 0b0011),
    ("alternate-3", 0b0111),
    ("standard-1", 0b1110),
    ("standard-2", 0b1100),
    ("standard-3", 0b1000),
];

/// Teeko as a catalog lists it.
pub fn entry() -> GameEntry {
    let keys = [
        Key::new(
            "patterns",
            "44",
            "44: lines and 2x2 blocks win; 58: the corners of any square too",
        ),
        Key::new("centre", "true", "the first drop may be c3"),
        Key::new(
            "drops",
            "standard",
            "who chooses each drop: standard, alternate, alternate-K or standard-K (K = 1..3)",
        ),
    ];
    GameEntry::new("teeko", "Drop and slide four pieces into a line or a square", &keys, |params| {
        let teeko = Teeko {
            patterns: params.choice("patterns", &PATTERNS)?,
            centre: params.flag("centre")?,
            opponents_drops: params.choice("drops", &DROPS)?,
        };
        Ok(Binding::new(teeko)
            .symmetric()
            .ranked()
            .solver(bits::BitParallel)
            .heuristic(Teeko::open_patterns)
            .finish())
    })
}

#[derive(Clone, Copy, PartialEq)]
struct Teeko {
    patterns: Patterns,
    centre: bool,
    opponents_drops: u8,
}

/// The mover is the side whose piece goes next, whoever chooses where; the waiter is the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    movers: Set,
    waiters: Set,
    mover: Player,
    placed: u8,
}

impl State {
    #[inline]
    fn empty(&self) -> Set {
        BOARD & !(self.movers | self.waiters)
    }

    #[inline]
    fn is_sliding(&self) -> bool {
        usize::from(self.placed) == 2 * PIECES
    }

    /// The mover's pieces with their count, and the waiter's.
    #[inline]
    fn sides(&self) -> [(usize, Set); 2] {
        let placed = usize::from(self.placed);
        [(placed / 2, self.movers), (placed.div_ceil(2), self.waiters)]
    }

    fn pieces(&self) -> Pieces {
        Pieces { movers: self.movers.into(), waiters: self.waiters.into(), mover: self.mover }
    }

    fn owner(&self, cell: usize) -> Option<Player> {
        self.pieces().owner(cell)
    }
}

/// The cells that change: one for a drop, two for a slide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Move(Set);

impl Teeko {
    /// Whether the waiter chooses the mover's next drop when `placed` pieces are on the board.
    #[inline]
    fn opponent_chooses(&self, placed: usize) -> bool {
        self.opponents_drops >> (placed / 2) & 1 == 1
    }

    /// The cells that no drop may take, empty or not.
    #[inline]
    fn banned(&self, placed: usize) -> Set {
        Set::from(placed == 0 && !self.centre) << CENTRE
    }

    /// Each side's pieces count for every pattern that the other has not entered, the more the fuller.
    fn open_patterns(&self, state: &State) -> i32 {
        const WORTH_BY_PIECES: [i32; PIECES + 1] = [0, 1, 6, 30, 0];
        static PATTERN_SETS: LazyLock<[Vec<Set>; 2]> = LazyLock::new(|| {
            let sets = sets::family(PIECES).sets.iter().copied();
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
                return Err(Error::input(format_args!(
                    "x has {x} pieces and o has {o}; they drop four each in turn, x first"
                )));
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
            return Err(Error::input(format_args!(
                "with {} pieces dropped it is {chooser} who chooses the next drop",
                x + o
            )));
        }
        if self.patterns.contain(state.movers) {
            return Err(already_won(mover));
        }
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
    fn random_move(&self, state: &State, rng: &mut Rng, scratch: &mut Vec<Move>) -> Move {
        if !state.is_sliding() {
            scratch.clear();
            self.moves(state, scratch);
            return scratch[rng.below(scratch.len())];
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
