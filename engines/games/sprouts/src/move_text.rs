//! The syntax of a move in Conway's notation: `f!(g@i)!h![L]`.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use parlour_rules::text::quoted;
use parlour_rules::{Error, Result, bail, bail_if};

use super::layout::Spot;

/// An end of the line, and whether it has a `!`.
#[derive(Clone, Copy, Debug)]
pub(super) struct End {
    pub(super) spot: Spot,
    pub(super) marked: bool,
}

/// What the text of a move says.
#[derive(Debug)]
pub(super) struct MoveText {
    pub(super) ends: [End; 2],
    pub(super) new_spot: Spot,
    /// The spot after `@`, which tells the region of the line.
    pub(super) region_spot: Option<Spot>,
    /// Whether a `!` stands before the list.
    pub(super) list_on_right: bool,
    pub(super) list: BTreeSet<Spot>,
}

impl MoveText {
    /// Reads a move in a game that has `spots` spots so far.
    pub(super) fn read(text: &str, spots: Spot) -> Result<Self> {
        let mut reader = Reader { rest: text.trim(), spots };
        let first = End { spot: reader.spot()?, marked: reader.take('!') };
        let mut region_spot = None;
        if !reader.take('-') {
            reader.expect('(')?;
            let number = reader.digits()?;
            if number.parse() != Ok(spots + 1) {
                let (next, given) = (spots + 1, quoted(number));
                bail!("the new spot is {next}, not {given}");
            }
            region_spot = reader.take('@').then(|| reader.spot()).transpose()?;
            reader.expect(')')?;
        }
        let marked = reader.take('!');
        let second = End { spot: reader.spot()?, marked };
        let list_on_right = reader.take('!');
        if list_on_right && !reader.rest.starts_with('[') {
            bail!("the ! of the second end goes before it, as !{}", second.spot);
        }
        let list = if reader.take('[') { reader.list()? } else { BTreeSet::new() };
        bail_if!(!reader.rest.is_empty(), reader.missing("the end of the move"));
        Ok(Self { ends: [first, second], new_spot: spots + 1, region_spot, list_on_right, list })
    }
}

impl Display for MoveText {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |marked| if marked { "!" } else { "" };
        let [first, second] = self.ends;
        write!(formatter, "{}{}({}", first.spot, mark(first.marked), self.new_spot)?;
        if let Some(region_spot) = self.region_spot {
            write!(formatter, "@{region_spot}")?;
        }
        write!(formatter, "){}{}{}", mark(second.marked), second.spot, mark(self.list_on_right))?;
        let list: Vec<_> = self.list.iter().copied().collect();
        let mut separator = '[';
        for run in list.chunk_by(|a, b| a + 1 == *b) {
            write!(formatter, "{separator}{}", run[0])?;
            match run {
                [_, last] => write!(formatter, ",{last}")?,
                [_, .., last] => write!(formatter, "-{last}")?,
                _ => {}
            }
            separator = ',';
        }
        formatter.write_str(if list.is_empty() { "" } else { "]" })
    }
}

struct Reader<'a> {
    rest: &'a str,
    spots: Spot,
}

impl<'a> Reader<'a> {
    fn take(&mut self, symbol: char) -> bool {
        self.rest.strip_prefix(symbol).inspect(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, symbol: char) -> Result<()> {
        if self.take(symbol) { Ok(()) } else { Err(self.missing(format_args!("`{symbol}`"))) }
    }

    fn missing(&self, what: impl Display) -> Error {
        let place = if self.rest.is_empty() { "the end".into() } else { quoted(self.rest) };
        Error::input(format_args!("expected {what} at {place}; a move is like 1(4)2 or 1(4)1[2]"))
    }

    fn digits(&mut self) -> Result<&'a str> {
        let length = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        bail_if!(length == 0, self.missing("a spot's number"));
        let digits;
        (digits, self.rest) = self.rest.split_at(length);
        Ok(digits)
    }

    fn spot(&mut self) -> Result<Spot> {
        let (digits, spots) = (self.digits()?, self.spots);
        digits.parse().ok().filter(|spot| (1..=spots).contains(spot)).ok_or_else(|| {
            let given = quoted(digits);
            Error::input(format_args!("there is no spot {given}; the spots are 1 to {spots}"))
        })
    }

    /// What follows a `[`.
    fn list(&mut self) -> Result<BTreeSet<Spot>> {
        let mut list = BTreeSet::new();
        if self.take(']') {
            return Ok(list);
        }
        loop {
            let first = self.spot()?;
            let last = if self.take('-') { self.spot()? } else { first };
            bail_if!(last < first, "the range {first}-{last} runs backwards");
            if let Some(again) = (first..=last).find(|&spot| !list.insert(spot)) {
                bail!("spot {again} is listed twice");
            }
            if !self.take(',') {
                return self.expect(']').map(|()| list);
            }
        }
    }
}
