//! A position with its type erased, for code that names no game.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use crate::drawing::Drawing;
use crate::interaction::{Gesture, Locate};
use crate::text::quoted;
use crate::{
    Cell, Error, Evaluation, Game, Limits, MOVE_LIST_LIMIT, Outcome, Player, Result, Rng, Status,
    Transition, Value, bail_if, list_moves,
};

type ChildVisitor<'a> = dyn FnMut(&Position, &dyn Fn(&mut String)) -> Result<()> + 'a;

/// A state of any game, together with its rules. Moves go in and out as text.
pub struct Position(Box<dyn ErasedPosition>);

impl Position {
    /// Erases the type of `state`.
    pub fn new<G: Game>(game: Arc<G>, state: G::State) -> Self {
        Self(Box::new(Typed { game, state }))
    }

    /// The typed state.
    ///
    /// # Errors
    /// If this is not a position of `G`.
    #[inline]
    pub fn state<G: Game>(&self) -> Result<&G::State> {
        Ok(self.typed::<G>()?.1)
    }

    #[inline]
    pub(crate) fn typed<G: Game>(&self) -> Result<(&G, &G::State)> {
        let erased: &dyn Any = &*self.0;
        let typed = erased.downcast_ref::<Typed<G>>();
        let typed = typed.ok_or_else(|| Error::input("the position belongs to another game"))?;
        Ok((&typed.game, &typed.state))
    }

    /// Who chooses the next move or, once the game is over, who would have.
    pub fn turn(&self) -> Player {
        self.0.turn()
    }

    /// Who is to move, or how the game ended.
    pub fn status(&self) -> Status {
        self.outcome().map_or_else(|| Status::ToMove(self.turn()), Status::Over)
    }

