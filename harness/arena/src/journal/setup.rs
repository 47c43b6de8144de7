//! The resolved configuration of a run.

use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Display};
use std::str::FromStr;
use std::time::Duration;

use indexmap::IndexMap;
use parlour_rules::{Error, Result, Spec, bail_if, parse_duration, unknown_name};
use parlour_stats::{Hypothesis, Sprt, SprtModel};
use serde::{Deserialize, Serialize};

use super::time::{TimeControl, readable};
use crate::file_name::file_name;

/// All that decides which games are played and how, with every default filled in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// The version of Parlour that wrote this record.
    pub program: String,
    /// The tournament's name.
    pub name: String,
    /// Each game's random seed is derived from this, the game, the engines, the round and the seats.
    pub seed: u64,
    /// Who meets whom.
    pub format: Format,
    /// In a round, each pair plays one opening from both seats. For a sequential test, the most.
    pub rounds: u64,
    /// The watchdog for one reply.
    #[serde(with = "readable")]
    pub timeout: Duration,
    /// How far an engine may overstep its time control.
    #[serde(with = "readable")]
    pub time_margin: Duration,
    /// Whether each move's time, nodes and score are recorded.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub moves: bool,
    /// The games, in schedule order.
    pub games: Vec<GameSetup>,
    /// The engines, in schedule order.
    pub engines: Vec<EngineSetup>,
}

impl Setup {
    /// Each [graded](GameSetup::graded) game, after a name for its files that no other has.
    pub fn solved_games(&self) -> impl Iterator<Item = (String, &GameSetup)> {
        let mut taken = HashSet::new();
        self.games.iter().filter(|game| game.graded).map(move |game| {
            let base = file_name(&game.label);
            let (mut name, mut number) = (base.clone(), 1);
            // Some file systems ignore letter case.
            while !taken.insert(name.to_lowercase()) {
                number += 1;
                name = format!("{base}-{number}");
            }
            (name, game)
        })
    }
}

/// Who meets whom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// Everybody meets everybody.
    #[default]
    RoundRobin,
    /// Each [challenger](EngineSetup::challenger) meets each of the others.
    Gauntlet,
    /// The first of two engines is tested against the second, at one game, a round at a time.
    Sprt(SprtSetup),
}

/// The hypotheses and error rates of a sequential test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SprtSetup {
    /// The first engine's lead under H0.
    pub elo0: f64,
    /// Its lead under H1.
    pub elo1: f64,
    /// The chance of accepting H1 when H0 holds.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 holds.
    pub beta: f64,
    /// The scale of the two leads.
    pub model: SprtModel,
}

impl SprtSetup {
    /// The test itself.
    ///
    /// # Errors
    /// As [`Sprt::new`].
    pub fn test(&self) -> Result<Sprt> {
        Sprt::new(self.model, self.elo0, self.elo1, self.alpha, self.beta)
    }
}

/// How a sequential test ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// The hypothesis that it accepted; `None` if the engines only repeated their games.
    pub accepted: Option<Hypothesis>,
    /// The round after which it stopped. Later games, which other threads had begun, do not count.
    pub rounds: u64,
    /// The log-likelihood ratio then.
    pub llr: f64,
}

/// One of the games that a tournament is played at.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameSetup {
    /// The spec as the user wrote it, which the outputs show.
    pub label: String,
    /// The spec with every key spelled out, which identifies the game.
    pub spec: String,
    /// Whether the game is solved, so that its records carry a [`Grading`](super::Grading).
    pub graded: bool,
    /// Why it is not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ungraded: Option<Ungraded>,
    /// The file that took the place of the solver, as it was written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    /// Where the openings come from, in words; `None` if every game begins at the start.
    pub openings: Option<String>,
    /// The keys that gave them in the tournament file.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub opening_keys: BTreeMap<String, String>,
    /// A position that arises this often draws the game; 0 if none does.
    pub repetitions: u32,
    /// A game that reaches this many plies, the opening's included, is drawn.
    pub ply_limit: u32,
    /// Whether play goes on past the ply limit while each move brings a forced win nearer.
    pub finish_wins: bool,
    /// The engines that do not play this game, by name.
    pub absent: Vec<String>,
}

