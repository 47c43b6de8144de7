//! Records in Conway's notation: `3+` for normal play or `3-` for misere, and then the moves.

use parlour_catalog::records::{Record, RecordFormat, Records};
use parlour_files::content_lines;
use parlour_rules::{Result, Spec, bail_if};

pub(crate) struct ConwayRecords;

/// The spec that a word such as `3+` stands for.
fn game_of(word: &str) -> Option<String> {
    let spots = word.strip_suffix(['+', '-'])?.parse::<u32>().ok()?;
    Some(format!("sprouts:spots={spots},misere={}", word.ends_with('-')))
}

impl RecordFormat for ConwayRecords {
    fn extensions(&self) -> &'static [&'static str] {
        &["sprouts"]
    }

    /// A game runs until the next begins, over any number of lines.
    fn read_document<'a>(&self, text: &'a str) -> Option<Records<'a>> {
        let words = content_lines(text)
            .flat_map(|(number, line)| line.split_whitespace().map(move |word| (number, word)));
        let mut words = words.peekable();
        game_of(words.peek()?.1)?;
        Some(Box::new(std::iter::from_fn(move || {
            let (number, word) = words.next()?;
            let mut record = Record::default();
            (record.place, record.game) = (format!("line {number}"), game_of(word)?);
            while let Some((_, word)) = words.next_if(|(_, word)| game_of(word).is_none()) {
                record.push(word);
            }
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