    /// How the game ended, or `None` while it goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        self.0.outcome()
    }

    /// What a finished game is worth to the side to move, or `None` while it goes on.
    pub fn ending(&self) -> Option<Value> {
        Some(self.outcome()?.value_for(self.turn()))
    }

    /// All that is true of a finished game, or `None` while it goes on.
    pub fn final_evaluation(&self) -> Option<Evaluation> {
        Some(Evaluation::of_ending(self.ending()?, self.lead()))
    }

    /// See [`Game::lead`].
    pub fn lead(&self) -> Option<i32> {
        self.0.lead()
    }

    /// See [`Game::lead_if_stopped`].
    pub fn lead_if_stopped(&self) -> Option<i32> {
        self.0.lead_if_stopped()
    }

    /// See [`Game::levelled`].
    #[must_use]
    pub fn levelled(&self) -> Self {
        self.0.levelled()
    }

    /// What the move to `child` does.
    #[doc(hidden)]
    pub fn transition_to(&self, child: &Self) -> Transition {
        Transition::of_leads(self.turn() == child.turn(), self.lead(), child.lead())
    }

    /// Makes a move.
    ///
    /// # Errors
    /// If it is malformed or illegal; the message quotes it, and the position stays as it was.
    pub fn play(&mut self, text: &str) -> Result<()> {
        self.0.play(text, None).map_err(|error| error.at(quoted(text)))
    }

    /// The position after a move. It fails as [`play`](Self::play) does.
    #[doc(hidden)]
    pub fn after(&self, text: &str) -> Result<Self> {
        let mut child = self.clone();
        child.play(text).map(|()| child)
    }

    /// Like [`play`](Self::play), and appends the move's standard spelling to `record`.
    ///
    /// # Errors
    /// As [`play`](Self::play); nothing is appended then.
    pub fn play_and_record(&mut self, text: &str, record: &mut String) -> Result<()> {
        self.0.play(text, Some(record)).map_err(|error| error.at(quoted(text)))
    }

    /// Makes each of the moves in `line`, which white space separates.
    ///
    /// # Errors
    /// At the first bad move; the message gives its number.
    pub fn play_line(&mut self, line: &str) -> Result<()> {
        line.split_whitespace().enumerate().try_for_each(|(index, text)| {
            self.play(text).map_err(|error| error.at(format_args!("move {}", index + 1)))
        })
    }

    /// The listed moves: none, if the game is over.
    ///
    /// # Errors
    /// As [`list_moves`].
    pub fn moves(&self) -> Result<Vec<String>> {
        self.0.moves()
    }

    /// The position after each listed move, in the order of [`moves`](Self::moves).
    ///
    /// # Errors
    /// As [`list_moves`].
    pub fn children(&self) -> Result<Vec<Self>> {
        self.0.children()
    }

    /// Each of the [`moves`](Self::moves), with the position after it.
    #[doc(hidden)]
    pub fn options(&self) -> Result<Vec<(String, Self)>> {
        Ok(self.moves()?.into_iter().zip(self.children()?).collect())
    }

    /// Shows `visit` the position after each listed move, with a way to append that move's text. It is
    /// quicker than [`moves`](Self::moves) and [`children`](Self::children), and fails as they do.
    #[doc(hidden)]
    pub fn for_each_child(&self, visit: &mut ChildVisitor<'_>) -> Result<()> {
        self.0.for_each_child(visit)
    }

    /// See [`Game::summands`].
    pub fn summands(&self) -> Option<Vec<Self>> {
        self.0.summands()
    }

    /// See [`Game::class_count_estimate`].
    #[doc(hidden)]
    pub fn class_count_estimate(&self) -> Option<f64> {
        self.0.class_count_estimate()
    }

    /// Passes if so many bytes for each listed move fit the `limits`, which is known without a list.
    #[doc(hidden)]
    pub fn check_room_for_moves(&self, bytes_each: usize, limits: &Limits) -> Result<()> {
        // A longer list is refused for its length.
        let count = self.0.move_count_bound().filter(|&count| count <= MOVE_LIST_LIMIT as u128);
        let count = count.unwrap_or(0);
        limits.check_memory(count as f64 * bytes_each as f64, format_args!("{count} moves need"))
    }

    /// See [`Game::cells`].
    pub fn cells(&self) -> Vec<Cell> {
        self.0.cells()
    }

    /// A picture of this position, and of the one after each move of `line`; see [`Game::draw`].
    ///
    /// # Errors
    /// As [`play_line`](Self::play_line) and [`Game::draw`].
    pub fn draw(&self, line: &str) -> Result<Drawing> {
        self.clone().play_line(line)?;
        self.0.draw(line, false)
    }

    /// See [`Game::draw_so_far`]. The moves must be legal.
    #[doc(hidden)]
    pub fn draw_so_far(&self, line: &str) -> Result<Drawing> {
        self.0.draw(line, true)
    }

    /// See [`Game::gestures`].
    #[doc(hidden)]
    pub fn gestures(&self, text: &str, locate: &Locate<'_>) -> Vec<Gesture> {
        self.0.gestures(text, locate)
    }

    /// See [`Game::unmerged_moves`].
    #[doc(hidden)]
    pub fn unmerged_moves(&self) -> Vec<String> {
        self.0.unmerged_moves()
    }

    /// See [`Game::drawing_time`].
    #[doc(hidden)]
    pub fn drawing_time(&self, plies: usize) -> Option<Duration> {
        self.0.drawing_time(plies)
    }

    /// A uniformly random listed move, or `None` if the game is over.
    pub fn random_move(&self, rng: &mut Rng) -> Option<String> {
        self.0.random_move(rng)
    }

    /// The position in the game's notation.
    pub fn text(&self) -> String {
        let mut text = String::new();
        self.0.write_text(&mut text);
        text
    }

    /// See [`Game::write_exact_position`].
    #[doc(hidden)]
    pub fn exact_text(&self) -> String {
        self.0.exact_text()
    }

    /// The key of the position's class; see [`Game::write_class`].
    pub fn class(&self) -> Vec<u8> {
        let mut key = Vec::new();
        self.write_class(&mut key);
        key
    }

    /// Appends the [`class`](Self::class).
    #[inline]
    #[doc(hidden)]
    pub fn write_class(&self, key: &mut Vec<u8>) {
        self.0.write_class(key);
    }

    /// Appends the [`text`](Self::text) and the side to move, which some notations leave out. Positions of
    /// one game are the same to a referee if these are.
    #[doc(hidden)]
    pub fn write_identity(&self, key: &mut String) {
        self.0.write_text(key);
        key.push(char::from(self.turn() as u8));
    }

    /// The position for a person to read.
    pub fn diagram(&self) -> String {
        self.0.diagram()
    }
}

impl Clone for Position {
    fn clone(&self) -> Self {
        self.0.duplicate()
    }
}

impl std::fmt::Debug for Position {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.text())
    }
}

