use clap::Args;
use parlour_api::rules::{Key, Result};
use parlour_api::tools::{self, Entry, aligned};
use serde_json::{Value, json};

use crate::context::Context;
use crate::exit::Exit;

/// List the games, the engines and their keys
#[derive(Args)]
#[command(after_help = "Example: parlour list --json")]
pub(crate) struct List {}

impl List {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let [games, engines] = tools::list(&context.parlour);
        let advice =
            "Write name or name:key=value,key=value, such as hex:size=7 or mcts:iterations=1000.";
        let text =
            format!("Games\n{}\n\nEngines\n{}\n\n{advice}", as_text(&games), as_text(&engines));
        context.show(&json!({ "games": as_json(&games), "engines": as_json(&engines) }), text)
    }
}

fn as_json(entries: &[Entry]) -> Value {
    let key = |key: &Key| json!({ "name": key.name, "default": key.default, "help": key.help });
    let entry = |(name, summary, keys): &Entry| json!({ "name": name, "summary": summary, "keys": keys.iter().map(key).collect::<Value>() });
    entries.iter().map(entry).collect()
}

fn as_text(entries: &[Entry]) -> String {
    let mut rows = Vec::new();
    for (name, summary, keys) in entries {
        rows.push([format!("  {name}"), summary.to_string()]);
        rows.extend(keys.iter().map(|key| {
            let default = key.default.map_or(String::new(), |default| format!("={default}"));
            [format!("    {}{default}", key.name), format!("  {}", key.help)]
        }));
    }
    aligned(&rows)
}
