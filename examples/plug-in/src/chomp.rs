//! Chomp: bite a cell off a bar, with all below it and to its right. Whoever eats a1 loses.

use parlour::rules::{Cell, CellShape, Error, Game, Key, Outcome, Player, Result};
use parlour::{Binding, GameEntry};

pub fn entry() -> GameEntry {
    let keys = [Key::new("columns", "5", "1 to 9"), Key::new("rows", "4", "1 to 9")];
    GameEntry::new("chomp", "Bite into a bar; a1 is poisoned", &keys, |params| {
        let (columns, rows) = (params.number("columns", 1..=9)?, params.number("rows", 1..=9)?);
        Ok(Binding::new(Chomp { columns, rows }).finish())
    })
}

struct Chomp {
    columns: u8,
    rows: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Bar {
    /// The cells left in each row.
    lengths: Vec<u8>,
    turn: Player,
}

/// A column and a row, from 0.
type Bite = (u8, u8);

fn bites(bar: &Bar) -> impl Iterator<Item = Bite> {
    (0..).zip(&bar.lengths).flat_map(|(row, &length)| (0..length).map(move |column| (column, row)))
}

fn name((column, row): Bite) -> String {
    format!("{}{}", char::from(b'a' + column), row + 1)
}

impl Game for Chomp {
    type State = Bar;
    type Move = Bite;

    fn spec(&self) -> String {
        format!("chomp:columns={},rows={}", self.columns, self.rows)
    }

    fn start(&self) -> Bar {
        Bar { lengths: vec![self.columns; self.rows.into()], turn: Player::First }
    }

    fn turn(&self, bar: &Bar) -> Player {
        bar.turn
    }

    fn outcome(&self, bar: &Bar) -> Option<Outcome> {
        (bar.lengths[0] == 0).then(|| Outcome::win(bar.turn))
    }

    fn moves(&self, bar: &Bar, moves: &mut Vec<Bite>) {
        moves.extend(bites(bar));
    }

    fn play(&self, bar: &mut Bar, &(column, row): &Bite) {
        bar.lengths[row.into()..].iter_mut().for_each(|length| *length = column.min(*length));
        bar.turn = !bar.turn;
    }

    fn parse_move(&self, bar: &Bar, text: &str) -> Result<Bite> {
        bites(bar).find(|&bite| name(bite) == text).ok_or(Error::input("no such cell is left"))
    }

    fn write_move(&self, _: &Bar, &bite: &Bite, text: &mut String) {
        text.push_str(&name(bite));
    }

    fn parse_position(&self, text: &str) -> Result<Bar> {
        let lengths: Option<Vec<u8>> = text.chars().map(|c| Some(c.to_digit(10)? as u8)).collect();
        let is_bar =
            |rows: &Vec<u8>| (1..=9).contains(&rows.len()) && rows.iter().rev().is_sorted();
        let lengths =
            lengths.filter(is_bar).ok_or(Error::input("write the rows' lengths, as in 5531"))?;
        Ok(Bar { lengths, turn: Player::First })
    }

    fn write_position(&self, bar: &Bar, text: &mut String) {
        text.extend(bar.lengths.iter().map(|length| char::from(b'0' + length)));
    }

    /// Optional: with it, reports and explorers draw a board.
    fn cells(&self, bar: &Bar) -> Vec<Cell> {
        let cell = |bite: Bite| {
            Cell::new(name(bite), (bite.0.into(), bite.1.into()), CellShape::Square, None)
        };
        bites(bar).map(cell).collect()
    }
}
