//! Reads the position strings of Glop and SPOTS.

use std::fmt::Display;

use parlour_rules::text::quoted;
use parlour_rules::{Error, Result, bail};

use super::layout::{Builder, Corner, Layout, MOST_SPOTS, Spot};

const MOST_LIVES: usize = 3 * MOST_SPOTS as usize;
/// Dead spots have no lives to count, but they take numbers.
const MOST_NUMBERS: Spot = 1_000;

/// What a separator ends. Each ends all the smaller parts too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Boundary,
    Region,
    Land,
    Position,
}

/// A letter: whether it is in upper case, and its number in the alphabet.
type Name = (bool, usize);

/// The first corner of a spot that has a letter.
struct Opening {
    name: Name,
    spot: Spot,
    /// Where it stands in the text.
    at: usize,
    closed: bool,
}

#[derive(Default)]
struct Reader {
    text: Vec<char>,
    /// How many characters have been read.
    at: usize,
    builder: Builder,
    spots: Spot,
    lives: usize,
    /// In the order of the text.
    letters: Vec<Opening>,
    /// Where the current boundary and region began in the text.
    boundary_start: usize,
    region_start: usize,
    boundaries_in_region: usize,
    /// Where the two corners of each pier of this boundary stand.
    piers: Vec<(usize, usize)>,
}

/// Reads a position, numbering its spots in the order in which they first appear.
pub(super) fn read(text: &str) -> Result<Layout> {
    let mut reader = Reader { text: text.trim().chars().collect(), ..Reader::default() };
    match reader.text[..] {
        [] => bail!("it is empty; a finished game is written `!`"),
        ['!'] => {}
        _ => reader.read_all()?,
    }
    Ok(reader.builder.finish(reader.spots))
}

fn fault(at: usize, cause: impl Display) -> Error {
    Error::input(cause).at(format_args!("character {}", at + 1))
}

impl Reader {
    fn read_all(&mut self) -> Result<()> {
        // The separator just read, if it was one.
        let mut previous = Some(('+', Part::Land));
        while let Some(&symbol) = self.text.get(self.at) {
            let at = self.at;
            self.at += 1;
            let part = match symbol {
                _ if matches!(previous, Some((_, Part::Position))) => {
                    return Err(fault(at, "nothing may follow `!`"));
                }
                '.' => Part::Boundary,
                '|' | '}' => Part::Region,
                '+' | ']' => Part::Land,
                '!' => Part::Position,
                _ => {
                    self.read_spot(symbol, at)?;
                    previous = None;
                    continue;
                }
            };
            // Only the terminators of Glop 1.0 come in a row, as in `.}]!`.
            if previous.is_some_and(|(before, ended)| {
                ended >= part || [before, symbol].iter().any(|sign| matches!(sign, '|' | '+'))
            }) {
                return Err(fault(at, format_args!("a spot is missing before `{symbol}`")));
            }
            self.end(part)?;
            previous = Some((symbol, part));
        }
        if let Some((last @ ('.' | '|' | '+'), _)) = previous {
            return Err(fault(self.at - 1, format_args!("a spot is missing after `{last}`")));
        }
        self.end(Part::Position)
    }

    fn read_spot(&mut self, symbol: char, at: usize) -> Result<()> {
        if at == self.boundary_start {
            self.count_boundary(at)?;
        }
        let refuse = |why| Err(fault(at, format_args!("{} {why}", quoted(&symbol.to_string()))));
        match symbol {
            '0' => self.read_isolated(at),
            '1' => self.add_spot(2, at),
            '2' => self.add_spot(1, at),
            '3' => self.add_spot(0, at),
            'a'..='l' => self.add_letter((false, symbol as usize - 'a' as usize + 1), at),
            'A'..='Y' => self.add_letter((true, symbol as usize - 'A' as usize + 1), at),
            'm' | 'n' | 'Z' => {
                let number = self.take('(').then(|| self.take_number()).flatten();
                let Some(number) = number.filter(|_| self.take(')')) else {
                    let cause = format_args!("`{symbol}` needs a number, as in `{symbol}(26)`");
                    return Err(fault(at, cause));
                };
                self.add_letter((symbol != 'm', number), at)
            }
            'o'..='z' | '@' => refuse("belongs to Sprouts on surfaces other than the plane"),
            '*' => Err(fault(at, "only `0` can be repeated with `*`")),
            _ => refuse("is no spot or separator"),
        }
    }

