//! The Grundy values of an octal game.

use std::io::Write;
use std::path::Path;

use parlour_files::{check_output, has_extension, write_atomically};
use parlour_report::pictures::grundy_sequence;
use parlour_rules::text::quoted;
use parlour_rules::{Error, Result};
use parlour_solve::{GrundySequence, OctalCode};
use serde::Serialize;

use crate::Parlour;
use crate::table::is_picture;

/// No more values than this are returned; a file takes them all.
const MOST_RETURNED: usize = 1_000;

#[derive(Serialize)]
pub struct GrundyValues {
    pub code: String,
    pub count: usize,
    pub largest: u16,
    pub period: Option<u64>,
    pub preperiod: Option<u64>,
    pub values: Option<Vec<u16>>,
}

pub fn grundy(
    parlour: &Parlour,
    code: &str,
    count: u64,
    out: Option<&Path>,
) -> Result<GrundyValues> {
    let code: OctalCode =
        code.parse().map_err(|error: Error| error.at(format_args!("code {}", quoted(code))))?;
    if let Some(path) = out.filter(|path| !is_picture(path) && !has_extension(path, "csv")) {
        return Err(Error::input("the extension must be csv, svg or png").at(path.display()));
    }
    out.map_or(Ok(()), check_output)?;
    let (mut sequence, code) = (GrundySequence::new(code.clone()), code.to_string());
    parlour.begin(format_args!("computing the values of {code}"));
    parlour.on_own_threads(|| sequence.compute(count, &parlour.timed_limits()))?;
    let (values, period) =
        (sequence.values(), sequence.period().map(|period| (period.start, period.length)));
    match out {
        Some(path) if is_picture(path) => grundy_sequence(&code, values, period).save_as(path)?,
        Some(path) => write_atomically(path, |out| {
            writeln!(out, "heap,grundy")?;
            Ok((0_u64..)
                .zip(values)
                .try_for_each(|(heap, value)| writeln!(out, "{heap},{value}"))?)
        })?,
        None => {}
    }
    let (count, largest) = (values.len(), values.iter().copied().max().unwrap_or(0));
    let ((preperiod, period), values) =
        (period.unzip(), (count <= MOST_RETURNED).then(|| values.into()));
    Ok(GrundyValues { code, count, largest, period, preperiod, values })
}
