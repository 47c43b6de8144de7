use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use parlour_arena::journal::{GameRecord, Journal, Protocol};
use parlour_arena::{Host, Plan, RunOptions, Tournament};
use parlour_rules::{
    AnyEngine, AnyGame, AnyOracle, EngineFactory, Limits, Position, Reply, Result, Stop, Turn,
};

/// The built-in games and engines, and a few mock engines.
pub(crate) struct TestHost;

impl Host for TestHost {
    fn game(&self, spec: &str) -> Result<AnyGame> {
        Ok(parlour_games::builtin().game(spec)?.any().clone())
    }

    fn engine(&self, game: &AnyGame, spec: &str) -> Result<EngineFactory> {
        let policy: Policy = match spec {
            "first-move" => |position| Some(position.moves().unwrap().swap_remove(0)),
            // Its first four tries are held up, as if the process had been suspended.
            "delayed" => |position| {
                static TRIES: AtomicU32 = AtomicU32::new(0);
                if TRIES.fetch_add(1, Ordering::Relaxed) < 4 {
                    std::thread::sleep(Duration::from_millis(150));
                }
                position.moves().unwrap().pop()
            },
            "resigner" => |_| None,
            "cheat" => |_| Some("z99".into()),
            "panicker" => |_| panic!("out of ideas"),
            _ => {
                let catalog = parlour_games::builtin();
                return catalog.engine(&catalog.game(&game.spec())?, spec, &small());
            }
        };
        Ok(Arc::new(move || Box::new(MockEngine(policy))))
    }

    fn quick_oracle(&self, game: &AnyGame) -> Result<Option<AnyOracle>> {
        parlour_games::builtin().game(&game.spec())?.quick_oracle(&Limits::default())
    }

    fn oracle(&self, game: &AnyGame) -> Result<AnyOracle> {
        parlour_games::builtin().game(&game.spec())?.oracle(&game.start(), None, &small())
    }
}

fn small() -> Limits {
    Limits::default().with_memory(256 << 20)
}

type Policy = fn(&Position) -> Option<String>;

struct MockEngine(Policy);

impl AnyEngine for MockEngine {
    fn choose(
        &mut self,
        position: &Position,
        _: &mut Turn<'_>,
        text: &mut String,
    ) -> Result<Reply> {
        let chosen = self.0(position).inspect(|chosen| text.push_str(chosen));
        Ok(chosen.map_or(Reply::Resigned, |_| Reply::Moved))
    }
}

/// `engine = [...]` for these specs.
pub(crate) fn engines(specs: &[&str]) -> String {
    let entries: Vec<_> = specs.iter().map(|spec| format!("{{ spec = '{spec}' }}")).collect();
    format!("\nengine = [{}]\n", entries.join(", "))
}

/// Saves `text` as t.toml in `folder`, runs it into `folder`/out, and returns all the games there.
pub(crate) fn run_in(folder: &Path, text: &str, threads: usize) -> Result<Vec<GameRecord>> {
    let (file, out) = (folder.join("t.toml"), folder.join("out"));
    std::fs::write(&file, text)?;
    let tournament = Tournament::new(Plan::read(&file)?, &TestHost, &Stop::default())?;
    tournament.run(&out, &RunOptions { threads, ..RunOptions::default() }, &mut |_| {})?;
    games_in(&out)
}

pub(crate) fn games_in(out: &Path) -> Result<Vec<GameRecord>> {
    let mut games = Vec::new();
    Journal::open(out)?.visit(|_, record| {
        games.push(record.clone());
        Ok(())
    })?;
    Ok(games)
}

pub(crate) fn run(text: &str) -> Result<Vec<GameRecord>> {
    run_in(tempfile::tempdir()?.path(), text, 2)
}

/// The games of the engines with these `specs`, under `settings`.
pub(crate) fn play(settings: &str, specs: &[&str]) -> Vec<GameRecord> {
    run(&format!("{settings}{}", engines(specs))).unwrap()
}

/// All that `engine` answers to `input`.
pub(crate) fn served(protocol: Protocol, game: &str, engine: &str, mut input: &[u8]) -> String {
    let mut output = Vec::new();
    parlour_arena::serve(&TestHost, protocol, [game, engine], 1, &mut input, &mut output).unwrap();
    String::from_utf8(output).unwrap()
}
