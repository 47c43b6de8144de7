//! Two-player games in which a side does not see everything.

use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use parlour_rules::drawing::{Drawing, Mark};
use parlour_rules::{
    AnyEngine, EngineFactory, Game, Outcome, Player, Position, Reply, Result, Rng, Status, Turn,
    bail, bail_if,
};

use crate::START;
use crate::score_sheet::ScoreSheet;

/// The rules of a game with secrets. There is no chance: each secret is some player's move, so the
/// moves replay a game. A simultaneous move is two moves, of which the first stays hidden.
pub trait HiddenGame: Send + Sync + 'static {
    /// Everything, secrets included. Only the referee has it.
    type State: Clone + Send + Sync + 'static;
    /// What one side knows.
    type View;
    /// A move, which need not be legal.
    type Move: Clone + Eq + Debug + Send + Sync + 'static;

    /// The state before the first move.
    fn start(&self) -> Self::State;

    /// Who is to move, or how the game ended. Every game must end.
    fn status(&self, state: &Self::State) -> Status;

    /// What `player` knows.
    fn view<'a>(&self, state: &'a Self::State, player: Player) -> &'a Self::View;

    /// A random legal move for the side that has `view` and is to move.
    fn random_move(&self, view: &Self::View, rng: &mut Rng) -> Self::Move;

    /// Makes a legal move.
    fn play(&self, state: &mut Self::State, chosen: &Self::Move);

    /// Reads a move of the side that has `view`. This is the test of legality.
    ///
    /// # Errors
    /// If it is malformed or illegal. The message gives the cause; callers add the move.
    fn parse_move(&self, view: &Self::View, text: &str) -> Result<Self::Move>;

    /// The text of a move, with no white space and no `=`.
    fn move_text(&self, view: &Self::View, chosen: &Self::Move) -> String;

    /// What a legal move brings to light, which the record shows after it and `=`.
    fn reply_text(&self, _state: &Self::State, _chosen: &Self::Move) -> Option<String> {
        None
    }

    /// A picture of a state, secrets and all, for those who watch the game afterwards. Without one
    /// they see a sheet of the moves.
    fn marks(&self, _state: &Self::State) -> Vec<Mark> {
        Vec::new()
    }
}

/// A player of one [`HiddenGame`]. It is never handed a state, so it cannot see a secret.
pub trait HiddenEngine<G: HiddenGame>: Send {
    /// Forgets the game before, so that it cannot change the next one.
    fn new_game(&mut self) {}

    /// A move for the side that has `view`. The history in `turn` is empty.
    ///
    /// # Errors
    /// If the engine cannot answer.
    fn choose(&mut self, game: &G, view: &G::View, turn: &mut Turn<'_>) -> Result<G::Move>;
}

pub(crate) struct Random;

impl<G: HiddenGame> HiddenEngine<G> for Random {
    fn choose(&mut self, game: &G, view: &G::View, turn: &mut Turn<'_>) -> Result<G::Move> {
        Ok(game.random_move(view, turn.rng))
    }
}

/// A hidden game as its referee sees it, to whom nothing is hidden.
pub(crate) struct Refereed<G> {
    pub(crate) game: Arc<G>,
    pub(crate) spec: String,
}

/// A state, known by the moves that led to it.
#[derive(Clone)]
pub(crate) struct Recorded<S> {
    state: S,
    moves: String,
}

impl<S> PartialEq for Recorded<S> {
    fn eq(&self, other: &Self) -> bool {
        self.moves == other.moves
    }
}

impl<S> Eq for Recorded<S> {}

impl<S> Hash for Recorded<S> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.moves.hash(hasher);
    }
}

impl<S> Debug for Recorded<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.moves)
    }
}

impl<G: HiddenGame> Refereed<G> {
    fn view<'a>(&self, recorded: &'a Recorded<G::State>) -> &'a G::View {
        self.game.view(&recorded.state, self.turn(recorded))
    }
}

impl<G: HiddenGame> Game for Refereed<G> {
    type State = Recorded<G::State>;
    type Move = G::Move;

    fn spec(&self) -> String {
        self.spec.clone()
    }

    fn start(&self) -> Self::State {
        Recorded { state: self.game.start(), moves: START.into() }
    }

