//! A certificate in the form that the checker in Lean reads.

use std::path::Path;

use parlour_files::binary::{FileReader, Part};
use parlour_files::{check_output, record_input, write_atomically};
use parlour_prove::spell_out;
use parlour_rules::{Error, Knowledge, Position, Result, bail_if};

use crate::Parlour;

/// Returns how many positions it wrote. `number` picks one certificate of a range, from 1.
pub fn export_for_lean(
    parlour: &Parlour,
    file: &Path,
    number: Option<u64>,
    out: &Path,
) -> Result<usize> {
    parlour.begin(format_args!("writing {}", out.display()));
    parlour.on_own_threads(|| {
        record_input(file);
        let (parts, limits) = (Part::all_in(file)?, &parlour.timed_limits());
        let number = number.or((parts.len() == 1).then_some(1));
        let part = number
            .and_then(|number| parts.get(number.checked_sub(1)? as usize))
            .ok_or_else(|| {
                Error::input(format_args!("give a --number from 1 to {}", parts.len()))
                    .at(file.display())
            })?;
        let certificate = FileReader::open_part(part)?;
        let spec = &certificate.header().game;
        let is_known =
            ["nim:", "daisy:", "teeko:", "hex:"].iter().any(|name| spec.starts_with(name));
        bail_if!(
            !is_known,
            Error::input("Lean has the rules of Nim, Daisy, Teeko and Hex only").at(part)
        );
        let game = parlour.catalog.for_stored_specs().game(spec).map_err(|error| error.at(part))?;
        check_output(out)?;
        let solver = |root: &Position| {
            // Lean will not see this certificate's own steps.
            parlour_check::check_draft(&certificate, game.any(), limits)?;
            parlour
                .note("the certificate does not go move by move, so a solver supplies the moves");
            game.oracle_knowing(root, Knowledge::Value, limits)
        };
        write_atomically(out, |out| {
            spell_out(&certificate, game.any(), &solver, out, limits)
                .map_err(|error| error.at(part))
        })
    })
}
