//! Serving a built-in engine to other tools.

mod gtp;
mod ugi;

use std::io::{BufRead, Write};
use std::time::{Duration, Instant};

use parlour_rules::text::quoted;
use parlour_rules::{
    AnyEngine, Clock, Error, ErrorKind, Player, Position, Reply, Result, Rng, Stop, Turn,
};
pub(crate) use ugi::ugi_result;

use crate::Host;
use crate::entrant::has_budget;
use crate::journal::Protocol;

/// Where overtime follows, a move takes one part in this many of the main time as well.
const MAIN_TIME_MOVES: u32 = 20;
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Answers the commands on `input` until it ends or says `quit`, as the built-in `engine` at `game`.
///
/// # Errors
/// If a spec is wrong, the protocol cannot describe the game, or a read or write fails. A bad
/// command is answered within the protocol.
pub fn serve(
    host: &dyn Host,
    protocol: Protocol,
    [game, engine]: [&str; 2],
    seed: u64,
    input: &mut dyn BufRead,
    output: &mut (dyn Write + Send),
) -> Result<()> {
    let (game, rng) = (host.game(game)?, Rng::seeded(seed));
    match protocol {
        Protocol::Ugi => ugi::serve(host, game, engine, rng, input, output),
        Protocol::Gtp => gtp::serve(host, &game, engine, rng, input, output),
    }
}

/// The next line, or `None` at the end. The inner error is for a line that is too long.
fn read_line(input: &mut dyn BufRead) -> Result<Option<Result<String>>> {
    match parlour_files::read_line(input) {
        Err(error) if error.kind() == ErrorKind::Input => {
            Ok(input.skip_until(b'\n').map(|_| Some(Err(error)))?)
        }
        line => line.map(|line| line.map(Ok)),
    }
}

/// What the controller allows for a move.
#[derive(Clone, Copy, Default)]
struct Allowance {
    move_time: Option<Duration>,
    left: [Option<Duration>; 2],
    increments: [Duration; 2],
    /// The time for each move once `left` has run out.
    overtime: Option<Duration>,
    nodes: Option<u64>,
    depth: Option<u64>,
    infinite: bool,
}

impl Allowance {
    /// Reads the arguments of UGI's `go`, passing over words that it does not know.
    fn parse(words: &[&str]) -> Result<Self> {
        let mut allowance = Self::default();
        for (index, &word) in words.iter().enumerate() {
            let number = || {
                // A clock that has run out may be sent as negative.
                let number = words.get(index + 1).and_then(|text| text.parse::<i64>().ok());
                let missing = || Error::input(format_args!("{} needs a number", quoted(word)));
                number.map(|number| number.max(0) as u64).ok_or_else(missing)
            };
            let time = || number().map(Duration::from_millis);
            match word {
                "movetime" => allowance.move_time = Some(time()?),
                "p1time" => allowance.left[0] = Some(time()?),
                "p2time" => allowance.left[1] = Some(time()?),
                "p1inc" => allowance.increments[0] = time()?,
                "p2inc" => allowance.increments[1] = time()?,
                "nodes" => allowance.nodes = Some(number()?),
                "depth" => allowance.depth = Some(number()?),
                "infinite" => allowance.infinite = true,
                _ => {}
            }
        }
        Ok(allowance)
    }

    /// What is left of it for the engine with this `spec`, which keeps to a budget of its own.
    fn for_engine(self, spec: &str) -> Self {
        Self { nodes: self.nodes.filter(|_| !has_budget(spec)), ..self }
    }

    /// The clock, and the most that the move may take even if the engine has a budget of its own.
    fn clock(&self, mover: Player) -> (Clock, Option<Duration>) {
        let own = self.left[mover.index()];
        let with_overtime =
            self.overtime.map(|time| time + own.unwrap_or_default() / MAIN_TIME_MOVES);
        match (self.move_time.or(with_overtime), own) {
            (Some(time), _) => (Clock::PerMove(time), Some(time)),
            (None, Some(own)) => {
                let left = self.left.map(|left| left.unwrap_or(own));
                (Clock::Running { left, increment: self.increments[mover.index()] }, Some(own / 2))
            }
            (None, None) => (Clock::Unlimited, None),
        }
    }

    /// The engine's move in an unfinished `position`, or `resign`.
    fn think(
        &self,
        engine: &mut dyn AnyEngine,
        position: &Position,
        history: &str,
        rng: &mut Rng,
        stop: &Stop,
    ) -> Result<String> {
        let (clock, longest) = self.clock(position.turn());
        let mut turn = Turn::new(rng, stop);
        turn.clock = clock;
        turn.deadline = longest.and_then(|longest| Instant::now().checked_add(longest));
        turn.iterations = self.nodes.or(self.infinite.then_some(u64::MAX));
        turn.history = history;
        let mut text = String::new();
        let reply = engine.choose(position, &mut turn, &mut text)?;
        Ok(if reply == Reply::Resigned { "resign".into() } else { text })
    }
}
