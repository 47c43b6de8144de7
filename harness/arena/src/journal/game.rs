//! The record of one game.

use parlour_rules::{Evaluation, Outcome, Player, Value};
use serde::{Deserialize, Serialize};

use super::effort::{Effort, MoveEffort};

/// One finished game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameRecord {
    /// The game's full [`spec`](super::GameSetup::spec).
    pub game: String,
    /// From 1.
    pub round: u64,
    /// The name of the engine that played [`Player::First`].
    pub first: String,
    /// The name of the other.
    pub second: String,
    /// Who won.
    pub result: GameResult,
    /// The first player's final lead, in a game that is won on points and was not given up or forfeited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub margin: Option<i32>,
    /// Why the game ended.
    pub reason: Reason,
    /// How many moves there are.
    pub plies: u32,
    /// How many of them belong to the opening, which the engines did not choose.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub opening_plies: u32,
    /// Every move from the start, separated by single spaces.
    pub moves: String,
    /// What the loser did, if the reason is `time`, `illegal` or `crash`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    /// The truth about each position, where the game is solved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grading: Option<Grading>,
    /// What each side's moves cost. The first release did not record it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<[Effort; 2]>,
    /// The same for each move after the opening, if the run asks for its [`moves`](super::Setup::moves).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by_move: Vec<MoveEffort>,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

impl GameRecord {
    /// A game with no moves yet, ended by the rules.
    pub fn new(game: &str, round: u64, [first, second]: [&str; 2], result: GameResult) -> Self {
        Self {
            game: game.into(),
            round,
            first: first.into(),
            second: second.into(),
            result,
            margin: None,
            reason: Reason::Rules,
            plies: 0,
            opening_plies: 0,
            moves: String::new(),
            fault: None,
            grading: None,
            effort: None,
            by_move: Vec::new(),
        }
    }

    /// The moves of the opening.
    pub fn opening(&self) -> &str {
        first_moves(&self.moves, self.opening_plies as usize)
    }
}

/// The first `plies` of `moves`, which are separated by single spaces.
pub fn first_moves(moves: &str, plies: usize) -> &str {
    let Some(last) = plies.checked_sub(1) else { return "" };
    moves.match_indices(' ').nth(last).map_or(moves, |(end, _)| &moves[..end])
}

/// An [`Outcome`] as records spell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum GameResult {
    /// `1-0`.
    #[serde(rename = "1-0")]
    FirstWins,
    /// `0-1`.
    #[serde(rename = "0-1")]
    SecondWins,
    /// `1/2-1/2`.
    #[serde(rename = "1/2-1/2")]
    Draw,
}

impl GameResult {
    /// `1-0`, `0-1` or `1/2-1/2`.
    pub fn name(self) -> &'static str {
        match self {
            Self::FirstWins => "1-0",
            Self::SecondWins => "0-1",
            Self::Draw => "1/2-1/2",
        }
    }

    /// What the result is worth to `player`.
    pub fn value_for(self, player: Player) -> Value {
        let outcome = match self {
            Self::FirstWins => Outcome::win(Player::First),
            Self::SecondWins => Outcome::win(Player::Second),
            Self::Draw => Outcome::DRAW,
        };
        outcome.value_for(player)
    }
}

impl From<Outcome> for GameResult {
    fn from(outcome: Outcome) -> Self {
        match outcome.winner() {
            Some(Player::First) => Self::FirstWins,
            Some(Player::Second) => Self::SecondWins,
            None => Self::Draw,
        }
    }
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// The rules say so.
    Rules,
    /// The loser gave up.
    Resign,
    /// A position arose too often.
    Repetition,
    /// The game grew too long.
    PlyLimit,
    /// The loser overstepped its time, or did not answer.
    Time,
    /// The loser's answer was not a legal move.
    Illegal,
    /// The loser died or failed.
    Crash,
}

impl Reason {
    /// The word in `games.csv`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rules => "rules",
            Self::Resign => "resign",
            Self::Repetition => "repetition",
            Self::PlyLimit => "ply-limit",
            Self::Time => "time",
            Self::Illegal => "illegal",
            Self::Crash => "crash",
        }
    }
}

