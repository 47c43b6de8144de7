use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use parlour_report::pictures::grundy_sequence;
use parlour_rules::files::write_atomically;
use parlour_rules::text::quoted;
use parlour_rules::{Error, Result, parse_duration};
use parlour_solve::{GrundySequence, OctalCode};
use serde_json::json;

use crate::context::{Context, print, print_json};
use crate::exit::Exit;
use crate::picture_file::{self, has_extension, is_picture};
use crate::progress::spinner;

/// No more values than this are printed; a file takes them all.
const MOST_PRINTED: usize = 1_000;

/// Compute the Grundy values of an octal game, and look for their period
#[derive(Args)]
#[command(after_help = "Example: parlour grundy 0.77 --count 200 --out kayles.svg")]
pub(crate) struct Grundy {
    /// The game's code, such as 0.77 for Kayles
    code: String,
    /// How many values to compute, from heap 0
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// Write them to this file: csv, or a picture as svg or png
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Give up after this long, such as 30s
    #[arg(long, value_name = "D", value_parser = parse_duration)]
    time_limit: Option<Duration>,
}

impl Grundy {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let code: OctalCode = self
            .code
            .parse()
            .map_err(|error: Error| error.at(format_args!("code {}", quoted(&self.code))))?;
        if let Some(path) =
            self.out.as_deref().filter(|path| !is_picture(path) && !has_extension(path, "csv"))
        {
            return Err(Error::input("the extension must be csv, svg or png").at(path.display()));
        }
        let mut sequence = GrundySequence::new(code.clone());
        let spinner = spinner(format!("computing the values of {code}"));
        sequence.compute(self.count, &context.limits_within(self.time_limit))?;
        drop(spinner);

        let (values, period) =
            (sequence.values(), sequence.period().map(|period| (period.start, period.length)));
        match &self.out {
            Some(path) if is_picture(path) => {
                picture_file::save(&grundy_sequence(&code.to_string(), values, period), path)?
            }
            Some(path) => write_csv(values, path)?,
            None => {}
        }
        let (largest, shown) =
            (values.iter().max().unwrap_or(&0), (values.len() <= MOST_PRINTED).then_some(values));
        if context.json {
            let (preperiod, period) = period.unzip();
            let count = values.len();
            print_json(
                &json!({ "code": code.to_string(), "count": count, "largest": largest, "period": period, "preperiod": preperiod, "values": shown }),
            )?;
        } else {
            for line in shown.unwrap_or_default().chunks(20) {
                print(line.iter().map(|value| format!(" {value:2}")).collect::<String>())?;
            }
            let period = period.map_or("they prove no period".into(), |(start, length)| {
                format!("period {length} from heap {start}")
            });
            print(format_args!(
                "{} values of {code}, the largest {largest}; {period}",
                values.len()
            ))?;
        }
        Ok(Exit::Done)
    }
}

fn write_csv(values: &[u16], path: &Path) -> Result<()> {
    write_atomically(path, |out| {
        writeln!(out, "heap,grundy")?;
        Ok(values
            .iter()
            .enumerate()
            .try_for_each(|(heap, value)| writeln!(out, "{heap},{value}"))?)
    })
}
