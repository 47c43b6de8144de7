//! Finding the odd stone with a balance.
//!
//! A query is the number of stones on a pan, then the left pan's stones and the right pan's, each
//! in rising order and counted from 0.

mod counts;

use std::sync::Arc;

use parlour_files::whole_number;
use parlour_puzzle_rules::{
    Aim, Canonical, Kind, Puzzle, PuzzleEntry, Query, SecretPuzzle, Settings, Tree, TreeSolver,
};
use parlour_puzzle_solve::search_tree;
use parlour_rules::text::quoted;
use parlour_rules::{Error, Key, Limits, Result, bail, bail_if, sort_by};

const MOST_STONES: u32 = 100_000;
/// The replies, which say how the left pan stands.
const LIGHTER: u8 = 0;
const LEVEL: u8 = 1;
const HEAVIER: u8 = 2;

pub(crate) fn entry() -> PuzzleEntry {
    let keys = [
        Key::new("stones", "12", "stones that may be odd, up to 100000"),
        Key::new("odd", "either", "either, light or heavy"),
        Key::new("direction", "true", "whether light or heavy must be said"),
        Key::new("spare", "0", "further stones that are known to be good"),
        Key::new("none", "false", "whether there may be no odd stone"),
    ];
    let keys = [&keys[..], &Settings::AIM_KEYS].concat();
    PuzzleEntry::new("weighing", "Find the odd stone with a balance", &keys, |settings| {
        let odd = [("either", None), ("light", Some(false)), ("heavy", Some(true))];
        Ok(Puzzle::new(Kind::Secret(Arc::new(Weighing {
            stones: settings.number("stones", 1..=MOST_STONES)?,
            is_heavy: settings.choice("odd", &odd)?,
            needs_direction: settings.flag("direction")?,
            spare: settings.number("spare", 0..=MOST_STONES)?,
            may_be_none: settings.flag("none")?,
            aim: settings.aim()?,
            replies: ["lighter", "level", "heavier"].map(String::from),
        }))))
    })
}

struct Weighing {
    stones: u32,
    /// `None` if the odd stone may be either.
    is_heavy: Option<bool>,
    needs_direction: bool,
    spare: u32,
    may_be_none: bool,
    aim: Aim,
    replies: [String; 3],
}

fn pans(query: &[u32]) -> [&[u32]; 2] {
    query[1..].split_at(query[0] as usize).into()
}

fn weighing(mut left: Vec<u32>, mut right: Vec<u32>) -> Query {
    sort_by(&mut left, Ord::cmp);
    sort_by(&mut right, Ord::cmp);
    [vec![left.len() as u32], left, right].concat()
}

fn pan_text(pan: &[u32], and: &str, to: &str) -> String {
    let run_text = |run: &[u32]| match run {
        [first, _, .., last] => format!("{}{to}{}", first + 1, last + 1),
        _ => crate::lists::joined(run.iter().map(|stone| stone + 1), and),
    };
    crate::lists::joined(pan.chunk_by(|one, next| one + 1 == *next).map(run_text), and)
}

impl Weighing {
    /// The secrets that a stone has. That no stone is odd is the last secret.
    fn ways(&self) -> u32 {
        if self.is_heavy.is_none() { 2 } else { 1 }
    }

    /// The odd stone, and whether it is heavy.
    fn odd_stone(&self, secret: u32) -> Option<(u32, bool)> {
        let (stone, is_heavy) =
            self.is_heavy.map_or((secret / 2, secret % 2 == 1), |is| (secret, is));
        (stone < self.stones).then_some((stone, is_heavy))
    }

    fn parse_pan(&self, text: &str) -> Result<Vec<u32>> {
        let count = self.stones + self.spare;
        let stone = |text: &str| {
            let number = whole_number(text, 1..=count.into()).map_err(|_| {
                Error::input(format_args!(
                    "{} is not a stone from 1 to {count}; write a weighing as 1+2v3+4 or 1..4v5..8",
                    quoted(text)
                ))
            });
            number.map(|number| number as u32 - 1)
        };
        let mut pan = Vec::new();
        for part in text.split(['+', ',', ' ']).filter(|part| !part.is_empty()) {
            let (first, last) = part.split_once("..").unwrap_or((part, part));
            let (first, last) = (stone(first)?, stone(last)?);
            pan.extend(first.min(last)..=first.max(last));
            bail_if!(pan.len() > count as usize, "a stone is named twice");
        }
        Ok(pan)
    }

