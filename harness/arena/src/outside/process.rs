//! A child process that is spoken to in lines. Nothing that it does can block us or fill our memory.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use parlour_files::decode;
use parlour_rules::{Error, Result, Stop, bail, bail_if};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::guard;
use super::transcript::{Stream, Transcript};
use crate::entrant::{Attempt, Failure, too_slow};
use crate::journal::{Program, Protocol, Reason};

/// The longest line or response of an engine, in bytes.
pub(super) const LINE_LIMIT: usize = 1 << 20;
const READ_SIZE: usize = 1 << 16;
/// We look at the pipes and at the stop token at least this often.
const TICK: Duration = Duration::from_millis(10);

/// How to start a program.
#[derive(Clone)]
pub(crate) struct Launch {
    pub(crate) program: Program,
    pub(crate) folder: PathBuf,
    pub(crate) guard: Option<PathBuf>,
    pub(crate) log: Option<PathBuf>,
    /// The watchdog for a reply.
    pub(crate) timeout: Duration,
}

/// A conversation with a process, which has a time limit for its part.
pub(super) struct Exchange<'a> {
    pub(super) process: &'a mut Process,
    pub(super) limit: Duration,
    pub(super) spent: Duration,
    last_look: Instant,
    stop: &'a Stop,
}

impl<'a> Exchange<'a> {
    pub(super) fn new(process: &'a mut Process, limit: Duration, stop: &'a Stop) -> Self {
        Self { process, limit, spent: Duration::ZERO, last_look: Instant::now(), stop }
    }

    /// Gives the process `limit` from this moment on.
    pub(super) fn restart(&mut self, limit: Duration) -> &mut Self {
        (self.limit, self.spent, self.last_look) = (limit, Duration::ZERO, Instant::now());
        self
    }

    /// Sends whole lines. What was read before and not asked for cannot be their answer, and is dropped.
    pub(super) fn send(&mut self, lines: &str) -> Attempt<()> {
        const AWAITED: &str = "attention to its input";
        while self.process.take_line()? {}
        lines.lines().for_each(|line| self.process.transcript.note(Stream::Input, line.as_bytes()));
        let mut rest = lines.as_bytes();
        while !rest.is_empty() {
            match self.process.input.as_mut().map(|input| input.write(rest)) {
                Some(Ok(count)) => rest = &rest[count..],
                Some(Err(error))
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) =>
                {
                    self.listen(true, AWAITED)?;
                    while self.process.take_line()? {}
                }
                _ => return Err(self.process.crash("it could be spoken to")),
            }
        }
        Ok(())
    }

    /// The next line of output, trimmed. `awaited` says what for, should it not come.
    pub(super) fn line(&mut self, awaited: &str) -> Attempt<&str> {
        while !self.process.take_line()? {
            if self.process.output.is_none() {
                return Err(self.process.crash(&format!("it gave {awaited}")));
            }
            self.listen(false, awaited)?;
        }
        Ok(&self.process.line)
    }

    /// Waits a tick at most for the pipes, and reads what has come.
    fn listen(&mut self, to_write: bool, awaited: &str) -> Attempt<()> {
        self.stop.check()?;
        self.process.transcript.flush()?;
        self.process.read_pipes(to_write, TICK.min(self.limit.saturating_sub(self.spent)))?;
        self.charge();
        bail_if!(self.spent >= self.limit, too_slow(awaited, self.limit));
        Ok(())
    }

    /// Counts the time since the last look. A gap of well over a tick is our own delay, during which
    /// the answer may have been waiting, so the engine does not pay for it.
    fn charge(&mut self) {
        let now = Instant::now();
        self.spent += (now - self.last_look).min(2 * TICK);
        self.last_look = now;
    }
}

pub(super) struct Process {
    child: Child,
    /// Only where there is no guard.
    watcher: Option<Child>,
    input: Option<ChildStdin>,
    /// `None` once it has ended, and likewise `errors`.
    output: Option<ChildStdout>,
    errors: Option<ChildStderr>,
    /// Output that has been read; the part before `taken` has been handed on.
    inbox: Vec<u8>,
    taken: usize,
    /// The unfinished last line on standard error.
    error_line: Vec<u8>,
    scratch: Box<[u8]>,
    line: String,
    transcript: Transcript,
    /// The line that tells it to leave.
    pub(super) farewell: &'static str,
}

