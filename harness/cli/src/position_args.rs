//! The flags that pick a position, or the line of play that leads to it.

use std::path::Path;

use clap::Args;
use parlour_catalog::BoundGame;
use parlour_catalog::records::{PlainLine, Record, RecordReader};
use parlour_puzzle_prove::Request;
use parlour_rules::text::quoted;
use parlour_rules::{Error, Position, Result, Spec};

use crate::context::Context;
use crate::record_source;

#[derive(Args, Clone)]
pub(crate) struct PositionArgs {
    /// The position, in the game's notation, or a record [default: the start]
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    position: Option<String>,
    /// A record: a file such as SGF, a link, or a tournament's folder
    #[arg(long, value_name = "RECORD", conflicts_with = "position")]
    record: Option<String>,
    /// Of several games in the record, this one, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    number: Option<u64>,
    /// Stop after this many moves of the record
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// Then play these moves, separated by spaces
    #[arg(long, value_name = "\"M M\"", allow_hyphen_values = true)]
    moves: Option<String>,
}

/// The flags, once it is known which of them holds a record.
pub(crate) struct Selection<'a> {
    pub(crate) reader: RecordReader<'a>,
    context: &'a Context,
    source: Option<(String, PlainLine)>,
    /// Less the one that is the source.
    flags: PositionArgs,
}

impl PositionArgs {
    pub(crate) fn is_given(&self) -> bool {
        self.position.is_some() || self.record.is_some() || self.moves.is_some()
    }

    /// The position and the moves, for a puzzle.
    pub(crate) fn request(&self) -> Result<Request> {
        if self.record.is_some() || self.number.is_some() || self.ply.is_some() {
            return Err(Error::input("a puzzle has no records; give --position or --moves"));
        }
        let mut request = Request::default();
        (request.position, request.moves) = (self.position.clone(), self.moves.clone());
        Ok(request)
    }

    /// The values that may name a file.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &String> {
        [&self.position, &self.record, &self.moves].into_iter().flatten()
    }

    /// The one position that the flags pick. A record supplies the keys that `game` leaves out, and
    /// may stand in its place.
    pub(crate) fn resolve(&self, context: &Context, game: &str) -> Result<(BoundGame, Position)> {
        let selection = self.select(context, game, None)?;
        selection.position(selection.one()?)
    }

    /// `source` is a record that the command was given beside these flags.
    pub(crate) fn select<'a>(
        &self,
        context: &'a Context,
        game: &str,
        source: Option<(&str, PlainLine)>,
    ) -> Result<Selection<'a>> {
        let (catalog, mut flags) = (&context.catalog, self.clone());
        let any_reader = RecordReader::new(catalog, None)?;
        let is_named = |spec: Spec| catalog.games().iter().any(|entry| entry.name == spec.name());
        let is_record = !game.parse().is_ok_and(is_named)
            && (any_reader.recognises(game) || game.contains('/') || Path::new(game).exists());
        let reader = if is_record { any_reader } else { RecordReader::new(catalog, Some(game))? };

        let start = reader.game(&Record::default()).ok();
        let start = start.as_ref().map(BoundGame::any);
        let names_record = |text: &str, is_valid: &dyn Fn() -> bool| {
            reader.recognises(text) || Path::new(text).exists() && !is_valid()
        };
        let position = flags.position.take_if(|text| {
            names_record(text, &|| start.is_some_and(|game| game.parse_position(text).is_ok()))
        });
        let has_base = flags.position.is_some() || flags.record.is_some() || source.is_some();
        let moves = flags.moves.take_if(|text| {
            let is_valid = || start.is_some_and(|game| game.start().play_line(text).is_ok());
            names_record(text, &|| has_base || is_valid())
        });
        let games = [is_record.then(|| game.into()), flags.record.take(), moves];
        let mut sources = (games.into_iter().flatten().map(|text| (text, PlainLine::Moves)))
            .chain(position.map(|text| (text, PlainLine::Position)))
            .chain(source.map(|(text, plain)| (text.into(), plain)));
        let source = sources.next();
        if let Some((one, _)) = &source
            && let Some(other) = sources.next().map(|(text, _)| text).or(flags.position.take())
        {
            let (one, other) = (quoted(one), quoted(&other));
            return Err(Error::input(format_args!(
                "give {one} or {other} to start from, not both"
            )));
        }
        if source.is_none() && flags.number.is_some() {
            return Err(Error::input("--number picks a game of a record, and none is given"));
        }
        Ok(Selection { reader, context, source, flags })
    }
}

