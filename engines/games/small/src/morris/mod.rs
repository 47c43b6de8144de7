//! Nine and Six Men's Morris. A move that closes a mill names the man that it takes, and is one ply.

mod board;
mod encoding;
mod families;
mod moves;
mod notation;
mod ranking;
mod slices;
mod solver;

use board::{ALL_SYMMETRIES, Board, Set};
use moves::{Move, Options, Phase};
use parlour_catalog::{Binding, GameEntry};
use parlour_machine::Instructions;
use parlour_rules::drawing::Drawing;
use parlour_rules::interaction::Introduction;
use parlour_rules::{Cell, Game, Key, Outcome, Player, Result, Rng, Symmetric, bail_if};
use slices::{FEWEST_MEN, MOST_MEN, Slices};

pub(crate) fn entry() -> GameEntry {
    let keys = [
        Key::new("men", "9", "a side's men: 3 to 9 on three rings, or 3 to 6 on two"),
        Key::optional("rings", "2 or 3; by default 2 with six men, and else 3"),
        Key::new("flying", "true", "a side with three men may move one to any empty point"),
    ];
    GameEntry::new("morris", "Nine Men's Morris: three men in a line take one", &keys, |params| {
        let men = params.number("men", FEWEST_MEN..=MOST_MEN)?;
        let rings = params.number_or("rings", 2..=3, usual_rings(men))?;
        bail_if!(men > 3 * rings, "two rings take at most 6 men; give men=6 or fewer");
        Ok(Binding::new(Morris::new(men, rings, params.flag("flying")?))
            .symmetric()
            .ranked()
            .encoded()
            .heuristic(Morris::men_and_mobility)
            .finish())
    })
}

fn usual_rings(men: usize) -> usize {
    if men == 6 { 2 } else { 3 }
}

struct Morris {
    board: Board,
    men: usize,
    flying: bool,
    slices: Slices,
    instructions: Instructions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct State {
    movers: Set,
    waiters: Set,
    /// How many men those two sets have.
    counts: [u8; 2],
    mover: Player,
    /// By both sides together.
    dropped: u8,
}

impl State {
    /// The same board with the other side to move.
    #[inline]
    fn passed(&self) -> Self {
        let counts = [self.counts[1], self.counts[0]];
        Self { movers: self.waiters, waiters: self.movers, counts, mover: !self.mover, ..*self }
    }
}

impl Morris {
    fn new(men: usize, rings: usize, flying: bool) -> Self {
        let (board, instructions) = (Board::new(rings), Instructions::best());
        Self { slices: Slices::new(&board, men), board, men, flying, instructions }
    }

    /// That of the side to move.
    #[inline]
    fn phase(&self, state: &State) -> Phase {
        match usize::from(state.dropped) < 2 * self.men {
            true => Phase::Dropping,
            false if self.flying && usize::from(state.counts[0]) == FEWEST_MEN => Phase::Flying,
            false => Phase::Sliding,
        }
    }

    /// Where the mover's man on `point` may go, if that is empty.
    #[inline]
    fn reach(&self, state: &State, point: usize) -> Set {
        if self.phase(state) == Phase::Flying {
            self.board.all
        } else {
            self.board.neighbours(1 << point)
        }
    }

    #[inline]
    fn options(&self, state: &State) -> Options<'_> {
        Options::new(&self.board, self.phase(state), state.movers, state.waiters)
    }

    fn men_and_mobility(&self, state: &State) -> i32 {
        let empty = self.board.all & !(state.movers | state.waiters);
        let worth = |side: State| {
            let slides =
                Options::new(&self.board, Phase::Sliding, side.movers, side.waiters).target_count();
            let threats = (self.board.closing(side.movers) & empty).count_ones();
            100 * i32::from(side.counts[0]) + 5 * slides as i32 + 15 * threats as i32
        };
        // After an odd number of drops the mover has one more man in hand.
        worth(*state) - worth(state.passed()) + 100 * i32::from(state.dropped % 2)
    }
}

impl Game for Morris {
    type State = State;
    type Move = Move;

