//! The rules.

use parlour_games_common::bit_sets::nth_member;
use parlour_games_common::drop_and_slide::{Pieces, already_won};
use parlour_games_common::grid::letter;
use parlour_rules::interaction::Introduction;
use parlour_rules::{
    Cell, CellShape, Error, Game, LOOPING_PLAYOUT_PLIES, Outcome, Player, Ranked, Result, Rng,
    Symmetric, bail, bail_if,
};

use crate::patterns::{Patterns, SetTable};
use crate::playout::RandomSlides;
use crate::squares::{Board, PIECES, STEPS, SYMMETRIES, Set, cells};

const USUAL_SIDE: usize = 5;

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

pub(crate) struct Teeko {
    pub(crate) board: &'static Board,
    patterns: Patterns,
    centre: bool,
    opponents_drops: u8,
    winning_sets: Vec<Set>,
    pub(crate) winning: SetTable,
    random_slides: RandomSlides,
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
        Pieces { movers: self.movers, waiters: self.waiters, mover: self.mover }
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
    pub(crate) fn new(side: usize, patterns: Patterns, centre: bool, opponents_drops: u8) -> Self {
        let board = Board::of(side);
        let winning_sets = patterns.on(board.grid);
        let (winning, random_slides) =
            (SetTable::new(&winning_sets), RandomSlides::new(board, &winning_sets));
        Self { board, patterns, centre, opponents_drops, winning_sets, winning, random_slides }
    }

    #[inline]
    pub(crate) fn empty(&self, state: &State) -> Set {
        self.board.all & !(state.movers | state.waiters)
    }

    /// Whether the waiter chooses the mover's next drop when `placed` pieces are on the board.
    #[inline]
    pub(crate) fn opponent_chooses(&self, placed: usize) -> bool {
        self.opponents_drops >> (placed / 2) & 1 == 1
    }

    /// The cells that no drop may take, empty or not.
    #[inline]
    pub(crate) fn banned(&self, placed: usize) -> Set {
        Set::from(placed == 0 && !self.centre) << (self.board.grid.cells() / 2)
    }

    /// Each side's pieces count for every pattern that the other has not entered, the more the fuller.
    pub(crate) fn open_patterns(&self, state: &State) -> i32 {
        const WORTH_BY_PIECES: [i32; PIECES + 1] = [0, 1, 6, 30, 0];
        let worth = |own: Set, other: Set| -> i32 {
            let open = self.winning_sets.iter().filter(|&set| set & other == 0);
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
        let side = self.board.grid.rows;
        let size = if side == USUAL_SIDE { String::new() } else { format!("size={side},") };
        format!("teeko:{size}patterns={patterns},centre={},drops={drops}", self.centre)
    }

    fn is_built_in(&self) -> bool {
        true
    }

    fn introduction(&self) -> Option<Introduction> {
        let (kind, square) = match self.patterns {
            Patterns::Standard => ("", "a 2x2 block"),
            Patterns::Advanced => ("Advanced ", "the corners of a square"),
        };
        let board = self.board.grid.both_sides();
        let rules = [
            (!self.centre).then_some(" The first drop is not on the centre."),
            (self.opponents_drops != 0).then_some(" Some drops are chosen by the opponent."),
        ];
        let rules = String::from_iter(rules.into_iter().flatten());
        let aim = format!("Each side has four pieces, and wins with a line or {square}.{rules}");
        Some(Introduction::new(
            format!("{kind}Teeko on {board}"),
            aim,
            parlour_games_common::drop_and_slide::CLICKS,
        ))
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
        self.winning.contains(state.waiters).then(|| Outcome::win(!state.mover))
    }

    #[inline]
    fn moves(&self, state: &State, moves: &mut Vec<Move>) {
        let empty = self.empty(state);
        if !state.is_sliding() {
            return moves.extend(
                cells(empty & !self.banned(state.placed.into())).map(|cell| Move(1 << cell)),
            );
        }
        for from in cells(state.movers) {
            moves
                .extend(cells(self.board.around(from) & empty).map(|to| Move(1 << from | 1 << to)));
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
            true => {
                state.pieces().parse_slide(&self.board.grid, text, |from| self.board.around(from))
            }
            false => state.pieces().parse_drop(&self.board.grid, text),
        }?;
        let is_banned = change == self.banned(state.placed.into());
        if is_banned { Err(Error::input("this game has centre=false")) } else { Ok(Move(change)) }
    }

    fn write_move(&self, state: &State, chosen: &Move, text: &mut String) {
        state.pieces().write_move(&self.board.grid, chosen.0, text);
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        let mut sets: [Set; 2] = [0; 2];
        let turn = self
            .board
            .grid
            .parse_position(text, |cell, player| sets[player.index()] |= 1 << cell)?;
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
        bail_if!(self.winning.contains(state.movers), already_won(mover));
        Ok(state)
    }

    fn write_position(&self, state: &State, text: &mut String) {
        self.board.grid.write_position(self.turn(state), |cell| state.owner(cell), text);
    }

    #[inline]
    fn write_class(&self, state: &State, key: &mut Vec<u8>) {
        // On 6x6 this just fits.
        let rank = self.rank(state);
        key.extend_from_slice(
            &((rank.index as usize * (2 * PIECES + 1) + rank.slice) as u32).to_le_bytes(),
        );
    }

    fn can_repeat(&self) -> bool {
        true
    }

    #[inline]
    fn random_move(&self, state: &State, rng: &mut Rng, _: &mut Vec<Move>) -> Move {
        if !state.is_sliding() {
            let open = self.empty(state) & !self.banned(state.placed.into());
            return Move(1 << nth_member(open, rng.below(open.count_ones() as usize)));
        }
        // A random piece and a random direction, drawn again until legal, make all slides equally likely.
        let steps =
            STEPS.map(|(right, down)| (right + down * self.board.grid.rows as isize) as u32);
        let mut pieces = cells(state.movers);
        let pieces: [usize; PIECES] = std::array::from_fn(|_| pieces.next().unwrap_or(0));
        loop {
            let bits = rng.bits() as usize;
            let from = pieces[bits % PIECES];
            let to = (1_u64 << from).rotate_left(steps[bits / PIECES % 8])
                & self.board.around(from)
                & self.empty(state);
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
                self.random_slides.until_a_win([state.movers, state.waiters], plies_left, rng);
            plies.map_or(Outcome::DRAW, |plies| {
                Outcome::win(if plies % 2 == 1 { state.mover } else { !state.mover })
            })
        })
    }

    fn cells(&self, state: &State) -> Vec<Cell> {
        self.board.grid.picture_cells(CellShape::Square, |cell| state.owner(cell))
    }

    fn diagram(&self, state: &State) -> String {
        self.board.grid.diagram(0, |cell| state.owner(cell))
    }
}

impl Symmetric for Teeko {
    fn symmetry_count(&self, _: &State) -> usize {
        SYMMETRIES
    }

    fn map_state(&self, symmetry: usize, state: &State) -> State {
        State {
            movers: self.board.grid.image_of_set(symmetry, state.movers),
            waiters: self.board.grid.image_of_set(symmetry, state.waiters),
            ..*state
        }
    }

    fn map_move(&self, symmetry: usize, _: &State, chosen: &Move) -> Move {
        Move(self.board.grid.image_of_set(symmetry, chosen.0))
    }
}
