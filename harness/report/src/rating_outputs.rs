//! The outputs that a run and a file of results both have.

use std::path::Path;

use parlour_rules::Result;

use crate::plots::Plots;
use crate::rated::Rated;
use crate::{Options, csv_files, latex};

/// Writes the tables of ratings, and `plots`.
pub(crate) fn write(
    folder: &Path,
    rated: &Rated<'_>,
    plots: &Plots,
    options: &Options,
) -> Result<()> {
    csv_files::write_ratings(folder, rated)?;
    if options.latex {
        latex::write_ratings(folder, rated)?;
    }
    plots.save(folder, &options.stop)
}