impl Process {
    pub(super) fn start(launch: &Launch) -> Result<Self> {
        let transcript = Transcript::new(launch.log.as_deref())?;
        let [name, arguments @ ..] = &launch.program.command[..] else {
            bail!("the command is empty")
        };
        let spawn = || -> io::Result<Child> {
            let folder = std::path::absolute(Path::new(".").join(&launch.folder))?;
            let program = locate(name, &folder);
            let mut command = Command::new(launch.guard.as_ref().unwrap_or(&program));
            if launch.guard.is_some() {
                command.arg0(guard::NAME).arg(program);
            }
            // In a group of its own, it does not get the terminal's Ctrl-C and look like a crash.
            command.args(arguments).current_dir(folder).process_group(0);
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
        };
        let here = |error: io::Error| Error::from(error).at(parlour_rules::text::quoted(name));
        let mut child = spawn().map_err(here)?;
        let watcher = launch.guard.is_none().then(|| guard::watch_group(child.id()));
        let process = Self {
            watcher: watcher.transpose().map_err(here)?,
            input: child.stdin.take(),
            output: child.stdout.take(),
            errors: child.stderr.take(),
            child,
            inbox: Vec::new(),
            taken: 0,
            error_line: Vec::new(),
            scratch: vec![0; READ_SIZE].into(),
            line: String::new(),
            transcript,
            farewell: if launch.program.protocol == Protocol::Gomocup { "END\n" } else { "quit\n" },
        };
        if let Some(input) = &process.input {
            rustix::io::ioctl_fionbio(input, true).map_err(|error| here(error.into()))?;
        }
        Ok(process)
    }

    fn take_line(&mut self) -> Attempt<bool> {
        let unread = &self.inbox[self.taken..];
        let end = memchr::memchr(b'\n', unread);
        if end.unwrap_or(unread.len()) > LINE_LIMIT {
            self.transcript.note(Stream::Output, unread);
            self.inbox.truncate(self.taken);
            let message = format!("sent a line of over {} MiB", LINE_LIMIT >> 20);
            return Err(Failure::Forfeit(Reason::Illegal, message));
        }
        let Some(end) = end else { return Ok(false) };
        let line = unread[..end].trim_ascii();
        self.transcript.note(Stream::Output, line);
        self.line.clear();
        self.line.push_str(&decode(line));
        self.taken += end + 1;
        Ok(true)
    }

    /// Whether there was anything to read.
    fn read_pipes(&mut self, to_write: bool, timeout: Duration) -> Result<bool> {
        let pipes = [
            self.output.as_ref().map(|pipe| PollFd::from_borrowed_fd(pipe.as_fd(), PollFlags::IN)),
            self.errors.as_ref().map(|pipe| PollFd::from_borrowed_fd(pipe.as_fd(), PollFlags::IN)),
            self.input.as_ref().filter(|_| to_write).map(|pipe| PollFd::new(pipe, PollFlags::OUT)),
        ];
        let mut open: smallvec::SmallVec<[PollFd<'_>; 3]> = pipes.into_iter().flatten().collect();
        let timeout = Timespec { tv_sec: 0, tv_nsec: timeout.subsec_nanos().into() };
        match poll(&mut open, Some(&timeout)) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(io::Error::from(error).into()),
        }
        let mut ready = open.iter().map(|pipe| !pipe.revents().is_empty());
        let has_output = self.output.is_some() && ready.next() == Some(true);
        let has_errors = self.errors.is_some() && ready.next() == Some(true);
        drop(open);

        if has_errors {
            self.error_line.extend(read(&mut self.errors, &mut self.scratch));
            let whole = memchr::memrchr(b'\n', &self.error_line).map_or(0, |last| last + 1);
            let length = self.error_line.len();
            self.note_errors(if length > READ_SIZE { length } else { whole });
        }
        if has_output {
            self.inbox.drain(..std::mem::take(&mut self.taken));
            self.inbox.extend(read(&mut self.output, &mut self.scratch));
        }
        Ok(has_output || has_errors)
    }

