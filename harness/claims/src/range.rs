//! The `for` of a claim.

use parlour_files::{Field, whole_number};
use parlour_rules::{Result, bail_if};

const MOST_INSTANCES: usize = 10_000;
/// Leaves room to add a period.
const LARGEST_NUMBER: u64 = 10_u64.pow(19);

pub(crate) struct Range {
    pub(crate) cases: Cases,
    pub(crate) place: String,
    /// Each variable with its values as they were written.
    written: Vec<String>,
}

pub(crate) enum Cases {
    /// Every combination of the variables' values; one empty combination if there is no `for`.
    Finite(Vec<Vec<(String, String)>>),
    /// One key, from a number on.
    Endless { key: String, first: u64 },
}

impl Range {
    /// The last variable changes fastest: the last in the alphabet, unless they are to be `as_written`.
    pub(crate) fn read(field: Option<Field<'_>>, as_written: bool) -> Result<Self> {
        let entries = if as_written { Field::entries_as_written } else { Field::entries };
        let variables = field.map(entries).transpose()?.unwrap_or_default();
        let written = |variable: &Field<'_>| {
            let values =
                variable.list().into_iter().map(Field::line).collect::<Result<Vec<_>>>()?;
            Ok(format!("{} in {}", variable.key.trim().to_lowercase(), values.join(", ")))
        };
        Ok(Self {
            cases: Cases::read(&variables)?,
            place: field.map(Field::place).unwrap_or_default(),
            written: variables.iter().map(written).collect::<Result<_>>()?,
        })
    }

    pub(crate) fn in_words(&self) -> Option<String> {
        match &self.cases {
            Cases::Endless { key, first } => Some(format!("for all {key} in {first}..")),
            _ => (!self.written.is_empty())
                .then(|| format!("for {}", self.written.join(" and for "))),
        }
    }
}

impl Cases {
    fn read(variables: &[Field<'_>]) -> Result<Self> {
        let mut instances = vec![Vec::new()];
        for &variable in variables {
            let key = variable.key.trim().to_lowercase();
            let mut values = Vec::new();
            for item in variable.list() {
                let text = item.line()?;
                // A board has dots too, but no digit before them; a move may have several runs.
                let is_range = |(first, last): &(&str, &str)| {
                    first.trim_end().ends_with(|c: char| c.is_ascii_digit()) && !last.contains("..")
                };
                let Some((first, last)) = text.split_once("..").filter(is_range) else {
                    values.push(text);
                    continue;
                };
                let number = |text: &str| {
                    whole_number(text, 0..=LARGEST_NUMBER).map_err(|error| error.at(item.place()))
                };
                let first = number(first)?;
                if last.trim().is_empty() {
                    let is_alone = variables.len() == 1 && variable.list().len() == 1;
                    return is_alone
                        .then_some(Self::Endless { key, first })
                        .ok_or_else(|| item.error("a range with no end must stand alone"));
                }
                let numbers = first..=number(last.trim_start_matches('='))?;
                values.extend(numbers.take(MOST_INSTANCES + 1).map(|number| number.to_string()));
            }
            check_count(instances.len().saturating_mul(values.len()))
                .map_err(|error| error.at(variable.place()))?;
            let extended = |earlier: &Vec<_>, value: &String| {
                [&earlier[..], &[(key.clone(), value.clone())]].concat()
            };
            instances = instances
                .iter()
                .flat_map(|earlier| values.iter().map(|value| extended(earlier, value)))
                .collect();
        }
        Ok(Self::Finite(instances))
    }
}

fn check_count(instances: usize) -> Result<()> {
    bail_if!(instances == 0, "the range is empty; write it as FIRST..LAST");
    bail_if!(instances > MOST_INSTANCES, "a claim can range over at most {MOST_INSTANCES} cases");
    Ok(())
}
