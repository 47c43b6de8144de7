use std::fmt::Debug;
use std::hash::Hash;
use std::time::Duration;

use crate::drawing::{Drawing, Mark, text_marks};
use crate::interaction::{Gesture, Introduction, Locate};
use crate::{Cell, Limits, Outcome, Player, Result, Rng, Status, Value};

/// A playout of a game that can repeat is cut off after this many plies.
pub const LOOPING_PLAYOUT_PLIES: usize = 400;
const FINITE_PLY_LIMIT: usize = 10_000;

/// Whether the side to move gets what it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prospect {
    /// It is sure to, or sure not to.
    Settled(bool),
    /// That takes a search. The first proof numbers are above 0.
    Open {
        /// How hard it looks to show that it does.
        proof: u32,
        /// And that it does not.
        disproof: u32,
    },
}

/// The rules of a two-player game of perfect information. `self` holds the parameters.
///
/// Turns need not alternate, and play may loop. The conformance kit tests every
/// contract stated here. Neither a move's text nor a position's contains white space.
pub trait Game: Send + Sync + 'static {
    /// All that the rest of the game depends on. Equal states are a repetition.
    type State: Clone + Eq + Hash + Debug + Send + Sync + 'static;
    /// A move; it has a meaning only in the state it was made for.
    type Move: Clone + Eq + Debug + Send + Sync + 'static;

    /// The spec with every key spelled out, such as `hex:size=11,swap=false`. Equal rules give
    /// equal text: journals and tables identify the game by it.
    fn spec(&self) -> String;

    /// The state before the first move.
    fn start(&self) -> Self::State;

    /// Who chooses the next move or, once the game is over, who would have.
    fn turn(&self, state: &Self::State) -> Player;

    /// How the game ended, or `None` while there is a move to make.
    fn outcome(&self, state: &Self::State) -> Option<Outcome>;

    /// Appends the legal moves of an unfinished `state`: at least one, none twice, and always in
    /// the same order. It lists them all, unless it [`merges_moves`](Self::merges_moves).
    fn moves(&self, state: &Self::State, moves: &mut Vec<Self::Move>);

    /// Makes a legal move.
    fn play(&self, state: &mut Self::State, chosen: &Self::Move);

    /// Reads a move in an unfinished `state`. This is the test of legality: it accepts every legal
    /// move, listed or not.
    ///
    /// # Errors
    /// If the move is malformed or illegal. The message gives the cause; callers add the move.
    fn parse_move(&self, state: &Self::State, text: &str) -> Result<Self::Move>;

    /// Appends the text of a move that is legal in `state`.
    fn write_move(&self, state: &Self::State, chosen: &Self::Move, text: &mut String);

    /// Reads a position. Where the notation names no side to move, the first player moves.
    ///
    /// # Errors
    /// If the position is malformed or illegal. The message gives the cause; callers add the text.
    fn parse_position(&self, text: &str) -> Result<Self::State>;

    /// Appends the text of a position. Read back, it is the same game for the side to move.
    fn write_position(&self, state: &Self::State, text: &mut String);

    /// Appends a short key for the class of `state`. States with one key must be the same game for
    /// their sides to move, up to the names of the moves; the more such states share a key, the
    /// less work solvers do. The default merges only states with the same text.
    fn write_class(&self, state: &Self::State, key: &mut Vec<u8>) {
        key.extend_from_slice(self.position_text(state).as_bytes());
    }

    /// Whether, of moves that lead to equivalent states, the list may have just one.
    fn merges_moves(&self) -> bool {
        false
    }

    /// Whether play can return to an earlier state.
    fn can_repeat(&self) -> bool {
        false
    }

    /// Does within `limits` any long work that [`can_repeat`](Self::can_repeat) would do without them.
    #[doc(hidden)]
    fn settle_can_repeat(&self, _limits: &Limits) -> Result<()> {
        Ok(())
    }

    /// For a game that is won on points: those of the side to move less the other's, so far. It is
    /// `None` in every state of any other game. The side that leads at the end wins, and in endless play
    /// the lead that then stands is the result. No play changes the lead infinitely often.
    fn lead(&self, _state: &Self::State) -> Option<i32> {
        None
    }

    /// A state with the same moves and the same points to come for the side to move, but without the
    /// points already scored. Solvers value it once for every score. The default keeps them.
    fn levelled(&self, state: &Self::State) -> Self::State {
        state.clone()
    }

    /// The final lead if a referee stops the game here, for a repetition or for its length.
    fn lead_if_stopped(&self, state: &Self::State) -> Option<i32> {
        self.lead(state)
    }

    /// For an impartial game in normal play: independent parts, each a state of its own, whose sum is
    /// `state`. A game that cannot split gives the state itself. `None` for any other game.
    fn summands(&self, _state: &Self::State) -> Option<Vec<Self::State>> {
        None
    }

    /// A cheap upper bound on the length of the move list. A game whose lists can pass
    /// [`MOVE_LIST_LIMIT`](crate::MOVE_LIST_LIMIT) must give one, and must override
    /// [`random_move`](Self::random_move).
    fn move_count_bound(&self, _state: &Self::State) -> Option<u128> {
        None
    }

    /// Roughly how many classes of [`levelled`](Self::levelled) states can be reached from `state`, so
    /// that a hopeless exhaustive solve is refused at once.
    fn class_count_estimate(&self, _state: &Self::State) -> Option<f64> {
        None
    }

    /// For a proof search of a game that cannot repeat: what shows at a glance in an unfinished `state`, where
    /// the side to move needs a win if `must_win`, and else a draw.
    #[doc(hidden)]
    fn prospect(&self, _state: &Self::State, _must_win: bool) -> Prospect {
        Prospect::Open { proof: 1, disproof: 1 }
    }

    /// For the same search: drops from the listed `moves` those that others are sure to equal in value, as all
    /// but a forced reply, and puts the most promising first.
    #[doc(hidden)]
    fn narrow_moves(&self, _state: &Self::State, _must_win: bool, _moves: &mut Vec<Self::Move>) {}

    /// One of the listed moves of an unfinished `state`, each as likely as the others.
    fn random_move(
        &self,
        state: &Self::State,
        rng: &mut Rng,
        scratch: &mut Vec<Self::Move>,
    ) -> Self::Move {
        scratch.clear();
        self.moves(state, scratch);
        scratch.swap_remove(rng.below(scratch.len()))
    }

    /// The outcome of uniformly random play from `state`. An override must give the same
    /// distribution as [`plain_playout`].
    fn playout(
        &self,
        state: &Self::State,
        rng: &mut Rng,
        scratch: &mut Vec<Self::Move>,
    ) -> Outcome {
        plain_playout(self, state, rng, scratch)
    }

    /// The position for a person to read, on as many lines as it needs, with no final line feed.
    fn diagram(&self, state: &Self::State) -> String {
        self.position_text(state)
    }

    /// The cells of the board, for pictures. Empty if the game has none.
    fn cells(&self, _state: &Self::State) -> Vec<Cell> {
        Vec::new()
    }

    /// A picture of `start`, and of the state after each of `moves`, which are legal in turn.
    ///
    /// # Errors
    /// If no picture can show `start`.
    fn draw(&self, start: &Self::State, moves: &[Self::Move]) -> Result<Drawing> {
        Ok(Drawing::of_boards(self, start, moves))
    }

    /// Roughly how long [`draw`](Self::draw) takes, if it is far longer than making the marks. Pages
    /// budget by this, since a clock would make them differ from run to run.
    #[doc(hidden)]
    fn drawing_time(&self, _start: &Self::State, _plies: usize) -> Option<Duration> {
        None
    }

    /// The same for a game that goes on: a further move changes as little as it can. Only the last frame counts.
    #[doc(hidden)]
    fn draw_so_far(&self, start: &Self::State, moves: &[Self::Move]) -> Result<Drawing> {
        self.draw(start, moves)
    }

    /// The ways to make the move with this `text` on the drawing of `state`.
    #[doc(hidden)]
    fn gestures(&self, _state: &Self::State, text: &str, locate: &Locate<'_>) -> Vec<Gesture> {
        Gesture::on_names(text, locate)
    }

    /// For a game that [merges moves](Self::merges_moves): the texts of its moves unmerged, as far as they are few.
    #[doc(hidden)]
    fn unmerged_moves(&self, _state: &Self::State) -> Vec<String> {
        Vec::new()
    }

    /// The game in words, for its pages.
    #[doc(hidden)]
    fn introduction(&self) -> Option<Introduction> {
        None
    }

    /// Whether this is Parlour's own game of its name, whose rules or theory the checker may know.
    #[doc(hidden)]
    fn is_built_in(&self) -> bool {
        false
    }

    /// Appends a text that reads back with the same names for its moves, where the usual one does not.
    #[doc(hidden)]
    fn write_exact_position(&self, state: &Self::State, text: &mut String) {
        self.write_position(state, text);
    }

    /// The moves of `line` with spaces between them, if its players have another way to write a game.
    #[doc(hidden)]
    fn respell_line(&self, _line: &str) -> Option<String> {
        None
    }

    /// [`turn`](Self::turn) and [`outcome`](Self::outcome) in one.
    #[inline]
    fn status(&self, state: &Self::State) -> Status {
        match self.outcome(state) {
            Some(outcome) => Status::Over(outcome),
            None => Status::ToMove(self.turn(state)),
        }
    }

    /// The state after a legal move.
    #[inline]
    fn child(&self, state: &Self::State, chosen: &Self::Move) -> Self::State {
        let mut child = state.clone();
        self.play(&mut child, chosen);
        child
    }

    /// [`write_position`](Self::write_position) into a new string.
    fn position_text(&self, state: &Self::State) -> String {
        let mut text = String::new();
        self.write_position(state, &mut text);
        text
    }

    /// [`write_move`](Self::write_move) into a new string.
    #[inline(never)]
    fn move_text(&self, state: &Self::State, chosen: &Self::Move) -> String {
        let mut text = String::new();
        self.write_move(state, chosen, &mut text);
        text
    }
}

