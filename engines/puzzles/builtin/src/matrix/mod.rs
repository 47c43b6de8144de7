//! Morra, and any zero-sum table of payoffs.

pub(crate) mod engines;
mod sheet;

use std::cmp::Ordering;
use std::sync::Arc;

use num_traits::Zero;
use parlour_puzzle_rules::{Fraction, HiddenGame, Kind, Matrix, Puzzle, PuzzleEntry, Settings};
use parlour_rules::{Key, Outcome, Player, Result, Rng, Status};

const ROUNDS: Key = Key::new("rounds", "100", "simultaneous moves in one game of a tournament");

pub(crate) fn morra() -> PuzzleEntry {
    PuzzleEntry::new("morra", "Both show one or two fingers at once", &[ROUNDS], |settings| {
        let fingers = || vec!["one".into(), "two".into()];
        let payoffs =
            [[2, -3], [-1, 2]].map(|row| row.map(|won| Fraction::from_integer(won.into())).into());
        puzzle(Matrix::new([fingers(), fingers()], payoffs.into())?, settings)
    })
}

pub(crate) fn entry() -> PuzzleEntry {
    let keys = [Key::optional("file", "a CSV table of what the row player wins"), ROUNDS];
    PuzzleEntry::new("matrix", "Any zero-sum game of one simultaneous move", &keys, |settings| {
        let (name, text) = settings.file("file")?;
        let (matrix, shape) = sheet::read(&text).map_err(|error| error.at(&name))?;
        parlour_files::describe_input(name, shape);
        puzzle(matrix, settings)
    })
}

fn puzzle(matrix: Matrix, settings: &mut Settings<'_>) -> Result<Puzzle> {
    let (matrix, rounds) = (Arc::new(matrix), settings.number("rounds", 1..=100_000)? as usize);
    Ok(Puzzle::new(Kind::Matrix(matrix.clone())).with_contest(MatrixMatch { matrix, rounds }))
}

/// A matrix game played many times over. Whoever is ahead at the end wins.
pub struct MatrixMatch {
    matrix: Arc<Matrix>,
    rounds: usize,
}

/// What one side of a [`MatrixMatch`] knows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rounds {
    /// Which side it is. The first picks rows.
    pub player: Player,
    /// For each finished round, its own move and the other side's.
    pub played: Vec<(usize, usize)>,
    /// What it has won so far.
    pub score: Fraction,
}

impl MatrixMatch {
    /// The payoffs.
    pub fn matrix(&self) -> &Matrix {
        &self.matrix
    }

    /// How many rounds a game has.
    pub fn rounds(&self) -> usize {
        self.rounds
    }
}

impl HiddenGame for MatrixMatch {
    /// The views, and the first player's move while the second has yet to make his.
    type State = ([Rounds; 2], Option<usize>);
    type View = Rounds;
    type Move = usize;

    fn start(&self) -> Self::State {
        let view = |player| Rounds { player, played: Vec::new(), score: Fraction::zero() };
        (Player::BOTH.map(view), None)
    }

    fn status(&self, ([first, second], hidden): &Self::State) -> Status {
        if first.played.len() < self.rounds {
            return Status::ToMove(if hidden.is_some() { Player::Second } else { Player::First });
        }
        Status::Over(match first.score.cmp(&second.score) {
            Ordering::Greater => Outcome::win(Player::First),
            Ordering::Equal => Outcome::DRAW,
            Ordering::Less => Outcome::win(Player::Second),
        })
    }

    fn view<'a>(&self, (sides, _): &'a Self::State, player: Player) -> &'a Rounds {
        &sides[player.index()]
    }

    fn random_move(&self, view: &Rounds, rng: &mut Rng) -> usize {
        rng.below(self.matrix.moves(view.player).len())
    }

    fn play(&self, ([first, second], hidden): &mut Self::State, &chosen: &usize) {
        let Some(row) = hidden.take() else { return *hidden = Some(chosen) };
        first.played.push((row, chosen));
        second.played.push((chosen, row));
        first.score += self.matrix.payoff(Player::First, row, chosen);
        second.score = -&first.score;
    }

    fn parse_move(&self, view: &Rounds, text: &str) -> Result<usize> {
        self.matrix.parse_move(view.player, text)
    }

    fn move_text(&self, view: &Rounds, &chosen: &usize) -> String {
        self.matrix.moves(view.player).get(chosen).cloned().unwrap_or_else(|| format!("?{chosen}"))
    }

    /// The first player's score after the round.
    fn reply_text(&self, ([first, _], hidden): &Self::State, &chosen: &usize) -> Option<String> {
        hidden
            .map(|row| (&first.score + self.matrix.payoff(Player::First, row, chosen)).to_string())
    }
}
