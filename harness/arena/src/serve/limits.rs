//! The limits of a search, as either protocol gives them.

use std::time::{Duration, Instant};

use parlour_rules::text::quoted;
use parlour_rules::{AnyEngine, Clock, Error, Player, Position, Reply, Result, Rng, Stop, Turn};

use crate::entrant::has_budget;

/// Where overtime follows, a move takes one part in this many of the main time as well.
const MAIN_TIME_MOVES: u32 = 20;

/// What the controller allows for a move.
#[derive(Clone, Copy, Default)]
pub(super) struct SearchLimits {
    pub(super) move_time: Option<Duration>,
    pub(super) left: [Option<Duration>; 2],
    pub(super) increments: [Duration; 2],
    /// The time for each move once `left` has run out.
    pub(super) overtime: Option<Duration>,
    pub(super) nodes: Option<u64>,
    pub(super) depth: Option<u64>,
    pub(super) infinite: bool,
}

impl SearchLimits {
    /// Reads the arguments of UGI's `go`, passing over words that it does not know. Some controllers use
    /// UCI's words, in which white moves first.
    pub(super) fn parse(words: &[&str]) -> Result<Self> {
        let mut limits = Self::default();
        for (index, &word) in words.iter().enumerate() {
            let number = || {
                // A clock that has run out may be sent as negative.
                let number = words.get(index + 1).and_then(|text| text.parse::<i64>().ok());
                let missing = || Error::input(format_args!("{} needs a number", quoted(word)));
                number.map(|number| number.max(0) as u64).ok_or_else(missing)
            };
            let time = || number().map(Duration::from_millis);
            match word {
                "movetime" => limits.move_time = Some(time()?),
                "p1time" | "wtime" => limits.left[0] = Some(time()?),
                "p2time" | "btime" => limits.left[1] = Some(time()?),
                "p1inc" | "winc" => limits.increments[0] = time()?,
                "p2inc" | "binc" => limits.increments[1] = time()?,
                "nodes" => limits.nodes = Some(number()?),
                "depth" => limits.depth = Some(number()?),
                "infinite" => limits.infinite = true,
                _ => {}
            }
        }
        Ok(limits)
    }

    /// What is left of it for the engine with this `spec`, which keeps to a budget of its own.
    pub(super) fn for_engine(self, spec: &str) -> Self {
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
    pub(super) fn think(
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