trait ErasedPosition: Any + Send + Sync {
    fn turn(&self) -> Player;
    fn outcome(&self) -> Option<Outcome>;
    fn lead(&self) -> Option<i32>;
    fn lead_if_stopped(&self) -> Option<i32>;
    fn levelled(&self) -> Position;
    fn play(&mut self, text: &str, record: Option<&mut String>) -> Result<()>;
    fn moves(&self) -> Result<Vec<String>>;
    fn random_move(&self, rng: &mut Rng) -> Option<String>;
    fn children(&self) -> Result<Vec<Position>>;
    fn for_each_child(&self, visit: &mut ChildVisitor<'_>) -> Result<()>;
    fn summands(&self) -> Option<Vec<Position>>;
    fn class_count_estimate(&self) -> Option<f64>;
    fn move_count_bound(&self) -> Option<u128>;
    fn cells(&self) -> Vec<Cell>;
    fn draw(&self, line: &str, goes_on: bool) -> Result<Drawing>;
    fn gestures(&self, text: &str, locate: &Locate<'_>) -> Vec<Gesture>;
    fn unmerged_moves(&self) -> Vec<String>;
    fn drawing_time(&self, plies: usize) -> Option<Duration>;
    fn write_text(&self, text: &mut String);
    fn write_class(&self, key: &mut Vec<u8>);
    fn exact_text(&self) -> String;
    fn diagram(&self) -> String;
    fn duplicate(&self) -> Position;
}

struct Typed<G: Game> {
    game: Arc<G>,
    state: G::State,
}

impl<G: Game> Typed<G> {
    fn sibling(&self, state: G::State) -> Position {
        Position::new(self.game.clone(), state)
    }
}

impl<G: Game> ErasedPosition for Typed<G> {
    fn turn(&self) -> Player {
        self.game.turn(&self.state)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game.outcome(&self.state)
    }

    fn lead(&self) -> Option<i32> {
        self.game.lead(&self.state)
    }

    fn lead_if_stopped(&self) -> Option<i32> {
        self.game.lead_if_stopped(&self.state)
    }

    fn levelled(&self) -> Position {
        self.sibling(self.game.levelled(&self.state))
    }

    fn play(&mut self, text: &str, record: Option<&mut String>) -> Result<()> {
        bail_if!(self.game.outcome(&self.state).is_some(), "the game is already over");
        let chosen = self.game.parse_move(&self.state, text)?;
        if let Some(record) = record {
            self.game.write_move(&self.state, &chosen, record);
        }
        self.game.play(&mut self.state, &chosen);
        Ok(())
    }

    fn moves(&self) -> Result<Vec<String>> {
        let mut moves = Vec::new();
        list_moves(&*self.game, &self.state, &mut moves)?;
        Ok(moves.iter().map(|listed| self.game.move_text(&self.state, listed)).collect())
    }

    fn random_move(&self, rng: &mut Rng) -> Option<String> {
        self.game.outcome(&self.state).is_none().then(|| {
            let chosen = self.game.random_move(&self.state, rng, &mut Vec::new());
            self.game.move_text(&self.state, &chosen)
        })
    }

    fn children(&self) -> Result<Vec<Position>> {
        let mut moves = Vec::new();
        list_moves(&*self.game, &self.state, &mut moves)?;
        Ok(moves.iter().map(|listed| self.sibling(self.game.child(&self.state, listed))).collect())
    }

    fn for_each_child(&self, visit: &mut ChildVisitor<'_>) -> Result<()> {
        let (mut moves, mut child) = (Vec::new(), self.duplicate());
        list_moves(&*self.game, &self.state, &mut moves)?;
        moves.iter().try_for_each(|listed| {
            let erased: &mut dyn Any = &mut *child.0;
            let own = erased.downcast_mut::<Self>().expect("a duplicate has the same type");
            own.state = self.game.child(&self.state, listed);
            visit(&child, &|text| self.game.write_move(&self.state, listed, text))
        })
    }

    fn summands(&self) -> Option<Vec<Position>> {
        Some(self.game.summands(&self.state)?.into_iter().map(|part| self.sibling(part)).collect())
    }

    fn class_count_estimate(&self) -> Option<f64> {
        self.game.class_count_estimate(&self.state)
    }

    fn move_count_bound(&self) -> Option<u128> {
        self.game.move_count_bound(&self.state).filter(|_| self.outcome().is_none())
    }

    fn cells(&self) -> Vec<Cell> {
        self.game.cells(&self.state)
    }

    fn draw(&self, line: &str, goes_on: bool) -> Result<Drawing> {
        let (mut state, mut moves) = (self.state.clone(), Vec::new());
        for text in line.split_whitespace() {
            let chosen = self.game.parse_move(&state, text)?;
            self.game.play(&mut state, &chosen);
            moves.push(chosen);
        }
        (if goes_on { G::draw_so_far } else { G::draw })(&self.game, &self.state, &moves)
    }

    fn gestures(&self, text: &str, locate: &Locate<'_>) -> Vec<Gesture> {
        self.game.gestures(&self.state, text, locate)
    }

    fn unmerged_moves(&self) -> Vec<String> {
        self.game.unmerged_moves(&self.state)
    }

    fn drawing_time(&self, plies: usize) -> Option<Duration> {
        self.game.drawing_time(&self.state, plies)
    }

    fn write_text(&self, text: &mut String) {
        self.game.write_position(&self.state, text);
    }

    fn write_class(&self, key: &mut Vec<u8>) {
        self.game.write_class(&self.state, key);
    }

    fn exact_text(&self) -> String {
        let mut text = String::new();
        self.game.write_exact_position(&self.state, &mut text);
        text
    }

    fn diagram(&self) -> String {
        self.game.diagram(&self.state)
    }

    fn duplicate(&self) -> Position {
        self.sibling(self.state.clone())
    }
}
