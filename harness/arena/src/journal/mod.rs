//! The only record of a run: one JSON object a line, appended and never changed.
//!
//! The first line names the format and its version. A [`Setup`] follows, and another each time the
//! run is extended; the last one counts. A [`GameRecord`] says itself where it belongs, so games may
//! come in any order, and journals of one setup can be joined line by line. A sequential test ends
//! with a [`Verdict`]. Each line but the first has a checksum.
//! A last line without its line feed was cut short by a crash, and is ignored.
//!
//! ```
//! # use parlour_arena::journal::*;
//! # let folder = tempfile::tempdir()?;
//! let mut setup = Setup { rounds: 1, ..Setup::default() };
//! setup.games = vec![GameSetup::new("nim", "nim:heaps=1")];
//! setup.engines = vec![EngineSetup::new("a"), EngineSetup::new("b")];
//! let mut game = GameRecord::new("nim:heaps=1", 1, ["b", "a"], GameResult::FirstWins);
//! game.moves = "1:1".into();
//!
//! let mut lines = Vec::new();
//! encode_game(&game, &mut lines);
//! let mut writer = JournalWriter::open(folder.path())?;
//! writer.append_setup(&setup, &EngineFiles::default())?;
//! writer.append(&lines)?;
//! Journal::open(folder.path())?.visit(|fixture, game| {
//!     assert_eq!((fixture.seats, game.moves.as_str()), ([1, 0], "1:1"));
//!     Ok(())
//! })?;
//! # Ok::<(), parlour_rules::Error>(())
//! ```

mod checksum;
mod effort;
mod engine_files;
mod game;
mod reader;
mod schedule;
mod setup;
mod time;
mod tuning;
mod writer;

pub use effort::{Effort, MoveEffort};
pub use engine_files::{ChangedFile, EngineFiles};
pub(crate) use engine_files::{Digests, named_files};
pub use game::{Fault, GameRecord, GameResult, GradedMove, Grading, Reason, first_moves};
pub use reader::Journal;
pub(crate) use reader::{describe, read_tuning};
pub use schedule::{Fixture, Schedule};
use serde::{Deserialize, Serialize};
pub use setup::{
    Columns, EngineSetup, Format, GameSetup, Program, Protocol, Setup, SprtSetup, SwapMeaning,
    Sweep, Ungraded, Verdict,
};
pub use time::TimeControl;
pub use tuning::Parameter;
pub(crate) use tuning::{Step, TuningSetup};
pub use writer::{JournalWriter, encode_game};

/// What the journal is called in a run's folder.
pub const FILE_NAME: &str = "journal.jsonl";

const VERSION: u32 = 1;

/// One line. The parameters let the writer borrow what the reader owns.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line<S = Box<SetupLine>, G = GameRecord> {
    ParlourJournal { version: u32 },
    Setup(S),
    Game(G),
    Verdict(Verdict),
    Tuning(Box<TuningSetup>),
    Step(Step),
}

/// The files stand apart from the setup, as a change to them contradicts nothing.
#[derive(Serialize, Deserialize)]
struct SetupLine {
    #[serde(flatten)]
    setup: Setup,
    #[serde(default, skip_serializing_if = "EngineFiles::is_empty")]
    files: EngineFiles,
}
