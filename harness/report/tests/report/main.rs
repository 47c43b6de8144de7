//! Tests of the outputs, on journals that are written here game by game.

mod grading;
mod pictures;
mod rate;
mod repeats;
mod tables;

use std::collections::HashMap;

use parlour_arena::journal::{
    EngineSetup, Fixture, GameRecord, GameResult, GameSetup, JournalWriter, Schedule, Setup,
    encode_game,
};
use parlour_report::{Options, Summary};
use parlour_rules::Rng;
use serde_json::Value;
use tempfile::TempDir;

fn setup(games: &[&str], engines: &[&str], rounds: u64) -> Setup {
    let games = games.iter().map(|game| GameSetup::new(game, game)).collect();
    let engines = engines.iter().map(|name| EngineSetup::new(name)).collect();
    Setup { name: "trial".into(), rounds, games, engines, ..Setup::default() }
}

/// The win of the engine with this number.
fn won_by(engine: usize, fixture: Fixture) -> GameResult {
    if fixture.seats[0] == engine { GameResult::FirstWins } else { GameResult::SecondWins }
}

/// Games that all differ, and that engines earlier in the list mostly win.
fn by_chance(fixture: Fixture, game: &mut GameRecord) {
    let mut rng = Rng::seeded(fixture.number);
    let [first, second] = fixture.seats;
    game.result =
        won_by(if rng.chance(0.7) { first.min(second) } else { first.max(second) }, fixture);
    game.moves = format!("m{}", fixture.number);
    game.plies = 1 + rng.below(30) as u32;
}

/// A run's folder, with its outputs written.
struct Run {
    folder: TempDir,
    summary: Summary,
}

impl Run {
    /// Every game of `setup`, as `play` fills it in.
    fn new(setup: &Setup, play: impl Fn(Fixture, &mut GameRecord)) -> Self {
        Self::of_games(setup, 0..Schedule::new(setup).unwrap().total(), play)
    }

    fn of_games(
        setup: &Setup,
        numbers: impl IntoIterator<Item = u64>,
        play: impl Fn(Fixture, &mut GameRecord),
    ) -> Self {
        let (folder, schedule) = (TempDir::new().unwrap(), Schedule::new(setup).unwrap());
        let (mut journal, mut lines) = (JournalWriter::open(folder.path()).unwrap(), Vec::new());
        journal.append_setup(setup, &Default::default()).unwrap();
        for fixture in numbers.into_iter().map(|number| schedule.fixture(number).unwrap()) {
            let names = fixture.seats.map(|engine| setup.engines[engine].name.as_str());
            let spec = &setup.games[fixture.game].spec;
            let mut game = GameRecord::new(spec, fixture.round, names, GameResult::Draw);
            play(fixture, &mut game);
            encode_game(&game, &mut lines);
        }
        journal.append(&lines).unwrap();
        drop(journal);
        let summary = parlour_report::write(folder.path(), &Options::default(), &|_| None).unwrap();
        Self { folder, summary }
    }

    fn text(&self, file: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(file)).unwrap()
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.text("summary.json")).unwrap()
    }

    /// For each row of a CSV file, the named `columns` joined by spaces.
    fn cells(&self, file: &str, columns: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_path(self.folder.path().join(file)).unwrap();
        let chosen = |row: csv::Result<HashMap<String, String>>| {
            let row = row.unwrap();
            columns.split(' ').map(|column| row[column].as_str()).collect::<Vec<_>>().join(" ")
        };
        reader.deserialize().map(chosen).collect()
    }

    /// The names of the files in `plots/`, sorted.
    fn plots(&self) -> Vec<String> {
        let files = std::fs::read_dir(self.folder.path().join("plots")).unwrap();
        let mut names: Vec<_> =
            files.map(|f| f.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}