impl GameSetup {
    /// A game that everybody plays.
    pub fn new(label: &str, spec: &str) -> Self {
        Self { label: label.into(), spec: spec.into(), ..Self::default() }
    }
}

/// Why a game is not graded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ungraded {
    /// The tournament says `grade = false`.
    TurnedOff,
    /// No solver answers in a moment.
    Slow,
    /// It is a game of hidden information.
    Secrets,
}

/// One competitor.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineSetup {
    /// Unique in the tournament. It is the user's text, and may hold anything printable.
    pub name: String,
    /// The spec of a built-in engine.
    pub spec: Option<String>,
    /// How to run an outside engine.
    pub program: Option<Program>,
    /// The time that it gets.
    pub time: TimeControl,
    /// Whether it always answers a position alike; `None` if nobody has said.
    pub deterministic: Option<bool>,
    /// Whether a gauntlet is run for it.
    pub challenger: bool,
    /// Its place in a sweep.
    pub sweep: Option<Sweep>,
}

impl EngineSetup {
    /// An engine of which only the name is known.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The time a move that its spec asks for.
    pub(crate) fn own_time(&self) -> Option<Duration> {
        parse_duration(self.spec.as_ref()?.parse::<Spec>().ok()?.get("time")?).ok()
    }
}

/// An outside engine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Program {
    /// The program and its arguments, as the user wrote them.
    pub command: Vec<String>,
    /// What it speaks.
    pub protocol: Protocol,
    /// Lines sent after the handshake.
    pub init: Vec<String>,
    /// Options, in the order in which they are sent.
    pub options: IndexMap<String, String>,
    /// How a GTP engine is told of a swap.
    pub swap: SwapMeaning,
    /// How a GTP engine names the columns.
    #[serde(default, skip_serializing_if = "Columns::is_usual")]
    pub columns: Columns,
}

impl Program {
    /// The UGI engine of the words after `cmd:`, which are split as a shell would split them.
    pub(crate) fn of_command(text: &str) -> Result<Self> {
        let command = shlex::split(text)
            .ok_or_else(|| Error::input("a quote in the command is not closed"))?;
        bail_if!(command.first().is_none_or(String::is_empty), "expected a program after cmd:");
        Ok(Self { command, ..Self::default() })
    }
}

/// The letters of a board's columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Columns {
    /// Every letter.
    #[default]
    Hex,
    /// All but `i`.
    Go,
}

impl Columns {
    pub(crate) fn is_usual(&self) -> bool {
        *self == Self::Hex
    }
}

/// A language for talking to engines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Protocol {
    /// The Universal Game Interface.
    #[default]
    Ugi,
    /// The Go Text Protocol, as Hex programs speak it.
    Gtp,
    /// The Universal Chess Interface, as Morris and Oware programs speak it.
    Uci,
    /// The protocol of Piskvork and the Gomocup.
    Gomocup,
}

impl FromStr for Protocol {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match &*text.trim().to_ascii_lowercase() {
            "ugi" => Ok(Self::Ugi),
            "gtp" => Ok(Self::Gtp),
            "uci" => Ok(Self::Uci),
            "gomocup" => Ok(Self::Gomocup),
            _ => Err(unknown_name("protocol", text, ["ugi", "gtp", "uci", "gomocup"])),
        }
    }
}

impl Display for Protocol {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Ugi => "UGI",
            Self::Gtp => "GTP",
            Self::Uci => "UCI",
            Self::Gomocup => "Gomocup's protocol",
        })
    }
}

/// What a swap does to an engine's own board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SwapMeaning {
    /// Unknown, so the board is cleared and set up again.
    #[default]
    Replay,
    /// The stone is mirrored and changes colour.
    Pieces,
    /// The stone stays, and the players trade colours.
    Sides,
}

/// One value of a key that an engine entry was swept over.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sweep {
    /// The entry's name, which all the engines of the sweep share.
    pub family: String,
    /// The key.
    pub key: String,
    /// The value as written: a number, a duration or any other text.
    pub value: String,
    /// The other key and its value, in a sweep over two.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second: Option<(String, String)>,
}

impl Sweep {
    /// A place in a sweep.
    pub fn new(family: &str, key: &str, value: &str) -> Self {
        Self { family: family.into(), key: key.into(), value: value.into(), second: None }
    }
}
