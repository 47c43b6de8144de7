//! The standings of a run or of a file of results, and the outputs that both have.

use std::path::Path;

use parlour_arena::journal::EngineSetup;
use parlour_rules::Result;

use crate::standings::Standings;
use crate::{Options, csv_files, latex, plots};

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

    /// Writes the tables of ratings, and `plots`.
    pub(crate) fn write(
        &self,
        folder: &Path,
        plots: &plots::Plots,
        options: &Options,
    ) -> Result<()> {
        csv_files::write_ratings(folder, self)?;
        if options.latex {
            latex::write_ratings(folder, self)?;
        }
        plots.save(folder, &options.stop)
    }
}
