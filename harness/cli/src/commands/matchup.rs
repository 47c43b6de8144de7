use clap::Args;
use parlour_api::TournamentRequest;
use parlour_api::rules::{Error, Result};
use toml::{Table, Value};

use super::tournament::Output;
use crate::context::Context;
use crate::exit::Exit;

/// Play two engines against each other
#[derive(Args)]
#[command(after_help = "Example: parlour match hex:size=7 mcts uct --rounds 5 --move-time 10ms")]
pub(crate) struct Match {
    /// The game, such as hex:size=7
    game: String,
    /// One engine, such as mcts:iterations=1000 or "cmd:PROGRAM ARGS"
    #[arg(value_name = "ENGINE")]
    first: String,
    /// The other
    #[arg(value_name = "ENGINE")]
    second: String,
    /// Rounds of two games, one from each seat [default: 10, or one for each opening]
    #[arg(long, value_name = "N")]
    rounds: Option<String>,
    /// Time for each move, such as 100ms
    #[arg(long, value_name = "D")]
    move_time: Option<String>,
    /// Time for the game and an increment, such as 60s+1s
    #[arg(long, value_name = "D+D")]
    clock: Option<String>,
    /// Iterations for each move
    #[arg(long, value_name = "N")]
    nodes: Option<String>,
    /// Plies of search for each move
    #[arg(long, value_name = "N")]
    depth: Option<String>,
    /// How far an engine may overstep its time
    #[arg(long, value_name = "D")]
    time_margin: Option<String>,
    /// Draw a game when a position arises this often; 0 for never
    #[arg(long, value_name = "N")]
    repetitions: Option<String>,
    /// Whether to grade the moves [default: if the game solves in a moment]
    #[arg(long, value_name = "true|false")]
    grade: Option<String>,
    /// The watchdog for one reply
    #[arg(long, value_name = "D")]
    timeout: Option<String>,
    /// Draw a game at this many plies
    #[arg(long, value_name = "N")]
    ply_limit: Option<String>,
    /// A file of openings or a record, random=N or depth=N; add ,plies=N to cut games short, or ,balanced for level ones
    #[arg(long, value_name = "FILE|KEYS")]
    openings: Option<String>,
    /// Test the first engine sequentially: elo0=0,elo1=10 or just 0,10, and optionally alpha, beta and model
    #[arg(long, value_name = "KEYS")]
    sprt: Option<String>,
    /// Record the time, nodes and score of each move, in DIR/moves.csv
    #[arg(long)]
    moves: bool,
    #[command(flatten)]
    output: Output,
}

impl Match {
    pub(crate) fn run(self, context: &Context) -> Result<Exit> {
        let Self { game, first, second, .. } = &self;
        let seed = context.seed.map(|seed| format!("_seed-{seed}")).unwrap_or_default();
        let engine = |spec: &String| Table::from_iter([("spec".into(), spec.as_str().into())]);
        let mut file = Table::from_iter([
            ("name".into(), format!("{game}_{first}_{second}{seed}").into()),
            ("game".into(), game.as_str().into()),
            ("engine".into(), vec![engine(first), engine(second)].into()),
        ]);
        let settings = [
            ("rounds", self.rounds.map(Value::from)),
            ("move_time", self.move_time.map(Value::from)),
            ("clock", self.clock.map(Value::from)),
            ("nodes", self.nodes.map(Value::from)),
            ("depth", self.depth.map(Value::from)),
            ("time_margin", self.time_margin.map(Value::from)),
            ("repetitions", self.repetitions.map(Value::from)),
            ("grade", self.grade.map(Value::from)),
            ("timeout", self.timeout.map(Value::from)),
            ("ply_limit", self.ply_limit.map(Value::from)),
            ("moves", self.moves.then_some(true.into())),
            ("openings", self.openings.as_deref().map(openings)),
            ("sprt", self.sprt.as_deref().map(sprt)),
        ];
        file.extend(settings.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))));
        let request = TournamentRequest::from_toml(toml::to_string(&file).map_err(Error::input)?);
        self.output.play(request, context)
    }
}

/// A file's name or a link may hold commas, so only known keys are taken from its end.
fn openings(text: &str) -> Value {
    if ["random=", "depth="].iter().any(|key| text.starts_with(key)) {
        return keys(text).into();
    }
    let end = [",plies=", ",balanced"].iter().filter_map(|key| text.find(key)).min();
    let (file, settings) = text.split_at(end.unwrap_or(text.len()));
    let Some(settings) = settings.strip_prefix(',') else { return file.into() };
    let mut table = keys(settings);
    table.insert("file".into(), file.strip_prefix("file=").unwrap_or(file).into());
    table.into()
}

/// Two bare numbers at the start are the bounds.
fn sprt(text: &str) -> Value {
    let mut bounds = ["elo0=", "elo1="].into_iter();
    let named = |part: &str| {
        let key = part.trim().parse::<f64>().ok().and_then(|_| bounds.next());
        [key.unwrap_or_default(), part].concat()
    };
    keys(&Vec::from_iter(text.split(',').map(named)).join(",")).into()
}

/// `key=value,flag` as a table.
fn keys(text: &str) -> Table {
    let pairs = text.split(',').map(|pair| pair.split_once('=').unwrap_or((pair, "true")));
    pairs.map(|(key, value)| (key.trim().into(), value.trim().into())).collect()
}