/// Plays random moves, one at a time, to the end. It gives up after 400 plies if the game can repeat,
/// and else after 10,000: with a draw, or with a win for the side that leads on points.
pub fn plain_playout<G: Game + ?Sized>(
    game: &G,
    state: &G::State,
    rng: &mut Rng,
    scratch: &mut Vec<G::Move>,
) -> Outcome {
    let mut state = state.clone();
    let mut plies_left = if game.can_repeat() { LOOPING_PLAYOUT_PLIES } else { FINITE_PLY_LIMIT };
    loop {
        if let Some(outcome) = game.outcome(&state) {
            return outcome;
        }
        if plies_left == 0 {
            return Value::of_lead(game.lead(&state).unwrap_or(0)).outcome(game.turn(&state));
        }
        plies_left -= 1;
        let chosen = game.random_move(&state, rng, scratch);
        game.play(&mut state, &chosen);
    }
}

impl Drawing {
    /// From a game's [`cells`](Game::cells), with those marked that the latest move changed. A game
    /// without cells gets the lines of its [`diagram`](Game::diagram).
    pub fn of_boards<G: Game + ?Sized>(game: &G, start: &G::State, moves: &[G::Move]) -> Self {
        let first = game.cells(start);
        if first.is_empty() {
            return Self::of_states(game, start, moves, |_, state| {
                text_marks(&game.diagram(state))
            });
        }
        let mut state = start.clone();
        let mut moves = moves.iter();
        Self::of_cells(first, &mut || {
            game.play(&mut state, moves.next()?);
            Some(game.cells(&state))
        })
    }

    /// From the `marks` of each state in turn, which is given after the state before it. The start is
    /// given after itself.
    pub fn of_states<G: Game + ?Sized>(
        game: &G,
        start: &G::State,
        moves: &[G::Move],
        mut marks: impl FnMut(&G::State, &G::State) -> Vec<Mark>,
    ) -> Self {
        let (mut state, mut moves) = (start.clone(), moves.iter());
        Self::of_erased_frames(Some(marks(start, start)), &mut || {
            let next = game.child(&state, moves.next()?);
            Some(marks(&std::mem::replace(&mut state, next), &state))
        })
    }
}
