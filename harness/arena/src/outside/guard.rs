//! A small process between the harness and an engine, which outlives the harness to clean up.
//!
//! The guard kills the engine's process group when the harness asks, or has ended in any way. On Linux it
//! also adopts and kills the descendants that left the group, as those under `timeout` or `setsid` do.

use std::ffi::OsString;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, WaitOptions, getppid, kill_process, kill_process_group};

/// A guard is started under this name, which also spares it from a `pkill parlour`.
pub(super) const NAME: &str = "engine-guard";
/// How long an engine has to leave of its own accord.
pub(super) const GRACE: Duration = Duration::from_millis(300);
/// The same after a run that ends normally, when an engine may save what it has learnt.
pub(crate) const QUIT_TIME: Duration = Duration::from_secs(5);
/// By this the harness asks the guard to kill the engine.
pub(super) const KILL_REQUEST: Signal = Signal::USR1;
const TICK: Duration = Duration::from_millis(20);

/// If this process was started as the [guard](crate::RunOptions::guard) of an outside engine, does
/// that job and returns the code to exit with. Call it first in `main`.
pub fn guard_if_asked() -> Option<ExitCode> {
    let mut words = std::env::args_os();
    let program = words.next().filter(|name| name == NAME).and_then(|_| words.next())?;
    Some(ExitCode::from(guard(&program, words).unwrap_or_else(|error| {
        eprintln!("{}: {error}", program.display());
        127
    })))
}

fn guard(program: &OsString, arguments: impl Iterator<Item = OsString>) -> io::Result<u8> {
    // The process group still serves where these are refused.
    #[cfg(target_os = "linux")]
    let _ = (
        rustix::process::set_child_subreaper(Some(rustix::process::getpid())),
        rustix::thread::set_name(c"engine-guard"),
    );
    let (harness, is_asked) = (getppid(), Arc::new(AtomicBool::new(false)));
    signal_hook::flag::register(KILL_REQUEST.as_raw(), is_asked.clone())?;
    let mut engine = Command::new(program).args(arguments).process_group(0).spawn()?;
    let group = Pid::from_child(&engine);
    std::thread::spawn(move || {
        wait_for_the_end(harness, &is_asked);
        let _ = (kill_process_group(group, Signal::KILL), kill_process(group, Signal::KILL));
    });
    // The harness must see the end of the output when the engine closes it.
    rustix::stdio::dup2_stdout(std::fs::File::open("/dev/null")?)?;

    let status = engine.wait()?;
    let _ = kill_process_group(group, Signal::KILL);
    while let Ok(reaped) = rustix::process::wait(WaitOptions::NOHANG) {
        if reaped.is_none() {
            let adopted =
                children().into_iter().filter(|&pid| kill_process(pid, Signal::KILL).is_ok());
            if adopted.count() == 0 {
                break;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    Ok(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8)
}

/// It polls in a loop, since on macOS one blocking poll can miss a hang-up behind unread input.
fn wait_for_the_end(harness: Option<Pid>, is_asked: &AtomicBool) {
    // The guard shares the engine's input but never reads it. Its end shows a harness that was gone at once.
    let (stdin, mut closed) = (io::stdin(), None);
    while !is_asked.load(Ordering::Relaxed)
        && closed.is_none_or(|at: Instant| at.elapsed() < 2 * QUIT_TIME)
    {
        if getppid() != harness {
            return std::thread::sleep(GRACE);
        }
        std::thread::sleep(TICK);
        let mut input = [PollFd::new(&stdin, PollFlags::HUP)];
        if poll(&mut input, Some(&Timespec::default())).is_ok()
            && input[0].revents().contains(PollFlags::HUP)
        {
            closed.get_or_insert_with(Instant::now);
        }
    }
}

/// This process's children, where `/proc` lists them.
fn children() -> Vec<Pid> {
    let own = std::process::id().to_string();
    let child = |entry: io::Result<std::fs::DirEntry>| {
        let entry = entry.ok()?;
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        // "PID (NAME) STATE PARENT ...", where the name may hold anything.
        let stat = std::fs::read(entry.path().join("stat")).ok()?;
        let after_name = stat.rsplit(|&byte| byte == b')').next()?;
        (after_name.split(|&byte| byte == b' ').nth(2)? == own.as_bytes()).then_some(pid)
    };
    std::fs::read_dir("/proc").into_iter().flatten().filter_map(child).collect()
}

/// What stands in for a guard in a program that cannot be one: a shell that kills the process `group` once
/// its input ends. That happens however the harness ends, since only the harness holds the other end.
pub(super) fn watch_group(group: u32) -> io::Result<Child> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "read line; sleep 1; kill -s KILL -- -$0"]).arg(group.to_string());
    shell.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
}

#[test]
fn a_watched_group_is_killed_when_the_harness_is_gone() {
    let mut engine = Command::new("sleep").arg("60").process_group(0).spawn().unwrap();
    // Waiting closes the shell's input first.
    watch_group(engine.id()).unwrap().wait().unwrap();
    assert_eq!(engine.wait().unwrap().signal(), Some(9));
}
