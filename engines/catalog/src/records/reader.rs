//! Finding the records in arguments, files and folders, and the game that each is played under.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use parlour_files::{content_lines, join_numbered_lines, read_text_declaring};
use parlour_rules::text::{printable, quoted};
use parlour_rules::{Error, Position, Result, Spec, bail, bail_if, sort_by};

use super::{Record, RecordFormat};
use crate::{BoundGame, Catalog};

/// What a spreadsheet may put around its one column.
const CELL_MARKS: [char; 5] = [',', ';', '\t', ' ', '"'];

type Visitor<'a> = dyn FnMut(Result<Record>) -> Result<()> + 'a;

/// What a line of a file is, if it is neither a record nor the name of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlainLine {
    /// Moves from the start.
    Moves,
    /// A position.
    Position,
}

/// Reads records for the game that a user has named or, if none, for any game of a catalog.
pub struct RecordReader<'a> {
    /// What a record names may have no code run.
    catalog: Catalog,
    spec: Option<Spec>,
    formats: Vec<&'a dyn RecordFormat>,
    /// By [`Record::game`], so that records of one game share what has been solved.
    games: RefCell<HashMap<String, BoundGame>>,
}

impl<'a> RecordReader<'a> {
    /// Records supply the keys that `spec` leaves out, and must agree with the others.
    ///
    /// # Errors
    /// If the spec is wrong.
    pub fn new(catalog: &'a Catalog, spec: Option<&str>) -> Result<Self> {
        let named = spec.map(|spec| catalog.game(spec)).transpose()?;
        let spec = spec.map(str::parse::<Spec>).transpose()?;
        let entries = catalog.games().iter();
        let entries = entries.filter(|game| spec.as_ref().is_none_or(|s| s.name() == game.name));
        let formats = entries.filter_map(|entry| entry.records()).collect();
        let games = RefCell::new(named.map(|game| (String::new(), game)).into_iter().collect());
        Ok(Self { catalog: catalog.for_stored_specs(), spec, formats, games })
    }

    /// Whether the game has records of its own form.
    pub fn has_format(&self) -> bool {
        !self.formats.is_empty()
    }

    /// Whether `text` is a record, or a path with the extension of one.
    pub fn recognises(&self, text: &str) -> bool {
        self.has_extension(Path::new(text))
            || self.formats.iter().any(|format| {
                format.read_line(text).is_some() || format.read_document(text).is_some()
            })
    }

    /// The record that `line` itself is, such as a link.
    pub fn read_line(&self, line: &str) -> Option<Result<Record>> {
        self.formats.iter().find_map(|format| format.read_line(line))
    }

    /// The moves of a plain `line`, as the game that the user has named reads them.
    #[doc(hidden)]
    pub fn moves_in(&self, line: &str) -> String {
        self.games.borrow().get("").map_or_else(|| line.into(), |game| game.any().moves_in(line))
    }

    /// Shows `visit` the records of `source`: a record itself, a file, or a folder of files. A
    /// path starts at `folder`.
    ///
    /// # Errors
    /// If a file cannot be read, or `visit` fails.
    pub fn read(
        &self,
        source: &str,
        folder: &Path,
        plain: PlainLine,
        visit: &mut Visitor<'_>,
    ) -> Result<()> {
        let path = folder.join(source);
        if path.is_dir() {
            let files = self.files_in(&path).map_err(|error| error.at(path.display()))?;
            return files.iter().try_for_each(|file| self.read_file(file, plain, true, visit));
        }
        if !path.exists() {
            let place = quoted(source);
            if let Some(records) = self.formats.iter().find_map(|one| one.read_document(source)) {
                return records.map(|record| placed(record, &place)).try_for_each(visit);
            }
            if let Some(record) = self.read_line(source) {
                return visit(placed(record, &place));
            }
        }
        self.read_file(&path, plain, true, visit)
    }

    /// The game that `record` is played under.
    ///
    /// # Errors
    /// If the record and the user's spec disagree, or neither names a game.
    pub fn game(&self, record: &Record) -> Result<BoundGame> {
        if let Some(game) = self.games.borrow().get(&record.game) {
            return Ok(game.clone());
        }
        let game = self.catalog.game(&self.spec(record)?.to_string());
        let game = game.map_err(|error| record.locate(error))?;
        let mut games = self.games.borrow_mut();
        let known = games.values().find(|known| known.any().spec() == game.any().spec());
        let game = known.cloned().unwrap_or(game);
        games.insert(record.game.clone(), game.clone());
        Ok(game)
    }

    /// The user's spec, with the keys that `record` adds and no others.
    ///
    /// # Errors
    /// As [`game`](Self::game).
    pub fn spec(&self, record: &Record) -> Result<Spec> {
        self.merge(&record.game).map_err(|error| record.locate(error))
    }

