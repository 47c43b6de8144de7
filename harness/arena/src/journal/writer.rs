//! Adding to a journal.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use parlour_rules::{Error, Result};

use super::{
    EngineFiles, FILE_NAME, GameRecord, Line, Setup, SetupLine, Step, TuningSetup, VERSION,
    Verdict, checksum,
};

/// The right to add to a journal, which one process holds at a time.
#[derive(Debug)]
pub struct JournalWriter {
    path: PathBuf,
    file: File,
    /// Whether the file is known to end with a whole line.
    whole: bool,
}

impl JournalWriter {
    /// Locks the journal in `folder`, creating both if need be. An existing one is not changed
    /// before the first append.
    ///
    /// # Errors
    /// If the folder cannot be written, or another run holds it.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        std::fs::create_dir_all(folder).map_err(|error| Error::from(error).at(folder.display()))?;
        let file = File::options().read(true).append(true).create(true).open(&path);
        let file = file.map_err(|error| Error::from(error).at(path.display()))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                Err(Error::input("another run is using this folder").at(folder.display()))
            }
            // Some network file systems have no locks, which must not keep a run from starting.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self { path, file, whole: false }),
        }
    }

    /// Records the configuration: at the start, when it is extended, and when an engine's file has changed.
    ///
    /// # Errors
    /// If the system refuses the write, as on a full disk.
    pub fn append_setup(&mut self, setup: &Setup, files: &EngineFiles) -> Result<()> {
        self.append(&encoded(&Line::Setup(&SetupLine {
            setup: setup.clone(),
            files: files.clone(),
        })))
    }

    /// Records the end of a sequential test.
    ///
    /// # Errors
    /// If the system refuses the write.
    pub fn append_verdict(&mut self, verdict: Verdict) -> Result<()> {
        self.append(&encoded(&Line::Verdict(verdict)))
    }

    pub(crate) fn append_tuning(&mut self, tuning: TuningSetup) -> Result<()> {
        self.append(&encoded(&Line::Tuning(tuning.into())))
    }

    pub(crate) fn append_step(&mut self, step: &Step) -> Result<()> {
        self.append(&encoded(&Line::Step(step.clone())))
    }

    /// Appends whole lines, as from [`encode_game`].
    ///
    /// # Errors
    /// If the system refuses the write.
    pub fn append(&mut self, lines: &[u8]) -> Result<()> {
        let prepared = if self.whole { Ok(()) } else { self.prepare() };
        let written = prepared.and_then(|()| self.file.write_all(lines));
        self.whole = written.is_ok();
        written.map_err(|error| Error::from(error).at(self.path.display()))
    }

    /// A way to wait until the disk holds what was appended, which does not hold up the appending.
    pub(crate) fn syncer(&self) -> Result<impl Fn() -> Result<()> + use<>> {
        let path = self.path.clone();
        let here = move |error| Error::from(error).at(path.display());
        let file = self.file.try_clone().map_err(&here)?;
        Ok(move || file.sync_data().map_err(&here))
    }

    /// Drops a last line that was cut short, and gives an empty file its header.
    fn prepare(&mut self) -> io::Result<()> {
        let mut end = self.file.metadata()?.len();
        let mut block = [0; 4096];
        while end > 0 {
            let start = end.saturating_sub(block.len() as u64);
            let block = &mut block[..(end - start) as usize];
            self.file.seek(SeekFrom::Start(start))?;
            self.file.read_exact(block)?;
            if let Some(last) = block.iter().rposition(|&byte| byte == b'\n') {
                return self.file.set_len(start + last as u64 + 1);
            }
            end = start;
        }
        self.file.set_len(0)?;
        self.file.write_all(&header())
    }
}

pub(super) fn header() -> Vec<u8> {
    encoded(&Line::ParlourJournal { version: VERSION })
}

/// Adds the line of `game` to `lines`.
pub fn encode_game(game: &GameRecord, lines: &mut Vec<u8>) {
    encode(&Line::Game(game), lines);
}

pub(super) fn encoded(line: &Line<&SetupLine, &GameRecord>) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode(line, &mut bytes);
    bytes
}

fn encode(line: &Line<&SetupLine, &GameRecord>, bytes: &mut Vec<u8>) {
    let start = bytes.len();
    serde_json::to_writer(&mut *bytes, line).expect("records are plain data, and memory takes all");
    if !matches!(line, Line::ParlourJournal { .. }) {
        checksum::append(bytes, start);
    }
    bytes.push(b'\n');
}
