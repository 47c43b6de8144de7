//! Records of games in the forms that other programs and sites use.

mod reader;
mod replay;

use parlour_rules::{Error, Outcome, Result};
pub use reader::{PlainLine, RecordReader};
pub use replay::{RecordedMove, Replay};

/// The records of one text, in order. A bad one does not hide those that follow it.
pub type Records<'a> = Box<dyn Iterator<Item = Result<Record>> + 'a>;

/// How the players of one game write their records. A [`GameEntry`](crate::GameEntry) may have one.
pub trait RecordFormat: Send + Sync {
    /// The extensions of its files, in lower case. Files are written with the first.
    fn extensions(&self) -> &'static [&'static str];

    /// The records in the text of a whole file, each with its line as its place, or `None` if the
    /// text is not in this form.
    fn read_document<'a>(&self, text: &'a str) -> Option<Records<'a>>;

    /// The record in one line, such as a link, or `None` if the line is meant as something else: a
    /// position, moves or a comment.
    fn read_line(&self, _line: &str) -> Option<Result<Record>> {
        None
    }

    /// The name of the character set that a file declares. Only the ASCII in `text` is reliable.
    fn charset<'a>(&self, _text: &'a str) -> Option<&'a str> {
        None
    }

    /// Appends a legal record whose [`game`](Record::game) has every key. Texts can be joined.
    ///
    /// # Errors
    /// If the form cannot hold it.
    fn write(&self, record: &Record, text: &mut String) -> Result<()>;
}

/// One game as it was written down, in Parlour's notation. Nothing says yet that it is legal.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Record {
    /// Where it stands, for messages; empty if it is nowhere.
    pub place: String,
    /// A spec with only the keys that the record settles; empty if it does not even name its game.
    pub game: String,
    /// Separated by white space.
    pub moves: String,
    /// Positions that are set up, each after so many moves, in rising order.
    pub setups: Vec<(usize, String)>,
    /// How many moves and how many setups lead to the position that the record points at, if that
    /// is not its last.
    #[doc(hidden)]
    pub cursor: Option<(usize, usize)>,
    /// The names of the first and the second player.
    pub players: [Option<String>; 2],
    /// The result that it states.
    pub outcome: Option<Outcome>,
    /// Why the game ended, in the words of `games.csv`.
    pub reason: Option<&'static str>,
    /// The tournament's name.
    pub event: Option<String>,
    /// Its row among the games of a tournament, from 1.
    pub number: Option<u64>,
    /// The round of the tournament.
    pub round: Option<String>,
    /// How the writer's board differs from Parlour's.
    #[doc(hidden)]
    pub reflection: Option<Reflection>,
    /// What its user should know about how it was read.
    pub warnings: Vec<String>,
}

/// From some move on, the board that the record's writer saw is a mirror image of the one that the
/// rules give. Users are shown the writer's.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Reflection {
    /// It holds once this many moves are made.
    pub plies: usize,
    /// The image of a move.
    pub of_move: fn(&str) -> String,
    /// The image of a position.
    pub of_position: fn(&str) -> String,
    /// The key and value under which the first of these images has the same moves as its original.
    pub setting: (&'static str, &'static str),
}

impl Reflection {
    /// From its fields, in their order.
    pub fn new(
        plies: usize,
        of_move: fn(&str) -> String,
        of_position: fn(&str) -> String,
        setting: (&'static str, &'static str),
    ) -> Self {
        Self { plies, of_move, of_position, setting }
    }
}

impl Record {
    /// How many moves it has.
    pub fn plies(&self) -> usize {
        self.moves.split_whitespace().count()
    }

    /// Adds a move.
    pub fn push(&mut self, text: &str) {
        if !self.moves.is_empty() {
            self.moves.push(' ');
        }
        self.moves.push_str(text);
    }

    /// Keeps the first `plies` moves, and points at the position just after them.
    ///
    /// # Errors
    /// If it has fewer.
    #[doc(hidden)]
    pub fn truncate(&mut self, plies: usize) -> Result<()> {
        let length = self.plies();
        if plies > length {
            let cause = format_args!("there is no move {plies}; the last is move {length}");
            return Err(self.locate(Error::input(cause)));
        }
        if plies < length {
            self.moves = self.moves.split_whitespace().take(plies).collect::<Vec<_>>().join(" ");
            (self.outcome, self.reason) = (None, None);
        }
        self.setups.retain(|(after, _)| *after < plies.max(1));
        self.cursor = None;
        Ok(())
    }

    /// Drops what comes after the position that it points at.
    ///
    /// # Errors
    /// If it has fewer moves than its cursor.
    #[doc(hidden)]
    pub fn stop_at_cursor(&mut self) -> Result<()> {
        let Some((plies, setups)) = self.cursor else { return Ok(()) };
        let kept = self.setups.iter().take(setups).cloned().collect();
        self.truncate(plies)?;
        self.setups = kept;
        Ok(())
    }

    /// A move that follows `plies` others, as the record's writer would spell it.
    #[doc(hidden)]
    pub fn spelling(&self, plies: usize, text: &str) -> String {
        match self.reflection {
            Some(reflection) if plies >= reflection.plies => (reflection.of_move)(text),
            _ => text.into(),
        }
    }

    /// Puts the record's place in front of `error`.
    #[doc(hidden)]
    pub fn locate(&self, error: Error) -> Error {
        if self.place.is_empty() { error } else { error.at(&self.place) }
    }
}