    fn spec(&self) -> String {
        let Self { men, flying, board: Board { rings, .. }, .. } = *self;
        let rings =
            if rings == usual_rings(men) { String::new() } else { format!(",rings={rings}") };
        format!("morris:men={men}{rings},flying={flying}")
    }

    fn is_built_in(&self) -> bool {
        true
    }

    fn introduction(&self) -> Option<Introduction> {
        Some(Introduction::new(
            format!("Morris with {} men", self.men),
            "Three men in a line take one. A side with two men or no move has lost.",
            "Click an empty point to drop a man there: a1. To slide a man, drag it, or click it and then its \
             new point: a1-d1. If that closes a mill, then click the man to take: a1-d1xb2.",
        ))
    }

    fn start(&self) -> State {
        State { movers: 0, waiters: 0, counts: [0; 2], mover: Player::First, dropped: 0 }
    }

    #[inline]
    fn turn(&self, state: &State) -> Player {
        state.mover
    }

    #[inline]
    fn outcome(&self, state: &State) -> Option<Outcome> {
        let men = usize::from(state.counts[0]) + self.men - usize::from(state.dropped / 2);
        let is_blocked = self.board.neighbours(state.movers) & !(state.movers | state.waiters) == 0;
        (men < FEWEST_MEN || is_blocked && self.phase(state) == Phase::Sliding)
            .then(|| Outcome::win(!state.mover))
    }

    #[inline]
    fn moves(&self, state: &State, moves: &mut Vec<Move>) {
        self.options(state).list(moves);
    }

    #[inline]
    fn play(&self, state: &mut State, &Move { change, taken }: &Move) {
        let drops = u8::from(change & state.movers == 0);
        *state = State {
            movers: state.waiters ^ taken,
            waiters: state.movers ^ change,
            counts: [state.counts[1] - u8::from(taken != 0), state.counts[0] + drops],
            mover: !state.mover,
            dropped: state.dropped + drops,
        };
    }

    fn parse_move(&self, state: &State, text: &str) -> Result<Move> {
        self.read_move(state, text)
    }

    fn write_move(&self, state: &State, chosen: &Move, text: &mut String) {
        self.spell_move(state, chosen, text);
    }

    fn parse_position(&self, text: &str) -> Result<State> {
        self.read_position(text)
    }

    fn write_position(&self, state: &State, text: &mut String) {
        self.spell_position(state, text);
    }

    /// It does without the ranking, which the checker tests against it.
    #[inline]
    fn write_class(&self, state: &State, key: &mut Vec<u8>) {
        let pairs =
            self.board.images(state.movers).into_iter().zip(self.board.images(state.waiters));
        let least = pairs
            .map(|(movers, waiters)| u64::from(movers) << 24 | u64::from(waiters))
            .fold(u64::MAX, u64::min);
        key.extend_from_slice(&(least | u64::from(state.dropped) << 48).to_le_bytes());
    }

    fn can_repeat(&self) -> bool {
        true
    }

    #[inline]
    fn random_move(&self, state: &State, rng: &mut Rng, _: &mut Vec<Move>) -> Move {
        self.options(state).random(rng)
    }

    fn cells(&self, state: &State) -> Vec<Cell> {
        self.points(state)
    }

    fn diagram(&self, state: &State) -> String {
        self.as_text(state)
    }

    fn draw(&self, start: &State, moves: &[Move]) -> Result<Drawing> {
        Ok(Drawing::of_states(self, start, moves, |before, state| self.marks(before, state)))
    }
}

impl Symmetric for Morris {
    fn symmetry_count(&self, _: &State) -> usize {
        ALL_SYMMETRIES
    }

    fn map_state(&self, symmetry: usize, state: &State) -> State {
        let [movers, waiters] =
            [state.movers, state.waiters].map(|men| self.board.image(symmetry, men));
        State { movers, waiters, ..*state }
    }

    fn map_move(&self, symmetry: usize, _: &State, chosen: &Move) -> Move {
        Move {
            change: self.board.image(symmetry, chosen.change),
            taken: self.board.image(symmetry, chosen.taken),
        }
    }
}
