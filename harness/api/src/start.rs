//! What picks a position, or the games that lead to it.

use std::path::Path;

use parlour_catalog::records::{PlainLine, Record, RecordReader, Replay};
use parlour_catalog::{BoundGame, Subject};
use parlour_puzzle_rules::Puzzle;
use parlour_puzzle_solve::Request;
use parlour_report::pages::Origin;
use parlour_rules::text::quoted;
use parlour_rules::{AnyGame, Error, Position, Result, bail};

use crate::{Parlour, record_source};

/// Where a job begins. The default is the start of the game.
///
/// ```
/// # use parlour_api as parlour;
/// let mut request = parlour::SolveRequest::new("nim");
/// request.start.position = Some("1-2-4".into());
/// request.start.moves = Some("3:1".into());
/// assert_eq!(parlour::Parlour::default().solve(&request)?.position, "1-2-3");
/// # Ok::<(), parlour_api::rules::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Start {
    /// A position in the game's notation, or a record.
    pub position: Option<String>,
    /// A record: a file such as SGF, a link, or a tournament's folder. It supplies the keys that the
    /// game's spec leaves out.
    pub record: Option<String>,
    /// Of several games in the record, this one, from 1.
    pub number: Option<u64>,
    /// Stops after this many moves of the record.
    pub ply: Option<usize>,
    /// Moves to play from there, separated by spaces.
    pub moves: Option<String>,
    /// A record that stands after the game on the command line.
    #[doc(hidden)]
    pub argument: Option<String>,
}

/// A position of a game or of a puzzle.
#[expect(clippy::large_enum_variant, reason = "only a file of positions makes many")]
pub(crate) enum Root {
    Game(BoundGame, Position),
    Puzzle(Puzzle, Request),
}

/// A [`Start`], once it is known which of its fields holds a record.
pub(crate) struct Selection<'a> {
    reader: RecordReader<'a>,
    parlour: &'a Parlour,
    source: Option<(String, PlainLine)>,
    /// Less the one that is the source.
    flags: Start,
}

impl Start {
    pub(crate) fn is_given(&self) -> bool {
        self.texts().next().is_some()
    }

    fn texts(&self) -> impl Iterator<Item = &String> {
        [&self.position, &self.record, &self.moves, &self.argument].into_iter().flatten()
    }

    /// The position and the moves, for a puzzle.
    pub(crate) fn request(&self) -> Result<Request> {
        let Self { position, moves, record: None, argument: None, number: None, ply: None } =
            self.clone()
        else {
            bail!("a puzzle has no records; give --position or --moves");
        };
        Ok(Request { position, moves, ..Request::default() })
    }

    /// The one position of a game or a puzzle that is picked.
    pub(crate) fn root(&self, parlour: &Parlour, game: &str) -> Result<Root> {
        self.root_and_origin(parlour, game).map(|(root, _)| root)
    }

    /// The same, and how play reaches it in a game.
    pub(crate) fn root_and_origin(&self, parlour: &Parlour, game: &str) -> Result<(Root, Origin)> {
        if let Some(Subject::Puzzle(puzzle)) =
            parlour.catalog.is_puzzle(game).then(|| parlour.catalog.subject(game)).transpose()?
        {
            return Ok((Root::Puzzle(puzzle, self.request()?), Origin::default()));
        }
        let selection = self.select(parlour, game, None)?;
        let mut record = selection.one()?;
        record.stop_at_cursor()?;
        let (skipped, position) = record.setups.last().cloned().unzip();
        let (bound, further) = (selection.reader.game(&record)?, selection.further_moves());
        let moves = record.moves.split_whitespace().skip(skipped.unwrap_or(0));
        let moves = bound.any().moves_in(&Vec::from_iter(moves.chain([further])).join(" "));
        let (game, root) = selection.position(record)?;
        Ok((Root::Game(game, root), Origin { position, moves }))
    }