    fn note_errors(&mut self, length: usize) {
        for line in self.error_line[..length].split_inclusive(|&byte| byte == b'\n') {
            self.transcript.note(Stream::Errors, line.trim_ascii_end());
        }
        self.error_line.drain(..length);
    }

    fn crash(&mut self, before: &str) -> Failure {
        let status = self.exit_status(guard::GRACE);
        let how = match status.map(|status| (status.code(), status.signal())) {
            // A guard passes a signal on as a shell would.
            Some((Some(code @ 129..=192), _)) => format!("was killed by signal {}", code - 128),
            Some((Some(code), _)) => format!("exited with code {code}"),
            Some((_, Some(signal))) => format!("was killed by signal {signal}"),
            _ => "closed its pipe".into(),
        };
        Failure::Forfeit(Reason::Crash, format!("{how} before {before}"))
    }

    /// How the process ended, if it does so within `timeout`.
    pub(super) fn exit_status(&mut self, timeout: Duration) -> Option<ExitStatus> {
        let started = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if started.elapsed() < timeout => std::thread::sleep(TICK / 20),
                ended => return ended.ok().flatten(),
            }
        }
    }

    /// The end of the conversation, with whatever the process has written since. It is not to be
    /// spoken to afterwards.
    pub(super) fn last_lines(&mut self) -> Vec<String> {
        // A pipe's worth, and no more: a flood has no end.
        for _ in 0..2 {
            let _ = self.read_pipes(false, Duration::ZERO);
            while self.take_line().unwrap_or(false) {}
        }
        if self.taken < self.inbox.len() {
            self.transcript.note(Stream::Output, &self.inbox[self.taken..]);
        }
        self.note_errors(self.error_line.len());
        self.transcript.last_lines()
    }

    /// Tells it to leave, and closes the input.
    pub(super) fn quit(&mut self) {
        if let Some(mut input) = self.input.take() {
            self.transcript.note(Stream::Input, self.farewell.trim_end().as_bytes());
            let _ = input.write(self.farewell.as_bytes());
        }
    }

    /// Whether it ends by the `deadline`. What it writes meanwhile is read, so that it cannot block.
    pub(super) fn leaves_by(&mut self, deadline: Instant, stop: &Stop) -> bool {
        while self.exit_status(Duration::ZERO).is_none() {
            if stop.is_requested() || Instant::now() >= deadline {
                return stop.is_requested();
            }
            let _ = self.read_pipes(false, TICK / 20);
            while self.take_line().unwrap_or(false) {}
        }
        true
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.quit();
        let has_left = self.exit_status(guard::GRACE).is_some();
        if let Some(watcher) = &mut self.watcher {
            for child in [&mut self.child, watcher] {
                let _ = (kill_process_group(Pid::from_child(child), Signal::KILL), child.wait());
            }
        } else if !has_left {
            // A guard that is slow must still be left to finish its work.
            let _ = kill_process(Pid::from_child(&self.child), guard::KILL_REQUEST);
            self.exit_status(3 * guard::GRACE);
        }
    }
}

/// What a ready pipe holds. At its end, the pipe is closed.
fn read<'a>(pipe: &mut Option<impl Read>, scratch: &'a mut [u8]) -> &'a [u8] {
    match pipe.as_mut().map(|pipe| pipe.read(scratch)) {
        Some(Ok(count @ 1..)) => return &scratch[..count],
        Some(Err(error)) if error.kind() == ErrorKind::Interrupted => {}
        _ => *pipe = None,
    }
    &[]
}

/// A path starts at `folder`. A bare name is looked for there first, and then on `PATH`.
fn locate(name: &str, folder: &Path) -> PathBuf {
    let beside = folder.join(name);
    let runnable =
        |data: std::fs::Metadata| data.is_file() && data.permissions().mode() & 0o111 != 0;
    if name.contains('/') || beside.metadata().is_ok_and(runnable) { beside } else { name.into() }
}
