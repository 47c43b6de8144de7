//! Turning a triangle of coins upside down. A point is a row and a place in it, and the coins start
//! with k in row k. A state is the coins' points in rising order, in two signed bytes each.

use std::collections::BTreeSet;

use parlour_puzzle_rules::{PathPuzzle, Puzzle, PuzzleEntry, Step, Visit};
use parlour_rules::{Error, Key, Result, bail, bail_if, sort_by};

use crate::lists::{joined, sorted_set};

/// Points lie within this of row 0 and place 0, so that sums fit a byte.
const REACH: i8 = 100;

type Point = (i8, i8);

pub(crate) fn entry() -> PuzzleEntry {
    let keys = [Key::new("rows", "4", "rows of coins, up to 8")];
    PuzzleEntry::new("triangle", "Turn a triangle of coins upside down", &keys, |settings| {
        Ok(Puzzle::path(Triangle { rows: settings.number("rows", 1..=8)? as i8 }))
    })
}

struct Triangle {
    rows: i8,
}

fn points(state: &[u8]) -> Vec<Point> {
    state.as_chunks().0.iter().map(|&[row, place]| (row as i8, place as i8)).collect()
}

fn state_of(mut points: Vec<Point>) -> Vec<u8> {
    sort_by(&mut points, Ord::cmp);
    points.into_iter().flat_map(|(row, place)| [row as u8, place as u8]).collect()
}

fn point_text((row, place): Point) -> String {
    format!("{row}.{place}")
}

fn parse_point(text: &str) -> Result<Point> {
    let number = |text: &str| text.parse().ok().filter(|number| (-REACH..=REACH).contains(number));
    let point = text.split_once('.').and_then(|(row, place)| number(row).zip(number(place)));
    point.ok_or_else(|| {
        Error::input(format_args!("a point is ROW.PLACE, such as 4.1, within {REACH} of 0.0"))
    })
}

fn moved(coins: &[Point], from: Point, to: Point) -> Vec<u8> {
    state_of(coins.iter().map(|&coin| if coin == from { to } else { coin }).collect())
}

fn step(from: Point, to: Point) -> Step {
    let (from, to) = (point_text(from), point_text(to));
    Step { text: format!("{from}>{to}"), words: format!("move the coin on {from} to {to}") }
}

impl Triangle {
    /// The points of the upright triangle, counted from its tip.
    fn offsets(&self) -> impl Iterator<Item = Point> + use<> {
        (0..self.rows).flat_map(|row| (0..=row).map(move |place| (row, place)))
    }

    fn inverted(&self, tip: Point) -> impl Iterator<Item = Point> + use<> {
        self.offsets().map(move |(row, place)| (tip.0 - row, tip.1 - place))
    }

    /// The tips of the inverted triangles that hold the most coins.
    fn fullest(&self, coins: &[Point]) -> Vec<Point> {
        let tips_over = |&(row, place): &Point| {
            self.offsets().map(move |(down, along)| (row + down, place + along))
        };
        let mut tips: Vec<_> = coins.iter().flat_map(tips_over).collect();
        sort_by(&mut tips, Ord::cmp);
        let most = tips.chunk_by(Point::eq).map(<[Point]>::len).max();
        tips.chunk_by(Point::eq).filter(|run| Some(run.len()) == most).map(|run| run[0]).collect()
    }
}

impl PathPuzzle for Triangle {
    fn start(&self) -> Vec<u8> {
        state_of(self.offsets().map(|(row, place)| (row + 1, place + 1)).collect())
    }

    fn is_goal(&self, state: &[u8]) -> bool {
        let coins = points(state);
        coins.last().is_some_and(|&tip| self.inverted(tip).all(|point| coins.contains(&point)))
    }

    fn moves(&self, state: &[u8], visit: &mut Visit<'_>) {
        let (coins, mut moves) = (points(state), BTreeSet::new());
        for tip in self.fullest(&coins) {
            let target: Vec<_> = self.inverted(tip).collect();
            for &from in coins.iter().filter(|coin| !target.contains(coin)) {
                moves.extend(
                    target.iter().filter(|point| !coins.contains(point)).map(|&to| (from, to)),
                );
            }
        }
        moves
            .into_iter()
            .for_each(|(from, to)| visit(&moved(&coins, from, to), &|| step(from, to)));
    }

    fn lemma(&self) -> Option<&'static str> {
        Some(
            "that a move adds at most one coin to a triangle, so only the fullest triangles matter",
        )
    }

    fn play(&self, state: &[u8], text: &str) -> Result<(Step, Vec<u8>)> {
        let (from, to) =
            text.split_once('>').ok_or_else(|| Error::input("write a move as 1.1>5.3"))?;
        let (coins, from, to) = (points(state), parse_point(from)?, parse_point(to)?);
        if !coins.contains(&from) || coins.contains(&to) {
            bail!("a move takes a coin to a vacant point");
        }
        Ok((step(from, to), moved(&coins, from, to)))
    }

    fn position_text(&self, state: &[u8]) -> String {
        joined(points(state).into_iter().map(point_text), "+")
    }

    fn parse_position(&self, text: &str) -> Result<Vec<u8>> {
        let coins = sorted_set(text.split('+').map(parse_point).collect::<Result<_>>()?);
        let count = self.offsets().count();
        bail_if!(coins.len() != count, "expected {count} different points");
        Ok(state_of(coins))
    }
}
