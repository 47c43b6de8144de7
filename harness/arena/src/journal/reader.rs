//! Reading a journal of any length in schedule order.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use parlour_files::{decode, record_input};
use parlour_rules::text::quoted;
use parlour_rules::{Error, Result, bail, bail_if, sort_by_key};

use super::{
    EngineFiles, FILE_NAME, Fixture, GameRecord, Line, Schedule, Setup, SetupLine, Step,
    TuningSetup, VERSION, Verdict, checksum, writer,
};

const LINE_LIMIT: u64 = 256 << 20;
/// A span is read in one piece, so it stops growing at this many bytes.
const SPAN_LIMIT: u32 = 1 << 18;

/// A journal, opened for reading. It holds an index and no games.
#[derive(Debug)]
pub struct Journal {
    path: PathBuf,
    /// The configuration as it was last extended.
    pub setup: Setup,
    /// The files of its outside engines.
    pub files: EngineFiles,
    /// The order of the games.
    pub schedule: Schedule,
    /// How the sequential test ended, if it has.
    pub verdict: Option<Verdict>,
    /// In schedule order.
    spans: Vec<Span>,
}

/// Games that follow each other both in the schedule and in the file.
#[derive(Clone, Copy, Debug)]
struct Span {
    first: u64,
    offset: u64,
    games: u32,
    bytes: u32,
}

impl Span {
    fn numbers(&self) -> Range<u64> {
        self.first..self.first + u64::from(self.games)
    }
}

impl Journal {
    /// Opens and checks the journal in `folder`. A run may be adding to it meanwhile.
    ///
    /// # Errors
    /// If it is missing, empty, damaged or from a later version; the message gives the line.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let empty = || Error::input("the journal is empty").at(path.display());
        Self::read(&path)?.ok_or_else(empty)
    }

    /// `None` if the run was stopped before it had written its setup.
    pub(crate) fn read(path: &Path) -> Result<Option<Self>> {
        record_input(path);
        let (mut setup, mut verdict) = (None, None);
        let length = for_each_line(path, u64::MAX, |offset, text| {
            if offset == 0 {
                return check_header(text);
            }
            check_sum(text)?;
            // Games are numbered by the last setup, so they wait for the second pass.
            if !text.starts_with(b"{\"game\"") {
                match parse(text)? {
                    Line::Setup(latest) => setup = Some(*latest),
                    Line::Verdict(reached) => verdict = Some(reached),
                    Line::Game(_) | Line::ParlourJournal { .. } => {}
                    Line::Tuning(_) | Line::Step(_) => {
                        bail!("this is the journal of a tuning, which only `parlour tune` reads")
                    }
                }
            }
            Ok(())
        })?;
        let Some(SetupLine { setup, files }) = setup else {
            return for_each_game(path, length, |_, _| Err(Error::input("the setup is missing")))
                .map(|()| None);
        };
        let schedule = Schedule::new(&setup).map_err(|error| error.at(path.display()))?;
        let spans = index(path, length, &schedule, verdict)?;
        Ok(Some(Self { path: path.into(), setup, files, schedule, verdict, spans }))
    }

    /// How many games [`visit`](Self::visit) shows.
    pub fn played(&self) -> u64 {
        self.spans.iter().map(|span| u64::from(span.games)).sum()
    }

    /// The numbers of those games.
    pub(crate) fn ranges(&self) -> impl Iterator<Item = Range<u64>> {
        self.spans.iter().map(Span::numbers)
    }

    /// Shows `visitor` each game that counts, in schedule order. An unfinished run has gaps.
    ///
    /// # Errors
    /// The first error of `visitor`, or if the file can no longer be read.
    pub fn visit(&self, mut visitor: impl FnMut(Fixture, &GameRecord) -> Result<()>) -> Result<()> {
        let here = |error: Error| error.at(self.path.display());
        let changed = || here(Error::input("the journal was changed while it was being read"));
        let mut file = File::open(&self.path).map_err(|error| here(error.into()))?;
        let mut bytes = Vec::new();
        for span in &self.spans {
            bytes.resize(span.bytes as usize, 0);
            file.seek(SeekFrom::Start(span.offset))
                .and_then(|_| file.read_exact(&mut bytes))
                .map_err(|error| here(error.into()))?;

            for (number, line) in span.numbers().zip(bytes.split(|&byte| byte == b'\n')) {
                match (self.schedule.fixture(number), parse(line)) {
                    (Some(fixture), Ok(Line::Game(record))) => visitor(fixture, &record)?,
                    _ => return Err(changed()),
                }
            }
        }
        Ok(())
    }
}

