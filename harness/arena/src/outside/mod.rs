//! Engines that are programs of their own.

mod examination;
mod gtp;
mod guard;
mod process;
mod transcript;
mod ugi;

use std::path::PathBuf;
use std::time::Duration;

pub use examination::{Finding, Grade, examine};
pub use guard::guard_if_asked;
use parlour_rules::{AnyGame, Reply, Stop};
use process::{Process, Wait};

use crate::entrant::{Attempt, Entrant, Request};
use crate::journal::{Program, Protocol, TimeControl};

/// A program gets at least this long to start, however short the watchdog.
const START_TIME: Duration = Duration::from_secs(10);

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

/// The controller's side of a protocol. A value serves one process.
trait Controller: Default + Send {
    fn handshake(
        &mut self,
        process: &mut Process,
        program: &Program,
        wait: &mut Wait<'_>,
    ) -> Attempt<()>;

    fn begin(
        &mut self,
        process: &mut Process,
        game: &AnyGame,
        time: TimeControl,
        seed: u32,
        wait: &mut Wait<'_>,
    ) -> Attempt<()>;

    /// As [`Entrant::hears`].
    fn hears(&self, _time: TimeControl) -> bool {
        true
    }

    /// As [`Entrant::undeclared_options`].
    fn undeclared_options(&self) -> &[String] {
        &[]
    }

    /// As [`Entrant::choose`]. `wait` is for whatever comes before the engine's time starts.
    fn choose(
        &mut self,
        process: &mut Process,
        request: Request<'_>,
        text: &mut String,
        wait: &mut Wait<'_>,
    ) -> Attempt<(Reply, Duration)>;
}

/// An entrant that starts the program when it is first needed.
pub(crate) fn connect(launch: Launch) -> Box<dyn Entrant> {
    match launch.program.protocol {
        Protocol::Ugi => {
            Box::new(Outside { launch, controller: ugi::Ugi::default(), process: None })
        }
        Protocol::Gtp => {
            Box::new(Outside { launch, controller: gtp::Gtp::default(), process: None })
        }
    }
}

struct Outside<C> {
    launch: Launch,
    controller: C,
    process: Option<Process>,
}

impl<C: Controller> Entrant for Outside<C> {
    fn begin(&mut self, game: &AnyGame, time: TimeControl, seed: u32, stop: &Stop) -> Attempt<()> {
        let Launch { program, timeout, .. } = &self.launch;
        let mut wait = Wait::new(*timeout, stop);
        let process = match &mut self.process {
            Some(process) => process,
            unstarted => {
                let process = unstarted.insert(Process::start(&self.launch)?);
                wait = Wait::new(START_TIME.max(*timeout), stop);
                self.controller.handshake(process, program, &mut wait)?;
                process
            }
        };
        self.controller.begin(process, game, time, seed, &mut wait)
    }

    fn choose(&mut self, request: Request<'_>, text: &mut String) -> Attempt<(Reply, Duration)> {
        let process = self.process.as_mut().expect("a game is begun before a move is asked for");
        let mut wait = Wait::new(self.launch.timeout, request.stop);
        self.controller.choose(process, request, text, &mut wait)
    }

    fn hears(&self, time: TimeControl) -> bool {
        self.controller.hears(time)
    }

    fn undeclared_options(&self) -> &[String] {
        self.controller.undeclared_options()
    }

    fn last_lines(&mut self) -> Vec<String> {
        self.process.as_mut().map(Process::last_lines).unwrap_or_default()
    }

    fn dismiss(&mut self) {
        self.process.iter_mut().for_each(Process::dismiss);
    }
}