    /// Reads `7-light`, `7 heavy`, `none`, or a bare `7` if the direction is known or `is_optional`.
    fn parse_odd(&self, text: &str, is_optional: bool) -> Result<u32> {
        let lower = text.to_lowercase();
        let (number, word) =
            lower.split_at(lower.find(|c: char| !c.is_ascii_digit()).unwrap_or(lower.len()));
        let stone = number.parse::<u32>().ok().filter(|stone| (1..=self.stones).contains(stone));
        let secret = match (stone, word.trim_start_matches(['-', ' ']), self.is_heavy) {
            (None, "none", _) if self.may_be_none && number.is_empty() => {
                Some(self.stones * self.ways())
            }
            (Some(stone), "light", None) => Some(2 * stone - 2),
            (Some(stone), "heavy", None) => Some(2 * stone - 1),
            (Some(stone), "", None) if is_optional => Some(2 * stone - 2),
            (Some(stone), "light", Some(false)) | (Some(stone), "heavy", Some(true)) => {
                Some(stone - 1)
            }
            (Some(stone), "", Some(_)) => Some(stone - 1),
            _ => None,
        };
        secret.ok_or_else(|| {
            let last = self.secret_text(self.stones * self.ways() - 1);
            Error::input(format_args!("{} is not an odd stone, such as {last}", quoted(text)))
        })
    }
}

impl SecretPuzzle for Weighing {
    fn secret_count(&self) -> f64 {
        (self.stones * self.ways() + u32::from(self.may_be_none)).into()
    }

    fn secret_text(&self, secret: u32) -> String {
        self.odd_stone(secret).map_or("none".into(), |(stone, is_heavy)| {
            format!("{}-{}", stone + 1, if is_heavy { "heavy" } else { "light" })
        })
    }

    fn replies(&self) -> &[String] {
        &self.replies
    }

    fn reply(&self, query: &[u32], secret: u32) -> u8 {
        let Some((stone, is_heavy)) = self.odd_stone(secret) else { return LEVEL };
        match pans(query).iter().position(|pan| pan.binary_search(&stone).is_ok()) {
            None => LEVEL,
            Some(pan) if is_heavy == (pan == 0) => HEAVIER,
            Some(_) => LIGHTER,
        }
    }

    fn parse_query(&self, text: &str) -> Result<Query> {
        let text = text.to_lowercase().replace("vs", "v");
        let (left, right) = text
            .split_once('v')
            .ok_or_else(|| Error::input("write a weighing as 1+2v3+4 or 1..4v5..8"))?;
        let (left, right) = (self.parse_pan(left)?, self.parse_pan(right)?);
        if left.is_empty() || left.len() != right.len() {
            bail!("the pans must hold equally many stones, and at least one");
        }
        let mut all = [&left[..], &right].concat();
        all.sort_unstable();
        match all.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(Error::input(format_args!("stone {} is named twice", pair[0] + 1))),
            None => Ok(weighing(left, right)),
        }
    }

    fn query_text(&self, query: &[u32]) -> String {
        pans(query).map(|pan| pan_text(pan, "+", "..")).join("v")
    }

    fn query_words(&self, query: &[u32]) -> String {
        format!("weigh {}", pans(query).map(|pan| pan_text(pan, ", ", " to ")).join(" against "))
    }

    fn reply_words(&self, reply: u8) -> String {
        ["left lighter", "level", "left heavier"][usize::from(reply)].into()
    }

    fn nouns(&self) -> [&'static str; 2] {
        ["weighing", "weighings"]
    }

    fn aim(&self) -> Aim {
        self.aim
    }

    fn answer(&self, secret: u32) -> u32 {
        if self.needs_direction { secret } else { secret / self.ways() * self.ways() }
    }

    fn answer_text(&self, answer: u32) -> String {
        match self.odd_stone(answer) {
            Some((stone, _)) if !self.needs_direction => (stone + 1).to_string(),
            _ => self.secret_text(answer),
        }
    }

    fn parse_secret(&self, text: &str) -> Result<u32> {
        self.parse_odd(text, false)
    }

    fn parse_answer(&self, text: &str) -> Result<u32> {
        self.parse_odd(text, !self.needs_direction).map(|secret| self.answer(secret))
    }

    fn symmetry<'a>(&'a self, secrets: &'a [u32], _: &[Query]) -> Option<Canonical<'a>> {
        let suspects = self.suspects(secrets);
        Some(Box::new(move |query| suspects.weighing(&suspects.loads(query))))
    }

    fn each_query(
        &self,
        secrets: &[u32],
        _: &[Query],
        visit: &mut dyn FnMut(Query) -> bool,
    ) -> bool {
        let suspects = self.suspects(secrets);
        suspects.each_load().all(|loads| visit(suspects.weighing(&loads)))
    }

    fn solver(&self) -> Option<&dyn TreeSolver> {
        Some(self)
    }
}

impl TreeSolver for Weighing {
    fn best_tree(&self, secrets: &[u32], aim: Aim, limits: &Limits) -> Result<Option<Tree>> {
        search_tree(self, self, secrets, aim, limits)
    }
}