    fn read_isolated(&mut self, at: usize) -> Result<()> {
        let copies = if self.take('*') { self.take_number() } else { Some(1) };
        let copies =
            copies.ok_or_else(|| fault(at + 1, "`*` needs a count from 1, as in `0*5`"))?;
        let next = self.text.get(self.at);
        if at != self.boundary_start || next.is_some_and(char::is_ascii_alphanumeric) {
            return Err(fault(at, "a `0` has no lines, so it must be a boundary by itself"));
        }
        self.add_spot(3, at)?;
        (1..copies).try_for_each(|_| {
            self.builder.end_boundary();
            self.add_spot(3, at)?;
            self.count_boundary(at)
        })
    }

    fn count_boundary(&mut self, at: usize) -> Result<()> {
        self.boundaries_in_region += 1;
        if self.boundaries_in_region > MOST_SPOTS.into() {
            return Err(fault(at, format_args!("a region has at most {MOST_SPOTS} boundaries")));
        }
        Ok(())
    }

    fn add_spot(&mut self, lives: u16, at: usize) -> Result<()> {
        self.spots += 1;
        self.lives += usize::from(lives);
        if self.lives > MOST_LIVES || self.spots > MOST_NUMBERS {
            let cause = format_args!(
                "a position has at most {MOST_LIVES} lives, and {MOST_NUMBERS} spots with the dead"
            );
            return Err(fault(at, cause));
        }
        if lives > 0 {
            self.builder.push(Corner::new(self.spots, lives, false));
        }
        Ok(())
    }

    fn add_letter(&mut self, name: Name, at: usize) -> Result<()> {
        let Some(first) = self.letters.iter_mut().find(|first| first.name == name) else {
            self.add_spot(1, at)?;
            self.letters.push(Opening { name, spot: self.spots, at, closed: false });
            return Ok(());
        };
        if std::mem::replace(&mut first.closed, true) {
            return Err(fault(at, "this letter comes a third time, but a spot has two corners"));
        }
        if first.at >= self.boundary_start {
            if self.piers.iter().any(|&(open, close)| (open..close).contains(&first.at)) {
                return Err(fault(at, "two letters interleave, as in `abab`: lines would cross"));
            }
            self.piers.push((first.at, at));
        } else if first.at >= self.region_start {
            return Err(fault(at, "a spot cannot be on two boundaries of one region"));
        }
        self.builder.push(Corner::new(first.spot, 1, true));
        Ok(())
    }

    fn end(&mut self, part: Part) -> Result<()> {
        self.builder.end_boundary();
        self.boundary_start = self.at;
        self.piers.clear();
        if part >= Part::Region {
            self.builder.end_region();
            self.region_start = self.at;
            self.boundaries_in_region = 0;
        }
        let expires = |first: &Opening| !first.name.0 || part >= Part::Land;
        if let Some(first) = self.letters.iter().find(|first| expires(first) && !first.closed) {
            let scope = if first.name.0 { "in its land" } else { "on its boundary" };
            let cause = format_args!("this letter comes only once {scope}; such a spot is a `2`");
            return Err(fault(first.at, cause));
        }
        self.letters.retain(|first| !expires(first));
        Ok(())
    }

    fn take(&mut self, symbol: char) -> bool {
        let found = self.text.get(self.at) == Some(&symbol);
        self.at += usize::from(found);
        found
    }

    /// A number from 1, if one comes next.
    fn take_number(&mut self) -> Option<usize> {
        let mut number = 0_usize;
        while let Some(digit) = self.text.get(self.at).and_then(|symbol| symbol.to_digit(10)) {
            number = number.saturating_mul(10).saturating_add(digit as usize);
            self.at += 1;
        }
        (number > 0).then_some(number)
    }
}
