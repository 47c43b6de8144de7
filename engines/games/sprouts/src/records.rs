//! Records in Conway's notation: `3+` for normal play or `3-` for misere, and then the moves.

use parlour_catalog::records::{Record, RecordFormat, Records};
use parlour_files::content_lines;
use parlour_rules::text::split_move_number;
use parlour_rules::{Outcome, Player, Result, Spec, bail_if};

pub(crate) struct ConwayRecords;

/// The spec that a word such as `3+` stands for.
fn game_of(word: &str) -> Option<String> {
    let spots = word.strip_suffix(['+', '-'])?.parse::<u32>().ok()?;
    Some(format!("sprouts:spots={spots},misere={}", word.ends_with('-')))
}

/// Reads `(Ann - Bob*) 1(4)2 1(5)3 II`: the players if they are named, the moves, and the winner if there is one.
fn read_game(mut text: &str, record: &mut Record) {
    if let Some((names, rest)) = text.strip_prefix('(').and_then(|text| text.split_once(')')) {
        let (first, second) = names.split_once(" - ").or(names.split_once('-')).unzip();
        // A star marks who chose the position.
        record.players = [first, second].map(|name| Some(name?.trim_matches([' ', '*']).into()));
        text = rest;
    }
    let mut moves = Vec::from_iter(text.split_whitespace().map(|word| split_move_number(word).1));
    moves.retain(|word| !word.is_empty());
    let winner = moves.pop_if(|word| ["I", "II"].contains(word));
    record.outcome = winner.map(|numeral| Outcome::win(Player::BOTH[numeral.len() - 1]));
    record.moves = moves.join(" ");
}

/// The positions of a database of SPOTS or Glop, which stand under headings such as `[Positions+Nimber]`.
/// What follows a position on its line is not read.
fn read_database(text: &str) -> Option<Records<'_>> {
    let is_heading = |line: &str| line.starts_with('[') && line.contains("Positions");
    let (_, heading) = content_lines(text).next().filter(|(_, line)| is_heading(line))?;
    let game = if heading.contains("Nimber") { "sprouts:misere=false" } else { "sprouts" };
    let record = move |(number, line): (usize, &str)| {
        let mut record = Record::default();
        (record.place, record.game) = (format!("line {number}"), game.into());
        record.setups.extend(line.split_whitespace().next().map(|position| (0, position.into())));
        Ok(record)
    };
    Some(Box::new(content_lines(text).filter(move |(_, line)| !is_heading(line)).map(record)))
}

impl RecordFormat for ConwayRecords {
    fn extensions(&self) -> &'static [&'static str] {
        &["sprouts", "spr"]
    }

    /// A game runs until the next begins, over any number of lines.
    fn read_document<'a>(&self, text: &'a str) -> Option<Records<'a>> {
        if let Some(database) = read_database(text) {
            return Some(database);
        }
        let words = content_lines(text)
            .flat_map(|(number, line)| line.split_whitespace().map(move |word| (number, word)));
        let mut words = words.peekable();
        game_of(words.peek()?.1)?;
        Some(Box::new(std::iter::from_fn(move || {
            let (number, word) = words.next()?;
            let mut record = Record::default();
            (record.place, record.game) = (format!("line {number}"), game_of(word)?);
            let rest = std::iter::from_fn(|| words.next_if(|(_, word)| game_of(word).is_none()));
            read_game(&Vec::from_iter(rest.map(|(_, word)| word)).join(" "), &mut record);
            Some(Ok(record))
        })))
    }

    fn read_line(&self, line: &str) -> Option<Result<Record>> {
        let record = self.read_document(line)?.next()?;
        Some(record.map(|mut record| {
            record.place.clear();
            record
        }))
    }

    fn write(&self, record: &Record, text: &mut String) -> Result<()> {
        bail_if!(!record.setups.is_empty(), "a record in Conway's notation begins at the start");
        let spec: Spec = record.game.parse()?;
        let play = if spec.get("misere") == Some("true") { "-" } else { "+" };
        text.extend([spec.get("spots").unwrap_or_default(), play]);
        text.extend(record.moves.split_whitespace().flat_map(|written| [" ", written]));
        text.push('\n');
        Ok(())
    }
}
