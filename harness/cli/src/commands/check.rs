use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use parlour_catalog::BoundGame;
use parlour_check::{Checked, LineEnd};
use parlour_claims::{check_text_table, describe};
use parlour_rules::text::printable;
use parlour_rules::{Error, ErrorKind, Result, Score, parse_duration};
use parlour_tables::{FileReader, Purpose};
use serde_json::json;

use crate::context::{Context, print, print_json};
use crate::exit::Exit;
use crate::picture_file::has_extension;
use crate::position_args::PositionArgs;
use crate::progress::spinner;
use crate::puzzle_commands;

/// Check a table or a certificate, without any solver
#[derive(Args)]
#[command(
    after_help = "Example: parlour check results/published/advanced-teeko.cert --game teeko:patterns=58"
)]
pub(crate) struct Check {
    /// A certificate, a binary table, a whole table as csv or json, or a puzzle's strategy as csv
    file: PathBuf,
    /// Refuse it unless it is for this game and position; a csv table needs this
    #[arg(long)]
    game: Option<String>,
    #[command(flatten)]
    root: PositionArgs,
    /// Give up after this long, such as 30s
    #[arg(long, value_name = "D", value_parser = parse_duration)]
    time_limit: Option<Duration>,
}

impl Check {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let game = self.game.as_deref();
        if puzzle_commands::is_to_check(context, &self.file, game) {
            return puzzle_commands::check(context, &self.file, game, &self.root, self.time_limit);
        }
        let spinner = spinner(format!("checking {}", self.file.display()));
        let checked = self.check(context);
        drop(spinner);
        let file = self.file.to_string_lossy();
        if let (true, Err(error)) = (context.json, &checked)
            && error.kind() == ErrorKind::Failed
        {
            print_json(&json!({ "file": file, "accepted": false, "reason": error.to_string() }))?;
        }
        let checked = checked?;
        let (header, root) = (&checked.header, &checked.header.claims[0]);
        let statement = statement(&checked);
        if context.json {
            print_json(&json!({
                "file": file, "accepted": true, "purpose": header.purpose, "game": header.game, "position": root.position,
                "value": root.value().map(|value| value.name()), "plies": root.exact().and_then(Score::plies), "nimber": root.nimber,
                "margin": root.margin,
                "statement": statement, "facts": checked.facts, "lemmas": checked.lemmas,
            }))?;
        } else {
            let lemmas = if checked.lemmas.is_empty() {
                "nothing".into()
            } else {
                checked.lemmas.join("; ")
            };
            print(format_args!(
                "accepted: {statement}\ngame:     {}\nposition: {}",
                header.game,
                printable(&root.position)
            ))?;
            print(format_args!("checked:  {} facts\ntrusted:  {lemmas}", checked.facts))?;
        }
        Ok(Exit::Done)
    }

    fn check(&self, context: &Context) -> Result<Checked> {
        let limits = context.limits_within(self.time_limit);
        let given = self.game.as_deref().map(|spec| self.root.resolve(context, spec));
        let (wanted, expected) = given.transpose()?.unzip();
        let named =
            |spec: &str| context.catalog.game(spec).map_err(|error| error.at(self.file.display()));
        let is_text = has_extension(&self.file, "csv") || has_extension(&self.file, "json");
        let checked = match FileReader::open(&self.file) {
            Err(error) if is_text && error.kind() == ErrorKind::Input => check_text_table(
                &context.catalog,
                &self.file,
                wanted.as_ref().map(BoundGame::any),
                &limits,
            )?,
            file => {
                let file = file?;
                let game = wanted.map_or_else(|| named(&file.header().game), Ok)?;
                parlour_check::check(&file, game.any(), &limits)?
            }
        };
        let game = named(&checked.header.game)?;
        let root = game.any().parse_position(&checked.header.claims[0].position)?;
        let expected = match expected {
            Some(expected) => expected,
            None if self.root.is_given() => self.root.resolve(context, &checked.header.game)?.1,
            None => root.clone(),
        };
        if expected.text() != root.text() {
            let fault = Error::failed(format_args!(
                "the proof is for the position {}, not {}",
                root.text(),
                expected.text()
            ));
            return Err(fault.at(self.file.display()));
        }
        Ok(checked)
    }
}

fn statement(checked: &Checked) -> String {
    let (header, root) = (&checked.header, &checked.header.claims[0]);
    let mut parts = vec![describe(root, None)];
    let is_bound =
        root.exact().is_none() && root.lower.or(root.upper).and_then(Score::plies) > Some(0);
    match header.purpose {
        Purpose::Table => {
            let measure = if root.margin.is_some() { "margin" } else { "distance" };
            parts.push(format!("every position of the table has its true value and {measure}"))
        }
        Purpose::Strategy => parts.push("by the strategy in the file, whatever the replies".into()),
        _ => parts.extend(is_bound.then(|| {
            "that is a bound: that nothing is faster was at most searched, not checked".into()
        })),
    }
    parts.extend(header.every_move.then(|| "the value after every move".into()));
    parts.extend(header.period.map(|(start, length)| {
        format!("the Grundy values have period {length} from heap {start}")
    }));
    parts.extend(checked.line_end.map(|end| {
        let end = match end {
            LineEnd::Over(value) => format!("ends in a {value} for the side that began it"),
            LineEnd::Repeats => "repeats a position".into(),
            _ => "does not end the game".into(),
        };
        format!("a line of {} legal moves, which {end}", header.line.len() - 1)
    }));
    parts.retain(|part| !part.is_empty());
    if parts.is_empty() { "it claims nothing about its position".into() } else { parts.join("; ") }
}
