//! What was said to a program and by it: the last few lines always, and a log on request.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use parlour_rules::text::printable;
use parlour_rules::{Error, Result};

const KEPT_LINES: usize = 12;
const KEPT_BYTES: usize = 200;
/// How much of what follows one command is logged, so that a flood cannot fill the disk.
const LOGGED_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Stream {
    Input = b'>',
    Output = b'<',
    Errors = b'!',
}

pub(super) struct Transcript {
    recent: VecDeque<Vec<u8>>,
    log: Option<Log>,
}

struct Log {
    path: PathBuf,
    file: BufWriter<File>,
    opened: Instant,
    /// Bytes logged since the last command.
    logged: usize,
    failure: Option<io::Error>,
}

impl Transcript {
    pub(super) fn new(log: Option<&Path>) -> Result<Self> {
        let open = |path: &Path| {
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            let mut file = BufWriter::new(File::options().append(true).create(true).open(path)?);
            let now = humantime::format_rfc3339_seconds(std::time::SystemTime::now());
            writeln!(file, "# started {now}")?;
            Ok(Log { path: path.into(), file, opened: Instant::now(), logged: 0, failure: None })
        };
        let log = log.map(|path| open(path).map_err(|error: Error| error.at(path.display())));
        Ok(Self { recent: VecDeque::new(), log: log.transpose()? })
    }

    pub(super) fn note(&mut self, stream: Stream, line: &[u8]) {
        if let Some(log) = &mut self.log {
            log.failure = log.write(stream, line).err().or(log.failure.take());
        }
        if line.is_empty() {
            return;
        }
        let full = self.recent.len() == KEPT_LINES;
        let mut kept = self.recent.pop_front_if(|_| full).unwrap_or_default();
        kept.clear();
        kept.extend([stream as u8, b' ']);
        // The cut must not fall within a character.
        let continues = |&end: &usize| line.get(end).is_some_and(|byte| byte & 0xc0 == 0x80);
        let end = (0..=line.len().min(KEPT_BYTES)).rev().find(|end| !continues(end));
        kept.extend(&line[..end.unwrap_or(0)]);
        kept.extend(if line.len() > KEPT_BYTES { &b"..."[..] } else { b"" });
        self.recent.push_back(kept);
    }

    /// Brings the log up to date, so that it can be followed while an engine hangs.
    pub(super) fn flush(&mut self) -> Result<()> {
        let Some(log) = &mut self.log else { return Ok(()) };
        let flushed = log.failure.take().map_or_else(|| log.file.flush(), Err);
        flushed.map_err(|error| Error::from(error).at(log.path.display()))
    }

    pub(super) fn last_lines(&self) -> Vec<String> {
        self.recent.iter().map(|line| shown(line)).collect()
    }
}

impl Log {
    fn write(&mut self, stream: Stream, line: &[u8]) -> io::Result<()> {
        if stream == Stream::Input {
            self.logged = 0;
        } else if self.logged > LOGGED_BYTES {
            return Ok(());
        }
        let seconds = self.opened.elapsed().as_secs_f64();
        let entry = format!("{seconds:10.3} {} {}\n", char::from(stream as u8), shown(line));
        self.file.write_all(entry.as_bytes())?;
        self.logged += entry.len();
        if self.logged > LOGGED_BYTES {
            writeln!(self.file, "# the rest of this reply is left out")?;
        }
        Ok(())
    }
}

fn shown(line: &[u8]) -> String {
    printable(&parlour_files::decode(line)).into_owned()
}