impl Selection<'_> {
    /// Shows `visit` each chosen record, cut at `--ply`. Without a record the flags make up one.
    pub(crate) fn for_each(&self, visit: &mut dyn FnMut(Record) -> Result<()>) -> Result<()> {
        let mut show = |mut record: Record| {
            self.context.limits.check()?;
            self.flags.ply.map_or(Ok(()), |plies| record.truncate(plies))?;
            record_source::warn(&record);
            visit(record)
        };
        let Some((source, plain)) = &self.source else {
            let mut record = Record::default();
            if let Some(text) = &self.flags.position {
                self.reader.game(&record)?.any().parse_position(text)?;
                record.setups.push((0, text.clone()));
            }
            if let Some(moves) = &self.flags.moves {
                (record.moves, record.place) = (moves.clone(), "--moves".into());
            }
            return show(record);
        };
        let (here, mut count) = (Path::new(""), 0);
        let Some(number) = self.flags.number else {
            record_source::read_all(&self.reader, source, here, *plain, &mut |record| {
                count += 1;
                show(record)
            })?;
            let what = if *plain == PlainLine::Position { "positions" } else { "games" };
            let empty = || Error::input(format_args!("the file has no {what}")).at(source);
            return if count == 0 { Err(empty()) } else { Ok(()) };
        };
        let (mut chosen, mut last_error) = (None, None);
        record_source::read(&self.reader, source, here, *plain, &mut |record| {
            (count, last_error) = (count + 1, record.as_ref().err().cloned());
            chosen = chosen.take().or((count == number).then_some(record));
            Ok(())
        })?;
        let missing = Error::input(format_args!("there is no game {number}; it holds {count}"));
        show(chosen.unwrap_or_else(|| Err(last_error.unwrap_or_else(|| missing.at(source))))?)
    }

    /// The chosen record, which must be the only one.
    pub(crate) fn one(&self) -> Result<Record> {
        let mut only: Option<Record> = None;
        self.for_each(&mut |record| match only.replace(record) {
            None => Ok(()),
            Some(_) => {
                let source = self.source.as_ref().map_or("", |(source, _)| source);
                Err(Error::input("it holds several games; pick one with --number").at(source))
            }
        })?;
        only.ok_or_else(|| Error::input("there is no game"))
    }

    /// The position that `record` points at, after `--moves`.
    pub(crate) fn position(&self, record: Record) -> Result<(BoundGame, Position)> {
        let place = format!("{}: --moves", record.place);
        let (game, mut position) = self.reader.position(record)?;
        position.play_line(self.further_moves()).map_err(|error| error.at(place))?;
        Ok((game, position))
    }

    /// `record`, continued by `--moves` from the position that it points at.
    pub(crate) fn continued(&self, mut record: Record) -> Result<Record> {
        if !self.further_moves().trim().is_empty() {
            record.stop_at_cursor()?;
            (record.outcome, record.reason) = (None, None);
            for (made, text) in (record.plies()..).zip(self.further_moves().split_whitespace()) {
                record.push(&record.spelling(made, text));
            }
        }
        Ok(record)
    }

    pub(crate) fn has_source(&self) -> bool {
        self.source.is_some()
    }

    fn further_moves(&self) -> &str {
        self.flags.moves.as_deref().filter(|_| self.has_source()).unwrap_or_default()
    }
}