fn index(
    path: &Path,
    length: u64,
    schedule: &Schedule,
    verdict: Option<Verdict>,
) -> Result<Vec<Span>> {
    let mut spans: Vec<Span> = Vec::new();
    for_each_game(path, length, |place, record| {
        if verdict.is_some_and(|verdict| record.round > verdict.rounds) {
            return Ok(());
        }
        let unscheduled = || Error::input(format_args!("{} is not scheduled", describe(record)));
        let number = schedule.find(record).ok_or_else(unscheduled)?.number;
        let bytes = (place.end - place.start) as u32;
        match spans.last_mut() {
            Some(last)
                if last.numbers().end == number
                    && last.offset + u64::from(last.bytes) == place.start
                    && last.bytes < SPAN_LIMIT =>
            {
                last.games += 1;
                last.bytes += bytes;
            }
            _ => spans.push(Span { first: number, offset: place.start, games: 1, bytes }),
        }
        Ok(())
    })?;
    sort_by_key(&mut spans, |span| span.first);
    match spans.windows(2).find(|pair| pair[0].numbers().end > pair[1].first) {
        Some(pair) => {
            let number = pair[1].first + 1;
            Err(Error::input(format_args!("game {number} of the schedule is recorded twice"))
                .at(path.display()))
        }
        None => Ok(spans),
    }
}

/// Names a game for a message.
pub(crate) fn describe(record: &GameRecord) -> String {
    let [game, first, second] = [&record.game, &record.first, &record.second].map(|t| quoted(t));
    format!("{first} against {second} in round {} of {game}", record.round)
}

fn check_header(text: &[u8]) -> Result<()> {
    match parse(decode(text).as_bytes()) {
        Ok(Line::ParlourJournal { version: VERSION }) => Ok(()),
        Ok(Line::ParlourJournal { version }) => Err(Error::input(format_args!(
            "the journal has format {version}, and this Parlour reads format {VERSION}"
        ))),
        _ => Err(Error::input("this is not a Parlour journal")),
    }
}

/// Another program may have laid the line out anew, so one whose bytes fail is judged by its content.
fn check_sum(text: &[u8]) -> Result<()> {
    let Some(stated) = checksum::verified(text).is_none().then(|| checksum::stated(text)).flatten()
    else {
        return Ok(());
    };
    let again = match parse(text)? {
        Line::Setup(setup) => writer::encoded(&Line::Setup(&setup)),
        Line::Game(record) => writer::encoded(&Line::Game(&record)),
        Line::Verdict(verdict) => writer::encoded(&Line::Verdict(verdict)),
        Line::Tuning(tuning) => writer::encoded(&Line::Tuning(tuning)),
        Line::Step(step) => writer::encoded(&Line::Step(step)),
        Line::ParlourJournal { .. } => Vec::new(),
    };
    bail_if!(
        checksum::stated(&again) != Some(stated),
        "the record is damaged: it fails its checksum; if you delete a game's line, the next run plays it again"
    );
    Ok(())
}

/// Not generic, so that the deserialiser is compiled once and not for each caller of `visit`.
fn parse(text: &[u8]) -> Result<Line> {
    serde_json::from_slice(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        Error::input(format_args!("the record is damaged: {}", quoted(cause)))
    })
}

fn for_each_game(
    path: &Path,
    length: u64,
    mut each: impl FnMut(Range<u64>, &GameRecord) -> Result<()>,
) -> Result<()> {
    let line = |offset, text: &[u8]| match (offset > 0).then(|| parse(text)).transpose()? {
        Some(Line::Game(record)) => each(offset..offset + text.len() as u64, &record),
        _ => Ok(()),
    };
    for_each_line(path, length, line).map(drop)
}

/// Shows `each` the offset and text of the whole lines within `length` bytes, and returns where they
/// end.
fn for_each_line(
    path: &Path,
    length: u64,
    mut each: impl FnMut(u64, &[u8]) -> Result<()>,
) -> Result<u64> {
    let file = File::open(path).map_err(|error| Error::from(error).at(path.display()))?;
    let mut reader = BufReader::with_capacity(1 << 16, file.take(length));
    let (mut text, mut offset) = (Vec::new(), 0);
    for number in 1u64.. {
        let here = |error: Error| error.at(format_args!("{} line {number}", path.display()));
        text.clear();
        let read = reader.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut text);
        if read.map_err(|error| here(error.into()))? as u64 == LINE_LIMIT {
            return Err(here(Error::input("the line is too long to be a record")));
        }
        if !text.ends_with(b"\n") {
            // Somebody else's file must not pass for a header that was cut short.
            if offset == 0 && !writer::header().starts_with(&text) {
                check_header(&text).map_err(here)?;
            }
            break;
        }
        if offset == 0 || !text.trim_ascii().is_empty() {
            each(offset, &text).map_err(here)?;
        }
        offset += text.len() as u64;
    }
    Ok(offset)
}

/// Shows `each` the steps of the journal at `path`, and returns its last setup.
pub(crate) fn read_tuning(
    path: &Path,
    each: &mut dyn FnMut(Step) -> Result<()>,
) -> Result<Option<TuningSetup>> {
    let mut setup = None;
    for_each_line(path, u64::MAX, |offset, text| {
        if offset == 0 {
            return check_header(text);
        }
        check_sum(text)?;
        match parse(text)? {
            Line::Tuning(latest) => setup = Some(*latest),
            Line::Step(step) => {
                bail_if!(setup.is_none(), "the setup is missing");
                each(step)?;
            }
            _ => bail!("this is the journal of a tournament; choose another folder with --out"),
        }
        Ok(())
    })?;
    Ok(setup)
}
