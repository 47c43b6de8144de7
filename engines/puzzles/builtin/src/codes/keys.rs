//! The specs of the two games.

use std::sync::Arc;

use parlour_puzzle_rules::{Kind, Puzzle, PuzzleEntry, Settings};
use parlour_rules::{Key, Result, bail};

use super::{CodeDuel, Codes, LONGEST, words};

const MOST_PEGS: u32 = 10;

pub(crate) fn mastermind() -> PuzzleEntry {
    let keys = [
        Key::new("pegs", "4", "pegs in a row, up to 10"),
        Key::new("colours", "6", "colours, up to 26"),
        Key::optional("symbols", "a letter or digit for each colour, such as GBRYWK"),
    ];
    let keys = [&keys[..], &Settings::AIM_KEYS].concat();
    let summary = "Guess a row of pegs from black and white replies";
    PuzzleEntry::new("mastermind", summary, &keys, |settings| {
        let length = settings.number("pegs", 1..=MOST_PEGS)? as usize;
        let symbols =
            settings.is_given("symbols").then(|| settings.parsed("symbols", parse_symbols));
        let symbols = match symbols.transpose()? {
            Some(symbols) if !settings.is_given("colours") => symbols,
            Some(symbols) if symbols.len() == settings.number("colours", 1..=26)? as usize => {
                symbols
            }
            Some(_) => bail!("there must be as many symbols as colours"),
            None => match settings.number("colours", 1..=26)? as usize {
                colours @ ..=9 => ('1'..='9').take(colours).collect(),
                colours => ('A'..='Z').take(colours).collect(),
            },
        };
        Ok(puzzle(Codes::new(length, symbols, true, None, settings.aim()?)))
    })
}

pub(crate) fn coincidences() -> PuzzleEntry {
    let keys = [
        Key::new(
            "length",
            "5",
            "letters in a word, up to 16; with words, keeps those of that length",
        ),
        Key::new("letters", "26", "letters in the alphabet"),
        Key::optional("words", "a file of the words that may be the secret"),
    ];
    let keys = [&keys[..], &Settings::AIM_KEYS].concat();
    let summary = "Guess a word from the number of letters in place";
    PuzzleEntry::new("coincidences", summary, &keys, |settings| {
        let lengths = 1..=LONGEST as u32;
        let codes = if settings.is_given("words") {
            let (length, (name, text)) =
                (settings.given_number("length", lengths)?, settings.file("words")?);
            let list = words::read(&text, length.map(|length| length as usize))
                .map_err(|error| error.at(&name))?;
            parlour_files::describe_input(name, list.description);
            Codes::new(list.length, list.symbols, false, Some(list.rows), settings.aim()?)
        } else {
            let symbols = ('A'..='Z').take(settings.number("letters", 1..=26)? as usize).collect();
            let length = settings.number("length", lengths)? as usize;
            Codes::new(length, symbols, false, None, settings.aim()?)
        };
        Ok(puzzle(codes))
    })
}

fn puzzle(codes: Codes) -> Puzzle {
    let codes = Arc::new(codes);
    Puzzle::new(Kind::Secret(codes.clone())).with_contest(CodeDuel { codes })
}

fn parse_symbols(text: &str) -> Result<Vec<char>> {
    let symbols: Vec<_> = text.chars().filter(|&symbol| symbol != '-').collect();
    let is_fit = |(place, symbol): (usize, &char)| {
        symbol.is_alphanumeric() && !symbols[..place].contains(symbol)
    };
    if !(1..=26).contains(&symbols.len()) || !symbols.iter().enumerate().all(is_fit) {
        bail!("expected 1 to 26 different letters or digits");
    }
    Ok(symbols)
}
