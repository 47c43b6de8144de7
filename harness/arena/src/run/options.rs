//! What a run takes and what it tells.

use std::path::PathBuf;

use parlour_rules::Stop;

use crate::Shard;
use crate::journal::GameRecord;

/// Runs the whole work of a thread. An interpreter keeps its state for the thread meanwhile.
pub type ThreadScope = fn(Box<dyn FnOnce() + Send + '_>);

/// How to run a tournament. None of it changes a game that is played on a count.
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    /// How many games are played at once; 0 for one a core.
    pub threads: usize,
    /// Ends the run. Games in progress are dropped, and played when it is resumed.
    pub stop: Stop,
    /// A program that begins with [`guard_if_asked`](crate::guard_if_asked), usually the running
    /// one. Without it, a shell ends an outside engine's process group
    /// if the run is killed.
    pub guard: Option<PathBuf>,
    /// What each thread plays within.
    pub thread_scope: Option<ThreadScope>,
    /// Plays only this part of the schedule; [`merge`](crate::merge) joins the parts.
    pub shard: Option<Shard>,
    /// A shard leaves out the games that the run in this folder has, if there is one yet.
    pub except: Option<PathBuf>,
}

/// News from a run.
#[derive(Debug)]
pub enum Event<'a> {
    /// Sent at the start, at the end and several times a second.
    Progress {
        /// The games in the journal, earlier runs' included.
        played: u64,
        /// The games scheduled.
        total: u64,
        /// Where a sequential test stands.
        llr: Option<f64>,
    },
    /// An engine lost this game by a [`Fault`](crate::journal::Fault).
    Forfeit(&'a GameRecord),
    /// Something that may spoil the results.
    Warning(&'a str),
}
