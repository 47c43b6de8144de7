use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use parlour_claims::{Outcome, Settings, Verdict, markdown, read_claims, verify};
use parlour_rules::files::write_atomically;
use parlour_rules::text::printable;
use parlour_rules::{Result, parse_duration};

use crate::columns::aligned;
use crate::context::{Context, print, print_json};
use crate::exit::Exit;
use crate::progress::spinner;

/// Prove or refute the claims in files or folders
#[derive(Args)]
#[command(
    after_help = "Example: parlour verify results/published/claims/nim.toml --out results/nim"
)]
pub(crate) struct Verify {
    /// Claims files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder for the certificates, verdicts.json and summary.md
    #[arg(long, value_name = "DIR", default_value = "results/proofs")]
    out: PathBuf,
    /// Print the Markdown summary in place of the table
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Say undecided after this long on one claim, such as 30s
    #[arg(long, value_name = "D", value_parser = parse_duration)]
    time_limit: Option<Duration>,
}

impl Verify {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let claims = read_claims(&context.catalog, &self.paths)?;
        let mut settings = Settings::default();
        (settings.folder, settings.seed) =
            (self.out.join("certificates"), context.seed.unwrap_or(1));
        let mut verdicts = Vec::new();
        for (number, claim) in (1..).zip(&claims) {
            let _spinner =
                spinner(format!("claim {number} of {}: {}", claims.len(), printable(claim.name())));
            (settings.number, settings.limits) = (number, context.limits_within(self.time_limit));
            verdicts.push(verify(&context.catalog, claim, &settings)?);
        }

        let summary = markdown(&verdicts);
        write_atomically(&self.out.join("summary.md"), |out| {
            Ok(out.write_all(summary.as_bytes())?)
        })?;
        write_atomically(&self.out.join("verdicts.json"), |out| {
            serde_json::to_writer_pretty(&mut *out, &verdicts).map_err(std::io::Error::from)?;
            Ok(writeln!(out)?)
        })?;
        let exit = verdicts.iter().map(exit_of).max().unwrap_or(Exit::Done);
        let printed = match (context.json, self.markdown) {
            (true, _) => verdicts.iter().try_for_each(print_json),
            (_, true) => print(summary.trim_end()),
            _ => self.print_table(&verdicts),
        };
        // A failed claim must not pass for a success because its reader has gone.
        if exit == Exit::Done { printed.map(|()| exit) } else { Ok(exit) }
    }

    fn print_table(&self, verdicts: &[Verdict]) -> Result<()> {
        for (name, counterexample) in verdicts
            .iter()
            .filter_map(|verdict| Some((&verdict.name, verdict.counterexample.as_ref()?)))
        {
            print(format_args!(
                "Counterexample to \"{}\", in {counterexample}\n",
                printable(name)
            ))?;
        }
        let mut rows = vec![["Verdict".into(), "Claim".into()]];
        for verdict in verdicts {
            rows.push([verdict.label(), printable(&verdict.name).into()]);
            rows.push([String::new(), format!("  {}", printable(&verdict.finding))]);
            if verdict.outcome != Outcome::Undecided {
                let trusted = if verdict.lemmas.is_empty() {
                    "nothing".into()
                } else {
                    verdict.lemmas.join("; ")
                };
                rows.push([
                    String::new(),
                    format!("  checked {} facts, trusting {trusted}", verdict.facts),
                ]);
            }
        }
        let count = |outcome| verdicts.iter().filter(|verdict| verdict.outcome == outcome).count();
        let [proved, refuted, undecided] =
            [Outcome::Proved, Outcome::Refuted, Outcome::Undecided].map(count);
        let unexpected = verdicts.iter().filter(|verdict| verdict.is_unexpected()).count();
        print(format_args!("{}\n", aligned(&rows)))?;
        print(format_args!(
            "{proved} proved, {refuted} refuted, {undecided} undecided; {unexpected} not as expected"
        ))?;
        print(format_args!("The certificates and a summary are in {}", self.out.display()))
    }
}

fn exit_of(verdict: &Verdict) -> Exit {
    match verdict.outcome {
        Outcome::Undecided => Exit::Undecided,
        _ if verdict.is_unexpected() => Exit::Failed,
        _ => Exit::Done,
    }
}
