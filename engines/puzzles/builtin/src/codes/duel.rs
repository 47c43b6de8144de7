//! Each side hides a code, and then they guess in turn. Fewer guesses win.

use std::sync::Arc;

use parlour_puzzle_rules::HiddenGame;
use parlour_rules::{Outcome, Player, Result, Rng, Status, bail};

use super::{Codes, Row, row_of};

/// A duel is drawn after so many guesses each, unless the spec has a limit.
const DEFAULT_LIMIT: u32 = 100;
const HIDE: &str = "hide:";

/// A row of symbols, each by its number from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Code(pub(super) Row);

impl Code {
    /// The code with these symbols.
    pub fn new(symbols: &[u8]) -> Self {
        Self(row_of(symbols.iter().copied()))
    }
}

/// What one side of a [`CodeDuel`] knows.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Notebook {
    /// Its own secret. Until that is chosen, its move is to hide one.
    pub hidden: Option<Code>,
    /// Its guesses, each with its reply as [`CodeDuel::reply`] gives it.
    pub guesses: Vec<(Code, u8)>,
}

/// Mastermind or Coincidences for two.
pub struct CodeDuel {
    pub(super) codes: Arc<Codes>,
}

impl CodeDuel {
    /// How many symbols a code has.
    pub fn length(&self) -> usize {
        self.codes.length
    }

    /// The symbols, in the order of their numbers.
    pub fn alphabet(&self) -> &[char] {
        &self.codes.symbols
    }

    /// The numbers of a code's symbols.
    pub fn symbols<'a>(&self, code: &'a Code) -> &'a [u8] {
        &code.0[..self.codes.length]
    }

    /// The codes that may be hidden, unless they are all codes and over 131,072.
    pub fn secrets(&self) -> Option<impl Iterator<Item = Code>> {
        (!self.codes.kept.is_empty()).then(|| self.codes.kept.iter().copied().map(Code))
    }

    /// The reply to `guess`, as a number that is greatest for the secret itself.
    pub fn reply(&self, guess: &Code, secret: &Code) -> u8 {
        self.codes.score(&guess.0, &secret.0)
    }

    fn has_found(&self, notebook: &Notebook) -> bool {
        notebook.guesses.last().is_some_and(|(_, reply)| *reply == self.codes.last_reply())
    }

    fn mover(sides: &[Notebook; 2]) -> Player {
        let moves = |side: &Notebook| side.guesses.len() + usize::from(side.hidden.is_some());
        if moves(&sides[0]) == moves(&sides[1]) { Player::First } else { Player::Second }
    }

    fn due_reply(&self, sides: &[Notebook; 2], guess: &Code) -> Option<u8> {
        let mover = Self::mover(sides);
        sides[mover.index()].hidden?;
        Some(self.reply(guess, &sides[(!mover).index()].hidden?))
    }
}

impl HiddenGame for CodeDuel {
    type State = [Notebook; 2];
    type View = Notebook;
    type Move = Code;

    fn start(&self) -> Self::State {
        Default::default()
    }

    fn status(&self, sides: &Self::State) -> Status {
        let limit = self.codes.aim.limit.unwrap_or(DEFAULT_LIMIT) as usize;
        match (Self::mover(sides), sides.each_ref().map(|side| self.has_found(side))) {
            (Player::Second, _) => Status::ToMove(Player::Second),
            (_, [true, false]) => Status::Over(Outcome::win(Player::First)),
            (_, [false, true]) => Status::Over(Outcome::win(Player::Second)),
            (_, [false, false]) if sides[0].guesses.len() < limit => Status::ToMove(Player::First),
            _ => Status::Over(Outcome::DRAW),
        }
    }

    fn view<'a>(&self, sides: &'a Self::State, player: Player) -> &'a Notebook {
        &sides[player.index()]
    }

    fn random_move(&self, notebook: &Notebook, rng: &mut Rng) -> Code {
        let codes = &self.codes;
        Code(match notebook.hidden {
            None if codes.is_word_list => codes.kept[rng.below(codes.kept.len())],
            _ => row_of((0..codes.length).map(|_| rng.below(codes.symbols.len()) as u8)),
        })
    }

    fn play(&self, sides: &mut Self::State, code: &Code) {
        let reply = self.due_reply(sides, code);
        let own = &mut sides[Self::mover(sides).index()];
        match reply {
            Some(reply) => own.guesses.push((*code, reply)),
            None => own.hidden = Some(*code),
        }
    }

    fn parse_move(&self, notebook: &Notebook, text: &str) -> Result<Code> {
        if notebook.hidden.is_some() {
            return self.codes.parse_row(text).map(Code);
        }
        let row = self.codes.parse_row(text.strip_prefix(HIDE).unwrap_or(text))?;
        if self.codes.is_word_list && self.codes.kept.binary_search(&row).is_err() {
            bail!("the secret must be one of the words");
        }
        Ok(Code(row))
    }

    fn move_text(&self, notebook: &Notebook, code: &Code) -> String {
        [if notebook.hidden.is_none() { HIDE } else { "" }, &self.codes.row_text(&code.0)].concat()
    }

    fn reply_text(&self, sides: &Self::State, code: &Code) -> Option<String> {
        self.due_reply(sides, code).map(|reply| self.codes.replies[usize::from(reply)].clone())
    }
}
