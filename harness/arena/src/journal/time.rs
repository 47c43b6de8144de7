//! Times as the journal holds them.

use std::fmt::{self, Display};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The time that an engine gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TimeControl {
    /// It keeps to its own budget.
    #[default]
    None,
    /// This long for each move.
    MoveTime(#[serde(with = "readable")] Duration),
    /// A clock for the whole game.
    Clock {
        /// The time at the start.
        #[serde(with = "readable")]
        base: Duration,
        /// The time added after each move.
        #[serde(with = "readable")]
        increment: Duration,
    },
    /// This many nodes or iterations for each move.
    Nodes(u64),
    /// This many plies of search for each move.
    Depth(u64),
}

impl Display for TimeControl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = humantime::format_duration;
        match *self {
            Self::None => write!(formatter, "no time control"),
            Self::MoveTime(time) => write!(formatter, "{} a move", shown(time)),
            Self::Clock { base, increment } => {
                write!(formatter, "a clock of {}+{}", shown(base), shown(increment))
            }
            Self::Nodes(count) => write!(formatter, "{count} nodes a move"),
            Self::Depth(plies) => write!(formatter, "depth {plies}"),
        }
    }
}

/// Durations as text such as `1s 500ms`.
pub(super) mod readable {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serializer, de};

    pub(crate) fn serialize<S: Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&humantime::format_duration(*time))
    }

    pub(crate) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Duration, D::Error> {
        humantime::parse_duration(&String::deserialize(from)?).map_err(de::Error::custom)
    }
}
