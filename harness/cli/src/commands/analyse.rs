use std::time::Duration;

use clap::Args;
use parlour_arena::journal::GameResult;
use parlour_catalog::records::Replay;
use parlour_rules::text::printable;
use parlour_rules::{Result, parse_duration};
use serde::Serialize;

use crate::analysis::{Analysis, analyse};
use crate::columns::aligned;
use crate::context::{Context, print, print_json};
use crate::exit::Exit;
use crate::progress::spinner;
use crate::record_args::RecordArgs;
use crate::worth::Worth;

/// Value each move of a game, and mark those that threw away a win or a draw
#[derive(Args)]
#[command(
    visible_alias = "analyze",
    after_help = "Examples:\n  parlour analyse game.sgf\n  parlour analyse hex:size=3 --moves \"b2 a1 c3\"\n  parlour analyse results/ladder --number 7"
)]
pub(crate) struct Analyse {
    #[command(flatten)]
    games: RecordArgs,
    /// The solver's time for one position
    #[arg(long, value_name = "D", value_parser = parse_duration, default_value = "2s")]
    time_limit: Duration,
    /// The engine that is asked where the solver gives no verdict
    #[arg(long, value_name = "SPEC", default_value = "mcts")]
    engine: String,
}

#[derive(Serialize)]
struct Report<'a> {
    game: String,
    first: Option<&'a str>,
    second: Option<&'a str>,
    result: Option<&'static str>,
    reason: Option<&'static str>,
    engine: &'a str,
    moves: Vec<MoveReport>,
    end: End,
}

#[derive(Serialize)]
struct MoveReport {
    ply: usize,
    player: String,
    #[serde(rename = "move")]
    text: String,
    before: Worth,
    #[serde(flatten)]
    after: Worth,
    mistake: Option<bool>,
    better: Option<String>,
    engine_move: Option<String>,
}

#[derive(Serialize)]
struct End {
    to_move: String,
    #[serde(flatten)]
    worth: Worth,
}

impl Analyse {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let mut gap = "";
        self.games.for_each(context, |game, record| {
            let replay = Replay::new(game, record)?;
            let spinner = spinner("analysing".into());
            let mut engine = context.catalog.engine(&replay.game, &self.engine, &context.limits)?();
            let progress = |ply| spinner.set_message(format!("analysing move {ply}"));
            let analysis = analyse(context, &replay, self.time_limit, &mut *engine, &progress)?;
            drop(spinner);
            let report = Report::new(&replay, &analysis, &self.engine);
            if context.json {
                return print_json(&report);
            }
            print(format_args!("{}{}", std::mem::replace(&mut gap, "\n"), report.in_words()))
        })?;
        Ok(Exit::Done)
    }
}

impl<'a> Report<'a> {
    fn new(replay: &'a Replay, analysis: &Analysis, engine: &'a str) -> Self {
        let record = &replay.record;
        let moves = replay.plies.iter().zip(&analysis.moves).enumerate();
        let moves = moves.map(|(made, (ply, judgement))| {
            let spelled = |text: &String| record.spelling(made, text);
            MoveReport {
                ply: made + 1,
                player: ply.before.turn().to_string(),
                text: spelled(&ply.text),
                before: Worth::of(judgement.before),
                after: Worth::of(judgement.after),
                mistake: judgement.is_mistake(),
                better: judgement.better.as_ref().map(spelled),
                engine_move: judgement.preferred.as_ref().map(spelled),
            }
        });
        let by_rules = replay.end.outcome();
        Self {
            game: replay.game.any().spec(),
            first: record.players[0].as_deref(),
            second: record.players[1].as_deref(),
            result: by_rules.or(record.outcome).map(|outcome| GameResult::from(outcome).name()),
            reason: by_rules.map(|_| "rules").or(record.reason),
            engine,
            moves: moves.collect(),
            end: End { to_move: replay.end.turn().to_string(), worth: Worth::of(analysis.end) },
        }
    }

    fn in_words(&self) -> String {
        let mut title = vec![self.game.clone()];
        for (seat, name) in [("first", self.first), ("second", self.second)] {
            title.extend(name.map(|name| format!("{seat}: {}", printable(name))));
        }
        let reason = self.reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
        title.extend(self.result.map(|result| format!("{result}{reason}")));

        let mut rows =
            vec![["ply", "player", "move", "value for the player", ""].map(String::from)];
        rows.extend(self.moves.iter().map(|one| {
            let note = one.note(&printable(self.engine));
            [one.ply.to_string(), one.player.clone(), one.text.clone(), one.after.to_string(), note]
        }));
        let mut lines = vec![title.join("  "), aligned(&rows)];
        if self.reason != Some("rules") {
            lines.push(format!("then, {} player to move: {}", self.end.to_move, self.end.worth));
        }
        let count = |wanted| self.moves.iter().filter(|one| one.mistake == wanted).count();
        let (mistakes, open) = (count(Some(true)), count(None));
        let advice = if open > 0 { " (--time-limit allows longer)" } else { "" };
        lines.push(format!("mistakes: {mistakes}; moves without a verdict: {open}{advice}"));
        lines.join("\n")
    }
}

impl MoveReport {
    fn note(&self, engine: &str) -> String {
        let value = self.before.value;
        let mistake = (self.mistake == Some(true)).then(|| format!("?? throws away a {value}"));
        let better = self.better.as_ref().map(|better| format!("{better} keeps it"));
        let advice = self.engine_move.as_ref().map(|own| match *own == self.text {
            true => format!("{engine} agrees"),
            false => format!("{engine} prefers {own}"),
        });
        [mistake, better, advice].into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}
