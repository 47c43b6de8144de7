use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use parlour_api::rules::Result;
use parlour_api::tools::text::printable;
use parlour_api::tools::{Shard, aligned, markdown, parse_duration, submit_claims};
use parlour_api::{Conclusion, Verdict, VerifyRequest};

use crate::context::Context;
use crate::exit::Exit;
use crate::flags::SlurmArgs;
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
    /// The folder for the certificates, verdicts.json and summary.md [default: results/proofs]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run no solver: decide the claims from the certificates in DIR. Only with --out is anything written
    #[arg(long, value_name = "DIR", conflicts_with_all = ["shard", "slurm"])]
    certificates: Option<PathBuf>,
    /// Print the Markdown summary in place of the table
    #[arg(long, conflicts_with_all = ["json", "slurm"])]
    markdown: bool,
    /// Say undecided after this long on one claim, such as 30s
    #[arg(long, value_name = "D", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Try only part I of N of the claims, by default into results/proofs/shard-I-of-N; `merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<String>,
    #[command(flatten)]
    cluster: SlurmArgs,
}

impl Verify {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let mut usual = PathBuf::from("results/proofs");
        usual.extend(self.shard.iter().flat_map(|shard| shard.parse()).map(Shard::folder_name));
        let mut request =
            VerifyRequest::new(self.paths, self.out.or(self.certificates.clone()).unwrap_or(usual));
        (request.shard, request.certificates) = (self.shard, self.certificates);
        let (parlour, SlurmArgs { slurm, shards, sbatch }) =
            (context.within(self.time_limit), self.cluster);
        if slurm {
            let submitted = submit_claims(&parlour, &request, shards, &sbatch)?;
            return context.show(&submitted, &submitted);
        }
        let out = request.certificates.is_none().then_some(&*request.out);
        show_verdicts(context, &parlour.verify(&request)?, out, self.markdown)
    }
}

pub(super) fn show_verdicts(
    context: &Context,
    verdicts: &[Verdict],
    out: Option<&Path>,
    as_markdown: bool,
) -> Result<Exit> {
    let exit = verdicts.iter().map(exit_of).max().unwrap_or(Exit::Done);
    let printed = match (context.json, as_markdown) {
        (true, _) => verdicts.iter().try_for_each(print_json),
        (_, true) => print(markdown(verdicts).trim_end()),
        _ => print_table(out, verdicts),
    };
    // A failed claim must not pass for a success because its reader has gone.
    if exit == Exit::Done { printed.map(|()| exit) } else { Ok(exit) }
}

fn print_table(out: Option<&Path>, verdicts: &[Verdict]) -> Result<()> {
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
    out.map_or(Ok(()), |out| {
        print(format_args!("The certificates and a summary are in {}", out.display()))
    })
}

fn exit_of(verdict: &Verdict) -> Exit {
    match verdict.conclusion {
        Conclusion::Undecided => Exit::Undecided,
        _ if verdict.is_unexpected() => Exit::Failed,
        _ => Exit::Done,
    }
}