    /// The position that `record` points at, as its writer saw it.
    ///
    /// # Errors
    /// As [`game`](Self::game), or at an illegal move.
    pub fn position(&self, mut record: Record) -> Result<(BoundGame, Position)> {
        record.stop_at_cursor()?;
        let mut game = self.game(&record)?;
        let mut position = record.end(game.any())?;
        if let Some(reflection) = record.reflection.filter(|from| record.plies() >= from.plies) {
            if record.plies() == reflection.plies {
                let (key, value) = reflection.setting;
                let spec = game.any().spec().parse::<Spec>()?.with(key, value);
                game = self.catalog.game(&spec.to_string())?;
            }
            position = game.any().parse_position(&(reflection.of_position)(&position.text()))?;
        }
        Ok((game, position))
    }

    fn merge(&self, recorded: &str) -> Result<Spec> {
        if recorded.is_empty() {
            let unnamed = || Error::input("it does not say which game it is; name the game first");
            return self.spec.clone().ok_or_else(unnamed);
        }
        let Some(given) = &self.spec else { return recorded.parse() };
        let (own, mut spec) = (recorded.parse::<Spec>()?, given.clone());
        if own.name() != given.name() {
            let (own, given) = (quoted(own.name()), given.name());
            bail!("it is a game of {own}, not of {given}");
        }
        // One value may have several spellings, so the games are compared.
        let full = |spec: &Spec| self.catalog.game(&spec.to_string()).map(|game| game.any().spec());
        let entry = self.catalog.games().iter().filter(|entry| entry.name == own.name());
        // A game in Python has no list of keys, and its record has all of them.
        if entry.clone().next().is_none() && full(given)? != recorded {
            bail!("the record is of {}, but the game is {}", printable(recorded), full(given)?);
        }
        for key in entry.flat_map(|entry| &entry.keys).map(|key| key.name) {
            let Some(value) = own.get(key) else { continue };
            let changed = spec.clone().with(key, value);
            if let Some(wanted) = given.get(key)
                && full(&changed)? != full(&spec)?
            {
                bail!("the record has {key}={value}, but the game has {key}={wanted}");
            }
            spec = changed;
        }
        Ok(spec)
    }

    fn has_extension(&self, path: &Path) -> bool {
        let mut known = self.formats.iter().flat_map(|format| format.extensions());
        path.extension().is_some_and(|own| known.any(|known| own.eq_ignore_ascii_case(known)))
    }

    fn files_in(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for entry in std::fs::read_dir(folder)? {
            let entry = entry?;
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            files.extend(Some(entry.path()).filter(|path| !is_hidden && self.has_extension(path)));
        }
        bail_if!(files.is_empty(), "the folder holds no journal and no records");
        sort_by(&mut files, Ord::cmp);
        Ok(files)
    }

    /// A file that a line names may not name others, so that no list can include itself.
    fn read_file(
        &self,
        path: &Path,
        plain: PlainLine,
        may_name_files: bool,
        visit: &mut Visitor<'_>,
    ) -> Result<()> {
        let text = read_text_declaring(path, &|text| {
            self.formats.iter().find_map(|one| one.charset(text))
        })?;
        let name = path.display().to_string();
        if let Some(records) = self.formats.iter().find_map(|one| one.read_document(&text)) {
            return records.map(|record| placed(record, &name)).try_for_each(visit);
        }
        let text = if plain == PlainLine::Moves { join_numbered_lines(&text) } else { text };
        for (number, whole) in (1..).zip(text.lines()) {
            let place = || format!("{name} line {number}");
            // A record may begin as a comment does.
            let line = whole.trim_start_matches(CELL_MARKS);
            if let Some(record) = self.read_line(line) {
                visit(placed(record, &place()))?;
                continue;
            }
            let Some((_, line)) = content_lines(whole).next() else { continue };
            let cell = line.trim_matches(CELL_MARKS);
            let is_header = ["position", "positions"].iter().any(|h| h.eq_ignore_ascii_case(cell));
            let mut record = Record { place: place(), ..Record::default() };
            match plain {
                _ if may_name_files && self.has_extension(Path::new(cell)) => {
                    let named = path.with_file_name("").join(cell);
                    self.read_file(&named, plain, false, visit)?;
                    continue;
                }
                _ if cell.is_empty() => continue,
                _ if self.has_extension(path) => {
                    let error = format!("expected the start of a record, not {}", quoted(line));
                    return Err(record.locate(Error::input(error)));
                }
                PlainLine::Position if is_header => continue,
                PlainLine::Position => record.setups.push((0, cell.into())),
                PlainLine::Moves => record.moves = self.moves_in(line),
            }
            visit(Ok(record))?;
        }
        Ok(())
    }
}

fn placed(record: Result<Record>, source: &str) -> Result<Record> {
    let mut record = record.map_err(|error| error.at(source))?;
    record.place = format!("{source} {}", record.place).trim_end().into();
    Ok(record)
}
