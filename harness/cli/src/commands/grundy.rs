use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use parlour_api::rules::Result;
use parlour_api::tools;
use parlour_api::tools::parse_duration;

use crate::context::Context;
use crate::exit::Exit;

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
        let parlour = context.within(self.time_limit);
        let found = tools::grundy(&parlour, &self.code, self.count, self.out.as_deref())?;
        let mut text = String::new();
        for line in found.values.as_deref().unwrap_or_default().chunks(20) {
            text.extend(line.iter().map(|value| format!(" {value:2}")).chain(["\n".into()]));
        }
        let period = found
            .period
            .zip(found.preperiod)
            .map_or("they prove no period".into(), |(length, start)| {
                format!("period {length} from heap {start}")
            });
        let (count, code, largest) = (found.count, &found.code, found.largest);
        context.show(
            &found,
            format_args!("{text}{count} values of {code}, the largest {largest}; {period}"),
        )
    }
}
