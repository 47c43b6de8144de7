//! An engine's `tune` table.

use parlour_files::Field;
use parlour_rules::{Result, bail_if};

use crate::journal::Parameter;

const PARAMETER_LIMIT: usize = 100;
const LARGEST: f64 = 1e12;
/// A narrower range of whole numbers is more likely one of fractions, written without their points.
const NARROWEST_WHOLE: f64 = 4.0;
const EXAMPLE: &str = "as in c = { start = 1.4, min = 0.1, max = 3.0 }";

pub(super) fn read(tune: Field<'_>) -> Result<Vec<Parameter>> {
    let fields = tune.entries_as_written()?;
    if !(1..=PARAMETER_LIMIT).contains(&fields.len()) {
        return Err(
            tune.error(format_args!("expected from 1 to {PARAMETER_LIMIT} keys, {EXAMPLE}"))
        );
    }
    let mut parameters = Vec::<Parameter>::new();
    for field in fields {
        let parameter = read_one(field)?;
        let is_again = parameters.iter().any(|one| one.key.eq_ignore_ascii_case(&parameter.key));
        bail_if!(is_again, field.error("the key is given twice"));
        parameters.push(parameter);
    }
    Ok(parameters)
}

fn read_one(field: Field<'_>) -> Result<Parameter> {
    let missing = || field.error(format_args!("give start, min and max, {EXAMPLE}"));
    bail_if!(!field.is_table(), missing());
    let table = field.table(&[&["start", "min", "max", "c_end", "r_end"]])?;
    let [Some(start), Some(min), Some(max)] = ["start", "min", "max"].map(|key| table.get(key))
    else {
        return Err(missing());
    };
    let is_whole = |field: &Field<'_>| field.scalar().is_ok_and(|text| text.parse::<i64>().is_ok());
    let whole = [start, min, max].iter().all(is_whole);
    let within = |field: Field<'_>, least: f64, most: f64| {
        let wrong = || field.error(format_args!("expected a number from {least} to {most}"));
        Some(field.real()?).filter(|number| (least..=most).contains(number)).ok_or_else(wrong)
    };
    let (min, max) = (within(min, -LARGEST, LARGEST)?, within(max, -LARGEST, LARGEST)?);
    let range = max - min;
    bail_if!(range < LARGEST.recip(), field.error("max must be above min"));
    bail_if!(
        whole && range < NARROWEST_WHOLE,
        field.error(format_args!(
            "these are whole numbers, of which the range has too few; write {max:.1} to allow fractions, or sweep the key"
        ))
    );
    let c_end = table.read("c_end", |field| within(field, range / 1e4, range))?;
    Ok(Parameter {
        key: option_name(field)?,
        start: within(start, min, max)?,
        min,
        max,
        whole,
        c_end: c_end.unwrap_or((range / 10.0).max(if whole { 0.5 } else { 0.0 })),
        r_end: table.read("r_end", |field| within(field, 1e-6, 1.0))?,
    })
}

pub(super) fn option_name(field: Field<'_>) -> Result<String> {
    if field.key.trim().is_empty() || field.key.contains(char::is_control) {
        return Err(field.error("a key must be printable text"));
    }
    Ok(field.key.trim().into())
}
