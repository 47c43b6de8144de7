use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use parlour_api::rules::Result;
use parlour_api::tools::text::printable;
use parlour_api::tools::{aligned, markdown, parse_duration};
use parlour_api::{Conclusion, Verdict, VerifyRequest};

use crate::context::Context;
use crate::exit::Exit;
use crate::terminal::{print, print_json};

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
        let verdicts =
            context.within(self.time_limit).verify(&VerifyRequest::new(self.paths, &self.out))?;
        let exit = verdicts.iter().map(exit_of).max().unwrap_or(Exit::Done);
        let printed = match (context.json, self.markdown) {
            (true, _) => verdicts.iter().try_for_each(print_json),
            (_, true) => print(markdown(&verdicts).trim_end()),
            _ => print_table(&self.out, &verdicts),
        };
        // A failed claim must not pass for a success because its reader has gone.
        if exit == Exit::Done { printed.map(|()| exit) } else { Ok(exit) }
    }
}

fn print_table(out: &Path, verdicts: &[Verdict]) -> Result<()> {
    for (name, counterexample) in verdicts
        .iter()
        .filter_map(|verdict| Some((&verdict.name, verdict.counterexample.as_ref()?)))
    {
        print(format_args!("Counterexample to \"{}\", in {counterexample}\n", printable(name)))?;
    }
    let mut rows = vec![["Verdict".into(), "Claim".into()]];
    for verdict in verdicts {
        rows.push([verdict.label(), printable(&verdict.name).into()]);
        let lines = [format!("claimed: {}", verdict.statement), verdict.finding.clone()];
        let lines = lines.into_iter().chain(verdict.unchecked_label());
        rows.extend(lines.map(|line| [String::new(), format!("  {}", printable(&line))]));
        if verdict.conclusion != Conclusion::Undecided {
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
    let count =
        |conclusion| verdicts.iter().filter(|verdict| verdict.conclusion == conclusion).count();
    let [proved, refuted, undecided] =
        [Conclusion::Proved, Conclusion::Refuted, Conclusion::Undecided].map(count);
    let unexpected = verdicts.iter().filter(|verdict| verdict.is_unexpected()).count();
    print(format_args!("{}\n", aligned(&rows)))?;
    print(format_args!(
        "{proved} proved, {refuted} refuted, {undecided} undecided; {unexpected} not as expected"
    ))?;
    print(format_args!("The certificates and a summary are in {}", out.display()))
}

fn exit_of(verdict: &Verdict) -> Exit {
    match verdict.conclusion {
        Conclusion::Undecided => Exit::Undecided,
        _ if verdict.is_unexpected() => Exit::Failed,
        _ => Exit::Done,
    }
}
