//! The outputs in a run's folder.

use std::path::Path;

use parlour_arena::journal::GameSetup;
use parlour_arena::{Host, Plan, Tournament};
use parlour_report::{Options, Summary};
use parlour_rules::text::{printable, quoted};
use parlour_rules::{Error, ErrorKind, Result};

use crate::context::{Context, remark};
use crate::host::CatalogHost;
use crate::progress::spinner;

/// The folders within a run's, each with an extension of the files that are written there.
const FOLDERS: [(&str, &str); 4] =
    [("tables", "csv"), ("plots", "svg"), ("plots", "png"), ("logs", "log")];

/// Passes if a run in `out` would write over none of the files that `plan` reads.
pub(crate) fn spare_inputs(plan: &Plan, out: &Path) -> Result<()> {
    let is = |name: &str, real: &Path| out.join(name).canonicalize().is_ok_and(|path| path == real);
    let is_output = |real: &Path| {
        let is_in = |&(folder, extension): &(&str, &str)| {
            real.extension().is_some_and(|own| own == extension)
                && real.parent().is_some_and(|parent| is(folder, parent))
        };
        parlour_report::FILES.iter().any(|name| is(name, real)) || FOLDERS.iter().any(is_in)
    };
    match plan.input_files().find(|path| path.canonicalize().is_ok_and(|real| is_output(&real))) {
        Some(path) => Err(Error::input(
            "the results would replace this file; move it, or choose another folder with --out",
        )
        .at(path.display())),
        None => Ok(()),
    }
}

/// Writes every output from the journal in `out`. A `tournament` lends the solutions that it has.
pub(crate) fn write(
    out: &Path,
    options: &Options,
    tournament: Option<&Tournament>,
    host: &CatalogHost<'_>,
    context: &Context,
) -> Result<Summary> {
    let spinner = spinner("Writing the report".into());
    let warn =
        |text: &str| spinner.suspend(|| remark(format_args!("warning: {}", printable(text))));
    let summary = parlour_report::write(out, options, &|spec| host.game(spec).ok())?;
    summary.warnings().iter().for_each(|text| warn(text));

    let tables = out.join("tables");
    std::fs::create_dir_all(&tables).map_err(|error| Error::from(error).at(tables.display()))?;
    for (name, game) in summary.setup().solved_games() {
        match write_table(game, &tables.join(name + ".csv"), tournament, host, context) {
            // The journal may come from a program that knows other games.
            Err(error) if matches!(error.kind(), ErrorKind::Undecided | ErrorKind::Input) => {
                warn(&format!("no table for {}: {error}", quoted(&game.label)));
            }
            written => written?,
        }
    }
    Ok(summary)
}

fn write_table(
    game: &GameSetup,
    path: &Path,
    tournament: Option<&Tournament>,
    host: &CatalogHost<'_>,
    context: &Context,
) -> Result<()> {
    let (bound, limits) = (host.bound(&game.spec)?, &context.limits);
    if let Some(oracle) = tournament.and_then(|tournament| tournament.oracle(&game.spec)) {
        return bound.write_opening_table(oracle, path, limits);
    }
    match bound.quick_oracle(limits)? {
        Some(oracle) => bound.write_opening_table(&oracle, path, limits),
        None if path.exists() => Ok(()),
        None => Err(Error::new(
            ErrorKind::Undecided,
            "it takes long to solve; run the tournament again to write it",
        )),
    }
}
