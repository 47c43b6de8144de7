//! The standings of a run or of a file of results.

use parlour_arena::journal::EngineSetup;

use crate::standings::Standings;

pub(crate) struct Rated<'a> {
    /// What the overall standings are of, in words.
    pub(crate) scope: &'a str,
    pub(crate) overall: &'a Standings,
    pub(crate) games: Vec<RatedGame<'a>>,
    /// By [number](crate::standings::Standing::number).
    pub(crate) engines: &'a [EngineSetup],
}

pub(crate) struct RatedGame<'a> {
    pub(crate) label: &'a str,
    pub(crate) spec: &'a str,
    pub(crate) standings: &'a Standings,
}

impl<'a> Rated<'a> {
    /// The games, unless there is only one, whose standings are the overall ones.
    pub(crate) fn several_games(&self) -> &[RatedGame<'a>] {
        if self.games.len() > 1 { &self.games } else { &[] }
    }
}