/// How an engine forfeited a game. It is the engine's text, and may hold anything printable.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// What went wrong, in one line.
    pub message: String,
    /// The last lines to it (`> `), from it (`< `) and on its standard error (`! `).
    pub last_lines: Vec<String>,
}

/// The truth about each position of a game, from the end of the opening to the last.
///
/// ```
/// # use parlour_arena::journal::{GameResult, Grading};
/// # use parlour_rules::{Evaluation, Player, Value};
/// let mut grading = Grading::default();
/// grading.push(Player::First, Evaluation::new(Value::Win, Some(3)));
/// grading.push(Player::Second, Evaluation::new(Value::Win, Some(1)));
/// assert_eq!(grading.opening_value(), Some(GameResult::FirstWins));
/// let blunder = grading.moves().next().unwrap();
/// assert_eq!((blunder.before, blunder.after), (Value::Win, Value::Loss));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grading {
    /// A character a position: who is to move, `1` or `2`.
    turns: String,
    /// A character a position: who wins with best play, `1`, `2` or `=`.
    winners: String,
    /// For each position, the plies to the end with best play.
    distances: Vec<Option<u64>>,
    /// For each position of a game that is won on points, the first player's margin with best play.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    margins: Vec<i32>,
}

/// One move that an engine chose, beside the truth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GradedMove {
    /// Who chose it.
    pub mover: Player,
    /// The position's value for the mover.
    pub before: Value,
    /// The value for the mover afterwards. The move is a mistake if this is less.
    pub after: Value,
    /// Plies to the end with best play, before the move; `None` in a draw or if unknown.
    pub distance: Option<u64>,
    /// What the move takes from the mover's margin, in a game that is won on points.
    pub points_lost: Option<u32>,
}

impl Grading {
    /// Adds the next position, in which `turn` is to move.
    pub fn push(&mut self, turn: Player, evaluation: Evaluation) {
        let digit = |player: Player| ['1', '2'][player.index()];
        self.turns.push(digit(turn));
        self.winners.push(evaluation.value.outcome(turn).winner().map_or('=', digit));
        self.distances.push(evaluation.plies);
        self.margins.extend(evaluation.margin.map(|margin| turn.signed(margin)));
    }

    /// The result of best play after the opening.
    pub fn opening_value(&self) -> Option<GameResult> {
        self.winners.bytes().next().map(result_of)
    }

    /// The first player's margin with best play from the last position, in a game that is won on points.
    pub fn last_margin(&self) -> Option<i32> {
        self.margins.last().copied()
    }

    /// The moves that follow the opening, in order.
    pub fn moves(&self) -> impl Iterator<Item = GradedMove> + '_ {
        let steps = self.winners.as_bytes().windows(2).zip(self.turns.bytes()).zip(&self.distances);
        steps.enumerate().map(|(ply, ((winners, turn), &distance))| {
            let mover = if turn == b'1' { Player::First } else { Player::Second };
            let [before, after] = [0, 1].map(|step| result_of(winners[step]).value_for(mover));
            let margins =
                self.margins.get(ply..ply + 2).filter(|_| self.margins.len() == self.turns.len());
            let points_lost = margins.map(|margins| margins[0].abs_diff(margins[1]));
            GradedMove { mover, before, after, distance, points_lost }
        })
    }

    /// The same moves, each with its evaluation for the mover. The plies include the move itself.
    pub fn evaluations(&self) -> impl Iterator<Item = (GradedMove, Evaluation)> + '_ {
        self.moves().zip(1..).map(|(graded, next)| {
            let mut evaluation =
                Evaluation::new(graded.after, self.distances.get(next).copied().flatten());
            evaluation.margin = self.margins.get(next).map(|&margin| graded.mover.signed(margin));
            (graded, evaluation.before_move(true))
        })
    }
}

fn result_of(winner: u8) -> GameResult {
    match winner {
        b'1' => GameResult::FirstWins,
        b'2' => GameResult::SecondWins,
        _ => GameResult::Draw,
    }
}