    /// Whole games, of which there must be some.
    pub(crate) fn games<'a>(&self, parlour: &'a Parlour, game: &str) -> Result<Selection<'a>> {
        let selection = self.select(parlour, game, None)?;
        if selection.source.is_none() && !self.is_given() {
            bail!("give a record, a tournament's folder or --moves");
        }
        Ok(selection)
    }

    /// The one position that is picked. A record supplies the keys that `game` leaves out, and
    /// may stand in its place.
    pub(crate) fn resolve(&self, parlour: &Parlour, game: &str) -> Result<(BoundGame, Position)> {
        let selection = self.select(parlour, game, None)?;
        selection.position(selection.one()?)
    }

    /// `positions` is a file of positions or records to go through.
    pub(crate) fn select<'a>(
        &self,
        parlour: &'a Parlour,
        game: &str,
        positions: Option<&str>,
    ) -> Result<Selection<'a>> {
        let (catalog, mut flags) = (&parlour.catalog, self.clone());
        let any_reader = RecordReader::new(catalog, None)?;
        let is_record = !catalog.is_game(game)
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
        let bases = [&flags.position, &flags.record, &flags.argument];
        let has_base = positions.is_some() || bases.iter().any(|base| base.is_some());
        let moves = flags.moves.take_if(|text| {
            let is_valid =
                || start.is_some_and(|game| game.start().play_line(&game.moves_in(text)).is_ok());
            names_record(text, &|| has_base || is_valid())
        });
        let games =
            [is_record.then(|| game.into()), flags.record.take(), moves, flags.argument.take()];
        let games = games.into_iter().flatten().map(|text| (text, PlainLine::Moves));
        let positions = position.into_iter().chain(positions.map(String::from));
        let mut sources = games.chain(positions.map(|text| (text, PlainLine::Position)));
        let source = sources.next();
        if let Some((one, _)) = &source
            && let Some(other) = sources.next().map(|(text, _)| text).or(flags.position.take())
        {
            let (one, other) = (quoted(one), quoted(&other));
            bail!("give {one} or {other} to start from, not both");
        }
        if source.is_none() && flags.number.is_some() {
            bail!("--number picks a game of a record, and none is given");
        }
        Ok(Selection { reader, parlour, source, flags })
    }
}

impl Selection<'_> {
    /// Shows `visit` each chosen record, cut at `--ply`. Without a record the flags make up one.
    pub(crate) fn for_each(&self, visit: &mut dyn FnMut(Record) -> Result<()>) -> Result<()> {
        let mut show = |mut record: Record| {
            self.parlour.limits.check()?;
            self.flags.ply.map_or(Ok(()), |plies| record.truncate(plies))?;
            record_source::warn(self.parlour, &record);
            visit(record)
        };
        let Some((source, plain)) = &self.source else {
            let mut record = Record::default();
            if let Some(text) = &self.flags.position {
                self.reader.game(&record)?.any().parse_position(text)?;
                record.setups.push((0, text.clone()));
            }
            if let Some(moves) = &self.flags.moves {
                (record.moves, record.place) = (self.reader.moves_in(moves), "--moves".into());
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
        position
            .play_line(&game.any().moves_in(self.further_moves()))
            .map_err(|error| error.at(place))?;
        Ok((game, position))
    }

    /// The game of `record`, and the record as `--moves` continues it. Its moves are yet to be checked.
    pub(crate) fn continued(&self, record: Record) -> Result<(BoundGame, Record)> {
        let game = self.reader.game(&record)?;
        self.with_further_moves(game.any(), record).map(|record| (game, record))
    }

    /// That record played through. It may be of a hidden game, as the referee saw it.
    pub(crate) fn replay(&self, record: Record) -> Result<Replay> {
        let (catalog, spec) = (&self.parlour.catalog, self.reader.spec(&record)?.to_string());
        let game = match catalog.is_puzzle(&spec).then(|| catalog.subject(&spec)).transpose()? {
            Some(Subject::Puzzle(puzzle)) => puzzle.refereed()?,
            _ => self.reader.game(&record)?.any().clone(),
        };
        let record = self.with_further_moves(&game, record)?;
        Replay::new(game, record)
    }

    fn with_further_moves(&self, game: &AnyGame, mut record: Record) -> Result<Record> {
        if !self.further_moves().trim().is_empty() {
            record.stop_at_cursor()?;
            (record.outcome, record.reason) = (None, None);
            let further = game.moves_in(self.further_moves());
            for (made, text) in (record.plies()..).zip(further.split_whitespace()) {
                record.push(&record.spelling(made, text));
            }
        }
        Ok(record)
    }

    fn further_moves(&self) -> &str {
        self.flags.moves.as_deref().filter(|_| self.source.is_some()).unwrap_or_default()
    }
}

impl Root {
    pub(crate) fn spec(&self) -> String {
        match self {
            Self::Game(game, _) => game.any().spec(),
            Self::Puzzle(puzzle, _) => puzzle.spec().into(),
        }
    }
}