    fn turn(&self, recorded: &Self::State) -> Player {
        match self.game.status(&recorded.state) {
            Status::ToMove(mover) => mover,
            Status::Over(_) => Player::First,
        }
    }

    fn outcome(&self, recorded: &Self::State) -> Option<Outcome> {
        match self.game.status(&recorded.state) {
            Status::ToMove(_) => None,
            Status::Over(outcome) => Some(outcome),
        }
    }

    /// Never called, since the bound below refuses every request for a list.
    fn moves(&self, _: &Self::State, _: &mut Vec<G::Move>) {}

    fn move_count_bound(&self, _: &Self::State) -> Option<u128> {
        Some(u128::MAX)
    }

    fn random_move(&self, recorded: &Self::State, rng: &mut Rng, _: &mut Vec<G::Move>) -> G::Move {
        self.game.random_move(self.view(recorded), rng)
    }

    fn play(&self, recorded: &mut Self::State, chosen: &G::Move) {
        let text = self.game.move_text(self.view(recorded), chosen);
        recorded.moves.extend(["=", &text]);
        self.game.play(&mut recorded.state, chosen);
    }

    fn parse_move(&self, recorded: &Self::State, text: &str) -> Result<G::Move> {
        let (bare, stated) = text.split_once('=').map_or((text, None), |(m, r)| (m, Some(r)));
        let chosen = self.game.parse_move(self.view(recorded), bare)?;
        if stated.is_some() && stated != self.game.reply_text(&recorded.state, &chosen).as_deref() {
            bail!("that is not the reply to this move");
        }
        Ok(chosen)
    }

    fn write_move(&self, recorded: &Self::State, chosen: &G::Move, text: &mut String) {
        text.push_str(&self.game.move_text(self.view(recorded), chosen));
        if let Some(reply) = self.game.reply_text(&recorded.state, chosen) {
            text.extend(["=", &reply]);
        }
    }

    fn parse_position(&self, text: &str) -> Result<Self::State> {
        let mut recorded = self.start();
        for word in text.split('=').filter(|word| *word != START) {
            bail_if!(self.outcome(&recorded).is_some(), "the game is already over");
            let chosen = self.parse_move(&recorded, word)?;
            self.play(&mut recorded, &chosen);
        }
        Ok(recorded)
    }

    fn write_position(&self, recorded: &Self::State, text: &mut String) {
        text.push_str(&recorded.moves);
    }

    fn draw(&self, start: &Self::State, moves: &[G::Move]) -> Result<Drawing> {
        let (mut sheet, mut made) =
            (ScoreSheet::default(), [None].into_iter().chain(moves.iter().map(Some)));
        Ok(Drawing::of_states(self, start, moves, |before, after| {
            if let Some(Some(chosen)) = made.next() {
                sheet.add(self.turn(before), &self.move_text(before, chosen));
            }
            Some(self.game.marks(&after.state))
                .filter(|own| !own.is_empty())
                .unwrap_or_else(|| sheet.marks())
        }))
    }
}

/// Stands between the referee and an engine, and passes on only what the engine may know.
struct ViewAdapter<G, E> {
    game: Arc<G>,
    engine: E,
}

pub(crate) fn engine_factory<G: HiddenGame, E: HiddenEngine<G> + 'static>(
    game: Arc<G>,
    create: impl Fn() -> E + Send + Sync + 'static,
) -> EngineFactory {
    Arc::new(move || Box::new(ViewAdapter { game: game.clone(), engine: create() }))
}

impl<G: HiddenGame, E: HiddenEngine<G>> AnyEngine for ViewAdapter<G, E> {
    fn new_game(&mut self) {
        self.engine.new_game();
    }

    fn choose(&mut self, at: &Position, turn: &mut Turn<'_>, text: &mut String) -> Result<Reply> {
        bail_if!(at.outcome().is_some(), "the game is already over");
        let view = self.game.view(&at.state::<Refereed<G>>()?.state, at.turn());
        turn.history = "";
        let chosen = self.engine.choose(&self.game, view, turn)?;
        text.push_str(&self.game.move_text(view, &chosen));
        Ok(Reply::Moved)
    }
}
