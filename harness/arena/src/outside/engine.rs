//! An entrant that starts its program when it is first needed.

use std::time::{Duration, Instant};

use parlour_rules::{AnyGame, Position, Reply, Result, Stop};

use super::controller::Controller;
use super::gomocup::{self, Gomocup};
use super::gtp::Gtp;
use super::process::{Exchange, Launch, Process};
use super::ugi::Ugi;
use crate::board::Board;
use crate::entrant::{Attempt, Entrant, Request};
use crate::journal::{Protocol, TimeControl};

/// A program gets at least this long to start, however short the watchdog.
const START_TIME: Duration = Duration::from_secs(10);

/// Passes if `protocol` has words for the board and the moves of `game`.
pub(crate) fn check_describes(protocol: Protocol, game: &AnyGame) -> Result<()> {
    match protocol {
        Protocol::Ugi | Protocol::Uci => Ok(()),
        Protocol::Gtp => Board::of(game).map(drop),
        Protocol::Gomocup => gomocup::Rules::of(game).map(drop),
    }
}

pub(crate) struct OutsideEngine {
    launch: Launch,
    controller: Box<dyn Controller>,
    pub(super) process: Option<Process>,
}

impl OutsideEngine {
    pub(crate) fn new(launch: Launch) -> Self {
        let controller: Box<dyn Controller> = match launch.program.protocol {
            Protocol::Ugi | Protocol::Uci => Box::<Ugi>::default(),
            Protocol::Gomocup => Box::<Gomocup>::default(),
            Protocol::Gtp => Box::<Gtp>::default(),
        };
        Self { launch, controller, process: None }
    }

    /// After its handshake: whether it is known to end a search by itself.
    pub(super) fn has_own_budget(&self) -> bool {
        self.controller.has_own_budget()
    }
}

impl Entrant for OutsideEngine {
    fn begin(&mut self, game: &AnyGame, time: TimeControl, seed: u32, stop: &Stop) -> Attempt<()> {
        let Launch { program, timeout, .. } = &self.launch;
        let mut exchange = match &mut self.process {
            Some(process) => Exchange::new(process, *timeout, stop),
            unstarted => {
                let process = unstarted.insert(Process::start(&self.launch)?);
                let mut exchange = Exchange::new(process, START_TIME.max(*timeout), stop);
                self.controller.handshake(&mut exchange, program)?;
                exchange
            }
        };
        self.controller.begin(&mut exchange, game, time, seed)
    }

    fn choose(&mut self, request: Request<'_>, text: &mut String) -> Attempt<(Reply, Duration)> {
        let process = self.process.as_mut().expect("a game is begun before a move is asked for");
        let mut exchange = Exchange::new(process, self.launch.timeout, request.stop);
        self.controller.choose(&mut exchange, request, text)?;
        let reply =
            if text.eq_ignore_ascii_case("resign") { Reply::Resigned } else { Reply::Moved };
        Ok((reply, exchange.spent))
    }

    fn nodes(&self) -> Option<u64> {
        self.controller.info()?.nodes
    }

    fn score(&self, _: &Position, _: &str) -> Option<String> {
        self.controller.info()?.score.clone()
    }

    fn doubts(&mut self, game: &AnyGame, time: TimeControl, stop: &Stop) -> Attempt<Vec<String>> {
        let Some(process) = &mut self.process else { return Ok(Vec::new()) };
        let mut exchange = Exchange::new(process, self.launch.timeout, stop);
        self.controller.doubts(&mut exchange, &self.launch.program, game, time)
    }

    fn last_lines(&mut self) -> Vec<String> {
        self.process.as_mut().map(Process::last_lines).unwrap_or_default()
    }

    fn quit(&mut self) {
        self.process.iter_mut().for_each(Process::quit);
    }

    fn leaves_by(&mut self, deadline: Instant, stop: &Stop) -> bool {
        self.process.as_mut().is_none_or(|process| process.leaves_by(deadline, stop))
    }
}
